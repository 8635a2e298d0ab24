"""What the banner says of the catalogue: a held export, prices to confirm, a failed reading."""

from catalog.product import Row
from catalog.sources.gate import Objection, ProductChange
from channels.counter.shapes import JsonObject
from channels.health.board import ServiceFault
from channels.serving.reload import Reloader
from channels.staff.words import for_staff

MOST_LISTED = 50


def catalogue_news(reloader: Reloader) -> JsonObject:
    review = reloader.review
    errors = {
        ServiceFault.CATALOG_UNREADABLE: review.error,
        ServiceFault.CATALOG_SYNC: reloader.sync_error,
    }
    done, total = reloader.progress or (0, 0)
    return {
        "offered": review.offered,
        "held": [_objection(objection) for objection in review.held],
        "unconfirmed": len(review.unconfirmed),
        "to_confirm": [_change(change) for change in review.unconfirmed[:MOST_LISTED]],
        "causes": {fault.value: error.for_owner for fault, error in errors.items() if error},
        "syncing": {"done": done, "total": total} if total else None,
    }


def _objection(objection: Objection) -> JsonObject:
    count, total = (f"{n:,}".replace(",", ".") for n in (objection.count, objection.total))
    return {
        "reason": objection.reason,
        "text": for_staff(f"hold.{objection.reason}", count=count, total=total),
        "examples": [_change(change) for change in objection.examples],
    }


def _change(change: ProductChange) -> JsonObject:
    return {"before": _row(change.before), "after": _row(change.after)}


def _row(row: Row | None) -> JsonObject | None:
    fields = ("sku", "description", "unit", "price", "stock")
    return row and {field: getattr(row, field) for field in fields}
