"""Questions about products: a new search, or a follow-up that inherits the subject."""

import re

from agent.context import Subject
from agent.requests import FollowUp, Request, Search
from agent.targets import terms
from agent.understanding.message import Role
from agent.understanding.phrases import confirms
from agent.understanding.situation import Situation
from agent.understanding.vocabulary import words
from agent.understanding.wants import Want
from catalog.lexicon import BRANDS
from catalog.product import to_centavos
from catalog.varieties import COLOURS
from index.query import Role as QueryRole
from index.results import Order
from units.scanner import tokenize
from units.text import fold
from units.tokens import Word

MOST_SEARCHES = 4
_SHORTEST_CODE = 6
_MADE_FOR = re.compile(r"\b(?:p/ ?|para )(\w+(?: de \w+)?)", re.IGNORECASE)
_HANGING = re.compile(r"(?:\b(?:d[aeo]|marca|cor|x|numero) *)+$", re.IGNORECASE)
_BY_SIZE = (Order.LARGEST, Order.SMALLEST)


def lookups(now: Situation) -> list[Request]:
    subject = now.subject
    want = now.wants[0] if now.wants else Want("", 0, 0)
    if code := _code_in(now):
        return [Search(code, asks=now.asks)]
    if subject and len(now.wants) <= 1:
        if now.detail and _is_a_part(want, now):
            return [FollowUp(asks=now.detail)]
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


def _is_a_part(want: Want, now: Situation) -> bool:
    """ "O cabo é de madeira?" asks about the hammer in hand."""
    its = now.message.at(want.end).word == "dele"
    name = fold(want.name)
    return bool(name) and (its or (name in words().parts and now.recall(want) == want.name))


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
    if not change and (wider := _widened(subject, now)):
        return [Search(wider, now.order)]
    if change or now.order is not Order.RELEVANCE:
        return [FollowUp(change, order=now.order, asks=now.asks)]
    if message.has("more", "any_brand"):
        return [FollowUp(more=True)]
    pointed = message.has("pronoun") and message.has("want", "buy")
    asks = now.asks or _predicate(now)
    return [FollowUp(asks=asks)] if asks or now.named or pointed else []


def _widened(subject: Subject, now: Situation) -> str:
    """The subject without its brand, colour or size, when others are asked for."""
    message, phrase = now.message, subject.phrase
    query = now.scene.index.read(phrase)
    spans = []
    if message.has("any_size") or (
        now.order in _BY_SIZE and (subject.suggested or len(subject.listed) < 2)
    ):
        spans += [(m.start, m.end) for m in tokenize(phrase, True) if not isinstance(m, Word)]
    for term in query.terms:
        stems = term.meaning.stems
        is_brand = term.role is QueryRole.BRAND or stems in BRANDS
        lets_go = message.has("any_brand") if is_brand else message.has("any_colour")
        if term is not query.product and lets_go and (is_brand or stems[0] in COLOURS):
            spans.append((term.start, term.end))
    if not spans:
        return phrase if message.has("any_size", "any_colour") else ""
    for start, end in sorted(spans, reverse=True):
        phrase = _HANGING.sub("", phrase[:start]) + " " + phrase[end:]
    return " ".join(phrase.split())


def pick_in(now: Situation) -> int | None:
    """Return the place of the option that is chosen by its order, its number or its price."""
    message, subject = now.message, now.subject
    listed = subject.listed if subject else ()
    for place, piece in enumerate(message.pieces):
        chosen = words().ordinals.get(piece.word)
        before = message.at(place - 1)
        introduced = words().is_determiner(before.word) or before.word in ("do", "da", "|")
        if chosen and introduced and listed and message.at(place + 1).word not in ("de", "feira"):
            return chosen
    for span in message.find("pick"):
        measure = next(m for place in span if (m := message.at(place).measure))
        labelled = any(message.at(place).word == "opcao" for place in span)
        if measure.value.denominator == 1 and (labelled or 1 < len(listed) >= measure.value):
            return int(measure.value)
    return _pick_by_price(listed, now) if len(listed) > 1 else None


def _pick_by_price(listed: tuple[str, ...], now: Situation) -> int | None:
    said = {
        piece.measure.value
        for piece in now.message.pieces
        if piece.measure and (piece.word == "#r" or piece.measure.figure[-3:-2] == ",")
    }
    rows = map(now.scene.index.product, listed)
    places = [
        n for n, row in enumerate(rows, 1) if row and row.price and to_centavos(row.price) in said
    ]
    return places[0] if len(places) == 1 else None


def change_to(subject: Subject, want: Want, now: Situation) -> str | None:
    """Return how the want alters the subject: "" if not at all, None if it is another product."""
    index = now.scene.index
    if want.name:
        return _change_by_name(subject, want, now)
    change = want.change(subject.phrase, index)
    if change and subject.focus and _already_states(subject, change, now):
        return ""
    if change or not want.hints or now.asks not in ("", "preço"):
        return change
    # Nothing is confirmed. "E de madeira?" still deserves its no; chatter does not.
    message = now.message
    terse = len(message.pieces) <= 4
    hints = [hint for hint in want.hints if not now.scene.counting.is_counter(hint)]
    known = [hint for hint in hints if terse or index.word_role(fold(hint))]
    short = len(message.pieces) <= 7 and (
        message.at(0).word in ("e", "tem", "eh", "para", "o", "a", "de")
    )
    return " ".join(known) if short and known else ""


def _already_states(subject: Subject, change: str, now: Situation) -> bool:
    """ "Esse de 15" repeats the size of the row in hand, and "e de 20?" does not."""
    index = now.scene.index
    hits = index.search(index.refine(subject.phrase, change)).hits
    return now.message.has("pronoun") and any(row.sku == subject.focus for row in hits)


def _change_by_name(subject: Subject, want: Want, now: Situation) -> str | None:
    index, message = now.scene.index, now.message
    head, _, rest = want.name.partition(" ")
    is_noun = index.word_role(fold(head)) == "noun"
    packaging = now.scene.counting.is_counter(head)
    same = terms(head) == terms(subject.phrase)[:1]
    described = Want("", 0, 0, changes=[*filter(None, [rest]), *want.changes], hints=want.hints)
    if want.determiner in words().pointing - {"aquele"} and (same or packaging):
        return change_to(subject, described, now)
    if packaging and not same and want.determiner and _only_sizes(rest):
        return change_to(subject, described, now)  # "e a lata de 18?"
    answers = len(subject.listed) > 1 and not want.determiner and not message.has("want", "price")
    if not same and (not is_noun or (answers and message.at(0).word != "e")):
        change = " ".join([want.name, *want.changes])
        if confirms(index, index.refine(subject.phrase, change), head):
            return change
    return None


def _only_sizes(text: str) -> bool:
    return all(not isinstance(t, Word) or t.text in words().link for t in tokenize(text, True))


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
