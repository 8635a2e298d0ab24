"""From a received message to a recorded, queued reply."""
