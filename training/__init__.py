"""Trains the message reader. It is no part of the installed package."""
