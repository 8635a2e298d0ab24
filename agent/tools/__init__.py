"""The tools that turn requests into evidence and a plan for the reply."""
