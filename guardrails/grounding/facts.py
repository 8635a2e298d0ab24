"""Checks what a mention says of stock, of the ERP's unit and of pack counts."""

from guardrails.grounding.clauses import Mode
from guardrails.grounding.mentions import Link, Mention
from guardrails.grounding.pieces import Piece
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import EACH, RowSet
from guardrails.grounding.traits import dimension_of, states, traits_of
from guardrails.grounding.vocabulary import Role
from guardrails.verdict import Fault


def require(
    reading: Reading, mention: Mention, piece: Piece, true_of: RowSet, kind: Fault, reason: str
) -> None:
    """Narrow the mention to the rows that a claim is true of; with none left, reject it."""
    if not mention.branches or not all(rows & true_of for rows in mention.branches):
        reading.reject(kind, piece, reason)
    mention.branches = [rows & true_of or rows for rows in mention.branches]


def _require_of_all(
    reading: Reading, mention: Mention, piece: Piece, true_of: RowSet, kind: Fault, reason: str
) -> None:
    """Saying that something is missing has to hold for every row that could be meant."""
    selects = mention.heads or mention.has(Role.NAME, Role.ONLY, Role.OPTION_COUNT)
    if not selects and mention.rows & ~true_of:
        reading.reject(kind, piece, reason)
    require(reading, mention, piece, true_of, kind, reason)


def _check_count(reading: Reading, mention: Mention, piece: Piece) -> None:
    shelf = reading.shelf
    clause = mention.clause_of(piece)
    count = piece.amount or 0
    if clause.pieces[clause.pieces.index(piece) - 1].role is Role.SHORT:
        count = reading.question.wanted - count  # "faltam 8"
    stocked = shelf.where(lambda product: product.stock == count, mention.rows)
    after = clause.pieces[clause.pieces.index(piece) + 1 :]
    counts_rows = after and (after[0].role is Role.WORD or after[0].key == "com estoque")
    if not stocked and counts_rows and not clause.has(Role.STOCK, Role.REMAIN, Role.EACH):
        piece.role = Role.OPTION_COUNT  # "temos três motobombas"
        mention.branches = [mention.described]
    elif shelf.evidence.hide_stock_counts:
        reading.reject(Fault.STOCK, piece, "the shop does not tell stock counts")
    else:
        require(reading, mention, piece, stocked, Fault.STOCK, "not this row's stock count")


def _check_supply(reading: Reading, mention: Mention, piece: Piece) -> None:
    """Whether the stock covers the quantity asked for, or falls short of it."""
    wanted = reading.question.wanted
    covered = reading.shelf.where(lambda row: row.in_stock and (row.stock or 0) >= wanted)
    short = ~covered & ~reading.shelf.stock_unknown
    true_of = covered if piece.role is Role.ENOUGH else short
    require(reading, mention, piece, true_of, Fault.STOCK, "not so for the quantity asked for")


def _check_unit_word(reading: Reading, mention: Mention, piece: Piece) -> None:
    """A price buys one piece only where the ERP's unit says so."""
    labels = piece.role is Role.UNIT and (mention.has(Role.SOLD_BY) or mention.first.closer == ":")
    if not labels and not mention.asks:
        reason = "the ERP's unit may only be repeated verbatim"
        require(reading, mention, piece, reading.shelf.counted_by(EACH), Fault.UNIT, reason)


def _check_label(reading: Reading, mention: Mention, label: Piece) -> None:
    """ "Voltagem" must be followed by volts."""
    clause = mention.clause_of(label)
    reach = clause.pieces if clause.closer != ":" and clause.terms else mention.pieces
    values = (p for p in reach if p.start > label.start and p.measures)
    stated = [value for value in values if value.role is Role.FIGURE]
    if not label.dimensions or not stated:
        return
    value = stated[-1].measures[-1] if reach is clause.pieces else stated[0].measures[-1]
    fitting = reading.shelf.having(
        lambda traits: (
            any(
                states(mine, value) and dimension_of(mine) in (*label.dimensions, None)
                for mine in traits.measures
            )
            and (
                value.unit is not None
                or traits.has_dimension(label.dimensions)
                or len(label.dimensions) == 2
            )
        ),
        mention.rows,
    )
    require(reading, mention, label, fitting, Fault.ATTRIBUTE, "the figure is of another kind")


