"""Settings, wiring, the command line and the public API."""
