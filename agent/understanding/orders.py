"""Quantities, lists and changes to the quote."""

import re
from bisect import bisect_right
from dataclasses import replace
from decimal import Decimal

from agent.context import Awaiting, Line
from agent.requests import LARGEST_QUANTITY, AddToQuote, Edit, EditQuote, FollowUp, Item, Request
from agent.targets import LINE_NUMBER, line_named, lines_named, terms
from agent.understanding.lookups import MOST_SEARCHES, change_to, pick_in
from agent.understanding.message import Role
from agent.understanding.phrases import Amount
from agent.understanding.situation import Situation
from agent.understanding.vocabulary import words
from agent.understanding.wants import Want
from index.results import Order
from units.scanner import tokenize
from units.tokens import Measure

_THOUSAND = "milheiro"
_VERBS = ("remove", "correct", "add")


def orders(now: Situation) -> list[Request]:
    """Return the requests to the quote tool; none if the message only asks about products."""
    _count_lone_numbers(now)
    if now.context.lines and (edits := _edits(now)):
        return edits
    wants = now.wants
    implied = sum(want.amount is not None for want in wants)
    listed = len(now.named) > MOST_SEARCHES or implied > 1
    if not (now.counted or listed or (implied and now.message.has("buy", "invite", "grow"))):
        return []
    return _additions(wants, now)


def items_in(now: Situation) -> tuple[Item, ...]:
    _count_lone_numbers(now)
    return tuple(_item(want, now) for want in now.named)


def _count_lone_numbers(now: Situation) -> None:
    """Settle whether the "10" of "e 10?" or "cimento: 10" is a quantity or a size."""
    for want in now.wants:
        if want.amount or not want.changes:
            continue
        match tokenize(want.changes[-1], spoken=True):
            case [Measure() as measure] if _is_a_count(measure, want, now):
                counted_in = words().counted_in[measure.unit.symbol] if measure.unit else ""
                value = Decimal(measure.value.numerator) / measure.value.denominator
                want.amount = Amount(round(value, 3) if value % 1 else value, counted_in)
                want.changes.pop()


def _is_a_count(measure: Measure, want: Want, now: Situation) -> bool:
    message, context, index = now.message, now.context, now.scene.index
    counted_in = words().counted_in.get(measure.unit.symbol) if measure.unit else ""
    if counted_in is None or not 0 < measure.value <= LARGEST_QUANTITY:
        return False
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
        return len(now.named) > 1 or bool(context.lines and message.has("correct"))
    if context.awaiting is Awaiting.LINE_QUANTITY:
        return True
    is_a_size = index.search(index.refine(base, measure.text)).total
    if context.line and context.topic == "quote":
        return bool(context.line.sku) or message.at(want.end - 2).word == "para" or not is_a_size
    if message.has("claimed_price"):
        return True
    return bool(subject and subject.focus) and message.has("price") and not is_a_size


def _additions(wants: list[Want], now: Situation) -> list[Request]:
    message = now.message
    first: list[Request] = []
    if len(wants) == 1 and not wants[0].name and now.subject:
        if (pick := pick_in(now)) is not None and not message.has("pick"):
            first = [FollowUp(pick=pick)]
        elif now.order is not Order.RELEVANCE:
            first = [FollowUp(order=now.order)]
    items = tuple(_item(want, now) for want in wants)
    grows = bool(now.context.lines) and message.has("grow")
    return [*first, AddToQuote(items, fresh=message.has("fresh_quote"), more=grows)]


def _item(want: Want, now: Situation) -> Item:
    amount, subject = want.amount or Amount(Decimal(1)), now.subject
    change = change_to(subject, want, now) if subject and len(now.wants) == 1 else None
    if subject and not want.name and change is None:
        change = want.change(subject.phrase, now.scene.index)
    if subject is None or change is None:
        phrase = now.recall(want) if want.name else ""
    else:
        phrase = now.scene.index.refine(subject.phrase, change) if change else ""
    return Item(phrase, amount.value, amount.counted_in)


def _edits(now: Situation) -> list[Request]:
    message = now.message
    if not now.named:
        return _edit_unnamed(now.wants[0] if now.wants else Want("", 0, 0), now)
    if swap := _swap(now):
        return [swap]
    requests: list[Request] = []
    added: list[Want] = []
    for want, verb in zip(now.wants, _verbs(now), strict=True):
        if request := _edit_named(want, verb, now):
            requests.append(request)
        elif verb != "remove" and (want.amount or verb == "add"):
            added.append(want)
    asks_only = not now.counted and message.has("price", "want") and not message.has("show_quote")
    if added and (requests or (message.has("add") and not asks_only)):
        requests += _additions(added, now)
    return requests


def _verbs(now: Situation) -> list[str]:
    """Each product's verb: the one that follows it in its clause, else the last before it."""
    message = now.message
    found = sorted((s.start, -len(s), cue) for cue in _VERBS for s in message.find(cue))
    removals = {place for span in message.find("remove") for place in span}
    found = [
        (start, size, cue) for start, size, cue in found if cue == "remove" or start not in removals
    ]
    starts = [start for start, _, _ in found]
    verbs = []
    for want, following in zip(now.wants, [*now.wants[1:], None], strict=True):
        before = bisect_right(starts, want.start)
        limit = following.start if following else len(message.pieces)
        trails = before < len(starts) and starts[before] < limit and not (before and following)
        close = trails and (not before or starts[before] <= want.end + 1)
        chosen = before if close and (not before or found[before][2] != "add") else before - 1
        verbs.append(found[chosen][2] if chosen >= 0 else "")
    return verbs


