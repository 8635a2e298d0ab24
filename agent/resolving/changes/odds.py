"""Which of several lines a change is likeliest to be about, by the signs that the message gives."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import Tag
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.resolving.changes.amending import Amender
from agent.resolving.targets import holds, terms, twins
from agent.turns.scene import Scene
from units.amounts import Quantity
from units.text import fold

_FEMININE = re.compile(r"(?:a|cao|gem|ade|chave|grade|haste|luz|cal|colher|base)$")
_ARTICLE = re.compile(r"(?:^| )(?:d|n|pel|pr)?([oa])s?(?: de)?$")
# What each sign adds to a line's odds.
_OLD_QUANTITY, _ITS_NOUN, _ITS_COUNTER, _IN_VIEW, _REPLACES, _SLIGHT = 4, 3, 3, 2, 2, 1
_ALONE_NEAR, _TAKEN, _UNFIT = 2, -6, -10
_NEAR = 4  # times a quantity
_ENOUGH = 2  # for a bare quantity. A size or a colour that fits is a sign in itself.


class LineOdds:
    def __init__(self, reading: Reading, scene: Scene, context: Context, amender: Amender) -> None:
        self._reading, self._context, self._amender = reading, context, amender
        self._index, self._counting, self._lines = scene.index, scene.counting, context.lines

    def best(
        self, places: Sequence[int], name: Mention, change: Mention, taken: Collection[int]
    ) -> list[int]:
        """Return the likeliest of the places. `taken` are the lines that other changes have."""
        if len(places) < 2:
            return list(places)
        article = self._article(name)
        odds = [self._odds(at, change, taken, article) for at in places]
        return [at for at, own in zip(places, odds, strict=True) if own == max(odds)]

    def unnamed(self, change: Mention, taken: Collection[int]) -> list[int]:
        """Return the likeliest lines for a change with no name, and none if no sign tells."""
        best = self.best(range(len(self._lines)), change, change, taken)
        if len(self._lines) < 2:
            return best
        needed = 0 if change.words else _ENOUGH
        return best if self._odds(best[0], change, taken, "") >= needed else []

    def _article(self, mention: Mention) -> str:
        start = self._reading.text.find(mention.words, mention.start) if mention.words else 0
        found = _ARTICLE.search(fold(self._reading.text[: max(start, 0)]).rstrip())
        return found[1] if found else ""

    @cached_property
    def _story(self) -> set[str]:
        """The words and figures that no span holds: an old quantity, the goods of a reason."""
        text, spans = self._reading.text, self._reading.spans
        starts = [0, *(span.end for span in spans)]
        ends = [*(span.start for span in spans), len(text)]
        gaps = (text[start:end] for start, end in zip(starts, ends, strict=True))
        return {term for gap in gaps for term in terms(gap)}

    def _odds(self, place: int, change: Mention, taken: Collection[int], article: str) -> int:
        line = self._lines[place]
        noun, *kinds = terms(line.phrase) or ("",)
        return (
            _OLD_QUANTITY * (str(line.quantity) in self._story)
            + _SLIGHT * (str(line.quantity) in terms(self._reading.text[: change.start])[-3:])
            + _ITS_NOUN * (not self._story.isdisjoint((noun, *terms(line.counted_in))))
            + _ALONE_NEAR * (self._near(change) == [place])
            + _IN_VIEW * (place == self._context.cursor)
            + _ITS_COUNTER * self._is_counted_so(place, change)
            + _SLIGHT * len(self._story.intersection(kinds))
            + _SLIGHT * (article == ("a" if _FEMININE.search(noun) else "o"))
            + _TAKEN * (place in taken)
            + (self._fit(place, change.words) if change.words else 0)
        )

    def _near(self, change: Mention) -> list[int]:
        """Return the lines whose quantity a new one could well follow: 400 blocks go to 450."""
        count = change.count
        if not (count and count.how is Tag.QUANTITY and isinstance(count.value, Quantity)):
            return []
        new, olds = count.value.value, (line.quantity for line in self._lines)
        return [at for at, old in enumerate(olds) if not old or old / _NEAR < new < old * _NEAR]

    def _is_counted_so(self, place: int, change: Mention) -> bool:
        counter = change.count.counted_in if change.count else ""
        if not counter:
            return False
        if own := self._lines[place].counted_in:
            return terms(closed.standard(counter)) == terms(closed.standard(own))
        row, counts = self._amender.filled[place].product, self._counting.counts
        return bool(row and counts(counter, row.unit) and not counts("", row.unit))

    def _fit(self, place: int, words: str) -> int:
        """Another size or colour is likeliest of a line that states one, and above all a twin."""
        phrase = self._lines[place].phrase
        if not self._amender.narrows(place, words):
            return _UNFIT
        replaces = not holds(self._index.changed(phrase, words), phrase)
        return _REPLACES * replaces + _SLIGHT * (place in twins(self._context))
