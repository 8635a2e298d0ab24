"""Holding a model's calls to the customer's message and to the state of the conversation."""
