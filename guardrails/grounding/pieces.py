"""Cuts a text into pieces, and gives each its role and the rows that it is true of."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import pairwise, takewhile

from catalog.lexicon import BRANDS, LETTERED_WORDS, NOUNS, sense, stem
from catalog.varieties import CONTRASTS
from guardrails.grounding.plain import Plain, literal
from guardrails.grounding.shelf import RowSet, ShownRows, union
from guardrails.grounding.traits import MAKER, Traits, dimension_of
from guardrails.grounding.vocabulary import SUBJECTS, Part, key_of, vocabulary
from units.registry import SPELLINGS, Dimension, unit_named
from units.scanner import tokenize
from units.tokens import Measure

_BLANK = "\x00"
_MONEY = re.compile(
    r"(?:(?<![-\w])r\$ ?|(?<![-\w.,/])(?=[\d.]+,\d\d\b))"
    r"(?P<whole>[1-9]\d{0,2}(?:\.\d{3}){1,4}|\d{1,15})"
    r"(?:(?:,|\.(?=\d\d?\b))(?P<part>\d{1,12}))?(?![.,]?\d| ?(?:mil|k)\b)"
)
_BULLET = re.compile(
    r"(?<![^\n\f])(?:\d{1,2}(?:[.)] | - (?!r\$))|[a-h]\) |[-+>#\x01\x02 ]{0,8}[-+>#\x01] ?)"
)
_WORD_START = re.compile(r"(?<![a-z\d])(?=\S)")
_CODE_LEAD = re.compile(r"\bcod(?:\.|igo)?(?: \w+ e)?:? ")
_UNIT_LEAD = re.compile(
    r'(?<=por )|(?<=\d/)|(?<=\d / )|(?<=["(])|(?<=unidade: )|(?<=venda: )|(?<=unidade )|(?<=\d o )'
)
_RUNS_ON = re.compile(r"\w|[.,/]\d")
_QUOTED = re.compile(r'"(?<![\w"]")[^"\n]{1,120}"(?!")')
_CLITIC = re.compile(r"(?<=\w\w[aei])-l[oa]s?\b")
_CHOICES = re.compile(r"\bqua(?:l|is)\b[^\n\f:.]{0,80}: ([^\n\f?]{1,600})\?")
# Text between marks. Each is scanned on its own, so that no figure reaches across a mark.
_STRETCH = re.compile(r"{0}+(?:(?<=\d)[.,](?=\d){0}+)*".format(r"[^\x00-\x03\n\f!?;:()\[\]|=.,]"))
_MARK = re.compile(
    r"(?P<BREAK>[\n\f.!?,;:()\[\]|\x01\x02]|(?<= )-+|-+(?= ))|(?P<TOTAL>=)"
    r"|(?P<AND>(?<!\w)\+|\+(?!\w)|(?<= )/(?= [^\x00]))"
    r"|(?P<WORD>[\x03%$<@]|(?<!n)°|[a-z\d½¼¾⅛⅜⅝⅞]+)"
)
_COUNT_OF = re.compile(r"([\d.,]+|[a-z ]+(?= )) ?([a-z]\w*)")
_REACH = 24  # characters: a figure and its unit
_ADORNMENTS = [
    (re.compile(r"([aeiouhm])\1+$"), r"\1"),
    (re.compile(r"(?<=\w{3})quinh([oa]s?)$"), r"c\1"),
    (re.compile(r"(?<=\w{3})(?:zinh[oa]s?|inh([oa]s?))$"), r"\1"),
]
_SCANNED = (Part.WORD, Part.FIGURE)
_YIELDING = (
    *SUBJECTS[:2], Part.TALK, Part.COURTESY, Part.CUSTOMER, Part.OPTIONS, Part.PERSON, Part.RECORD,
    Part.FILLER,
)  # fmt: skip
_IN_NAMES = (Part.LABEL, Part.TOTAL, Part.SOFT_YES)  # "Vazão Total", "cinza claro"
_ABSTRACT = ("cao", "agem", "dade", "ancia", "encia", "mento", "tura")  # "a dosagem" names a topic
SIZES = (None, Dimension.LENGTH, Dimension.INCH, Dimension.AREA)  # customers mix these up
MAINS = (110, 127, 220)
_HORSES = (Dimension.CV, Dimension.HP, Dimension.HORSE)


@dataclass(slots=True, eq=False)
class Atom:
    """One word, phrase, figure or mark."""

    role: Part
    key: str  # its folded text
    start: int  # in the plain text
    end: int
    rows: RowSet = 0
    measures: tuple[Measure, ...] = ()  # several in a chain such as 14x19x39
    amount: Decimal | None = None  # of money, or a bare number's value
    kind: str = ""  # what a term tells: "noun", "brand", "colour", "voltage", "size"...
    negated: bool = False  # "sem tampa"

    def alike(self, other: "Atom") -> bool:
        """Whether one could stand in the other's place, as 127 V and 220 V do."""
        figures = self.role is other.role is Part.FIGURE
        makers = all(term.kind == "brand" or term.is_unlisted() for term in (self, other))
        return self.kind == other.kind or makers or (figures and bool(self.amount or other.amount))

    def is_unlisted(self) -> bool:
        """A row's word that the trade does not use is a maker or a line that no table lists."""
        return self.kind == "word" and bool(self.rows) and not sense(self.key).is_known

    def is_replaced_by(self, other: "Atom") -> bool:
        return self.key == other.key or (self.kind not in ("word", "noun") and self.alike(other))


