"""Where the catalogue comes from, and the gate that it passes before customers see it."""
