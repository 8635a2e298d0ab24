"""Numbers as customers say them: "três quartos", "uma e meia", "mil e quinhentos litros"."""

from fractions import Fraction
from typing import NamedTuple

from units.figures import written
from units.registry import SPELLINGS, TOUCHING_ONLY, Dimension, Unit
from units.tokens import Measure, Token, Word

_SMALL = (
    "zero um|uma dois|duas tres|treis quatro cinco seis sete oito nove dez onze doze treze "
    "quatorze|catorze quinze dezesseis|dezeseis dezessete|dezesete dezoito dezenove"
)
_TENS = "vinte trinta quarenta cinquenta|cincoenta sessenta setenta oitenta noventa"
_HUNDREDS = (
    "cem|cento duzentos|duzentas trezentos|trezentas quatrocentos|quatrocentas "
    "quinhentos|quinhentas seiscentos|seiscentas setecentos|setecentas oitocentos|oitocentas "
    "novecentos|novecentas"
)
CARDINALS = {
    name: first + step * at
    for names, first, step in ((_SMALL, 0, 1), (_TENS, 20, 10), (_HUNDREDS, 100, 100))
    for at, spellings in enumerate(names.split())
    for name in spellings.split("|")
}
_PARTS = {"quarto": 4, "quartos": 4, "oitavo": 8, "oitavos": 8, "oitava": 8, "oitavas": 8}
_HALVES = ("meio", "meia")
_DOZENS = ("duzia", "duzias")
_ARTICLES = ("um", "uma")
_HALF = Fraction(1, 2)
_FINE_INCH_PARTS = (16, 32)  # said as plain numbers: "cinco dezesseis"
_MOST_METRES = 6  # of a length that is said with its centimetres: "dois e quarenta"
_AFTER_A_SIZE = ("", "por", "x", "de", "tem", "metros", "pra")
NUMBER_WORDS = frozenset(
    (*CARDINALS, *_HALVES, *_PARTS, *_DOZENS, "mil", "por", "avos", "virgula", "ponto", "polegada")
)
_ONE_UNSAID = ("polegada", "metro", "quilo", "litro")
# "Um metro" is a measure, but "uma volta" and "um real" are figures of speech.
_NO_UNIT_AFTER_ARTICLE = (Dimension.TURNS, Dimension.MONEY, Dimension.PIECES)


class _Number(NamedTuple):
    value: Fraction
    after: int  # the position of the first token that is not part of it
    fractional: bool = False
    unit: Unit | None = None


