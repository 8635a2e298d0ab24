"""What is kept from one turn to the next."""
