"""The closed list of wording, and the part that each entry plays in a claim."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from catalog.product import Kind
from catalog.tables import read_table
from units.text import fold

# The first line is read off the draft: a WORD is outside the vocabulary, a NAME is a product's
# whole name or code, SAID the searched words in quotes, and SOLD_BY the ERP's unit.
# data/check/roles.tsv words and explains the rest.
Part = IntEnum(
    "Part",
    """WORD FIGURE NAME SAID MONEY SOLD_BY STOCK_COUNT OPTION_COUNT QUANTITY BREAK BULLET
    FILLER RECORD NOW ALSO TALK INFORMATION CUSTOMER NEVER
    ARTICLE OF BUYING WITH WITHOUT AND BUT THAT IT THESE ALL OTHER OPTIONS ORDINAL IS COSTS
    HAVE FOUND IN_STOCK SOLD_OUT STOCK_UNKNOWN NO_PRICE ENOUGH SHORT STOCK PRICE EACH UNIT LABEL
    TIMES TOTAL DIFFERENCE DIFFERS SAME CHEAPEST DEAREST SMALLEST LARGEST ONLY EQUIVALENT
    YES SOFT_YES NOT NONE NOT_FOUND LACK SILENT OFFER WH ABOUT PERSON TOPIC PERFORMS PROMISE""",
)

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
_COUNTS = (Part.QUANTITY, Part.OPTION_COUNT, Part.TOTAL, Part.ENOUGH, Part.SHORT)
# Each of these has a rule that holds it to the rows, wherever a clause states or asks.
HELD = (*FACTS, *_COUNTS, Part.NAME, Part.EQUIVALENT)

# The names that grammar.tsv has for several roles or words at once.
GROUPS: dict[str, Iterable[Part | str]] = {
    **{"TERM": TERMS, "STATING": STATING, "VERB": VERBS, "FACT": FACTS, "RANK": RANKS},
    **{"SUBJECT": SUBJECTS, "DENIAL": DENIALS, "COUNTER": UNITS, "OWN": OWN, "HELD": HELD},
    "ASPECT": (*OWN, *SUBJECTS),
    "CHAT": {Part.TALK, Part.INFORMATION},
    # "Não dá pra" admits ignorance only before a verb of saying; otherwise it forbids.
    "CANNOT": {
        *(f"nao {verb}" for verb in ("consigo", "conseguimos", "consegui", "posso", "quero")),
        *("nao dá pra", "nao dá para", "nao tenho como", "nao temos como", "pra nao", "para nao"),
    },
    "PLURAL": {"os", "as", "dos", "das", "nos", "nas", "pelos", "pelas", "desses", "dessas"},
}

# Without its accent each of these is another word: "é" is not "e".
_TOLD_BY_ACCENT = frozenset({"é", "dá", "tê", "tês", "à", "às", "nós"})
_VERB_ENDING = re.compile(r"(?:[ae]m?|o|[aei]r(?:ia)?|[ae]ndo)$")
_CHOICE = re.compile(r"\(([^()]*)\)")


class Vocabulary(NamedTuple):
    roles: dict[str, Part]
    beginnings: frozenset[str]  # of the entries with several words
    words: frozenset[str]  # of all entries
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


@cache
def vocabulary() -> Vocabulary:
    roles, labels = dict[str, Part](), dict[str, tuple[Kind, ...]]()
    for name, entries, kinds in read_table("check/roles.tsv", 3):
        patterns = entries.replace("@", "(o|a|os|as)").split(",")
        phrases = [phrase for pattern in patterns for phrase in _expand(pattern)]
        roles |= dict.fromkeys(phrases, Part[name.upper()])
        labels |= dict.fromkeys(phrases * (name == "label"), tuple(map(Kind, kinds.split())))
    beginnings = {phrase[: gap.start()] for phrase in roles for gap in re.finditer(" ", phrase)}
    return Vocabulary(roles, frozenset(beginnings), frozenset(" ".join(roles).split()), labels)
