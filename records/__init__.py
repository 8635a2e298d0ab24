"""What was said, shown and promised, and when."""
