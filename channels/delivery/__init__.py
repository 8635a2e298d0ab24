"""What every channel does between a message and its reply, whatever the transport."""
