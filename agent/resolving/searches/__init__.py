"""From mentions to lookups and follow-ups."""
