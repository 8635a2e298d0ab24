"""Spanish and English: telling them apart, and putting them into words that the reader knows."""
