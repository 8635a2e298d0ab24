"""Runs of product words, each with its quantity and what surrounds it."""

import re
from dataclasses import dataclass, replace

from agent.scene import Scene
from agent.understanding.amounts import Amount, AmountReader
from agent.understanding.message import Message
from agent.understanding.pieces import NAMING, PARTS, Role
from catalog.lexicon import NOUNS, stem
from catalog.varieties import CONTRASTS
from index.engine import Index
from index.portuguese import real_words
from units.scanner import tokenize
from units.text import fold
from units.tokens import Measure

_LONGEST_PHRASE = 14
_MOST_LINKS = 9
# Short enough to be a code, or with an adjective's ending.
_MAY_DESCRIBE = re.compile(
    r".{,3}|.+(?:(?:ic|ad|id|iv|os|eir|in|or|ari)[oa]|vel|al|ar|or|nte|il)s?"
)


@dataclass(frozen=True, slots=True)
class Phrase:
    start: int  # of the quantity, when there is one
    span: range  # the naming words; empty for a quantity alone
    amount: Amount | None = None
    container: str = ""

    @property
    def counted(self) -> bool:
        return self.amount is not None and not self.amount.implied


def _is_item(phrase: Phrase) -> bool:
    return bool(phrase.amount and phrase.span)


def confirms(index: Index, phrase: str, added: str) -> bool:
    """Whether some row fits the phrase and states the added words."""
    result = index.search(phrase)
    silent = {stem(word) for words in result.unconfirmed for word in fold(words).split()}
    return bool(result.total) and silent.isdisjoint(map(stem, fold(added).split()))