def common(terms: Iterable[Atom], rows: RowSet) -> RowSet:
    """Return those of the rows that all the terms are true of."""
    for term in terms:
        rows &= term.rows
    return rows


def _is_a_size(text: str, shelf: ShownRows) -> bool:
    """Whether the "2,44" that opens the text has a unit, or is some row's figure."""
    figure = tokenize(re.sub(r" a (?!\d)", "|", text))[0]
    if not isinstance(figure, Measure) or figure.unit or figure.place:
        return True
    return bool(shelf.having(lambda row: row.has_measure(figure)))


def _literals(text: str, shelf: ShownRows) -> Iterator[Atom]:
    """Yield the spans that are read whole. Where two overlap, the first one holds."""

    def find(role: Part, texts: dict[str, RowSet], lead: re.Pattern[str]) -> Iterator[Atom]:
        present = sorted(filter(text.__contains__, texts), key=len, reverse=True)
        leads = [found.span() for found in lead.finditer(text)] if present else []
        for whole in present:
            for start, at in leads:
                if text.startswith(whole, at) and not _RUNS_ON.match(text, at + len(whole)):
                    yield Atom(role, whole, start, at + len(whole), texts[whole], kind="noun")

    searches = shelf.evidence.searches
    said = {f'"{literal(words)}"': 0 for rows in searches for words in rows.unconfirmed}
    said |= {f'"{literal(r.query)}"': shelf.everything if r.hits else 0 for r in searches}
    yield from find(Part.SAID, said, _WORD_START)
    options = {literal(text) for r in searches for facet in r.facets for text, _ in facet.options}
    for choices in _CHOICES.finditer(text) if options else ():
        if {*options, "outra", "outro"}.issuperset(re.split(", | ou ", choices[1])):
            yield Atom(Part.TALK, choices[1], *choices.span(1))
    names = shelf.grouped(lambda row: row.description) | shelf.grouped(lambda row: row.name)
    for name in [name for name in names if " " in name and name in text]:
        names[name] |= union(
            rows for longer, rows in names.items() if longer.startswith(name + " ")
        )
    phrases = {name: rows for name, rows in names.items() if " " in name}
    yield from find(Part.NAME, phrases, _WORD_START)
    yield from find(Part.NAME, shelf.grouped(lambda row: row.sku), _CODE_LEAD)
    for money in _MONEY.finditer(text):
        amount = Decimal(f"{money['whole'].replace('.', '')}.{money['part'] or 0}")
        if money[0][0] == "r" or not _is_a_size(text[money.start() :][:_REACH], shelf):
            yield Atom(Part.MONEY, money[0], *money.span(), amount=amount)
    yield from find(Part.SOLD_BY, shelf.units, _UNIT_LEAD)
    yield from (Atom(Part.BULLET, mark[0], *mark.span()) for mark in _BULLET.finditer(text))


