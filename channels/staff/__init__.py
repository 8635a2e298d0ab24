"""What staff see and do, from the page or the command line."""
