"""Scoring a reader on labelled messages that it was not trained on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import NamedTuple

from agent.reading.labels import Intent, Tag
from agent.reading.mentions import Mention, group
from agent.reading.reader import Reader
from agent.resolving.phrases import spelled_out
from agent.resolving.targets import terms
from training.corpus import Example
from units.amounts import Quantity


class Ordered(NamedTuple):
    quantity: object
    words: tuple[str, ...]

    @property
    def gist(self) -> object:
        """The quantity, the product's own noun, and every size."""
        sizes = sorted(word for word in self.words if any(map(str.isdigit, word)))
        return self.quantity, self.words[:1], *sizes

    @property
    def whole(self) -> object:
        return self.quantity, frozenset(self.words)


@dataclass
class Score:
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


def score(reader: Reader, examples: Iterable[Example]) -> Score:
    tally = Score()
    for example in examples:
        reading, main = reader.read(example.text, example.after, example.quote), example.intents[0]
        miss = f"{example.place} {example.after} {example.text!r}"
        tally.add("acts", reading.intent.act is main.act, f"{miss} {main} read as {reading.intent}")
        if main is Intent.ORDER:
            read = list(_items(reading.mentions, reader))
            for item in _items(group(example.spans, example.text), reader):
                fault = f"{miss} lacks {item.words} in {reading.as_json()['spans']}"
                tally.add("items", any(item.gist == other.gist for other in read), fault)
                tally.add("word for word", any(item.whole == other.whole for other in read), fault)
    return tally


def _items(mentions: Sequence[Mention], reader: Reader) -> Iterator[Ordered]:
    for mention in spelled_out(mentions, reader.lexicon):
        count = mention.count or mention.article
        if count and mention.tag in (Tag.PRODUCT, Tag.VARIANT, Tag.TARGET):
            quantity = count.value.value if isinstance(count.value, Quantity) else count.value
            # Authors differ on whether the "kit" of "2 kit reparo" counts, and search does not.
            words = dropwhile(reader.lexicon.is_counter, terms(mention.words))
            yield Ordered(quantity, tuple(words))
