"""Reading a message once: its layout by code, its intents and spans by the trained reader."""
