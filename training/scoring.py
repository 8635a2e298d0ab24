"""Scoring a reader on labelled messages that it was not trained on."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from agent.reading.labels import Intent, Tag
from agent.reading.mentions import Mention, group
from agent.reading.reader import Reader
from agent.resolving.phrases import spelled_out
from agent.resolving.targets import terms
from training.corpus import Example
from units.amounts import Quantity

Item = tuple[object, frozenset[str]]


@dataclass
class Tally:
    right: Counter[str] = field(default_factory=Counter)
    seen: Counter[str] = field(default_factory=Counter)
    misses: list[str] = field(default_factory=list)

    def add(self, figure: str, is_right: bool, miss: str) -> None:
        self.seen[figure] += 1
        self.right[figure] += is_right
        if not is_right:
            self.misses.append(f"{figure}: {miss}")

    def percent(self, figure: str) -> float:
        return round(100 * self.right[figure] / self.seen[figure], 1)

    def __str__(self) -> str:
        return ", ".join(f"{name} {self.percent(name)}% of {n}" for name, n in self.seen.items())


def score(reader: Reader, examples: Iterable[Example]) -> Tally:
    """An item is right with its quantity and every word and figure of its product, and no other."""
    tally = Tally()
    for example in examples:
        reading, main = reader.read(example.text, example.after), example.intents[0]
        miss = f"{example.place} {example.after} {example.text!r}"
        tally.add("acts", reading.intent.act is main.act, f"{miss} {main} read as {reading.intent}")
        if main is Intent.ORDER:
            read = Counter(_items(spelled_out(reading.mentions, reader.lexicon)))
            meant = spelled_out(group(example.spans, example.text), reader.lexicon)
            for item in _items(meant):
                spans = reading.as_json()["spans"]
                tally.add("items", read[item] > 0, f"{miss} lacks {sorted(item[1])} in {spans}")
                read[item] -= 1
    return tally


def _items(mentions: Iterable[Mention]) -> Iterator[Item]:
    for mention in mentions:
        if mention.count and mention.tag in (Tag.PRODUCT, Tag.VARIANT, Tag.TARGET):
            value = mention.count.value
            yield (
                value.value if isinstance(value, Quantity) else value,
                frozenset(terms(mention.words)),
            )
