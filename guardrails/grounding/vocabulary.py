"""The closed list of wording, and the part that each entry plays in a claim."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from catalog.product import Kind
from catalog.tables import DATA
from guardrails.grounding.tags import Tag
from units.registry import Dimension
from units.text import fold


class Role(Tag):
    """The first group is read off the draft; data/check/roles.toml words the rest."""

    WORD: "Role"  # outside the vocabulary, so a row has to account for it
    FIGURE: "Role"
    MONEY: "Role"
    NAME: "Role"  # a product's whole name
    SKU: "Role"
    SOLD_BY: "Role"  # the ERP's unit, verbatim
    SAID: "Role"  # the customer's words, in quotes
    LICENSED: "Role"  # a sentence of the shop's, whose evidence is present
    LABEL: "Role"
    BREAK: "Role"
    BULLET: "Role"
    TIMES: "Role"
    COUNTER: "Role"  # the customer's own "sacos", after a quantity
    # What a figure turns out to be.
    STOCK_COUNT: "Role"
    OPTION_COUNT: "Role"
    QUANTITY: "Role"

    FREE: "Role"
    ARTICLE: "Role"
    OF: "Role"
    WITH: "Role"
    WITHOUT: "Role"
    AND: "Role"
    BUT: "Role"
    THAN: "Role"
    ANAPHOR: "Role"
    THESE: "Role"
    ALL: "Role"
    OTHER: "Role"
    OPTIONS: "Role"
    FIRST: "Role"
    SECOND: "Role"
    THIRD: "Role"
    CODE: "Role"
    COPULA: "Role"
    COSTS: "Role"
    HAVE: "Role"
    FOUND: "Role"
    IN_STOCK: "Role"
    SOLD_OUT: "Role"
    STOCK_UNKNOWN: "Role"
    NO_PRICE: "Role"
    REMAIN: "Role"
    ENOUGH: "Role"
    SHORT: "Role"
    STOCK: "Role"
    PRICE: "Role"
    EACH: "Role"
    UNIT: "Role"
    TOTAL: "Role"
    PARTIAL: "Role"
    DIFFERENCE: "Role"
    CHEAPEST: "Role"
    DEAREST: "Role"
    STARTING: "Role"
    SMALLEST: "Role"
    LARGEST: "Role"
    ONLY: "Role"
    SOLE: "Role"
    YES: "Role"
    SOFT_YES: "Role"
    NOT: "Role"
    NONE: "Role"
    NOT_FOUND: "Role"
    LACK: "Role"
    SILENT: "Role"
    ASK: "Role"
    INQUIRE: "Role"
    PERSON: "Role"
    CAN_INQUIRE: "Role"
    REFER: "Role"
    RECORD: "Role"
    TOPIC: "Role"
    PERFORMS: "Role"
    PROMISE: "Role"


SCANNED = frozenset({Role.WORD, Role.FIGURE})
TERMS = frozenset({Role.WORD, Role.FIGURE, Role.NAME, Role.SKU})
VERBS = frozenset({Role.COPULA, Role.COSTS, Role.HAVE, Role.FOUND, Role.REMAIN})
STOCK_FACTS = frozenset({Role.IN_STOCK, Role.SOLD_OUT, Role.STOCK_UNKNOWN, Role.STOCK_COUNT})
FACTS = STOCK_FACTS | {Role.MONEY, Role.NO_PRICE}
RANKS = frozenset({Role.CHEAPEST, Role.DEAREST, Role.STARTING, Role.SMALLEST, Role.LARGEST})
TOPICS = (Role.TOPIC, Role.PERFORMS)
ORDINALS = (Role.FIRST, Role.SECOND, Role.THIRD)

# Without its accent each of these is another word: "é" is not "e".
_TOLD_BY_ACCENT = frozenset({"é", "dá", "tê", "tês", "à", "às", "nós", "ó"})
_CHOICE = re.compile(r"\(([^()]*)\)")


class Label(NamedTuple):
    """What the value of a word such as "voltagem" must be. Empty: anything."""

    dimensions: frozenset[Dimension] = frozenset()
    kinds: frozenset[Kind] = frozenset()


NO_LABEL = Label()


class Entry(NamedTuple):
    role: Role
    label: Label = NO_LABEL


class Vocabulary(NamedTuple):
    entries: dict[tuple[str, ...], Entry]
    beginnings: frozenset[tuple[str, ...]]  # of the entries with several words
    words: frozenset[str]  # of all the entries
    assents: frozenset[str]  # the keys of the entries that may also mean yes


def key_of(word: str) -> str:
    return word if word in _TOLD_BY_ACCENT else fold(word)


def expand(pattern: str) -> Iterator[str]:
    """Yield every reading of a pattern with (a|b) choices."""
    choice = _CHOICE.search(pattern)
    if choice is None:
        yield " ".join(pattern.split())
        return
    for option in choice[1].split("|"):
        yield from expand(pattern[: choice.start()] + option + pattern[choice.end() :])


def _phrases(listing: str) -> Iterator[tuple[str, ...]]:
    for pattern in re.split(r",|\n", listing):
        for phrase in filter(None, expand(pattern)):
            yield tuple(map(key_of, phrase.split()))


@cache
def vocabulary() -> Vocabulary:
    listings = tomllib.loads((DATA / "check/roles.toml").read_text(encoding="utf-8"))
    assents = frozenset(map(" ".join, _phrases(listings.pop("assent"))))
    entries: dict[tuple[str, ...], Entry] = {}
    for listing, names in listings.pop("labels").items():
        dimensions, _, kinds = (part.split() for part in names.partition(":"))
        label = Label(frozenset(map(Dimension, dimensions)), frozenset(map(Kind, kinds)))
        entries |= dict.fromkeys(_phrases(listing), Entry(Role.LABEL, label))
    for name, listing in listings.items():
        entries |= dict.fromkeys(_phrases(listing), Entry(Role.named(name)))
    beginnings = {phrase[:size] for phrase in entries for size in range(1, len(phrase))}
    return Vocabulary(entries, frozenset(beginnings), frozenset().union(*entries), assents)
