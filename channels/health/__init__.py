"""What is wrong with the service now, and who is told."""
