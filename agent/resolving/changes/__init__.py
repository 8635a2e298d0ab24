"""From mentions to changes of the quote's lines."""