class PhraseReader:
    """Reads left to right. Where grammar leaves a doubt, the catalogue is asked."""

    def __init__(self, message: Message, scene: Scene) -> None:
        self._message, self._at = message, message.at
        self._index, self._counting = scene.index, scene.counting
        self._amounts = AmountReader(message, scene.counting)
        self._counts_next, self._one_a_line = self._amounts.expected, self._amounts.one_a_line
        heads = (at for at, piece in enumerate(message.pieces) if piece.role is Role.NOUN)
        linked = {
            at + 2
            for at, piece in enumerate(message.pieces)
            if piece.role in NAMING and self._at(at + 1).role is Role.LINK
        }
        self._run_on = sum(at not in linked for at in heads) > 2

    def read(self) -> list[Phrase]:
        found: list[Phrase] = []
        place = 0
        while place < len(self._message.pieces):
            amount, first = self._amounts.leading(place)
            if amount is None and self._at(place).role not in PARTS:
                place += 1
                continue
            listing = self._amounts.starts_a_line(place) or (bool(found) and _is_item(found[-1]))
            first, container = self._past_container(first, listing=listing)
            if amount and container:
                amount = replace(amount, counted_in=container)
            span = range(first, self._run_end(first, counted=amount is not None))
            found.append(self._with_trailing_amount(Phrase(place, span, amount, container)))
            place = max(span.stop, place + 1)
        return found

    def _past_container(self, place: int, *, listing: bool) -> tuple[int, str]:
        """Skip the "saco de" of "saco de cimento", but not the "rolo de" of "rolo de lã"."""
        piece, counted = self._at(place), self._amounts.at(place - 1) is not None
        unlisted = self._amounts.is_unlisted_counter(place) and (
            counted or piece.role is Role.UNKNOWN
        )
        if not (self._amounts.is_counter(place) or unlisted) or self._at(place + 1).bound:
            return place, ""
        first = place + 1 + (self._at(place + 1).word in ("de", "do", "da"))
        content = self._at(first)
        if content.role not in NAMING:
            # "8 sacos" only counts, but "2 baldes" among the items of a list is the product.
            counts = counted and not (listing and piece.role is Role.NOUN)
            return (place + 1, piece.word) if counts else (place, "")
        if piece.role is Role.NOUN and not self._holds(place, first):
            return place, ""
        return (place + 1 if content.role is Role.MEASURE else first), piece.word

    def _holds(self, place: int, first: int) -> bool:
        """Whether the noun at `place` is only the packaging of what is named at `first`."""
        if self._at(first).role is not Role.NOUN:
            return False
        said = self._message.said
        whole = self._index.search(said(range(place, first + 1)))
        content = self._index.search(said(range(first, first + 1)))
        own = stem(self._at(first).word)
        is_product = whole.hits and not whole.unconfirmed and whole.hits[0].noun != own
        if not is_product or set(whole.hits) <= set(content.hits):
            return True
        end = self._run_end(first, counted=True)  # a roller has a "cabo", but none of 2,5
        found = (self._index.search(said(range(start, end))).total for start in (place, first))
        return not next(found) and bool(next(found))

    def _run_end(self, first: int, *, counted: bool) -> int:
        end = first
        while end - first < _LONGEST_PHRASE:
            place = end
            while self._at(place).role is Role.LINK and place - end < _MOST_LINKS:
                place += 1
            if end > first and self._bridges(first, place):
                end = place + 2
                continue
            if self._at(place).role not in PARTS:
                break
            if end > first and not self._continues(first, end, place, counted=counted):
                break
            end = place + 1
        return end

    def _bridges(self, first: int, place: int) -> bool:
        """Whether a name goes on past a bracket, a dash or an ordinary word, as a row's does."""
        piece, following = self._at(place), self._at(place + 1)
        if piece.role in PARTS or following.role not in NAMING or self._amounts.at(place + 1):
            return False
        if piece.role is Role.BREAK:
            gap = self._message.text[self._at(place - 1).end : following.start]
            passable = not set(gap) & set("\n?,;:!")
            if passable and set(gap) & set("()") and stem(following.word) not in NOUNS:
                return True
        else:
            joins = piece.word in ("e", "mais") and (
                place - first > 1 or stem(following.word) not in NOUNS
            )
            passable = joins or (len(piece.word) > 2 and bool(self._index.word_role(piece.word)))
        said = self._message.said
        added = said(range(place, place + 2))
        return passable and confirms(self._index, said(range(first, place + 2)), added)

    def _continues(self, first: int, end: int, place: int, *, counted: bool) -> bool:
        """Whether the piece at `place` belongs to the run from `first` to `end`."""
        piece, linked = self._at(place), place > end
        if piece.bound:
            return True
        if Role.EVERYDAY in (piece.role, self._at(first).role):
            return self._at(first).role is Role.NOUN and self._confirmed(first, place)
        if linked:
            link = self._at(place - 1).word
            return piece.role is not Role.MEASURE or self._is_size_after(link, place)
        if self._at(first).role is Role.UNKNOWN and piece.role is Role.NOUN:
            return False
        if (
            piece.role is Role.UNKNOWN
            and not _MAY_DESCRIBE.fullmatch(piece.word)
            and piece.word in real_words()
        ):
            return False  # ordinary Portuguese that the trade does not use: the sentence goes on
        if piece.role is Role.MEASURE:
            return not self._starts_next_item(first, place, counted=counted)
        if piece.role is Role.NOUN and self._has_noun(first, end):
            return not (self._run_on and self._is_another_product(first, place))
        return True

    def _is_another_product(self, first: int, place: int) -> bool:
        """In "cimento areia brita" each noun is a product; in "disco 7 madeira" only the first."""
        word = self._at(place).word
        describes = stem(word) in CONTRASTS or (len(word) <= 4 and stem(word) not in NOUNS)
        if describes or self._one_a_line or self._confirmed(first, place):
            return False
        return bool(self._index.search(word).total)

    def _is_size_after(self, link: str, place: int) -> bool:
        if link == "x":
            return self._at(place + 1).role is not Role.BREAK or not self._one_a_line
        starts_item = (
            link == "com" and self._amounts.at(place) and self._amounts.is_counter(place + 1)
        )
        return place not in self._counts_next and not (starts_item and self._packs(place + 1))

    def _packs(self, place: int) -> bool:
        return self._at(place + 1).word == "de" and self._at(place + 2).role is Role.NOUN

    def _starts_next_item(self, first: int, place: int, *, counted: bool) -> bool:
        """In "2 tubo 32 4 curva" the 4 is a quantity; in "2 broca 8 concreto" the 8 is not."""
        amount, following = self._amounts.at(place), self._at(place + 1)
        if amount is None or not self._has_noun(first, place):
            return False
        if amount.counted_in:
            return counted and not self._one_a_line and self._packs(place)
        if self._amounts.is_counter(place + 1):
            if self._counts_its_parts(first, place):
                return False
            return not counted or self._packs(place + 1) or following.role is Role.NOUN
        if following.role is not Role.NOUN or self._one_a_line or not counted:
            return False
        return not self._confirmed(first, place + 1)

    def _counts_its_parts(self, first: int, place: int) -> bool:
        """A window has "2 folhas" and a kit "5 peças"; sandpaper has neither."""
        said = tokenize(self._message.said(range(place, place + 2)))[0]
        unit = said.unit if isinstance(said, Measure) else None
        if unit is None or self._at(place + 1).word == "unidade":
            return False
        rows = self._index.search(self._message.said(range(first, place))).hits
        stated = (fact.measure for row in rows for fact in row.attributes if fact.measure)
        return any(own.unit and own.unit.dimension is unit.dimension for own in stated)

    def _has_noun(self, first: int, end: int) -> bool:
        return any(self._at(place).role is Role.NOUN for place in range(first, end))

    def _confirmed(self, first: int, place: int) -> bool:
        said = self._message.said
        return confirms(self._index, said(range(first, place + 1)), said(range(place, place + 1)))

    def _with_trailing_amount(self, phrase: Phrase) -> Phrase:
        """ "Fio 2,5 100 metros" is a quantity where the wire is sold by the metre."""
        span = phrase.span
        amount = self._amounts.at(span[-1]) if len(span) > 1 and not phrase.amount else None
        if not amount or not amount.counted_in or self._at(span[-1] - 1).role is Role.LINK:
            return phrase
        if self._index.search(self._message.said(span)).total:
            return phrase
        rows = self._index.search(self._message.said(span[:-1])).hits
        if rows and all(self._counting.counts(amount.counted_in, row.unit) for row in rows):
            return Phrase(phrase.start, span[:-1], amount)
        return phrase
