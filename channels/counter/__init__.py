"""The staff's page: its routes, its login and its static files."""