def _figure(
    measure: Measure, text: Plain, start: int, end: int, shelf: ShownRows
) -> Iterator[Atom]:
    """Yield a measure, or the number and the word of "3 disjuntores" and "5 UN"."""
    key, dimension = text.text[start:end], dimension_of(measure)
    parts = None if measure.place else _COUNT_OF.fullmatch(key)
    if parts and not shelf.having(lambda traits: traits.has_measure(measure)):
        counts = dimension is Dimension.PIECES or parts[2] in shelf.units
        number = tokenize(parts[1], spoken=True)[0]
        if (counts or shelf.with_noun(parts[2])) and isinstance(number, Measure):
            yield from _figure(number, text, start, start + len(parts[1]), shelf)
            yield Atom(Part.WORD, parts[2], start + parts.start(2), end)
            return
    piece = Atom(Part.FIGURE, key, start, end, measures=(measure,))
    if dimension in (None, Dimension.MONEY, Dimension.PIECES) and measure.upper is None:
        piece.amount = Decimal(measure.value.numerator) / measure.value.denominator
    piece.role = Part.MONEY if dimension is Dimension.MONEY else Part.FIGURE
    yield Atom(Part.WORD, key, start, end) if key in shelf.units else piece


def _unadorned(word: str, shelf: ShownRows) -> str:
    """Read "diaaa" as "dia" and "branquinho" as "branco", unless the word is known as it stands."""
    for pattern, ending in _ADORNMENTS:
        if (base := pattern.sub(ending, word)) != word:
            return word if shelf.with_word(word) or word in vocabulary().words else base
    return word


def _scan(text: Plain, shelf: ShownRows) -> list[Atom]:
    """Return every piece in order, leaving out nothing that says anything."""
    pieces, left = list[Atom](), text.text
    for piece in _literals(text.text, shelf):
        if _BLANK not in left[piece.start : piece.end]:
            left = left[: piece.start].ljust(piece.end, _BLANK) + left[piece.end :]
            pieces.append(piece)
    left = _QUOTED.sub(lambda quoted: quoted[0][:-1] + _BLANK, left)  # or it would read as inches
    left = _CLITIC.sub(lambda pronoun: "r".ljust(len(pronoun[0])), left)  # "ajudá-lo" is "ajudar"
    unread = list(left)
    for stretch in _STRETCH.finditer(left):
        # The bar keeps the "a" of "os 40 a R$ 2" from reading as amperes.
        bar = "|" * left.startswith(_BLANK, stretch.end())
        for token in tokenize(stretch[0] + bar, spoken=True):
            start, end = stretch.start() + token.start, stretch.start() + token.end
            if isinstance(token, Measure):
                since = pieces[-1].end if token.place > 1 else start
                pieces += _figure(token, text, start, end, shelf)
                start = since
            elif token.text:
                whole = token.text.isalpha() and token.text == text.text[start:end]
                key = key_of(text.accented[start:end]) if whole else token.text
                pieces.append(Atom(Part.WORD, _unadorned(key, shelf), start, end))
            unread[start:end] = _BLANK * (end - start)
    for mark in _MARK.finditer(left):
        if any(character != _BLANK for character in unread[mark.start() : mark.end()]):
            pieces.append(Atom(Part[str(mark.lastgroup)], mark[0], *mark.span()))
    return sorted(pieces, key=lambda piece: piece.start)


def _is_one_word(first: str, second: str, shelf: ShownRows) -> bool:
    """Whether a row writes "Top Jet" as TOPJET, and never apart."""
    words = first + second
    apart = shelf.with_word(first) | shelf.with_word(second)
    return min(len(first), len(second)) > 2 and bool(shelf.with_word(words) & ~apart)


