"""What a model's draft leaves out.

The check stops false statements, but "Olá!" states nothing false. A draft must also carry the
built-in reply's prices, caveats and question, because the record and the next turn rest on them.
"""

import re
from collections.abc import Iterator
from functools import cache

from catalog.tables import read_table, split_list
from guardrails.cues import says
from guardrails.verdict import Fault, Violation
from units.text import fold

_PRICE = re.compile(r"(?<![\d.,])\d[\d.]*,\d{2,}")
_MONEY = re.compile(r"R\$\s*(\d[\d.]*,\d{2,})")
_PARTIAL_LIST = re.compile(r"\b\d de (\d+)(?=[:),])")
_QUOTED = re.compile(r'(?<!\S)"([^"\n]+)"')  # an inch mark opens no quotation
_LONG_WORD = re.compile(r"[a-z]{4,}")
_LEAST_SHARE = 1 / 3


def omissions(draft: str, plain: str) -> tuple[Violation, ...]:
    """Return what the built-in reply, `plain`, tells the customer and the draft does not."""
    left_out = [*_prices(draft, plain), *_caveats(draft, plain), *_substance(draft, plain)]
    return tuple(Violation(Fault.COMPLETENESS, "", f"leaves out {what}") for what in left_out)


@cache
def _known_caveats() -> dict[str, list[str]]:
    return {name: split_list(ways) for name, ways in read_table("model/caveats.tsv", 2)}


def _prices(draft: str, plain: str) -> Iterator[str]:
    """In the same order, or "a segunda" would pick another product than the customer means."""
    stated = iter(price.replace(".", "") for price in _PRICE.findall(draft))
    for price in _MONEY.findall(plain):
        if price.replace(".", "") not in stated:
            yield f"R$ {price}, or moves it from its place in the list"
            return


def _caveats(draft: str, plain: str) -> Iterator[str]:
    for name, ways in _known_caveats().items():
        if says(plain, ways) and not says(draft, ways):
            yield f"that {name}"
    for total in _PARTIAL_LIST.findall(plain):
        if not re.search(rf"\b{total}\b", draft):
            yield f"that there are {total} matches in all"


def _substance(draft: str, plain: str) -> Iterator[str]:
    for words in _QUOTED.findall(plain):
        if not says(draft, [words]):
            yield f'"{words}"'
    if "?" in plain and "?" not in draft:
        yield "the question"
    needed = set(_LONG_WORD.findall(fold(plain)))
    kept = needed & set(_LONG_WORD.findall(fold(draft)))
    if not _MONEY.search(plain) and len(kept) < len(needed) * _LEAST_SHARE:
        yield "most of the answer"
