"""Turning what is wanted into the lines of a list."""

from decimal import Decimal

from agent.context import Awaiting
from agent.requests import (
    AddToQuote,
    FollowUp,
    Item,
    Request,
)
from agent.understanding.amounts import Amount
from agent.understanding.changes import change_to, sizes_in
from agent.understanding.picks import pick_in
from agent.understanding.pieces import Role
from agent.understanding.situation import Situation
from agent.understanding.wants import Want
from index.results import Order
from units.scanner import tokenize
from units.tokens import Measure, Word

_THOUSAND = "milheiro"
_FEW = 2  # with more options on show, a lone number is a size or a choice


def count_lone_numbers(now: Situation) -> None:
    """Settle whether the "10" of "e 10?" or "cimento: 10" is a quantity or a size."""
    _count_trailing_numbers(now)
    for want in now.wants:
        if want.amount or not want.changes:
            continue
        match tokenize(want.changes[-1], spoken=True):
            case [Measure() as measure] | [Word(text="com"), Measure() as measure] if _is_a_count(
                measure, want, now
            ):
                want.amount = Amount.of(measure, want.changes.pop())


def _count_trailing_numbers(now: Situation) -> None:
    """In "broxa 2, estilete 3" the numbers are quantities, since they are no sizes of those."""
    if len(now.named) < 2 or now.counted or now.message.has("want"):
        return
    search, counts = now.scene.index.search, []
    for want in now.named:
        name, _, last = want.name.rpartition(" ")
        whole = last.isdecimal() and 0 < len(last) < 5 and int(last)
        if whole and name and not search(want.name).total and search(name).total:
            counts.append((want, name, Amount(Decimal(last))))
    for want, name, amount in counts if len(counts) > 1 else ():
        want.name, want.amount = name, amount


def _is_a_count(measure: Measure, want: Want, now: Situation) -> bool:
    message, context, index = now.message, now.context, now.scene.index
    if (amount := Amount.of(measure, "")) is None:
        return False
    counted_in = amount.counted_in
    if message.at(want.end - 2).word in ("o", "a") or (not counted_in and measure.value % 1):
        return False
    subject = now.subject
    base = want.name or (subject.phrase if subject else "")
    if counted_in:
        if want.name and message.at(want.end - 2).role is Role.BREAK and len(now.named) > 1:
            return True
        rows = index.search(base).hits
        return bool(rows) and all(now.scene.counting.counts(counted_in, r.unit) for r in rows)
    if want.name:
        if len(now.named) > 1 or (context.lines and message.has("correct")):
            return True
        return message.at(want.end - 2).role is Role.BREAK and bool(sizes_in(want.name))
    if context.awaiting is Awaiting.LINE_QUANTITY:
        return True
    is_a_size = index.search(index.refine(base, measure.text)).total
    if context.line and context.topic != "search":
        told = message.at(want.end - 2).word == "para" or message.has("price")
        return bool(context.line.sku) or told or not is_a_size
    if message.has("claimed_price"):
        return True
    alone = len(message.pieces) == 1 and subject and 0 < len(subject.listed) <= _FEW
    chosen = subject and subject.focus and message.has("price")
    return bool((alone and pick_in(now) is None) or chosen) and not is_a_size


def additions(wants: list[Want], now: Situation) -> list[Request]:
    message = now.message
    first: list[Request] = []
    if len(wants) == 1 and not wants[0].name and now.subject:
        if (pick := pick_in(now)) is not None and not message.has("pick"):
            first = [FollowUp(pick=pick)]
        elif now.order is not Order.RELEVANCE:
            first = [FollowUp(order=now.order)]
    items = tuple(item_of(want, now) for want in wants)
    grows = bool(now.context.lines) and message.has("grow")
    return [*first, AddToQuote(items, fresh=message.has("fresh_quote"), more=grows)]


def item_of(want: Want, now: Situation) -> Item:
    amount, subject = want.amount or Amount(Decimal(1)), now.subject
    change = change_to(subject, want, now) if subject and len(now.wants) == 1 else None
    if subject and not want.name and change is None:
        change = want.change(subject.phrase, now.scene.index)
    if subject is None or change is None:
        phrase = now.recall(want) if want.name else ""
    else:
        phrase = now.scene.index.refine(subject.phrase, change) if change else ""
    amount = in_thousands(amount, phrase or (subject.phrase if subject else ""), now)
    return Item(phrase, amount.value, amount.counted_in)


def in_thousands(amount: Amount, phrase: str, now: Situation) -> Amount:
    """Of what is sold by the thousand, "2 mil" counts in the ERP's own word."""
    if not amount.said_in_thousands:
        return amount
    rows = now.scene.index.search(phrase).hits
    sold = bool(rows) and all(now.scene.counting.counts(_THOUSAND, row.unit) for row in rows)
    return Amount(amount.value / 1000, _THOUSAND) if sold else amount
