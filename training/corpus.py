"""The labelled corpus: reading it, and checking that its labels are consistent."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from agent.reading.features import BEGINS, OUTSIDE
from agent.reading.labels import QUANTITIES, After, Intent, Span, Tag
from agent.reading.pieces import Bit, pieces_of
from agent.reading.quoted import QuotedLine
from catalog.tables import DATA
from sales.counting import Counting
from units.amounts import Doubt, read_money, read_quantity
from units.text import fold

CORPUS = DATA / "reader" / "corpus"
SEALED = "sealed-"  # such a file's author is never trained on

_SPAN = re.compile(r"\{(\S+) ([^{}]+)\}")
_ASKS_NOTHING = (Intent.GREETING, Intent.THANKS, Intent.BYE, Intent.BOT, Intent.UNCLEAR)


@dataclass(frozen=True)
class Example:
    place: str  # file:line
    after: After
    intents: tuple[Intent, ...]
    text: str
    spans: tuple[Span, ...]
    quote: tuple[QuotedLine, ...] = ()  # the one that the message follows, where the author gave it

    def lines(self) -> Iterator[tuple[list[Bit], list[str]]]:
        """Yield each line's pieces with their tags. A span's first piece is marked."""
        offset = 0
        for line in self.text.split("\n"):
            pieces = pieces_of(line)
            if pieces:
                yield pieces, [self._tag(offset + p.start, offset + p.end) for p in pieces]
            offset += len(line) + 1

    def _tag(self, start: int, end: int) -> str:
        for span in self.spans:
            if span.start < end and start < span.end:
                return BEGINS * (start <= span.start) + span.tag
        return OUTSIDE


def read_examples(*, sealed: bool = False) -> list[Example]:
    paths = sorted(p for p in CORPUS.glob("*.tsv") if p.name.startswith(SEALED) == sealed)
    return [example for path in paths for example in read_file(path)]


def read_file(path: Path) -> Iterator[Example]:
    for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            place = f"{path.name}:{number}"
            try:
                yield parse(line, place)
            except ValueError as error:
                raise ValueError(f"{place}: {error}") from None


def parse(line: str, place: str = "") -> Example:
    after, intents, marked, *quote = line.split("\t")
    text, spans = "", []
    parts = _SPAN.split(marked.replace("\\n", "\n"))
    for plain, tag, words in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        text += plain
        spans.append(Span(Tag(tag), words, len(text), len(text) + len(words)))
        text += words
    text += parts[-1]
    if "{" in text or "}" in text:
        raise ValueError("a brace opens or closes no span")
    labels = tuple(map(Intent, intents.split("+")))
    lines = tuple(_quoted(line) for column in quote for line in column.split(" | "))
    return Example(place, After(after), labels, text, tuple(spans), lines)


def _quoted(line: str) -> QuotedLine:
    quantity, first, *rest = line.split()
    if rest and not rest[0][0].isdigit() and Counting().is_counter(fold(first)):
        return QuotedLine(quantity, first, " ".join(rest).removeprefix("de "))
    return QuotedLine(quantity, "", " ".join([first, *rest]))


def inconsistencies(examples: Iterable[Example]) -> Iterator[str]:
    labels: dict[object, list[Example]] = defaultdict(list)
    for example in examples:
        labels[example.after, example.quote, " ".join(fold(example.text).split())].append(example)
        yield from (f"{example.place}: {fault}" for fault in _faults(example))
    for first, *others in labels.values():
        for other in others:
            if other.intents[0].act != first.intents[0].act:
                yield f"{other.place}: {first.place} gives the same message another act"


def _faults(example: Example) -> Iterator[str]:
    tags, main = {span.tag for span in example.spans}, example.intents[0]
    counts = not tags.isdisjoint(QUANTITIES)
    if main is Intent.LOOKUP and counts and Intent.ORDER not in example.intents:
        yield "a lookup has no quantity"
    if main is Intent.ORDER and not tags:
        yield "an order marks what is ordered"
    if main in _ASKS_NOTHING and counts:
        yield f"{main} has no quantity"
    if main is Intent.FIGURE and example.after is not After.FIGURE:
        yield "a figure answers a question about one"
    for span in example.spans:
        is_figure = span.tag in QUANTITIES and any(map(str.isdigit, span.text))
        if is_figure and read_quantity(span.text) is Doubt.VAGUE:
            yield f"{span.text!r} is no quantity"
        if span.tag is Tag.BUDGET and read_money(span.text) is None:
            yield f"{span.text!r} is no money"
        if span.text != span.text.strip():
            yield f"{span.text!r} has a space at its edge"
