"""What is sent unasked, and how the outbox is emptied."""
