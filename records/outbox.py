"""Messages sent over WhatsApp."""

from records.subject import Subject


class Outbox(Subject):
    pass
