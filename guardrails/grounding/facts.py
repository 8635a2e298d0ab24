"""Holds what a mention says of stock, units and labelled values to its rows."""

from decimal import Decimal

from catalog.lexicon import stem
from catalog.product import Kind, Product
from guardrails.grounding.clauses import Mode
from guardrails.grounding.grammar import Stretch
from guardrails.grounding.mentions import Naming, rows_of
from guardrails.grounding.pieces import Atom, common
from guardrails.grounding.plain import NOD
from guardrails.grounding.reading import DraftReading
from guardrails.grounding.shelf import EACH, MEASURED, WHOLE, brand_of, union, values_of
from guardrails.grounding.vocabulary import TERMS, UNITS, Part, vocabulary
from guardrails.verdict import Fault
from units.registry import unit_named

_MUCH, _PLENTY = ("bastante", "sobra", "bom"), 50  # and the least stock that they may be said of
_LITTLE, _FEW = ("pouc", "baixo"), Decimal(5)  # and the most
_SELLING = ("quantos", "quantas", "levar", "leva", "é so pedir")
# From here, a figure reads as a lot's size.
_BULK = {unit_named("m"): 10, unit_named("kg"): 2, unit_named("m²"): 0}


def _check_count(reading: DraftReading, mention: Naming, piece: Atom) -> None:
    shelf, clause = reading.shelf, mention.clause_of(piece)
    count = Decimal(1) if piece.amount is None else piece.amount  # "a última"
    if clause.read("count", piece) == "lacking":
        count = reading.question.wanted - count  # "faltam 8"
    meant = mention.rows if mention.find(Part.MONEY) else reading.question.prefer(mention.rows)
    stocked = 0 if meant & ~shelf.stocked_at(count) else meant  # of every row that could be meant
    leads = clause is mention.first and not mention.same and not clause.find(Part.HAVE)
    several = common(clause.terms, mention.scope) if leads else mention.rows
    if several.bit_count() > 1 and clause.read("count", piece, stocked=stocked) == "rows":
        piece.role = Part.OPTION_COUNT
        return
    reading.require(mention, piece, 0 if shelf.evidence.hide_stock_counts else stocked, Fault.STOCK)
    amount = clause.after(piece).find(Part.MONEY)
    each = clause.find(Part.IN_STOCK) or (amount and mention.after(amount).find(*UNITS))
    if amount and count > 1 and not each:
        reading.reject(Fault.TOTAL, piece)  # "temos 3 por R$ 10" reads as a lot
    reading.disclosed |= 0 if count else mention.rows


def _check_absence(reading: DraftReading, mention: Naming, piece: Atom) -> None:
    """Saying that something is missing has to hold for every row that could be meant."""
    shelf, kind = reading.shelf, Fault.PRICE if piece.role is Part.NO_PRICE else Fault.STOCK
    stock = shelf.sold_out if piece.role is Part.SOLD_OUT else shelf.stock_unknown
    true_of = shelf.unpriced if kind is Fault.PRICE else stock
    if mention.rows & ~true_of and not (mention.heads or mention.find(Part.NAME)):
        reading.reject(kind, piece)
    reading.require(mention, piece, true_of, kind)
    reading.disclosed |= mention.rows if kind is Fault.STOCK else 0


def _check_presence(reading: DraftReading, mention: Naming, piece: Atom) -> None:
    clause = mention.clause_of(piece)
    if not (clause.find(Part.SOLD_OUT) or any(p.amount == 0 for p in clause.pieces)):
        needed = max((count.amount or 0 for count in clause.all(Part.QUANTITY)), default=0)
        needed = max(needed, _PLENTY * any(word in piece.key for word in _MUCH))
        rows = reading.shelf.covering(Decimal(needed))
        if any(word in piece.key for word in _LITTLE):
            rows &= ~reading.shelf.covering(_FEW + 1)
        reading.require(mention, piece, rows, Fault.STOCK)


