"""The closed list of wording, and the part that each entry plays in a claim."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from catalog.lexicon import stem
from catalog.product import Kind
from catalog.tables import read_table
from units.text import fold

# The first line is read off the draft: a WORD is outside the vocabulary, a NAME is a product's
# whole name or code, SAID the searched words in quotes, and SOLD_BY the ERP's unit.
# data/check/roles.tsv words and explains the rest.
Part = IntEnum(
    "Part",
    """WORD FIGURE NAME SAID MONEY SOLD_BY STOCK_COUNT OPTION_COUNT QUANTITY BREAK BULLET
    FILLER RECORD NOW ALSO COURTESY TALK INFORMATION CUSTOMER NEVER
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
    "CHAT": {Part.COURTESY, Part.TALK, Part.INFORMATION},
    # "Não dá pra" admits ignorance only before a verb of saying; otherwise it forbids.
    "CANNOT": {
        *(f"nao {verb}" for verb in ("consigo", "conseguimos", "consegui", "posso", "quero")),
        *("nao dá pra", "nao dá para", "nao tenho como", "nao temos como", "pra nao", "para nao"),
    },
    "PLURAL": {"os", "as", "dos", "das", "nos", "nas", "pelos", "pelas", "desses", "dessas"},
}

# Without its accent each of these is another word: "é" is not "e".
_TOLD_BY_ACCENT = frozenset({"é", "dá", "tê", "tês", "à", "às", "nós"})
_CHOICE = re.compile(r"\(([^()]*)\)")
_PLURAL_VERB = re.compile(r"(?<=\w{3}[ae])m$")
_INSIDE = ("me", "te", "lhe", "eu", "voce", "vc", "nosso", "nossa", "nossos", "minha", "meu")
# A plural of these is another word: "flores", "casos", "segundos", "pessoas".
_SINGULAR = (Part.FILLER, Part.ABOUT, Part.ORDINAL, Part.PERSON, Part.CUSTOMER, Part.SOFT_YES)
# The endings of each form of a verb, by its vowel. The first of each names the form.
_ENDINGS = {
    "a": ("ar", "a am ou aram ava aria ara", "o amos", "ei", "e em asse", "ado"),
    "e": ("er", "e em eu eram ia eria era", "o emos", "i", "a am esse", "ido"),
    "i": ("ir", "e em iu iram ia iria ira", "o imos", "i", "a am isse", "ido"),
}


class Vocabulary(NamedTuple):
    roles: dict[str, Part]
    beginnings: frozenset[str]  # of the entries with several words
    words: frozenset[str]  # of all entries
    labels: dict[str, tuple[Kind, ...]]  # what "voltagem" names; empty for any attribute

    def kinds(self, label: str) -> tuple[Kind, ...]:
        return self.labels.get(label) or self.labels.get(stem(label), ())

    def longest(self, words: Iterable[str]) -> tuple[int, Part | None]:
        """Return the length and the role of the longest entry that these words begin with."""
        found: tuple[int, Part | None] = (0, None)
        begun = [""]
        for length, word in enumerate(words, 1):
            phrases = [(f"{start} {way}".lstrip(), way) for start in begun for way in _ways(word)]
            for phrase, way in reversed(phrases):
                role = self.roles.get(phrase)
                if role and not (role in _SINGULAR and way != word and way[0] != "~"):
                    found = length, role
            skipping = begun if length > 1 and word in _INSIDE else []
            begun = [phrase for phrase, _ in phrases if phrase in self.beginnings] + skipping
            if not begun:
                break
        return found


def key_of(word: str) -> str:
    return word if word in _TOLD_BY_ACCENT else fold(word)


def _forms(verb: str) -> Iterator[list[str]]:
    root = verb[:-2]
    hard = re.sub("g$", "gu", re.sub("c$", "qu", root)) if verb.endswith("ar") else root
    for endings in _ENDINGS[verb[-2]]:
        yield [(hard if ending[0] == "e" else root) + ending for ending in endings.split()]


@cache
def families() -> dict[str, list[str]]:
    """For each word, the models that it may stand for: "~informa" for "citam"."""
    found = defaultdict[str, list[str]](list)
    for model, others in read_table("check/families.tsv", 2):
        words = [key_of(word) for word in (model, *others.split())]
        conjugated = zip(*map(_forms, words), strict=True) if model[-2:] in ("ar", "er") else ()
        for form in list(conjugated) or [(words,)]:
            for word in chain(*form):
                found[word].append(f"~{form[0][0]}")
    return dict(found)


@lru_cache(maxsize=4096)
def _ways(word: str) -> tuple[str, ...]:
    """Return how an entry may write the word, the most exact way first."""
    models = families().get(word) or families().get(stem(word), [])
    return tuple(dict.fromkeys((word, *models, stem(word), _PLURAL_VERB.sub("", word))))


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
    words = frozenset(" ".join(roles).split()).union(families())
    return Vocabulary(roles, frozenset(beginnings), words, labels)