def _absorb(last: Atom, piece: Atom, after: Atom, shelf: ShownRows) -> bool:
    """Extend `last` over a piece that belongs to it: a chain's link, amperes, a split code."""
    code, roles = last.key + piece.key, (last.role, piece.role)
    hyphened = piece.start == last.end + 1 and len(code) < 5 and shelf.with_word(code)  # Wi-Fi
    letters = piece.key if last.measures else last.key
    if roles == (Part.FIGURE, Part.FIGURE) and piece.measures[0].place > 1:
        last.measures, last.amount = last.measures + piece.measures, None
    elif piece.key == "a" and last.role is Part.FIGURE and last.amount is not None:
        amperes = last.measures[0].in_unit(unit_named("A"))
        rated = shelf.having(lambda row: Dimension.CURRENT in map(dimension_of, row.measures))
        if not rated or after.role is Part.MONEY or after.key in ("mais", "menos"):
            return False
        last.measures, last.amount = (amperes,), None
    elif set(roles) == set(_SCANNED) or (roles[0] is roles[1] is Part.WORD and hyphened):
        short = len(letters) < 4 and vocabulary().longest([letters]) == (0, None)
        short = short and piece.key not in vocabulary().roles
        if not (short and shelf.having(lambda row: code in row.words)):
            return False
        last.role, last.key, last.measures, last.amount = Part.WORD, code, (), None
    elif roles[0] is roles[1] is Part.WORD and _is_one_word(last.key, piece.key, shelf):
        last.key = code
    elif last.key in LETTERED_WORDS and len(piece.key) == 1 and piece.role is Part.WORD:
        if after.role is not Part.BREAK and after.key not in ("e", "ou"):
            return False
        last.key = code  # the last letter of "é classe A" is no article
    else:
        return False
    last.end = piece.end
    return True


def _join(pieces: list[Atom], shelf: ShownRows) -> list[Atom]:
    joined: list[Atom] = []
    for piece, after in zip(pieces, [*pieces[1:], Atom(Part.BREAK, "", 0, 0)], strict=False):
        if piece.key == "centavos" and joined and (centavos := joined[-1].amount):
            if len(joined) > 2 and joined[-2].key == "e" and joined[-3].role is Part.MONEY:
                del joined[-2:]
                centavos += (joined[-1].amount or 0) * 100
            joined[-1].role, joined[-1].amount = Part.MONEY, centavos / 100
        elif not (joined and _absorb(joined[-1], piece, after, shelf)):
            joined.append(piece)
    return joined


def _share_units(pieces: list[Atom], shelf: ShownRows) -> list[Atom]:
    """The unit that ends "60, 70 e 90 cm" is of each figure, if some row has that measure."""
    for last, link, piece in zip(pieces[::-1], pieces[-2::-1], pieces[-3::-1], strict=False):
        if piece.role is last.role is Part.FIGURE and piece.amount and link.key in (",", "e", "ou"):
            measure = piece.measures[0].in_unit(last.measures[-1].unit)
            if not last.amount and shelf.having(partial(Traits.has_measure, said=measure)):
                piece.measures, piece.amount = (measure,), None
    return pieces


def _kind(term: Atom, shelf: ShownRows) -> str:
    if term.measures:
        dimension = dimension_of(term.measures[-1])
        return "size" if dimension in SIZES else "power" if dimension in _HORSES else str(dimension)
    if shelf.with_noun(term.key):
        return "noun"
    if shelf.counted_by(term.key):
        return "counter"
    if term.key in shelf.brands or (stem(term.key),) in BRANDS:
        return "brand"
    if term.key == "bivolt":
        return "voltage"
    contrasts = CONTRASTS.get(stem(term.key))
    return contrasts[0].group if contrasts else "word" if term.key.isalpha() else "code"


