"""The running service: its ports, shops and chores."""
