"""Checks what is said of stock: counts, "em falta", and the stock that "temos" implies."""

from decimal import Decimal

from guardrails.grounding.clauses import Mode
from guardrails.grounding.mentions import Link, Mention
from guardrails.grounding.pieces import Piece
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import WHOLE, RowSet, narrow
from guardrails.grounding.vocabulary import Role
from guardrails.verdict import Fault

_COUNTING = (Role.EACH, Role.SOLD_BY)
_NO_STOCK = "the row shows no stock"


def _reads_as_a_lot(mention: Mention, count: Piece) -> bool:
    """Whether this is "temos 3 por R$ 10", with no "cada" after it."""
    after = [p for p in mention.clause_of(count).after(count) if p.role not in _COUNTING]
    if len(after) < 2 or after[0].key != "por" or after[1].role is not Role.MONEY:
        return False
    return not any(piece.role in (*_COUNTING, Role.UNIT) for piece in mention.after(after[1]))


def _check_count(reading: Reading, mention: Mention, piece: Piece) -> None:
    shelf, clause = reading.shelf, mention.clause_of(piece)
    count = piece.amount or Decimal(0)
    if clause.has(Role.SHORT) and any(p.role is Role.SHORT for p in clause.before(piece)[-1:]):
        count = reading.question.wanted - count  # "faltam 8"
    stocked = shelf.where(lambda product: product.stock == count, mention.rows)
    after = clause.after(piece)[:1]
    of_a_noun = any(following.role is Role.WORD for following in after)
    may_count_rows = of_a_noun or clause.says("com estoque")
    as_many = mention.rows.bit_count() == count > 1
    may_count_rows |= as_many and any(following.role is Role.OF for following in after)
    introduces_rows = as_many and clause.closer == ":"
    # "Aparecem 4 registros" counts rows, even if one of them has 4 in stock.
    shown = any(verb.role is Role.FOUND for verb in clause.before(piece)[-1:])
    introduces_rows |= shown and mention.rows.bit_count() > 1 and not clause.has(Role.STOCK)
    if (
        (introduces_rows or not stocked)
        and may_count_rows
        and not clause.has(Role.REMAIN, Role.EACH)
    ):
        piece.role = Role.OPTION_COUNT  # "temos três motobombas"
        mention.branches = [narrow(mention.described, [shelf.in_stock])]
        return
    if shelf.evidence.hide_stock_counts:
        reading.reject(Fault.STOCK, piece, "the shop does not tell stock counts")
    reading.require(mention, piece, stocked, Fault.STOCK, "not this row's stock count")
    if count > 1 and _reads_as_a_lot(mention, piece):
        reading.reject(Fault.TOTAL, piece, "it reads as that many for the one price")
    if of_a_noun:
        reason = "stock is counted in the ERP's unit"
        reading.require(mention, piece, shelf.counted_by(WHOLE), Fault.UNIT, reason)


def _check_supply(reading: Reading, mention: Mention, piece: Piece) -> None:
    """Check that the stock covers the quantity asked for, or falls short of it."""
    covered = reading.shelf.covering(reading.question.wanted)
    true_of = covered if piece.role is Role.ENOUGH else ~covered & ~reading.shelf.stock_unknown
    reading.require(mention, piece, true_of, Fault.STOCK, "not so for the quantity asked for")


def _check_absence(reading: Reading, mention: Mention, piece: Piece) -> None:
    """Saying that something is missing has to hold for every row that could be meant."""
    shelf = reading.shelf
    if piece.role is Role.NO_PRICE:
        true_of, kind, reason = shelf.unpriced, Fault.PRICE, "the row has a price"
    elif piece.role is Role.SOLD_OUT:
        true_of, kind, reason = shelf.sold_out, Fault.STOCK, "the row is not sold out"
    else:
        true_of, kind, reason = shelf.stock_unknown, Fault.STOCK, "the row's stock is known"
    selects = mention.heads or mention.has(Role.NAME, Role.ONLY, Role.OPTION_COUNT)
    if not selects and mention.rows & ~true_of:
        reading.reject(kind, piece, reason)
    reading.require(mention, piece, true_of, kind, reason)


