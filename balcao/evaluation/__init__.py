"""Questions with answer contracts, run against a shop."""
