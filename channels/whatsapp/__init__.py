"""WhatsApp's transport: Meta's webhook, message formats, error codes and Graph API."""