def _swap(now: Situation) -> EditQuote | None:
    """ "Troca a areia por brita", "brita no lugar da areia"."""
    message, index = now.message, now.scene.index
    if len(now.named) != 2 or not message.has("correct"):
        return None
    old, new = now.named
    between = range(old.end, new.start + 1)
    if any(span.start in between for span in message.find("instead_of")):
        old, new = new, old
    elif not message.has("instead_of") and not any(
        span.start in between for span in message.find("swap_for")
    ):
        return None
    if not lines_named(old.name, index, now.context):
        return None
    return _counting(EditQuote(Edit.SET, old.name, change=new.phrase(index)), new.amount)


def _counting(request: EditQuote, amount: Amount | None) -> EditQuote:
    if amount is None or (amount.implied and request.change):
        return request
    return replace(request, quantity=amount.value, counted_in=amount.counted_in)


def _edit_named(want: Want, verb: str, now: Situation) -> EditQuote | None:
    index, context = now.scene.index, now.context
    places = lines_named(want.name, index, context)
    if not places or verb == "add":
        return None
    line = context.lines[places[0]]
    if verb == "remove":
        edit = Edit.SUBTRACT if want.amount else Edit.REMOVE
        return _counting(EditQuote(edit, " ".join([want.name, *want.changes])), want.amount)
    settles = not line.sku and not want.amount and not now.asks
    if verb != "correct" and not settles:
        return None
    if now.order is Order.CHEAPEST:
        return EditQuote(Edit.SET, want.name, order=now.order)
    rest = want.name.partition(" ")[2]
    change = want.change(line.phrase, index) or ("" if _restates(rest, line, want, now) else rest)
    if not change and not want.amount:
        return None
    return _counting(EditQuote(Edit.SET, want.name, change=change), want.amount)


def _restates(rest: str, line: Line, want: Want, now: Situation) -> bool:
    """In "muda o cimento de 4 pra 6", the 4 is the old quantity and no size."""
    old = {format(line.quantity, "f")} if want.amount and now.message.has("from_to") else set()
    return set(terms(rest)) <= {*terms(line.phrase), *old}


def _edit_unnamed(want: Want, now: Situation) -> list[Request]:
    message, context, subject = now.message, now.context, now.subject
    target = _line_by_number(now)
    if message.has("double") and context.line:
        return [EditQuote(Edit.ADD, quantity=context.line.quantity)]
    if message.has("remove") and (target or want.amount or not message.has("new_topic")):
        edit = Edit.SUBTRACT if want.amount else Edit.REMOVE
        return [_counting(EditQuote(edit, target or " ".join(want.changes)), want.amount)]
    if subject and context.line is None and not target and not message.has("correct"):
        return []  # it is about a product that is not in the quote yet
    choosing = context.awaiting is Awaiting.LINE_CHOICE
    if choosing and (pick := pick_in(now)) is not None:
        counted = None if message.has("pick") else want.amount
        return [_counting(EditQuote(Edit.SET, pick=pick), counted)]
    if choosing and now.order in (Order.CHEAPEST, Order.DEAREST):
        return [EditQuote(Edit.SET, order=now.order)]
    if message.has("correct") and len(want.changes) == 2 and not target:
        target = want.changes.pop(0)  # "troca o branco pelo preto"
    place = line_named(target, now.scene.index, context)
    line = context.lines[-1 if place is None else place]
    want.amount = _in_thousands(want.amount, line, now)
    change = want.change(line.phrase, now.scene.index)
    if _restates(change, line, want, now):
        change = ""
    amends = (
        (choosing and not want.amount)
        or message.has("correct")
        or (want.amount and message.has("what_if"))
    )
    if (change and not amends) or not (change or want.amount) or len(now.wants) > 1:
        return []
    if want.amount and want.amount.implied and not message.has("grow", "correct"):
        return []
    edit = Edit.ADD if message.has("grow") and not change else Edit.SET
    return [_counting(EditQuote(edit, target, change=change), want.amount)]


def _in_thousands(amount: Amount | None, line: Line, now: Situation) -> Amount | None:
    """Of what is sold by the thousand, "2 mil" counts in the ERP's own word."""
    product = now.scene.index.product(line.sku)
    said = re.search(r"\bmil\b", now.message.original, re.IGNORECASE)
    sold = product is not None and now.scene.counting.counts(_THOUSAND, product.unit)
    if amount and said and sold and amount.value >= 1000:
        return Amount(amount.value / 1000, _THOUSAND)
    return amount


def _line_by_number(now: Situation) -> str:
    message = now.message
    for span in message.find("line_number"):
        if (measure := message.at(span[-1]).measure) and message.has("remove", "correct"):
            return f"{LINE_NUMBER}{measure.figure}"
    ordinals = (words().ordinals.get(piece.word) for piece in message.pieces)
    place = next(filter(None, ordinals), None)
    return f"{LINE_NUMBER}{place}" if place and message.has("remove", "correct") else ""
