"""The closed list of wording, and the part that each entry plays in a claim."""

import re
import tomllib
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from catalog.product import Kind
from catalog.tables import DATA
from units.text import fold


class Part(IntEnum):
    """The first group is read off the draft; data/check/roles.toml words and explains the rest."""

    WORD = auto()  # outside the vocabulary, so a row has to account for it
    FIGURE = auto()
    NAME = auto()  # a product's whole name or its code
    SAID = auto()  # the searched words, in quotes
    MONEY = auto()
    SOLD_BY = auto()  # the ERP's unit
    STOCK_COUNT = auto()
    OPTION_COUNT = auto()
    QUANTITY = auto()
    BREAK = auto()
    BULLET = auto()

    FILLER = auto()
    RECORD = auto()
    NOW = auto()
    TALK = auto()
    INFORMATION = auto()
    CUSTOMER = auto()
    NEVER = auto()
    ARTICLE = auto()
    OF = auto()
    BUYING = auto()
    WITH = auto()
    WITHOUT = auto()
    AND = auto()
    BUT = auto()
    THAT = auto()
    IT = auto()
    THESE = auto()
    ALL = auto()
    OTHER = auto()
    OPTIONS = auto()
    ORDINAL = auto()
    IS = auto()
    COSTS = auto()
    HAVE = auto()
    FOUND = auto()
    IN_STOCK = auto()
    SOLD_OUT = auto()
    STOCK_UNKNOWN = auto()
    NO_PRICE = auto()
    ENOUGH = auto()
    SHORT = auto()
    STOCK = auto()
    PRICE = auto()
    EACH = auto()
    UNIT = auto()
    LABEL = auto()
    TIMES = auto()
    TOTAL = auto()
    DIFFERENCE = auto()
    SAME = auto()
    CHEAPEST = auto()
    DEAREST = auto()
    SMALLEST = auto()
    LARGEST = auto()
    ONLY = auto()
    EQUIVALENT = auto()
    YES = auto()
    SOFT_YES = auto()
    NOT = auto()
    NONE = auto()
    NOT_FOUND = auto()
    LACK = auto()
    SILENT = auto()
    OFFER = auto()
    WH = auto()
    ABOUT = auto()
    PERSON = auto()
    TOPIC = auto()
    PERFORMS = auto()
    PROMISE = auto()


TERMS = (Part.WORD, Part.FIGURE, Part.NAME)
STATING = (Part.IS, Part.COSTS, Part.HAVE)
VERBS = (*STATING, Part.FOUND)
FACTS = (
    Part.MONEY, Part.NO_PRICE, Part.IN_STOCK, Part.SOLD_OUT, Part.STOCK_UNKNOWN, Part.STOCK_COUNT,
)  # fmt: skip
RANKS = (Part.CHEAPEST, Part.DEAREST, Part.SMALLEST, Part.LARGEST)
SUBJECTS = (Part.TOPIC, Part.PERFORMS, Part.PROMISE)  # that no row speaks of
DENIALS = (Part.NOT_FOUND, Part.LACK)
UNITS = (Part.EACH, Part.SOLD_BY, Part.UNIT)
OWN = (Part.LABEL, Part.PRICE, Part.STOCK, Part.UNIT)  # aspects that a row may state

# The names that grammar.tsv has for several roles or words at once.
GROUPS: dict[str, set[Part | str]] = {
    "TERM": {*TERMS},
    "STATING": {*STATING},
    "VERB": {*VERBS},
    "FACT": {*FACTS},
    "RANK": {*RANKS},
    "SUBJECT": {*SUBJECTS},
    "DENIAL": {*DENIALS},
    "COUNTER": {*UNITS},
    "OWN": {*OWN},
    "ASPECT": {*OWN, *SUBJECTS},
    "CHAT": {Part.TALK, Part.INFORMATION},
    # "Não dá pra" admits ignorance only before a verb of saying; otherwise it forbids.
    "CANNOT": {
        *(f"nao {verb}" for verb in ("consigo", "conseguimos", "consegui", "conseguiria", "posso")),
        *("nao dá pra", "nao dá para", "nao tenho como", "nao temos como", "nao teria como"),
        *("pra nao", "para nao", "nao quero", "nao tenho condicoes de"),
    },
    "PLURAL": {
        *("os", "as", "dos", "das", "nos", "nas"),
        *("pelos", "pelas", "pros", "pras", "desses", "dessas"),
    },
}

# Without its accent each of these is another word: "é" is not "e".
_TOLD_BY_ACCENT = frozenset({"é", "dá", "tê", "tês", "à", "às", "nós"})
_VERB_ENDING = re.compile(r"(?:[ae]m?|o|[aei]r(?:ia)?|[ae]ndo)$")
_CHOICE = re.compile(r"\(([^()]*)\)")


class Vocabulary(NamedTuple):
    roles: dict[str, Part]
    beginnings: frozenset[str]  # of the entries with several words
    labels: dict[str, tuple[Kind, ...]]  # what "voltagem" names; empty for any attribute

    def role_of(self, key: str) -> Part | None:
        return self.roles.get(key) or self.roles.get(_VERB_ENDING.sub("~", key))


def key_of(word: str) -> str:
    return word if word in _TOLD_BY_ACCENT else fold(word)


def _expand(pattern: str) -> Iterator[str]:
    """Yield every reading of a pattern with (a|b) choices."""
    if choice := _CHOICE.search(pattern):
        for option in choice[1].split("|"):
            yield from _expand(pattern[: choice.start()] + option + pattern[choice.end() :])
    elif pattern.strip():
        yield " ".join(map(key_of, pattern.split()))


def _phrases(listing: str) -> list[str]:
    return [phrase for pattern in re.split(r",|\n", listing) for phrase in _expand(pattern)]


@cache
def vocabulary() -> Vocabulary:
    listings = tomllib.loads((DATA / "check/roles.toml").read_text(encoding="utf-8"))
    labels = {
        phrase: tuple(map(Kind, kinds.split()))
        for listing, kinds in listings.pop("labels").items()
        for phrase in _phrases(listing)
    }
    roles = dict.fromkeys(labels, Part.LABEL)
    for name, listing in listings.items():
        roles |= dict.fromkeys(_phrases(listing), Part[name.upper()])
    beginnings = {phrase[: gap.start()] for phrase in roles for gap in re.finditer(" ", phrase)}
    return Vocabulary(roles, frozenset(beginnings), labels)