def _check_pack(reading: Reading, mention: Mention) -> None:
    """C/50 is often the supplier's carton, so it must not read as what the price buys."""
    for term in mention.terms:
        packs = (
            [pack for row in reading.shelf.each(mention.rows) for pack in traits_of(row).packs]
            if term.measures
            else []
        )
        if not any(pack.value == term.measures[0].value for pack in packs):
            continue
        pieces = mention.clause_of(term).pieces
        at = pieces.index(term)
        as_written = at > 0 and pieces[at - 1].key == "c"
        beside_price = any(piece.role is Role.MONEY for piece in pieces)
        contents = any(piece.key == "vem" for piece in pieces) and mention.has(Role.MONEY)
        if (beside_price or contents) and not as_written:
            reading.reject(Fault.UNIT, term, "a pack count must not be tied to the price")


def check_facts(reading: Reading, mention: Mention) -> None:
    shelf = reading.shelf
    for piece in mention.pieces:
        if piece.role is Role.STOCK_COUNT:
            _check_count(reading, mention, piece)
        elif piece.role is Role.SOLD_BY:
            require(reading, mention, piece, piece.rows, Fault.UNIT, "not this row's unit")
        elif piece.role in (Role.EACH, Role.UNIT):
            _check_unit_word(reading, mention, piece)
        elif piece.role is Role.LICENSED and piece.rows > 0:
            require(reading, mention, piece, piece.rows, Fault.PROMISE, "not true of this row")
        elif piece.role in (Role.ENOUGH, Role.SHORT):
            _check_supply(reading, mention, piece)
        elif piece.role is Role.LABEL:
            _check_label(reading, mention, piece)
    absences = {
        Role.SOLD_OUT: (shelf.sold_out, Fault.STOCK, "the row is not sold out"),
        Role.STOCK_UNKNOWN: (shelf.stock_unknown, Fault.STOCK, "the row's stock is known"),
        Role.NO_PRICE: (shelf.unpriced, Fault.PRICE, "the row has a price"),
    }
    for piece in mention.all(absences):
        _require_of_all(reading, mention, piece, *absences[piece.role])
    for piece in mention.all([Role.IN_STOCK, Role.REMAIN]):
        require(reading, mention, piece, shelf.in_stock, Fault.STOCK, "the row shows no stock")
    if mention.has(Role.MONEY):
        _check_pack(reading, mention)


def _offer(mention: Mention) -> Piece | None:
    """Return the "temos" of a mention, unless it means "possui"."""
    for clause in mention.clauses:
        have = clause.find([Role.HAVE])
        if (
            have is None
            or clause.mode is not Mode.STATE
            or clause.has(Role.RECORD, Role.STOCK_COUNT)
        ):
            continue
        possesses = have.key == "tem" and any(term.start > have.start for term in clause.terms)
        owner = mention.link is Link.SAME or (mention.terms and mention.terms[0].start < have.start)
        if not (possesses and owner):
            return have
    return None


def check_offers(reading: Reading, mentions: list[Mention], told: RowSet) -> None:
    """ "Temos" claims stock for all that it introduces, unless the draft says otherwise."""
    shelf = reading.shelf
    # A catalogue that tracks no stock at all can still say what the shop sells.
    untracked = shelf.stock_unknown == shelf.everything
    offers: dict[Mention | None, Piece | None] = {}
    last: Mention | None = None
    for mention in mentions:
        have = _offer(mention) or offers.get(mention.heading)
        if last and last.first.sentence == mention.first.sentence and not mention.has(Role.FOUND):
            have = have or (offers[last] if mention.first.opener != "mas" else None)
        offers[mention], last = have, mention
        if have and not mention.asks:
            asked = reading.question.has(Role.IN_STOCK, Role.STOCK, Role.QUANTITY)
            allowed = shelf.everything if untracked and not asked else shelf.in_stock | told
            require(reading, mention, have, allowed, Fault.STOCK, "the row shows no stock")
        found = mention.all([Role.FOUND]) if not shelf.products and not mention.asks else []
        for piece in found:
            reading.reject(Fault.AFFIRMATION, piece, "nothing was found in this turn")
