"""Changing the quote by talking."""

from bisect import bisect_right
from dataclasses import replace
from decimal import Decimal

from agent.context import Awaiting, Line
from agent.requests import (
    Edit,
    EditQuote,
    Request,
)
from agent.targets import LINE_NUMBER, line_named, lines_named, terms
from agent.understanding.amounts import Amount
from agent.understanding.items import additions, in_thousands
from agent.understanding.picks import pick_in
from agent.understanding.pieces import Role
from agent.understanding.situation import Situation
from agent.understanding.vocabulary import words
from agent.understanding.wants import Want
from index.results import Order
from units.scanner import tokenize
from units.tokens import Measure

_HINTS_TRIED = 3
_POINTERS = ("ele", "dele", "esse", "desse")
_VERBS = ("remove", "correct", "add")


def edits(now: Situation) -> list[Request]:
    message = now.message
    if not now.specific and (refused := _refused(now)):
        return [refused]
    if not now.named:
        return _edit_unnamed(now.wants[0] if now.wants else Want("", 0, 0), now)
    if swap := _swap(now) or _swap_described(now):
        return [swap]
    if message.has("keep_only") and not (now.counted or now.asks) and (others := _all_but(now)):
        return others
    requests: list[Request] = []
    added: list[Want] = []
    for want, verb in zip(now.wants, _verbs(now), strict=True):
        if request := _edit_named(want, verb, now):
            requests.append(request)
        elif verb == "remove" and len(now.wants) == 1 and want.determiner:
            requests.append(EditQuote(Edit.REMOVE, want.name))  # no such line: the tool asks
        elif verb != "remove" and (want.amount or verb == "add"):
            added.append(want)
    asks_only = not now.counted and message.has("price", "want") and not message.has("show_quote")
    if added and (requests or (message.has("add") and not asks_only)):
        requests += additions(added, now)
    return requests


def _refused(now: Situation) -> EditQuote | None:
    """ "Não quero martelo" and "sem cimento" remove the line, where the quote has one."""
    message = now.message
    for span in message.find("refusal")[:1]:
        start = span.stop + words().is_determiner(message.at(span.stop).word)
        name = message.said(range(start, message.clause_end(start)))
        heads = [terms(line.phrase)[:1] for line in now.context.lines]
        if name and terms(name)[:1] in heads:
            return EditQuote(Edit.REMOVE, name)
    return None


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


def _swap_described(now: Situation) -> EditQuote | None:
    """ "No lugar do branco põe verniz": the line that goes is told by one word, or pointed at."""
    message, index = now.message, now.scene.index
    new = now.named[-1]
    places = [span.stop for span in message.find("instead_of")]
    places += [span[-1] for span in message.find("instead_of")]
    if message.has("correct"):
        places += [s.start - 1 for s in message.find("swap_for") if s.stop <= new.start]
    for place in (place for place in places if not new.start <= place < new.end):
        old = message.at(place)
        told = old.role in (Role.QUALIFIER, Role.UNKNOWN)
        if old.word in _POINTERS or (told and lines_named(old.word, index, now.context)):
            changes = [change for change in new.changes if terms(old.word)[0] not in terms(change)]
            phrase = " ".join([new.name, *changes])
            return _counting(
                EditQuote(Edit.SET, old.word if told else "", change=phrase), new.amount
            )
    return None


def _all_but(now: Situation) -> list[Request]:
    """ "Deixa só o cimento" removes the other lines, the last first so that numbers hold."""
    asked = {place for want in now.named for place in range(want.start, want.end)}
    pieces = enumerate(now.message.pieces)
    nouns = [
        piece.word for place, piece in pieces if piece.role is Role.NOUN and place not in asked
    ]
    names = [*nouns, *(want.name for want in now.named)]
    kept = [lines_named(name, now.scene.index, now.context) for name in names]
    places = reversed(range(len(now.context.lines))) if all(kept) else ()
    gone = (place for place in places if not any(place in named for named in kept))
    return [EditQuote(Edit.REMOVE, f"{LINE_NUMBER}{place + 1}") for place in gone]


def _counting(request: EditQuote, amount: Amount | None) -> EditQuote:
    if amount is None or (amount.implied and request.change):
        return request
    return replace(request, quantity=amount.value, counted_in=amount.counted_in)


def _edit_named(want: Want, verb: str, now: Situation) -> EditQuote | None:
    index, context = now.scene.index, now.context
    places = lines_named(want.name, index, context)
    if not places:
        return None
    line = context.lines[places[0]]
    head, _, rest = want.name.partition(" ")
    if not (want.amount or now.asks or now.asked_for or verb == "remove"):
        amount = _count_in(rest, line, now) if len(places) == 1 else None
        if amount and context.topic == "quote" and "?" not in now.message.original:
            return _counting(EditQuote(Edit.SET, head), amount)  # "cimento 15"
    if verb == "add":
        return None
    if len(now.named) == 1 and now.message.has("just_one") and "?" not in now.message.original:
        return EditQuote(Edit.SET, want.name, Decimal(1))
    if now.message.has("double"):
        return EditQuote(Edit.ADD, want.name, line.quantity)
    verb = verb or _unspoken_verb(want, now)
    if verb == "remove":
        edit = Edit.SUBTRACT if want.amount else Edit.REMOVE
        return _counting(EditQuote(edit, " ".join([want.name, *want.changes])), want.amount)
    settles = not line.sku and not want.amount and not now.asks
    if verb != "correct" and not settles:
        return None
    if now.order is Order.CHEAPEST:
        return EditQuote(Edit.SET, want.name, order=now.order)
    change = want.change(line.phrase, index) or ("" if _restates(rest, line, want, now) else rest)
    if not want.amount and (amount := _count_in(change, line, now)):
        want.amount, change = amount, ""
    if not change and not want.amount:
        return None
    return _counting(EditQuote(Edit.SET, want.name, change=change), want.amount)


