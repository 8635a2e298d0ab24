"""A reading held against the shop, the quote and the rows last shown, one step a file."""
