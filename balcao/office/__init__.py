"""The owner's side of the counter page: the first run, and Ajustes."""
