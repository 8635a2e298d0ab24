"""Questions about products: a new search, or a follow-up that inherits the subject."""

import re

from agent.context import Subject
from agent.requests import FollowUp, Request, Search
from agent.tools.details import MAINS_VOLTAGES
from agent.understanding.changes import change_to, sizes_in, widened
from agent.understanding.figures import is_near
from agent.understanding.phrases import confirms
from agent.understanding.picks import pick_in
from agent.understanding.pieces import Role
from agent.understanding.situation import CLAIMED_PRICE, Situation
from agent.understanding.vocabulary import words
from agent.understanding.wants import Want
from index.results import Order
from units.text import fold

MOST_SEARCHES = 4
_SHORTEST_CODE = 6
_MADE_FOR = re.compile(r"\b(?:p/ ?|para )(\w+(?: de \w+)?)", re.IGNORECASE)


def lookups(now: Situation) -> list[Request]:
    subject = now.subject
    want = now.wants[0] if now.wants else Want("", 0, 0)
    if code := _code_in(now):
        return [Search(code, asks=now.asks)]
    if subject and len(now.wants) <= 1:
        if _recalls_a_price(subject, now):
            return [FollowUp(asks=CLAIMED_PRICE)]
        if now.detail and _is_a_part(want, now):
            return [FollowUp(asks=now.detail)]
        if _may_be_a_part(want, subject, now):
            return [FollowUp(asks=want.name.split()[0])]  # the rest would ask about the whole
        if (pick := pick_in(now)) is not None:
            return [FollowUp(pick=pick, asks=now.asks)]
        if (change := change_to(subject, want, now)) is not None:
            return _follow_up(subject, change, now)
    if subject and len(now.wants) > 1 and not now.named:
        refine = now.scene.index.refine
        phrases = (refine(subject.phrase, " ".join(w.changes)) for w in now.wants[:MOST_SEARCHES])
        return [Search(phrase, asks=now.asks, brief=True) for phrase in phrases]
    if not now.named and want.changes + want.hints and (alone := _standing_alone(want, now)):
        return [Search(alone, now.order, now.asks)]
    asks, several = now.asks or _predicate(now), len(now.named) > 1
    return [Search(_phrase(want, now), now.order, asks, brief=several) for want in now.named]


def _code_in(now: Situation) -> str:
    """A product's code, unless it could as well be a size for the subject."""
    for word in now.message.original.split() if not now.named else ():
        code = word.strip("?.,!:")
        sized = code.isdecimal() and len(code) < _SHORTEST_CODE and not code.startswith("0")
        if not sized and any(map(str.isdecimal, code)) and now.scene.index.product(code):
            return code
    return ""


def _recalls_a_price(subject: Subject, now: Situation) -> bool:
    """ "Me disseram que era 30": a figure near the row's price that is no size of it."""
    message, index = now.message, now.scene.index
    row = index.product(subject.focus) if subject.focus and not now.named else None
    figures = [(at, piece.measure) for at, piece in enumerate(message.pieces) if piece.measure]
    if row is None or len(figures) != 1:
        return False
    at, figure = figures[0]
    if figure.unit or at < 2 or at not in message.ends("before_price"):
        return False
    near = is_near(figure.value, row) and figure.value not in MAINS_VOLTAGES
    return near and not index.search(index.refine(subject.phrase, figure.text)).total


def _is_a_part(want: Want, now: Situation) -> bool:
    """ "O cabo é de madeira?" asks about the hammer in hand."""
    its = now.message.at(want.end).word == "dele" or now.message.has("included")
    name = fold(want.name)
    return bool(name) and (its or (name in words().parts and now.recall(want) == want.name))


def _may_be_a_part(want: Want, subject: Subject, now: Situation) -> bool:
    """ "Tem sola de borracha?" is about the boot on show, where no such thing is sold apart."""
    message = now.message
    if subject.suggested or want.start != 1 or message.at(0).word != "tem" or want.amount:
        return False
    own_name = any(piece.measure or piece.bound for piece in message.pieces)
    is_part = message.at(1).word in words().parts and " " in want.name and not own_name
    return is_part and not now.scene.index.search(want.name).total


def _predicate(now: Situation) -> str:
    """The "faz barulho" of "o ventilador faz barulho?", which no cue needs to list."""
    message, table = now.message, words()
    if len(now.named) != 1 or message.has("want", "buy") or now.order is not Order.RELEVANCE:
        return ""
    want = now.named[0]
    tail = range(want.end, message.clause_end(want.end))
    asked = message.at(tail.stop).word == "?!" and message.at(want.end).word not in table.purpose
    says = len(tail) > 1 and any(message.at(at).role is not Role.PLAIN for at in tail)
    known = want.determiner in table.definite | table.pointing
    return message.said(tail) if asked and says and known else ""


def _follow_up(subject: Subject, change: str, now: Situation) -> list[Request]:
    message = now.message
    if (not change or message.has("any_brand", "any_colour")) and (wider := widened(subject, now)):
        return [Search(now.scene.index.refine(wider, change) if change else wider, now.order)]
    if change or now.order is not Order.RELEVANCE:
        return [FollowUp(change, order=now.order, asks=now.asks)]
    if message.has("more", "any_brand"):
        return [FollowUp(more=True)]
    pointed = message.has("pronoun") and message.has("want", "buy")
    asks = now.asks or _predicate(now)
    return [FollowUp(asks=asks)] if asks or now.named or pointed else []


def _standing_alone(want: Want, now: Situation) -> str:
    """With no subject, "soldável 25" or a product code is still worth a search."""
    message = now.message
    naming = [p for p in message.pieces if p.role in (Role.QUALIFIER, Role.UNKNOWN, Role.MEASURE)]
    if message.has("off_topic") or (len(message.pieces) > 2 * len(naming) + 2 and not now.asks):
        return ""
    phrase = " ".join([*want.hints, *want.changes])
    if len(naming) == len([p for p in message.pieces if p.role is not Role.BREAK]):
        phrase = message.original.strip(" ?\n")
    result = now.scene.index.search(phrase)
    is_code = any(
        phrase.lstrip("0") in (r.sku.lstrip("0"), r.barcode.lstrip("0")) for r in result.hits
    )
    worded = is_code or any(piece.role is Role.QUALIFIER for piece in naming)
    asked = message.has("want", "price") and now.subject is None and len(naming) > 1
    return phrase if worded and (asked or (result.total and not result.unconfirmed)) else ""


def _phrase(want: Want, now: Situation) -> str:
    """ "E o pneu dele?" takes, from the subject, what the part is for."""
    phrase, subject = now.recall(want), now.subject
    message, index = now.message, now.scene.index
    if subject and message.has("same_size"):
        return " ".join([phrase, *sizes_in(subject.phrase)])
    after = [message.at(want.end).word, message.at(want.end + 1).word]
    if subject and (after[0] == "dele" or after in (["para", "ele"], ["para", "esse"])):
        head, _, rest = subject.phrase.partition(" ")
        row = index.product(subject.focus)
        made_for = _MADE_FOR.findall(row.name) if row else []
        for owner in (subject.phrase, rest, *made_for, head):
            if owner and confirms(index, f"{phrase} {owner}", owner):
                return f"{phrase} {owner}"
    part = re.split(" d[ao] ", phrase, maxsplit=1)
    if now.detail and part[1:] and not index.search(phrase).total:
        # "O motor da bomba é blindado?" is about the pump.
        return part[1] if index.word_role(fold(part[1]).split()[0]) == "noun" else phrase
    return phrase