def _check_label(reading: DraftReading, mention: Naming, label: Atom) -> None:
    """The value beside "voltagem" has to be the row's volts."""
    clause, kinds = mention.clause_of(label), vocabulary().kinds(label.key)
    before, after = clause.before(label), clause.after(label)
    values = before.pieces[-2:-1] if before.at(-1).key == "de" else []  # "126 W de potência"
    values = after.all(Part.FIGURE)[-1:] if not any(v.measures for v in values) else values
    values += mention.after(label).pieces[: clause.closer == ":"]
    figures = [value.measures[-1] for value in values if value.measures][:1]

    def fits(row: Product) -> bool:
        # A figure of unsettled role will do only if the row names none for this label.
        named = {found.kind for found in row.attributes}.intersection(kinds) - {Kind.SIZE}
        stated = [a.measure for a in row.attributes if a.kind in (named or kinds) and a.measure]
        if len(stated) > 1 and not named and Kind.VOLUME not in kinds:
            longest = max(stated, key=lambda side: side.value)  # which is the length
            stated = [side for side in stated if (side is longest) == (Kind.LENGTH in kinds)]
        fitting = (m.value == said.value or m.equals(said) for m in stated for said in figures)
        return any(fitting) if figures else bool(values_of(row, label.key))

    open_ended = after.terms or clause.closer == ":" or mention.find(Part.DIFFERS)
    claims = clause.mode is Mode.STATE and not open_ended
    if kinds == (Kind.BRAND,) and clause.read("names no maker", label):  # but a product line
        reading.require(mention, label, ~reading.shelf.where(brand_of), Fault.ATTRIBUTE)
    if kinds and Kind.BRAND not in kinds and (figures or claims):
        reading.require(mention, label, reading.shelf.where(fits), Fault.ATTRIBUTE)


def _check_unit(reading: DraftReading, mention: Naming, piece: Atom) -> None:
    """C/50 is often the supplier's carton, and only the ERP's unit says what a price buys."""
    shelf = reading.shelf
    priced = mention if mention.find(Part.MONEY) else Stretch(reading.pieces)
    needs = mention.clause_of(piece).read(
        "unit",
        piece,
        verbatim=mention.find(Part.SOLD_BY),
        priced=mention.find(Part.MONEY),
        counts=piece.key == "cada"
        and any(c.read("counts", f) for c in mention.clauses for f in c.all(Part.FIGURE)),
        pack=piece.amount and mention.rows & shelf.packed_by(piece.amount),
        bare_price=priced.find(Part.MONEY) and not priced.find(Part.SOLD_BY),
        bulky=any(m.unit in _BULK and m.value >= _BULK[m.unit] for m in piece.measures),
    )
    whole, each = shelf.counted_by(WHOLE), shelf.counted_by(EACH)
    true_of = {"never": 0, "whole": whole, "bulk": ~each}
    true_of |= {"each": each & ~shelf.packs, "piece": whole & ~shelf.packs}
    if needs == "lot":  # priced by the metre or the kilo, a row's price does not buy its roll
        packed = whole | shelf.counted_by(piece.key)
        true_of[needs] = ~shelf.counted_by(MEASURED) if piece.measures else packed
    if needs or piece.role is Part.SOLD_BY:
        reading.require(mention, piece, true_of.get(needs, piece.rows), Fault.UNIT)


def _check_term(reading: DraftReading, mention: Naming, piece: Atom) -> None:
    """AC may be "aço" or "acetinado", so the word belongs to a row that writes more of it."""
    shelf = reading.shelf
    guessed = shelf.having(lambda row: stem(piece.key) in row.guesses)
    written = mention.described & piece.rows & ~guessed
    if written and piece.kind != "colour" and not mention.rows & ~guessed:
        reading.reject(Fault.ATTRIBUTE, piece)
    if sense := piece.role is Part.FIGURE and mention.read("figure", piece):
        own = {piece.amount}
        lone = shelf.having(lambda row: {m.value for m in row.measures if not m.unit} == own)
        numbered = union(shelf.with_word(mark + piece.key) for mark in ("n", "g", "gr", "grao"))
        true_of = {"maker": shelf.with_word(piece.key), "numbered": lone | numbered}
        reading.require(mention, piece, true_of.get(sense, ~shelf.dual_voltage), Fault.ATTRIBUTE)


