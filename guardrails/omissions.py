"""What a model's draft leaves out of the answer to a lookup.

The check stops false statements, but "Olá!" states nothing false. A draft must also carry the
built-in reply's prices, caveats and question, because the record and the next turn rest on them.
"""

import re
from collections.abc import Iterator
from functools import cache

from catalog.tables import read_table, split_list
from guardrails.cues import says
from guardrails.verdict import Fault, Violation

_PRICE = re.compile(r"(?<![\d.,])\d[\d.]*,\d{2,}")
_MONEY = re.compile(r"R\$\s*(\d[\d.]*,\d{2,})")
_NAME = re.compile(r"^(?:\d+\. )?\*?(\w{3,})[^:\n]*: \S", re.MULTILINE)  # a row's first word
_PARTIAL_LIST = re.compile(r"\b\d de (\d+)(?=[:),])")
_QUOTED = re.compile(r'(?<!\S)"([^"\n]+)"')  # an inch mark opens no quotation
_SENTENCE_START = re.compile(r"(?<=\n)|(?<=[.!?] )")
_CLOSING = re.compile(r'[^\W\d].*(\?|diga "[^"]+"\.)')


def omissions(draft: str, plain: str) -> tuple[Violation, ...]:
    """Return what the built-in reply, `plain`, tells the customer and the draft does not."""
    left_out = _points(draft, plain)
    return tuple(Violation(Fault.COMPLETENESS, "", f"leaves out {what}") for what in left_out)


def with_closing(draft: str, plain: str) -> str:
    """Add the closing sentences of `plain` to a draft that lacks nothing else.

    A question or a hint reads as well at the end, so it is worth no rewrite.
    """
    sentences = _SENTENCE_START.split(plain)
    closing: list[str] = []
    while sentences and (not (last := sentences[-1].strip()) or _CLOSING.fullmatch(last)):
        closing.insert(0, sentences.pop().strip())
    if not sentences or omissions(draft, "".join(sentences)):
        return draft
    lacking = "\n".join(sentence for sentence in closing if any(_points(draft, sentence)))
    return f"{draft}\n\n{lacking}".rstrip()


@cache
def _known_caveats() -> list[tuple[str, list[str], list[str]]]:
    table = read_table("model/caveats.tsv", 3)
    return [(name, split_list(ways), split_list(others)) for name, ways, others in table]


def _points(draft: str, plain: str) -> Iterator[str]:
    # In the same order, or "a segunda" would pick another product than the customer means.
    stated = iter(price.replace(".", "") for price in _PRICE.findall(draft))
    if lost := next((p for p in _MONEY.findall(plain) if p.replace(".", "") not in stated), None):
        yield f"R$ {lost}, or moves it from its place in the list"
    for name, ways, others in _known_caveats():
        if says(plain, ways) and not says(draft, [*ways, *others]):
            yield f"that {name}"
    for total in _PARTIAL_LIST.findall(plain):
        if not re.search(rf"\b{total}\b", draft):
            yield f"that there are {total} matches in all"
    if not _MONEY.search(plain) and (names := _NAME.findall(plain)) and not says(draft, names):
        yield "the products"
    for words in _QUOTED.findall(plain):
        if not says(draft, [words]):
            yield f'"{words}"'
    if "?" in plain and "?" not in draft:
        yield "the question"
