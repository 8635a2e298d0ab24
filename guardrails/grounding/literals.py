"""Finds the spans that are read whole: names, units, prices and quoted evidence."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from guardrails.grounding.licences import ANY_ROW, customer_texts, house_texts, policy_texts
from guardrails.grounding.pieces import Piece
from guardrails.grounding.plain import EMOJI, NOD, literal, on_one_line
from guardrails.grounding.shelf import RowSet, Shelf
from guardrails.grounding.vocabulary import Role
from units.scanner import tokenize
from units.tokens import Measure

BLANK = "\x00"

_MONEY = re.compile(
    r"r\$ ?(?P<whole>[1-9]\d{0,2}(?:\.\d{3}){1,4}|\d{1,15})"
    r"(?:(?:,|\.(?=\d\d?\b))(?P<part>\d{1,12}))?"
    r"(?![.,]?\d| ?(?:mil|k)\b)"
)
_BULLET = re.compile(
    rf"(?<![^\n\f])(?:\d{{1,3}}(?:[.)]| -) |[-+>#{EMOJI}{NOD} ]{{0,8}}[-+>{EMOJI}] ?)"
    r"|(?<=[!.] )1\. (?=\S)"  # a list that follows a greeting
)
_RUNS_ON = re.compile(r"[a-z\d][a-z\d]|\d[.,/]\d")
_OFFERED = re.compile(
    r"qua(?<!\wqua)(?:l|is)\b[^\n\f:.]{0,80}: ([^\n\f?]{1,600}?)(?:\?|\.(?![^\n\f]))"
)
_CLOSING_QUOTE = re.compile(r'"(?<![\w"]")[^"\n]{1,120}"(?!")')
# Where the ERP's unit can stand, whatever odd text it is: what comes before it, and after.
_UNIT_PLACES = [
    (re.compile(before), re.compile(after))
    for before, after in (
        (r"(?<=\bpor )|(?<=\d/)|(?<=\d / )|(?<=quant[oa]s )|(?<=unidade )|(?<=unidade: )", ""),
        (r"(?<=venda: )|(?<=venda e )|(?<=unidade e )|(?<=unidade no sistema e )", ""),
        (r"(?<=\d )", r" (?:x r\$|(?:em|no) estoque)"),
        (r'(?<=["(])', r'[")]'),
        (r"(?<=,\d\d o )", ""),
    )
]
# m² and m³ fold to the ERP's M2 and M3.
_SQUARE_OR_CUBIC = re.compile(r"(?:(?P<figure>\d[\d.,]{0,15}) ?|(?<!\w))(?P<unit>m[23])(?!\w)")
_IN_A_FIGURE = re.compile(r"\d[.,/]\d")


@lru_cache(maxsize=1024)
def _unit_pattern(unit: str) -> re.Pattern[str]:
    written = re.escape(unit)
    return re.compile(rf'{written}(?<=[ /"(]{written})(?!\w)')


class Literals:
    """Marks spans of a plain draft. The first claim on a character keeps it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.line = on_one_line(text)
        self.pieces: list[Piece] = []
        self._taken = bytearray(len(text))

    def take(self, role: Role, start: int, end: int, rows: RowSet = 0) -> Piece | None:
        if self._taken.find(1, start, end) >= 0:
            return None
        self._taken[start:end] = b"\x01" * (end - start)
        piece = Piece(role, self.line[start:end], start, end, rows)
        self.pieces.append(piece)
        return piece

    def _cuts_a_word(self, at: int) -> bool:
        line = self.line
        return at > 0 and bool(
            _RUNS_ON.match(line, at - 1) or _IN_A_FIGURE.match(line, max(at - 2, 0), at + 1)
        )

    def take_all(self, texts: Iterable[tuple[str, Role, RowSet]]) -> None:
        present = [found for found in texts if found[0] and found[0] in self.line]
        for text, role, rows in sorted(present, key=lambda found: -len(found[0])):
            start = self.line.find(text)
            while start >= 0:
                end = start + len(text)
                # A one-word name is left to the vocabulary, unless it heads a listing.
                lone = role is Role.NAME and text.isalpha()
                heads = lone and self.line.startswith((": ", " (cod"), end)
                if not (self._cuts_a_word(start) or self._cuts_a_word(end) or (lone and not heads)):
                    self.take(role, start, end, rows)
                start = self.line.find(text, start + 1)

    def take_money(self) -> None:
        for match in _MONEY.finditer(self.line):
            if piece := self.take(Role.MONEY, *match.span()):
                piece.amount = Decimal(f"{match['whole'].replace('.', '')}.{match['part'] or 0}")

    def take_units(self, units: dict[str, RowSet]) -> None:
        line = self.line
        spans = [found.span() for unit in units for found in _unit_pattern(unit).finditer(line)]
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            for before, after in _UNIT_PLACES:
                if before.match(line, start) and after.match(line, end):
                    self.take(Role.SOLD_BY, start, end, units[line[start:end]])
                    break

    def take_square_and_cubic(self, shelf: Shelf) -> None:
        """Take m² and m³ as the unit of sale, except in a row's own measure."""
        for match in _SQUARE_OR_CUBIC.finditer(self.line):
            if rows := shelf.units.get(match["unit"]):
                measures = tuple(t for t in tokenize(match[0]) if isinstance(t, Measure))
                if not (match["figure"] and shelf.with_figures(measures)):
                    self.take(Role.SOLD_BY, *match.span("unit"), rows)

    def take_offered(self, options: set[str]) -> None:
        """Take the choices of a closing question, if all are values that the matches have."""
        for match in _OFFERED.finditer(self.text) if options else ():
            if {*options, "outra", "outro"}.issuperset(re.split(", | ou ", match[1])):
                self.take(Role.LICENSED, *match.span(1), ANY_ROW)

    def remainder(self) -> str:
        """Return the text with the taken spans blanked, and no closing quote to pass for inches."""
        parts, position = [], 0
        for start, end in sorted([(piece.start, piece.end) for piece in self.pieces]):
            parts += [self.text[position:start], BLANK * (end - start)]
            position = end
        left = "".join(parts) + self.text[position:]
        return _CLOSING_QUOTE.sub(lambda quoted: quoted[0][:-1] + BLANK, left)


def _facet_options(shelf: Shelf) -> set[str]:
    seen = shelf.evidence
    facets = [facet for rows in seen.searches for facet in rows.facets]
    facets += [facet for line in (seen.quote.open if seen.quote else ()) for facet in line.facets]
    return {literal(option) for facet in facets for option, _ in facet.options}


def find_literals(text: str, shelf: Shelf) -> Literals:
    found = Literals(text)
    texts = [
        (quoted, Role.LICENSED, ANY_ROW) for quoted in policy_texts(found.line, shelf.evidence)
    ]
    texts += [(clause, Role.LICENSED, rows) for clause, rows in house_texts(found.line, shelf)]
    if '"' in text:
        texts += [(said, Role.SAID, rows) for said, rows in customer_texts(shelf).items()]
    if "cod" in text:
        leads = ("cod. ", "cod ", "codigo ", "codigo: ")
        texts += [
            (lead + sku, Role.SKU, rows) for sku, rows in shelf.codes.items() for lead in leads
        ]
    found.take_offered(_facet_options(shelf))
    found.take_all([*texts, *((name, Role.NAME, rows) for name, rows in shelf.names.items())])
    found.take_money()
    found.take_units(shelf.units)
    if "m2" in shelf.units or "m3" in shelf.units:
        found.take_square_and_cubic(shelf)
    for match in _BULLET.finditer(text):
        found.take(Role.BULLET, *match.span())
    return found