def check_facts(reading: DraftReading, mention: Naming) -> None:
    chooses = mention.first.opener == "ou" and mention.sibling and mention.at(-1).kind != "voltage"
    if chooses and (mention.rows | reading.mentions[-2].rows).bit_count() == 1:
        reading.reject(Fault.ATTRIBUTE, mention.at(0))  # one row's 25 mm and 1/2" are no choice
    for piece in mention.pieces:
        match piece.role:
            case Part.WORD | Part.FIGURE:
                _check_term(reading, mention, piece)
            case Part.STOCK_COUNT:
                _check_count(reading, mention, piece)
            case Part.LABEL:
                _check_label(reading, mention, piece)
            case Part.SOLD_OUT | Part.STOCK_UNKNOWN | Part.NO_PRICE:
                _check_absence(reading, mention, piece)
            case role if role is Part.IN_STOCK or piece.key.startswith(("rest", "sobr")):
                _check_presence(reading, mention, piece)
            case Part.ENOUGH | Part.SHORT | Part.EQUIVALENT:
                kind = Fault.ATTRIBUTE if piece.role is Part.EQUIVALENT else Fault.STOCK
                reading.require(mention, piece, piece.rows, kind)
        if piece.role in (*UNITS, Part.STOCK_COUNT, Part.FIGURE, Part.WORD):
            _check_unit(reading, mention, piece)


def _offer(mention: Naming) -> Atom | None:
    """Return the "temos" of a mention, unless it means "possui" or "sei"."""
    for have in mention.all(Part.HAVE):
        owned = mention.same or mention.before(have).terms
        if mention.clause_of(have).read("offers", have, owned=owned, tem=have.key == "tem"):
            return have
    return None


def check_offers(reading: DraftReading) -> None:
    """Hold "temos" to all that it introduces, unless the draft says that one is out of stock."""
    shelf, question, mentions = reading.shelf, reading.question, reading.mentions
    told = rows_of(m for m in mentions if m.find(Part.STOCK_COUNT, Part.SHORT, Part.NAME))
    offers: dict[Naming | None, Atom | None] = {}
    for last, mention in zip([None, *mentions], mentions, strict=False):
        have = _offer(mention) or offers.get(mention.heading)
        if last and last.first.sentence == mention.sentence:
            have = have or offers[last]
        offers[mention] = have
        if have:
            reading.require(mention, have, question.on_offer() | reading.disclosed, Fault.STOCK)
        have = have or mention.find(Part.IN_STOCK, Part.ENOUGH)
        promised = [(n.amount or Decimal(0), -1) for n in mention.all(Part.QUANTITY)]
        for count, rows in question.order + promised:
            meant = rows & mention.rows & ~(told | reading.disclosed | shelf.stock_unknown)
            if have and meant and not meant & shelf.covering(count):
                reading.reject(Fault.STOCK, have)
        if not shelf.products and not mention.asks and (found := mention.find(Part.FOUND)):
            reading.reject(Fault.AFFIRMATION, found)
    _check_sold_out(reading, offering=any(offers.values()))


def _check_sold_out(reading: DraftReading, offering: bool) -> None:
    """Giving the price of a row, or going on with its sale, offers it."""
    hidden = reading.shelf.sold_out & ~reading.disclosed
    sells = any(piece.key in _SELLING or NOD in piece.key for piece in reading.pieces)
    for mention in reading.mentions:
        cue = mention.find(Part.MONEY, Part.ONLY, *(TERMS if sells or offering else ()))
        if cue and mention.rows and not mention.rows & ~hidden:
            reading.reject(Fault.STOCK, cue)
