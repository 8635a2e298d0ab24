"""Holds what a mention says of stock, units and labelled values to its rows."""

from decimal import Decimal

from catalog.product import Kind, Product
from guardrails.grounding.clauses import Mode
from guardrails.grounding.mentions import Mention
from guardrails.grounding.pieces import Piece
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import EACH, WHOLE, brand_of
from guardrails.grounding.vocabulary import UNITS, Role, vocabulary
from guardrails.verdict import Fault
from index.results import Reason

_VERBATIM = "the ERP's unit may only be repeated verbatim"
_NO_STOCK = "the row shows no stock"


def values_of(product: Product, label: Piece) -> tuple[str, ...]:
    """Return what the row states for "voltagem" or "marca"."""
    kinds = vocabulary().labels[label.key]
    brand = (brand_of(product),) if Kind.BRAND in kinds and brand_of(product) else ()
    return brand or tuple(found.text for found in product.attributes if found.kind in kinds)


def _check_count(reading: Reading, mention: Mention, piece: Piece) -> None:
    shelf, clause, count = (
        reading.shelf,
        mention.clause_of(piece),
        Decimal(1) if piece.amount is None else piece.amount,
    )
    before, after = clause.before(piece).at(-1), clause.after(piece)
    if before.role is Role.SHORT:
        count = reading.question.wanted - count  # "faltam 8"
    stocked = shelf.where(lambda row: row.stock == count) & mention.rows
    of_a_noun = after.at(0).role is Role.WORD
    # "Temos três motobombas" counts rows, even if one of them has three in stock.
    if not clause.find(Role.STOCK, *UNITS) and before.role is not Role.SHORT:
        several = mention.rows.bit_count() > 1
        listing = clause.closer == ":" or (of_a_noun and (before.role is Role.FOUND or not stocked))
        if several and (listing or (not stocked and piece.key.isalpha())):
            piece.role = Role.OPTION_COUNT
            return
    if shelf.evidence.hide_stock_counts:
        reading.reject(Fault.STOCK, piece, "the shop does not tell stock counts")
    reading.require(mention, piece, stocked, Fault.STOCK, "not this row's stock count")
    if of_a_noun:
        reading.require(mention, piece, shelf.counted_by(WHOLE), Fault.UNIT, _VERBATIM)
    amount = after.find(Role.MONEY)
    lot = amount and count > 1 and not after.before(amount).find(Role.IN_STOCK)
    if amount and lot and not mention.after(amount).find(*UNITS):
        reading.reject(Fault.TOTAL, piece, "it reads as that many for the one price")
    reading.disclosed |= 0 if count else mention.rows


def _check_absence(reading: Reading, mention: Mention, piece: Piece) -> None:
    """Saying that something is missing has to hold for every row that could be meant."""
    shelf = reading.shelf
    true_of, kind, reason = {
        Role.NO_PRICE: (shelf.unpriced, Fault.PRICE, "the row has a price"),
        Role.SOLD_OUT: (shelf.sold_out, Fault.STOCK, "the row is not sold out"),
        Role.STOCK_UNKNOWN: (shelf.stock_unknown, Fault.STOCK, "the row's stock is known"),
    }[piece.role]
    if mention.rows & ~true_of and not (mention.heads or mention.find(Role.NAME, Role.ONLY)):
        reading.reject(kind, piece, reason)
    reading.require(mention, piece, true_of, kind, reason)
    reading.disclosed |= mention.rows if kind is Fault.STOCK else 0


def _check_label(reading: Reading, mention: Mention, label: Piece) -> None:
    """The value beside "voltagem" has to be the row's volts."""
    clause, kinds = mention.clause_of(label), vocabulary().labels[label.key]
    before, after = clause.before(label), (mention if clause.closer == ":" else clause).after(label)
    value = before.at(-2) if before.at(-1).key == "de" else None  # "126 W de potência"
    if value is None or value.role is not Role.FIGURE:
        value = after.at(0) if clause.closer == ":" else (after.all(Role.FIGURE) or [None])[-1]

    def fits(row: Product) -> bool:
        if value is None or not value.measures or Kind.COLOUR in kinds:
            return bool(values_of(row, label))
        # A figure of unsettled role will do only if the row names none for this label.
        named = {found.kind for found in row.attributes}.intersection(kinds) - {Kind.SIZE}
        stated = (a.measure for a in row.attributes if a.kind in (named or kinds) and a.measure)
        return any(
            value.measures[-1].value == m.value or value.measures[-1].equals(m) for m in stated
        )

    worded = value is None or not value.measures
    unvalued = clause.mode is Mode.STATE and not after.terms and clause.closer != ":"
    if (
        kinds
        and (not worded or (unvalued and not clause.in_question))
        and not (Kind.BRAND in kinds and worded)
    ):
        true_of = reading.shelf.where(fits)
        reading.require(mention, label, true_of, Fault.ATTRIBUTE, "the row states no such value")


def _check_pack(reading: Reading, mention: Mention, figure: Piece) -> None:
    """C/50 is often the supplier's carton, so it must not read as what the price buys."""
    clause = mention.clause_of(figure)
    if not mention.rows & reading.shelf.packed_by(figure.amount or Decimal(0)):
        if figure.amount and clause.after(figure).at(0).role in UNITS:
            reading.reject(Fault.FIGURE, figure, "no row states this count")
    else:
        tied = clause.find(Role.MONEY, *UNITS) or (
            clause.find(Role.IS) and mention.find(Role.MONEY)
        )
        if tied and clause.before(figure).at(-1).key != "c":
            reading.reject(Fault.UNIT, figure, "a pack count must not be tied to the price")


