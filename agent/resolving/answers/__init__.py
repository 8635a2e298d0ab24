"""Messages that mean something only beside what the last reply asked or showed."""
