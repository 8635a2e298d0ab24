"""What each screen of the page asks of the server."""
