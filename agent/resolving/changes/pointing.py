"""Which line a name means, be it a nickname, a misspelling, a plural or only a size."""

import re
from collections.abc import Collection, Iterable
from functools import cache

from rapidfuzz import fuzz, process

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.resolving.changes.amending import Amender
from agent.resolving.changes.odds import LineOdds
from agent.resolving.targets import code_of, fits, holds, lines_named, terms, twins
from agent.turns.scene import Scene
from catalog.sounds import sound
from catalog.tables import read_table
from index.results import Order
from sales.lines import Line
from units.scanner import measures_in
from units.text import fold

_ALIKE = 75  # of 100, for a word to be a line's word misspelt
_SHARED_START = 4  # letters, for it to be that word cut short or made small
_BY_SIZE = (Order.SMALLEST, Order.LARGEST)
_ALL_THAT_IS = re.compile(
    r"\btudo (?:o )?(?:que|q) (?:é|eh|for|era|t[aá]) (?:de )?$", re.IGNORECASE
)
_PLURAL = re.compile(r"\b(?:[dn]?[oa]s|tod[oa]s|cada)(?: [^,.;]+)$", re.IGNORECASE)


@cache
def _nicknames() -> dict[tuple[str, ...], list[str]]:
    rows = read_table("reader/nicknames.tsv", 2)
    return {terms(name): meant.split(", ") for names, meant in rows for name in names.split(", ")}


class Pointing:
    def __init__(self, reading: Reading, scene: Scene, context: Context, amender: Amender) -> None:
        self._reading, self._context, self._amender = reading, context, amender
        self._index, self._lexicon, self._lines = scene.index, scene.reader.lexicon, context.lines
        self.odds = LineOdds(reading, scene, context, amender)

    def in_its_words(self, name: Mention, change: Mention, taken: Collection[int]) -> str:
        """Return a line's name as the quote has it, or as it was said if that settles nothing."""
        if any(terms(name.words) == terms(line.counted_in) for line in self._lines):
            return name.words
        words = name.words if self.lines(name.words) else self._translated(name.words)
        places = self._with_size(name, words) or self.lines(words) or self._described(words)
        sizes = [] if places or self._lexicon.has_noun(words) else measures_in(words)
        if sizes:  # "o miudinho 13x15"
            kind, words = words[: sizes[0].start], words[sizes[0].start :]
            places = [
                at for at in self._with_size(name, words) if not self._amender.narrows(at, kind)
            ]
        best = self.odds.best(self._by_size(places, words), name, change, taken)
        is_plain = len(best) == 1 and self._is_borne_out(words, best[0])
        return self._lines[best[0]].phrase if is_plain else words if places else name.words

    def lines(self, words: str) -> list[int]:
        return lines_named(words, self._index, self._context) if self._lines else []

    def says_more(self, words: str, places: Iterable[int]) -> bool:
        """Whether "os tubo de 150" says something that none of these lines does."""
        return all(self._says_more(words, self._lines[at]) for at in places)

    def _says_more(self, words: str, line: Line) -> bool:
        if closed.place_in(words) or len(terms(words)) < 2:
            return False
        is_known = holds(line.phrase, words) or all(
            word in line.phrase.lower().split() for word in words.lower().split()
        )
        return not (is_known or fits(words, code_of(line), self._index))

    def is_only_akin(self, words: str, place: int) -> bool:
        """A panel may be called "plafon", but not where the shop has rows of that very name."""
        row, noun = self._amender.filled[place].product, terms(words)[:1]
        if row is None or noun in ((row.noun,), terms(self._lines[place].phrase)[:1]):
            return False
        return any((hit.noun,) == noun for hit in self._lexicon.search(words).hits)

    def is_plural(self, name: Mention) -> bool:
        """ "Os joelhos" is every line of them, and "o joelho" must be one."""
        places = self.lines(name.words)
        is_one_kind = len({terms(self._lines[at].phrase)[:1] for at in places}) == 1
        if _ALL_THAT_IS.search(self._reading.text, 0, name.start):
            return len(places) > 1
        is_several = len(places) > 1 and (is_one_kind or self._lexicon.has_noun(name.words))
        is_several = is_several and not closed.value_in("sort", name.words)  # "os rolos pequenos"
        return is_several and bool(_PLURAL.search(self._reading.text[: name.end]))

    def _translated(self, words: str) -> str:
        said = words.split()
        for length in (2, 1):
            name, rest = " ".join(said[:length]), said[length:]
            for meant in (*_nicknames().get(terms(name), ()), *self._spelt_alike(name)):
                if any(holds(line.phrase, meant) for line in self._lines):
                    return " ".join([meant, *rest])
        return words

    def _spelt_alike(self, word: str) -> list[str]:
        own = {own for line in self._lines for own in line.phrase.lower().split() if own.isalpha()}
        said, heard = sound(fold(word)), {each: sound(fold(each)) for each in sorted(own)}
        alike = process.extract(said, heard, scorer=fuzz.ratio, score_cutoff=_ALIKE)
        start = said[:_SHARED_START]
        cut = [
            each for each in heard if len(start) == _SHARED_START and heard[each].startswith(start)
        ]
        return [*(each for *_, each in alike), *cut] if word.isalpha() else []

    def _with_size(self, name: Mention, words: str) -> list[int]:
        """ "O de 3" and "a 25" give a size, and not a line's place or its quantity."""
        lead = closed.standard(self._reading.text[: name.start]).split()[-1:]
        is_a_place = closed.place_in(words) in range(1, len(self._lines) + 1) and lead != ["de"]
        if not "".join(terms(words))[:1].isdigit() or is_a_place:
            return []
        return [at for at, line in enumerate(self._lines) if holds(line.phrase, words)]

    def _described(self, words: str) -> list[int]:
        """Return the lines whose row is "mono" or "de 110", or the twins that "o grosso" parts."""
        places = [at for at in range(len(self._lines)) if self._is_of_its_row(words, at)]
        if places or closed.order_in(words) not in _BY_SIZE:
            return places
        rest = closed.without("sort", words)
        return self.lines(rest) if terms(rest) else twins(self._context)

    def _is_of_its_row(self, words: str, place: int) -> bool:
        line = self._lines[place]
        return fits(f"{line.phrase} {words}", code_of(line), self._index)

    def _is_borne_out(self, words: str, place: int) -> bool:
        line = self._lines[place]
        said = closed.without("sort", words)
        if holds(f"{line.counted_in} {line.phrase}", said):
            return True
        is_resized = len(terms(said)) > 1 and measures_in(said)  # a row's other sides prove nothing
        return not is_resized and self._is_of_its_row(words, place)

    def _by_size(self, places: list[int], words: str) -> list[int]:
        """Choose "o conduíte fino" by the sizes that the lines were ordered in."""
        order, phrases = closed.order_in(words), {at: self._lines[at].phrase for at in places}
        sizes = {at: [size.value for size in measures_in(phrases[at])] for at in places}
        nouns = {terms(phrase)[:1] for phrase in phrases.values()}
        if order not in _BY_SIZE or len(nouns) != 1 or not all(sizes.values()):
            return places
        is_largest = (order is Order.LARGEST) != bool(closed.value_in("gauge", phrases[places[0]]))
        end = (max if is_largest else min)(sizes.values())
        return [at for at in places if sizes[at] == end]
