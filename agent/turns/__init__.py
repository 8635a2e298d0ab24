"""One turn: its states, what it knows, and how it is recorded."""
