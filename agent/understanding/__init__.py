"""The built-in understanding: from a message and its context to typed requests."""
