"""What may happen to a stored quote next, as a table."""

from enum import StrEnum


class Status(StrEnum):
    DRAFT = "draft"  # nobody was told these figures
    OFFERED = "offered"
    PLACED = "placed"  # the customer said yes, and the shop has not
    CONFIRMED = "confirmed"
    PAID = "paid"
    DELIVERED = "delivered"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


class Move(StrEnum):
    EDIT = "edit"
    OFFER = "offer"
    PLACE = "place"
    CONFIRM = "confirm"
    PAY = "pay"
    DELIVER = "deliver"
    CANCEL = "cancel"
    EXPIRE = "expire"


OPEN = (Status.DRAFT, Status.OFFERED)
SOLD = (Status.CONFIRMED, Status.PAID, Status.DELIVERED)

NEXT: dict[Status, dict[Move, Status]] = {
    Status.DRAFT: {
        Move.EDIT: Status.DRAFT,
        Move.OFFER: Status.OFFERED,
        Move.CONFIRM: Status.CONFIRMED,  # a sale over the counter
        Move.CANCEL: Status.CANCELLED,
    },
    Status.OFFERED: {
        Move.EDIT: Status.DRAFT,
        Move.PLACE: Status.PLACED,
        Move.CONFIRM: Status.CONFIRMED,
        Move.CANCEL: Status.CANCELLED,
        Move.EXPIRE: Status.EXPIRED,
    },
    Status.PLACED: {
        Move.EDIT: Status.PLACED,
        Move.CONFIRM: Status.CONFIRMED,
        Move.CANCEL: Status.CANCELLED,
    },
    Status.CONFIRMED: {
        Move.EDIT: Status.PLACED,  # another amount needs another confirmation and Pix code
        Move.PAY: Status.PAID,
        Move.DELIVER: Status.DELIVERED,  # to be paid at the door
        Move.CANCEL: Status.CANCELLED,
    },
    Status.PAID: {Move.DELIVER: Status.DELIVERED, Move.CANCEL: Status.CANCELLED},
    Status.DELIVERED: {Move.PAY: Status.DELIVERED},
    Status.CANCELLED: {},
    Status.EXPIRED: {Move.EDIT: Status.DRAFT},
}


class SaleError(ValueError):
    """A change was refused. `code` lets the page say why in its own words."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