class _Reader:
    def __init__(self, tokens: list[Token], folded: str) -> None:
        self.tokens = tokens
        self.folded = folded

    def word(self, at: int) -> str:
        """Return the word at this position, unless punctuation cuts it off from the last."""
        if at >= len(self.tokens) or not isinstance(token := self.tokens[at], Word):
            return ""
        return token.text if self.follows(at) else ""

    def follows(self, at: int) -> bool:
        return self.folded[self.tokens[at - 1].end : self.tokens[at].start] in (" ", "  ", "")

    def below_thousand(self, at: int, name: str) -> tuple[int, int]:
        total = last = CARDINALS[name]
        while self.word(at + 1) == "e" and (more := CARDINALS.get(self.word(at + 2))):
            room = 100 if last >= 100 else 10 if last >= 20 else 0
            if more >= room or self.word(at + 3) in _PARTS:
                break
            total, last, at = total + more, more, at + 2
        return total, at + 1

    def whole(self, at: int) -> _Number | None:
        token = self.tokens[at]
        if isinstance(token, Measure):
            if token.upper is not None:
                return None
            number = _Number(token.value, at + 1, token.is_fraction, token.unit)
        elif token.text in CARDINALS:
            total, after = self.below_thousand(at, token.text)
            number = _Number(Fraction(total), after)
        elif token.text == "mil":
            number = _Number(Fraction(1), at)
            return self.thousands(number)
        elif token.text in _ONE_UNSAID and self.implies_one(at):
            return _Number(Fraction(1), at + 1, unit=SPELLINGS[token.text])
        elif token.text in _HALVES:
            return _Number(_HALF, at + 1, token.text == "meia")
        else:
            return None
        if number.unit is None and self.word(number.after) == "mil":
            return self.thousands(number)
        return number

    def implies_one(self, at: int) -> bool:
        """Say whether a unit stands for one of it: "metro e meio", "cano de polegada"."""
        before = self.tokens[max(0, at - 2) : at]
        if any(isinstance(token, Measure) or token.text in NUMBER_WORDS for token in before):
            return False
        has_half = self.word(at + 1) == "e" and self.word(at + 2) in _HALVES
        follows_of = bool(before) and before[-1].text == "de"
        return has_half or (follows_of and self.tokens[at].text == "polegada")

    def thousands(self, number: _Number) -> _Number:
        value, after = number.value * 1000, number.after + 1
        start = after + (self.word(after) == "e")
        if self.word(start) in CARDINALS:
            rest, after = self.below_thousand(start, self.word(start))
            value += rest
        elif start > after and (hundreds := self.hundreds(start)):  # "2 mil e 500"
            value, after = value + hundreds, start + 1
        return _Number(value, after)

    def hundreds(self, at: int) -> Fraction | int:
        token = self.tokens[at] if at < len(self.tokens) else None
        if not isinstance(token, Measure) or token.unit or token.place:
            return 0
        return token.value if token.value in range(100, 1000, 100) else 0

    def divided(self, number: _Number) -> _Number:
        """Read "três quartos", "cinco dezesseis" and "dois vírgula cinco"."""
        value, after = number.value, number.after
        name = self.word(after)
        if number.unit or value.denominator != 1:
            return number
        if name in _DOZENS:
            return _Number(value * 12, after + 1)
        if name in ("virgula", "ponto") and self.word(after + 1) in CARDINALS:
            digits, after = self.below_thousand(after + 1, self.word(after + 1))
            return _Number(value + Fraction(digits, 10 ** len(str(digits))), after)
        below, end = _PARTS.get(name, 0), after + 1
        if name in CARDINALS:
            below, end = self.below_thousand(after, name)
            below = below if below in _FINE_INCH_PARTS else 0
        if value % 2 and value < below:
            return _Number(value / below, end + (self.word(end) == "avos"), True)
        return number

    def with_unit(self, number: _Number) -> _Number:
        if number.unit:
            return number
        at = number.after + (number.value < 1 and self.word(number.after) == "de")
        for length in (3, 2, 1):
            name = " ".join(self.word(at + step) for step in range(length))
            if name in SPELLINGS and name not in TOUCHING_ONLY:
                return number._replace(after=at + length, unit=SPELLINGS[name])
        return number

    def and_a_part(self, number: _Number) -> _Number:
        """Read the end of "uma e meia", "um quilo e meio", "um metro e vinte"."""
        at = number.after + 1
        if number.value.denominator != 1 or self.word(number.after) != "e":
            return number
        name = self.word(at)
        if name in _HALVES and self.word(at + 1) not in _DOZENS:
            part = _Number(_HALF, at + 1, name == "meia")
        elif name in CARDINALS:
            value, after = self.below_thousand(at, name)
            part = self.divided(_Number(Fraction(value), after))
            metres = number.unit is None or number.unit.symbol == "m"
            centimetres = number.value <= _MOST_METRES and 10 <= part.value < 100
            if metres and centimetres and self.closes(after):
                part = _Number(part.value / 100, after)
        else:
            return number
        if part.value >= 1 or (number.unit and self.with_unit(part).unit):
            return number
        return _Number(number.value + part.value, part.after, part.fractional, number.unit)

    def closes(self, at: int) -> bool:
        """Tell "telha de dois e quarenta" from "leva dois e quarenta tijolos"."""
        return self.word(at) in _AFTER_A_SIZE

    def measure(self, at: int) -> tuple[Token, int]:
        first = self.tokens[at]
        number = self.whole(at)
        if number is None:
            return first, at + 1
        if number.value == _HALF and self.word(number.after) in _DOZENS:
            number = _Number(Fraction(6), number.after + 1)
        number = self.with_unit(self.and_a_part(self.with_unit(self.divided(number))))
        if number.after == at + 1 and (isinstance(first, Measure) or self.is_plain_word(at)):
            return first, at + 1
        unit = number.unit
        article = isinstance(first, Word) and first.text in _ARTICLES and number.value == 1
        if article and unit and unit.dimension in _NO_UNIT_AFTER_ARTICLE:
            return first, at + 1
        fractional = unit.dimension is Dimension.INCH if unit else number.fractional
        figure = written(number.value, fractional)
        place = first.place if isinstance(first, Measure) else 0
        end = self.tokens[number.after - 1].end
        return Measure(number.value, unit, first.start, end, figure, place), number.after

    def is_plain_word(self, at: int) -> bool:
        """Articles, and the "meio" of "meio fio", are numbers only in a size's position."""
        name = self.tokens[at].text
        if name not in (*_ARTICLES, *_HALVES):
            return False
        before = self.tokens[at - 1].text if at else ""
        after = self.word(at + 1)
        if "por" in (before, after) and after != "favor":
            return False
        if name in _HALVES:
            return not at or (bool(after) and (name == "meio" or before not in ("de", "pra")))
        return before not in ("de", "numero") or bool(after)


def _chain(tokens: list[Token]) -> list[Token]:
    """Make "quatro por quatro" the same chain as 4x4."""
    chained: list[Token] = []
    for token in tokens:
        if isinstance(token, Measure) and len(chained) > 1:
            earlier, link = chained[-2:]
            money = token.unit is not None and token.unit.dimension is Dimension.MONEY
            if isinstance(earlier, Measure) and link.text in ("por", "x") and not money:
                place = earlier.place or 1
                chained[-2:] = [earlier._replace(place=place)]
                token = token._replace(place=place + 1)
        chained.append(token)
    return chained


def read_spoken(tokens: list[Token], folded: str) -> list[Token]:
    """Return the tokens with each spoken number joined into one measure."""
    if NUMBER_WORDS.isdisjoint([token.text for token in tokens if type(token) is Word]):
        return tokens
    reader = _Reader(tokens, folded)
    joined: list[Token] = []
    at = 0
    while at < len(tokens):
        token, at = reader.measure(at)
        joined.append(token)
    return _chain(joined)
