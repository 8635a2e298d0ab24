"""Bling's API, version 3."""
