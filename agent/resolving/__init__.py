"""Turning what was read into requests, against the quote and the rows last shown."""
