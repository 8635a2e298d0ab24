"""A clock that tests move, and a turn that leaves a mark in every table."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from records.gaps import GapKind
from records.inbox import Inbound, Medium
from records.offers import Offer
from records.outbox import Purpose, Receipt
from records.rewinds import Rewind
from records.shown import QuotedLine, QuoteRecord, ShownProduct
from records.traces import SavedTrace

PIPE = ShownProduct(
    "0071",
    "Tubo soldável 25 mm",
    "TB SOLD 25MM",
    "BR",
    Decimal("21.9050"),
    Decimal(14),
    {"diameter": "25 mm"},
)
GLUE = ShownProduct("0090", "Adesivo plástico 75 g", "ADES PLAST 75G", "UN", Decimal("8.50"))
QUOTE = QuoteRecord(
    (QuotedLine(GLUE.sku, GLUE.name, Decimal(3), "UN", GLUE.price, Decimal("25.50")),),
    Decimal("25.50"),
    valid_until="2026-03-13",
)
HOUR = timedelta(hours=1)


class Clock:
    def __init__(self):
        self.now = datetime(2026, 3, 10, 15, 0, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


def offer(conversation="ana", question="tem tubo?", **fields):
    fields = {"text": "Temos tubo a R$ 21,91.", "products": (PIPE,)} | fields
    return Offer(conversation=conversation, question=question, **fields)


def busy_turn(records, conversation, words):
    with records.transaction():
        saved = records.offers.append(
            offer(conversation, words, text=f'Não encontrei "{words}".', extra={"says": words})
        )
        steps = [{"step": "search", "query": words}]
        records.traces.add(
            SavedTrace(ref=saved.ref, conversation=conversation, question=words, steps=steps)
        )
        records.gaps.add(GapKind.NOT_CARRIED, conversation, words, ref=saved.ref)
        records.contexts.put(conversation, words, HOUR)
        records.rewinds.add(conversation, Rewind(saved.ref, words, None))
        records.handoffs.start(conversation, words, HOUR)
        records.held.add(saved.ref, conversation, words)
        records.proposals.add(saved.ref, conversation, words, {"asked": words})
        records.alerts.add(conversation, PIPE.sku, PIPE.name)
        records.inbox.add(conversation, Inbound(saved.ref, records.db.now(), Medium.TEXT, words))
        records.inbox.open_window(conversation, conversation, records.db.now())
        records.inbox.flag(conversation, words)
        records.outbox.add(saved.ref, conversation, Purpose.REPLY, [{"text": words}])
        sent = records.outbox.find(f"{saved.ref}/1")
        records.outbox.add_delivery(sent, saved.ref, Receipt("read", saved.at, None))
    return saved


def bytes_on_disk(records):
    return b"".join(path.read_bytes() for path in records.path.parent.glob("records.*"))
