"""When work runs, and on which thread. Nothing here knows what the work is."""
