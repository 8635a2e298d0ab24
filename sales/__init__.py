"""Which row fills this line, what does the quote come to, and what may happen to the order next?"""
