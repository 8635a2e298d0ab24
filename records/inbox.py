"""Messages received over WhatsApp."""

from records.subject import Subject


class Inbox(Subject):
    pass
