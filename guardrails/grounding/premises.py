"""What a draft takes over from the question without saying it: "o Arno" for "o Arno preto"."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise

from catalog.lexicon import BRANDS, stem
from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.mentions import Mention
from guardrails.grounding.pieces import Piece
from guardrails.grounding.question import contradicts, is_price
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import RowSet, union
from guardrails.grounding.traits import dimension_of, rivals_of
from guardrails.grounding.vocabulary import SCANNED, Role
from guardrails.verdict import Fault
from units.registry import Dimension

_OFFERING = (Role.MONEY, Role.IN_STOCK, Role.STOCK_COUNT, Role.HAVE)
_LINKING = (Role.OF, Role.LABEL)
_ACROSS = {None, Dimension.LENGTH, Dimension.INCH, Dimension.AREA}  # customers mix these up
_NOMINAL_VOLTS, _REAL_VOLTS = Fraction(110), Fraction(127)
_HOW_MANY = ("quantos", "quantas")  # these go on with the sale
_SIZES = ("medida", "tamanho", "dimens")


def _is_brand(term: Piece) -> bool:
    return (stem(term.key),) in BRANDS


def _is_colour(term: Piece) -> bool:
    return not rivals_of(term.key).isdisjoint(("branco", "preto"))


def _is_excluded(reading: Reading, rows: RowSet, term: Piece) -> bool:
    return bool(rivals_of(term.key)) and contradicts(reading.shelf, rows, term)


def _specifications(reading: Reading, spoken: RowSet) -> Iterator[Piece]:
    """Yield the measures, brands and contrasting words that the question puts beside a product."""
    pieces = reading.question.pieces
    phrase = [piece for piece in pieces if piece.role not in _LINKING]
    for before, term in pairwise(phrase):
        if before.role not in SCANNED or not before.rows & spoken or term.negated:
            continue
        if term.role is Role.FIGURE:
            introduced = pieces[pieces.index(term) - 1].role in _LINKING
            if term.amount is None or introduced or term.rows or "/" in term.key:
                yield term
        elif _is_brand(term) or _is_colour(term) or _is_excluded(reading, spoken, term):
            yield term


def _replaces(reading: Reading, stated: Piece, asked: Piece) -> bool:
    """Whether a term of the draft gives the row's own value in place of the one asked for."""
    if not asked.measures:
        rebranded = _is_brand(asked) and reading.shelf.is_brand(stated.key)
        return rebranded or stem(stated.key) in rivals_of(asked.key)
    if not stated.measures:
        return stated.key == "bivolt" or any(map(str.isdigit, stated.key))
    kinds = {dimension_of(term.measures[-1]) for term in (stated, asked)}
    return len(kinds) == 1 or None in kinds or Dimension.HORSE in kinds or kinds <= _ACROSS


def _meant_by(reading: Reading, asked: Piece) -> RowSet:
    """Customers say 110 for 127 V, and 25 mm for a row that says only 25."""
    if asked.rows or not asked.measures:
        return asked.rows
    bare = [measure.in_unit(None) for measure in asked.measures]
    if bare[0].value == _NOMINAL_VOLTS:
        bare[0] = bare[0]._replace(value=_REAL_VOLTS, figure=str(_REAL_VOLTS))
    elif (kind := dimension_of(asked.measures[-1])) and kind not in _ACROSS:
        silent = reading.shelf.having(lambda row: not row.has_dimension(frozenset({kind})))
        return reading.shelf.with_figures(tuple(bare)) & silent
    return reading.shelf.with_figures(tuple(bare))


def _describes(mention: Mention) -> bool:
    """Whether it says what the product is instead: "o que tenho é mogno"."""
    verb = mention.find([Role.COPULA])
    return verb is not None and [piece.role for piece in mention.after(verb)[:1]] == [Role.WORD]


def check_substitution(reading: Reading, mentions: list[Mention]) -> None:
    """A draft that offers something other than what was asked for has to show the difference."""
    offer = next((m.find(_OFFERING) for m in mentions if m.find(_OFFERING) and not m.asks), None)
    stated = [term for mention in mentions for term in mention.terms]
    if offer is None or any(term.role is Role.NAME for term in stated):
        return
    spoken = union(m.rows for m in mentions if m.terms or not stated or m.has(Role.SOLD_OUT))
    # "E o de 5 kg" is taken for the same product in another size.
    sized = [m for m in mentions if m.terms and all(term.measures for term in m.terms)]
    for asked in _specifications(reading, spoken):
        rows = _meant_by(reading, asked)
        met = rows & spoken and (asked.measures or all(m.rows & rows for m in sized))
        shown = any(_replaces(reading, term, asked) for term in stated)
        if not (met or shown or (not asked.measures and any(map(_describes, mentions)))):
            reason = f"the row is not {asked.key!r}, as was asked for, and the draft hides it"
            reading.reject(Fault.AFFIRMATION, offer, reason)


def _is_mistaken(reading: Reading, term: Piece) -> bool:
    shelf, subject = reading.shelf, reading.question.subject
    if _meant_by(reading, term) & subject:
        return False
    if is_price(term):
        return bool(subject & ~shelf.unpriced)
    return term.amount is None and contradicts(shelf, subject, term)


def check_correction(reading: Reading, clauses: list[Clause], mentions: list[Mention]) -> None:
    """To let "é 49,90, né?" stand is to agree with it, whatever the words."""
    question = reading.question
    listed = any(mention.has(Role.NAME) for mention in mentions)  # spares reading the question
    if listed or not clauses or not question.seeks_confirmation:
        return
    stating = [mention for mention in mentions if not mention.asks]
    asking = [clause for clause in clauses if clause.mode is Mode.ASK]
    only_asks = asking and not stating and not any(c.says(*_HOW_MANY) for c in asking)
    if only_asks or any(clause.has(Role.NAME, Role.LICENSED) for clause in clauses):
        return
    for asked in question.terms:
        if is_price(asked):
            shown = any(mention.has(Role.MONEY) for mention in mentions)
        else:
            shown = any(_replaces(reading, term, asked) for m in mentions for term in m.terms)
            shown = shown or (not asked.measures and any(map(_describes, mentions)))
            shown = shown or any(t.negated and t.key == asked.key for c in clauses for t in c.terms)
        if not shown and _is_mistaken(reading, asked):
            reason = f"the customer's {asked.key!r} is not this row's, and the draft lets it stand"
            reading.reject(Fault.AFFIRMATION, clauses[0].pieces[0], reason)


def values_of(aspect: Piece) -> Callable[[Piece], object]:
    """Return the test for the question's terms that "nessa cor" may stand for."""
    if aspect.role is not Role.LABEL:
        return is_price
    if aspect.label.dimensions or aspect.key.startswith(_SIZES):
        return lambda term: term.role is Role.FIGURE
    return _is_brand if aspect.key.startswith("marca") else lambda term: rivals_of(term.key)


def check_pointing(reading: Reading, mention: Mention) -> None:
    """In a draft's opening, "nessa cor" and "continua" repeat the customer's own value."""
    pointed = [
        aspect
        for before, aspect in pairwise([mention.pieces[0], *mention.pieces])
        if aspect.key == "continua"
        or (before.role is Role.ANAPHOR and aspect.role in (Role.LABEL, Role.PRICE))
    ]
    for aspect in () if mention.asks else pointed:
        if values := list(filter(values_of(aspect), reading.question.terms)):
            rows = union(reading.shelf.priced_at(t.amount) | _meant_by(reading, t) for t in values)
            reason = "it stands for the customer's value, which is not this row's"
            reading.require(mention, aspect, rows, Fault.AFFIRMATION, reason)