def _unspoken_verb(want: Want, now: Situation) -> str:
    """Right after a quote, a statement about one of its lines is a change to that line."""
    message = now.message
    if now.context.topic != "quote" or len(now.wants) > 1 or now.asks or "?" in message.original:
        return ""
    if any(span.start == want.end for span in message.find("drop")):
        return "remove"
    states = message.has("restating") and not message.has("want")
    return "correct" if states else ""


def _count_in(change: str, line: Line, now: Situation) -> Amount | None:
    """A bare number is the line's quantity unless the product comes in that size."""
    index = now.scene.index
    match tokenize(change, spoken=True):
        case [Measure(unit=None) as measure] if not measure.value % 1:
            is_a_size = index.search(index.refine(line.phrase, change)).total
            return None if is_a_size else Amount.of(measure, change)
    return None


def _restates(rest: str, line: Line, want: Want, now: Situation) -> bool:
    """In "muda o cimento de 4 pra 6", the 4 is the old quantity and no size."""
    old = {format(line.quantity, "f")} if want.amount and now.message.has("from_to") else set()
    return set(terms(rest)) <= {*terms(line.phrase), *old}


def _edit_unnamed(want: Want, now: Situation) -> list[Request]:
    message, context, subject = now.message, now.context, now.subject
    target = _line_by_number(now) or _line_by_hint(want, now)
    if message.has("double") and context.line:
        return [EditQuote(Edit.ADD, quantity=context.line.quantity)]
    if message.has("remove") and (target or want.amount or not message.has("new_topic")):
        edit = Edit.SUBTRACT if want.amount else Edit.REMOVE
        return [_counting(EditQuote(edit, target or " ".join(want.changes)), want.amount)]
    if subject and context.line is None and not target and not message.has("correct"):
        return []  # it is about a product that is not in the quote yet
    choosing = context.awaiting is Awaiting.LINE_CHOICE
    by_order = any(piece.word in words().ordinals for piece in message.pieces)
    asked = choosing or (by_order and context.awaiting is Awaiting.LINE_QUANTITY)
    if asked and not target and (pick := pick_in(now)) is not None:
        counted = None if message.has("pick") else want.amount
        return [_counting(EditQuote(Edit.SET, pick=pick), counted)]
    if choosing and now.order in (Order.CHEAPEST, Order.DEAREST):
        return [EditQuote(Edit.SET, order=now.order)]
    if message.has("correct") and len(want.changes) == 2 and not target:
        target = want.changes.pop(0)  # "troca o branco pelo preto"
    place = line_named(target, now.scene.index, context)
    line = context.lines[-1 if place is None else place]
    want.amount = want.amount and in_thousands(want.amount, line.phrase, now)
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
    if want.amount and _is_an_article(want.amount, line, now):
        return []
    edit = Edit.ADD if message.has("grow") and not change else Edit.SET
    return [_counting(EditQuote(edit, target, change=change), want.amount)]


def _is_an_article(amount: Amount, line: Line, now: Situation) -> bool:
    """ "Um rolo" is a count when it is said of what is sold by the roll."""
    row = now.scene.index.product(line.sku)
    sold_so = row and amount.counted_in and now.scene.counting.counts(amount.counted_in, row.unit)
    counts = sold_so and not now.message.has("question")
    return amount.implied and not (counts or now.message.has("grow", "correct"))


def _line_by_hint(want: Want, now: Situation) -> str:
    """ "A inglesa" names the one line that holds that word, and is no change to it."""
    if len(now.context.lines) > 1 and (want.amount or now.message.has("correct", "remove")):
        for hint in want.hints[:_HINTS_TRIED]:
            if len(lines_named(hint, now.scene.index, now.context)) == 1:
                want.hints.remove(hint)
                return hint
    return ""


def _line_by_number(now: Situation) -> str:
    message = now.message
    for span in message.find("line_number"):
        if (measure := message.at(span[-1]).measure) and message.has("remove", "correct"):
            return f"{LINE_NUMBER}{measure.figure}"
    for span in message.find("bare_line"):
        measure, lines = message.at(span[-1]).measure, now.context.lines
        if measure and not any(measure.figure in terms(line.phrase) for line in lines):
            return f"{LINE_NUMBER}{measure.figure}"
    ordinals = (words().ordinals.get(piece.word) for piece in message.pieces)
    place = next(filter(None, ordinals), None)
    return f"{LINE_NUMBER}{place}" if place and message.has("remove", "correct") else ""
