"""What a customer says of their name, delivery and payment, and of an order."""
