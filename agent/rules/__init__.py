"""What the owner has decided: policies, limits, sizing rules and opening hours."""
