"""Checks what a mention says of its row besides words and prices: units, labels, pack counts."""

from collections.abc import Callable

from catalog.product import Kind, Product
from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.mentions import Mention
from guardrails.grounding.pieces import Piece
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import EACH, WHOLE
from guardrails.grounding.stock import STOCK_CHECKS
from guardrails.grounding.traits import dimension_of, states, traits_of
from guardrails.grounding.vocabulary import Label, Role
from guardrails.verdict import Fault
from units.tokens import Measure

_VERBATIM = "the ERP's unit may only be repeated verbatim"


def _check_unit(reading: Reading, mention: Mention, unit: Piece) -> None:
    reading.require(mention, unit, unit.rows, Fault.UNIT, "not this row's unit")
    for word in mention.clause_of(unit).after(unit)[:1] if unit.key == "mil" else ():
        if reading.shelf.with_noun(word.key):  # "por mil tijolos" reads the unit as a number
            reading.reject(Fault.UNIT, word, _VERBATIM)


def _check_unit_word(reading: Reading, mention: Mention, word: Piece) -> None:
    """A price buys one piece only where the ERP's unit says so."""
    labels = word.role is Role.UNIT and (mention.has(Role.SOLD_BY) or mention.first.closer == ":")
    if not labels and not mention.asks:
        reading.require(mention, word, reading.shelf.counted_by(EACH), Fault.UNIT, _VERBATIM)


def _check_licence(reading: Reading, mention: Mention, clause: Piece) -> None:
    if clause.rows > 0:
        reading.require(mention, clause, clause.rows, Fault.PROMISE, "not true of this row")


def _fits(product: Product, label: Label, value: Measure) -> bool:
    stated = [mine for mine in traits_of(product).measures if states(mine, value)]
    dimensions = {dimension_of(mine) for mine in stated}
    kinds = {a.kind for a in product.attributes if a.measure and a.measure.value == value.value}
    if label.kinds:
        # A figure of unsettled role will do only if the row names none for this label.
        named = {attribute.kind for attribute in product.attributes} & label.kinds - {Kind.SIZE}
        return bool(dimensions & {None, *label.dimensions}) and bool(kinds & (named or label.kinds))
    return bool(dimensions & label.dimensions)


def _check_label(reading: Reading, mention: Mention, label: Piece) -> None:
    """The figure beside "voltagem" has to be the row's volts."""
    clause = mention.clause_of(label)
    before = clause.before(label)[-2:]
    if [piece.role for piece in before] == [Role.FIGURE, Role.OF]:
        values = before[:1]  # "126 W de potência"
    else:
        own = [piece for piece in clause.after(label) if piece.role is Role.FIGURE]
        listed = mention.after(label)[:1] if clause.closer == ":" else []
        values = own[-1:] or [piece for piece in listed if piece.role is Role.FIGURE]
    if values and label.label.dimensions:
        value = values[0].measures[-1]
        fitting = reading.shelf.where(lambda row: _fits(row, label.label, value), mention.rows)
        reading.require(mention, label, fitting, Fault.ATTRIBUTE, "the figure is of another kind")
    elif label.label.dimensions and not label.label.kinds and _stands_alone(clause, label):
        stating = reading.shelf.having(lambda row: row.has_dimension(label.label.dimensions))
        reading.require(mention, label, stating, Fault.ATTRIBUTE, "the record says nothing on this")


def _stands_alone(clause: Clause, label: Piece) -> bool:
    """Whether an attribute is claimed with no value: "tem mais vazão", "é de outra voltagem"."""
    valued = clause.closer == ":" or any(piece.role is Role.WORD for piece in clause.after(label))
    return clause.mode is Mode.STATE and not clause.in_question and not valued


def _check_pack(reading: Reading, mention: Mention, figure: Piece) -> None:
    """C/50 is often the supplier's carton, so it must not read as what the price buys."""
    if not mention.has(Role.MONEY) or not figure.measures:
        return
    packs = (pack for row in reading.shelf.each(mention.rows) for pack in traits_of(row).packs)
    if any(pack.value == figure.measures[0].value for pack in packs):
        clause = mention.clause_of(figure)
        as_written = clause.pieces[clause.pieces.index(figure) - 1].key == "c"
        if (clause.has(Role.MONEY) or clause.says("vem")) and not as_written:
            reading.reject(Fault.UNIT, figure, "a pack count must not be tied to the price")


def _check_price_basis(reading: Reading, mention: Mention, amount: Piece) -> None:
    """In "R$ 21,60 a porca" the price is said to buy one nut."""
    after = mention.clause_of(amount).after(amount)
    per = len(after) == 2 and after[0].key in ("a", "o", "por") and after[1].role is Role.WORD
    if per and reading.shelf.with_noun(after[1].key):
        reading.require(mention, after[1], reading.shelf.counted_by(WHOLE), Fault.UNIT, _VERBATIM)


_CHECKS: dict[Role, Callable[[Reading, Mention, Piece], None]] = {
    **STOCK_CHECKS,
    Role.SOLD_BY: _check_unit,
    Role.EACH: _check_unit_word,
    Role.UNIT: _check_unit_word,
    Role.LICENSED: _check_licence,
    Role.LABEL: _check_label,
    Role.FIGURE: _check_pack,
    Role.MONEY: _check_price_basis,
}


def check_facts(reading: Reading, mention: Mention) -> None:
    for piece in mention.all(_CHECKS):
        _CHECKS[piece.role](reading, mention, piece)
