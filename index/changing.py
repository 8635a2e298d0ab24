"""Applies a follow-up that can be taken in more than one way, in the way that has rows."""

import re
from collections.abc import Callable

from catalog.product import Kind
from index.matching import Match
from index.query import QUALIFIER, Query
from units.scanner import measures_in, tokenize
from units.tokens import Measure

TIN = re.compile(r"gal(?:[aã]o(?:zinho)?|[oõ]es)|lat(?:as?|inha|ão)|quartinho", re.IGNORECASE)
_MAINS = (110, 127, 220)
_HANGING = re.compile(r" de(?= {2}| *$)")
_ONE_SIDE = re.compile(r"(\d\S*) de (?:largura|comprimento|altura|espessura)")
_LAST_CODE = re.compile(r"(.*\b[^\W\d]{1,4}-?)\d+\b(\D*)")


class Changer:
    def __init__(
        self, refine: Callable[[str, str], str], match: Callable[[str], tuple[Query | None, Match]]
    ) -> None:
        self._refine, self._match = refine, match

    def _finds(self, text: str) -> bool:
        return bool(self._match(text)[1].rows)

    def changed(self, phrase: str, change: str) -> str:
        refined, sizes = self._refine(phrase, change), measures_in(phrase)
        if TIN.fullmatch(change):  # after 900 ml, "e o galão?"
            rest = phrase[: sizes[-1].start] + phrase[sizes[-1].end :] if sizes else phrase
            other = " ".join([*_HANGING.sub(" ", TIN.sub("", rest)).split(), change])
            return other if self._finds(other) else refined
        kind, _, tin = change.rpartition(" ")
        if kind and TIN.fullmatch(tin) and sizes and not measures_in(kind):  # "preto galão"
            return self.changed(self.changed(phrase, kind), tin)
        side = _ONE_SIDE.fullmatch(change)  # after 2,44, "1,10 de largura" is its other side
        if side and len(sizes) == 1 and self._finds(both := f"{phrase} {side[1]}"):
            return both
        size, _, use = change.partition(" pra ")
        if sizes and use and not self._finds(refined):  # "o 4.2 pra estribo"
            return self.changed(phrase, size)
        if not len(measures_in(change)) == len(tokenize(change, spoken=True)) == 1:
            return self._confirmed(refined, change)
        if sizes:
            return self._resized(phrase, sizes[-1], change, refined)
        code = _LAST_CODE.fullmatch(phrase) if change.isdecimal() else None  # after A45, "e a 48?"
        return f"{code[1]}{change}{code[2]}" if code and not self._finds(refined) else refined

    def _resized(self, phrase: str, last: Measure, change: str, refined: str) -> str:
        if phrase not in refined:
            # After "telha 6mm" a bare 2,44 is no thickness, so it adds to what was said.
            unit = last.unit if change.replace(",", "").isdecimal() else None
            is_other = unit and not self._finds(f"{refined} {unit.symbol}".removesuffix('"'))
            is_other = is_other or _adds_a_side(last, change)
            both = f"{phrase} {change}"
            return both if is_other and self._finds(both) else refined
        if self._finds(refined):
            return refined
        # A bare size replaces the last one, also from inches to millimetres.
        swapped = phrase[: last.start] + change + phrase[last.end :]
        return swapped if last.is_fraction != ("/" in change) or self._finds(swapped) else refined

    def _confirmed(self, refined: str, change: str) -> str:
        """Where the rows are silent on the new word, let go of an older one or of a pack size."""
        query, match = self._match(refined)
        if query is None or not any(query.typed(term) in change for term in match.unconfirmed):
            return refined
        older = [term for term in query.terms if query.typed(term) not in change]
        spans = [(term.start, term.end) for term in older if term.role is QUALIFIER]
        packs = (size.written for size in query.sizes if size.kind in (Kind.VOLUME, Kind.MASS))
        spans += [(pack.start, pack.end) for pack in packs if pack.figure not in change]
        for start, end in spans:
            shorter = " ".join(f"{refined[:start]} {refined[end:]}".split())
            match = self._match(shorter)[1]
            if match.rows and not match.unconfirmed:
                return shorter
        return refined


def _adds_a_side(last: Measure, change: str) -> bool:
    """A pipe of 25 may be of 3 metres too, and a drill of 110 of 650."""
    new = measures_in(change)[0]
    is_length = new.unit is not None and new.unit.symbol == "m" and last.value > new.value * 2
    is_voltage = last.value in _MAINS and new.value not in _MAINS
    is_thickness = last.place > 0 and new.unit is not None  # after 2,44 x 1,10, "6mm"
    return last.unit is None and (is_length or is_voltage or is_thickness)