def check_facts(reading: Reading, mention: Mention) -> None:
    shelf, require = reading.shelf, reading.require
    for piece in mention.pieces:
        after = mention.clause_of(piece).after(piece)
        match piece.role:
            case Role.STOCK_COUNT:
                _check_count(reading, mention, piece)
            case Role.SOLD_OUT | Role.STOCK_UNKNOWN | Role.NO_PRICE:
                _check_absence(reading, mention, piece)
            case Role.IN_STOCK if not mention.clause_of(piece).find(Role.SOLD_OUT) and 0 not in (
                mention.before(piece).at(-1).amount,
                after.at(0).amount,
            ):
                count = mention.clause_of(piece).find(Role.QUANTITY)
                true_of = shelf.covering(count.amount or Decimal(0)) if count else shelf.in_stock
                require(mention, piece, true_of, Fault.STOCK, _NO_STOCK)
            case Role.ENOUGH | Role.SHORT:
                covered = shelf.covering(Decimal(reading.question.wanted))
                true_of = covered if piece.role is Role.ENOUGH else ~covered & ~shelf.stock_unknown
                require(mention, piece, true_of, Fault.STOCK, "not so for the quantity asked for")
            case Role.SOLD_BY:
                spelled = piece.key == "mil" and after.at(0).role in (Role.WORD, Role.EACH)
                require(mention, piece, 0 if spelled else piece.rows, Fault.UNIT, _VERBATIM)
            case Role.EACH | Role.UNIT if not mention.asks:
                if piece.role is Role.EACH or not mention.find(Role.SOLD_BY):
                    named = after.at(0).role is Role.SOLD_BY  # "cada SC"
                    require(
                        mention,
                        piece,
                        -1 if named else shelf.counted_by(EACH),
                        Fault.UNIT,
                        _VERBATIM,
                    )
            case Role.MONEY if after.at(0).key in ("a", "o", "por") and len(after.pieces) == 2:
                if after.at(1).kind == "noun":  # "R$ 21,60 a porca"
                    require(
                        mention,
                        after.at(1),
                        shelf.counted_by(WHOLE)
                        | after.at(1).rows * (after.at(1).role is Role.SOLD_BY),
                        Fault.UNIT,
                        _VERBATIM,
                    )
            case Role.LABEL:
                _check_label(reading, mention, piece)
            case Role.FIGURE:
                _check_pack(reading, mention, piece)
            case Role.EQUIVALENT:
                near = [
                    s.product
                    for r in shelf.evidence.searches
                    for s in r.suggestions
                    if s.reason is Reason.EQUIVALENT
                ]
                require(
                    mention,
                    piece,
                    shelf.where(near.__contains__),
                    Fault.ATTRIBUTE,
                    "no table pairs these sizes",
                )


def _offer(mention: Mention) -> Piece | None:
    """Return the "temos" of a mention, unless it means "possui" or "sei"."""
    for have in mention.all(Role.HAVE):
        clause = mention.clause_of(have)
        knows = clause.aside(Role.RECORD) or (clause.find(Role.LABEL) and not clause.terms)
        if knows or (clause.mode is Mode.ASK and clause.in_question and have.key == "tem"):
            continue
        presents = clause.after(have).at(0).role in (Role.IT, Role.ARTICLE)
        owned = have.key == "tem" and clause.after(have).terms
        if presents or not (owned and (mention.same or mention.before(have).terms)):
            return have
    return None


def check_offers(reading: Reading) -> None:
    """Hold "temos" to all that it introduces, unless the draft says that one is out of stock."""
    shelf, question, mentions = reading.shelf, reading.question, reading.mentions
    told = any(m.find(Role.STOCK_COUNT, Role.SHORT, Role.NAME) for m in mentions)
    priced = [mention for mention in mentions if mention.find(Role.MONEY)]
    sells = any(piece.key in ("quantos", "quantas", "levar") for piece in reading.pieces)
    offers: dict[Mention | None, Piece | None] = {}
    for last, mention in zip([None, *mentions], mentions, strict=False):
        have = _offer(mention) or offers.get(mention.heading)
        goes_on = last and last.first.sentence == mention.first.sentence and not mention.asks
        if goes_on and not mention.find(Role.FOUND) and mention.first.opener != "mas":
            have = have or offers[last]
        offers[mention] = have
        if have:
            reading.require(
                mention, have, question.on_offer() | reading.disclosed, Fault.STOCK, _NO_STOCK
            )
            for count, rows in () if told else question.order:
                asked = rows & mention.rows & shelf.in_stock & shelf.counted_by(WHOLE)
                if asked and not mention.rows & shelf.covering(count):
                    reading.reject(
                        Fault.STOCK, have, "the stock is short of the quantity asked for"
                    )
        elif (
            priced == [mention]
            and (sells or question.find(Role.HAVE))
            and not question.about_a_feature
        ):
            amount = mention.all(Role.MONEY)[0]  # a price alone, in answer to "tem?", says yes
            reading.require(
                mention, amount, ~shelf.sold_out | reading.disclosed, Fault.STOCK, _NO_STOCK
            )
        if not shelf.products and not mention.asks and (found := mention.find(Role.FOUND)):
            reading.reject(Fault.AFFIRMATION, found, "nothing was found in this turn")