def _weigh(term: Atom, before: Atom | None, shelf: ShownRows) -> None:
    """Find the rows that state a word or figure. A word of no row may be a unit or a topic."""
    term.key = "te" if term.key in ("tê", "tês") else term.key
    term.kind, term.negated = _kind(term, shelf), bool(before and before.role is Part.WITHOUT)
    if term.measures:
        term.rows = shelf.having(lambda traits: traits.has_chain(term.measures))
        if term.amount and not (before and before.key in ("c", "com", "vem", "tem", "sao")):
            term.rows &= ~shelf.packed_by(term.amount)
        if "duzia" in term.key or "dezena" in term.key:  # it counts, and is never a size
            term.rows &= shelf.having(lambda row: term.amount in row.packs or "duzia" in row.words)
        if term.amount in MAINS:  # "a de 220" is never the one of 220 W
            watts = term.measures[0].in_unit(unit_named("W"))
            term.rows &= ~shelf.having(lambda traits: traits.has_measure(watts))
        if term.key == MAKER and not (before and before.key in ("de", "com", "tem", "em")):
            term.rows |= shelf.with_word(MAKER)
            term.kind = "brand" if before and before.key == "da" else term.kind
    elif term.negated:
        term.rows = shelf.without(term.key)
    else:
        term.rows = shelf.with_word(term.key)
    is_counted = before and before.amount and term.key in SPELLINGS  # "5 KG"
    if term.role is Part.WORD and (is_counted or not term.rows):
        if sold_by := shelf.units.get(term.key):
            term.role, term.rows = Part.SOLD_BY, sold_by
        elif not term.rows and (term.key in SPELLINGS or _is_abstract(term.key)):
            term.role = Part.TOPIC


def _is_abstract(word: str) -> bool:
    return word.endswith(_ABSTRACT) and word not in NOUNS


def _adds_up(read: list[Atom], rest: list[Atom], shelf: ShownRows) -> bool:
    """Whether this is the "mais" of "R$ 9 mais R$ 2" or "a luva (R$ 9) mais a curva"."""
    follows = any(piece.role is Part.MONEY or piece.rows for piece in read[-2:])
    before, after = (any(piece.role is Part.MONEY for piece in side) for side in (read, rest))
    if not (follows and rest) or (before and not after):  # "R$ 9, mais a luva" throws it in
        return False
    key = rest[0].key
    return bool(key in ("o", "a", "um", "uma") or shelf.with_noun(key) or rest[0].amount)


def read_pieces(text: Plain, shelf: ShownRows) -> list[Atom]:
    scanned, pieces, at = _share_units(_join(_scan(text, shelf), shelf), shelf), list[Atom](), 0
    while at < len(scanned):
        piece, words = scanned[at], takewhile(lambda word: word.role in _SCANNED, scanned[at:])
        length, role = vocabulary().longest(word.key for word in words)
        phrase = scanned[at : at + length]
        key = " ".join(word.key for word in phrase)
        if key == "mais" and [p.role for p in pieces[-2:]] == [Part.MONEY, Part.ARTICLE]:
            key, role = f"{pieces.pop().key} mais", Part.DEAREST  # "a mais barata" is a phrase
        elif key == "mais" and _adds_up(pieces, scanned[at + 1 :], shelf):
            key, role = "+", Part.AND
        # A row's own word wins, as in "registro de pressão", unless it labels a value.
        governed = pieces and pieces[-1].key in ("de", "com", "sem", "para", "pra", "alta", "baixa")
        yields = role in _YIELDING or (role is Part.LABEL and (governed or shelf.with_noun(key)))
        if not yields and role in _IN_NAMES:
            pairs = (a.key + b.key for a, b in pairwise(scanned[max(at - 1, 0) : at + 2]))
            yields = any(pair.isalpha() and shelf.with_word(pair) for pair in pairs)
            yields |= role is Part.SOFT_YES and bool(pieces) and pieces[-1].role is Part.WORD
        denied = role is Part.PROMISE and pieces and pieces[-1].role is Part.WITHOUT
        if denied and shelf.without(key):  # the row's own SEM FRETE
            role = None
        if role and not (yields and shelf.with_word(key)):
            piece = Atom(role, key, piece.start, phrase[-1].end)
        elif piece.role in _SCANNED:
            _weigh(piece, pieces[-1] if pieces else None, shelf)
        pieces.append(piece)
        at += len(phrase) or 1
    return pieces