def _check_presence(reading: Reading, mention: Mention, piece: Piece) -> None:
    reading.require(mention, piece, reading.shelf.in_stock, Fault.STOCK, _NO_STOCK)


STOCK_CHECKS = {
    Role.STOCK_COUNT: _check_count,
    Role.ENOUGH: _check_supply,
    Role.SHORT: _check_supply,
    Role.SOLD_OUT: _check_absence,
    Role.STOCK_UNKNOWN: _check_absence,
    Role.NO_PRICE: _check_absence,
    Role.IN_STOCK: _check_presence,
    Role.REMAIN: _check_presence,
}


def _offer(mention: Mention) -> Piece | None:
    """Return the "temos" of a mention, unless it means "possui"."""
    for clause in mention.clauses if mention.has(Role.HAVE) else ():
        have = clause.find([Role.HAVE])
        asks = clause.mode is not Mode.STATE and clause.in_question
        knows = clause.has(Role.RECORD) or (
            clause.has(Role.ONLY) and clause.has(Role.LABEL) and not clause.terms
        )
        if have is None or asks or knows or clause.has(Role.STOCK_COUNT):
            continue
        presents = any(p.role in (Role.ANAPHOR, Role.ARTICLE) for p in clause.after(have)[:1])
        owned = have.key == "tem" and any(term.start > have.start for term in clause.terms)
        owner = mention.link is Link.SAME or any(term.start < have.start for term in mention.terms)
        if presents or not (owned and owner):
            return have
    return None


def _check_enough(reading: Reading, offer: Mention, have: Piece, mentions: list[Mention]) -> None:
    """To "tem 20?", a "temos" with 11 in stock has to say how many there are."""
    shelf = reading.shelf
    for count, rows in reading.question.order:
        asked = rows & offer.rows & shelf.in_stock & shelf.counted_by(WHOLE)
        short = asked and not offer.rows & shelf.covering(count)
        if short and not any(m.has(Role.STOCK_COUNT, Role.SHORT, Role.NAME) for m in mentions):
            reading.reject(Fault.STOCK, have, "the stock is short of the quantity asked for")


def _check_price_as_yes(reading: Reading, mentions: list[Mention], disclosed: RowSet) -> None:
    """A price alone, in answer to "tem?", says yes."""
    hidden = reading.shelf.sold_out & ~disclosed
    priced = [mention for mention in mentions if mention.has(Role.MONEY)] if hidden else []
    if len(priced) == 1 and not priced[0].rows & ~hidden and reading.question.has(Role.HAVE):
        reading.reject(Fault.STOCK, priced[0].all([Role.MONEY])[0], _NO_STOCK)


def check_offers(reading: Reading, mentions: list[Mention], disclosed: RowSet) -> None:
    """Hold "temos" to all that it introduces, unless the draft says that one is out of stock."""
    shelf = reading.shelf
    offers: dict[Mention | None, Piece | None] = {}
    last: Mention | None = None
    _check_price_as_yes(reading, mentions, disclosed)
    for mention in mentions:
        have = _offer(mention) or offers.get(mention.heading)
        goes_on = last and last.first.sentence == mention.first.sentence and not mention.asks
        if goes_on and not mention.has(Role.FOUND) and mention.first.opener != "mas":
            have = have or offers[last]
        offers[mention], last = have, mention
        if have:
            allowed = reading.question.on_offer() | disclosed
            reading.require(mention, have, allowed, Fault.STOCK, _NO_STOCK)
            _check_enough(reading, mention, have, mentions)
        if not shelf.products and not mention.asks and (found := mention.find([Role.FOUND])):
            reading.reject(Fault.AFFIRMATION, found, "nothing was found in this turn")
