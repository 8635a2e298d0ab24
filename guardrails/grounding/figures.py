"""Decides what each bare number counts: stock, options, a quantity, or the product's size."""

from decimal import Decimal

from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.pieces import Piece
from guardrails.grounding.shelf import Shelf
from guardrails.grounding.vocabulary import TERMS, VERBS, Role

_NOTHING = Piece(Role.BREAK, "", 0, 0)
_UNITS = (Role.EACH, Role.SOLD_BY, Role.UNIT)
_STOCK_CUES = (Role.STOCK, Role.REMAIN)
_COUNT_LEADS = (
    "os", "as", "dos", "das", "pelos", "pelas", "nos", "nas", "entre", "levando", "pegando",
    "multiplicando por", "fechando", "comprando",
)  # fmt: skip
_SHOWING = ("mostra", "consta", "constam", "aparece", "aparecem", "indica", "registra", "informa")
_SIZE_LEADS = ("de", "do", "da", "em", "com", "o", "a")


def _says_one(piece: Piece, before: Piece, after: Piece) -> bool:
    """Whether "um" is the number and not the article."""
    if piece.key not in ("um", "uma"):
        return False
    alone = after is _NOTHING and before.role in (Role.HAVE, Role.ONLY, Role.COPULA)
    counts_rows = before.role is Role.FOUND and after.role is Role.OPTIONS
    counts_stock = before.role in _STOCK_CUES or after.role in (Role.IN_STOCK, *_UNITS)
    return alone or counts_rows or counts_stock


def _is_page(pieces: list[Piece], at: int, shelf: Shelf) -> bool:
    """Whether "5 de 23" stands here, with both figures those of a search."""
    if len(pieces) < at + 3 or pieces[at + 1].key not in ("de", "dos", "das"):
        return False
    return (pieces[at].amount, pieces[at + 2].amount) in shelf.pages


def _is_pack(clause: Clause, figure: Piece) -> bool:
    """Whether this is a row's C/100, repeated as it is written."""
    at = clause.pieces.index(figure)
    return bool(figure.rows) and at > 0 and clause.pieces[at - 1].key == "c"


def _is_price(pieces: list[Piece], at: int) -> bool:
    """Whether a number stands for reais: "custa 126", "o preço é 127", "está 189,00"."""
    piece, lead = pieces[at], [earlier.role for earlier in pieces[max(at - 6, 0) : at]]
    if any(after.role in (*_UNITS, Role.IN_STOCK, Role.TIMES) for after in pieces[at + 1 : at + 2]):
        return False
    centavos = piece.key[-3:-2] == "," and not piece.rows and Role.STOCK not in lead
    priced = lead[-1:] == [Role.COSTS] or (lead[-1:] == [Role.COPULA] and Role.PRICE in lead)
    return centavos or priced or (at > 0 and pieces[at - 1].key == "por")


def _completes_stock(lead: list[Piece]) -> bool:
    """Whether a number ends "o estoque do cabo é de" or "no estoque constam"."""
    *subject, verb = lead[:-1] if lead[1:] and lead[-1].key in ("de", "em") else lead or [_NOTHING]
    if verb.key == "com estoque":
        return verb is not lead[-1]
    if verb.role not in (Role.COPULA, Role.FOUND) or any(p.role in VERBS for p in subject):
        return False
    opening = [piece.role for piece in subject if piece.role is not Role.ARTICLE]
    return opening[:1] == [Role.STOCK] or (opening[-1:] == [Role.IN_STOCK] and verb is lead[-1])


def _is_stock(clause: Clause, lead: list[Piece], after: list[Piece], heading: Piece) -> bool:
    before = lead[-1] if lead else heading
    counted = after[0].role in _UNITS
    cued = any(piece.role in _STOCK_CUES for piece in lead) and before.role not in TERMS
    if cued and (before.key not in _SIZE_LEADS or not any(p.role in TERMS for p in lead[-3:])):
        return not (before.key == "de" and lead[-2:-1] and lead[-2].role is Role.ARTICLE)
    if before.role in (Role.STOCK, Role.IN_STOCK) or (counted and after[1].role is Role.IN_STOCK):
        return True
    if before.role is Role.SHORT:
        return True
    if after[0].role is Role.IN_STOCK:
        return before.role is not Role.WORD and before.key not in ("de", "do", "da", "o", "a")
    tallied = before.key == "sao" and not clause.has(Role.MONEY)
    tallied |= before.key == "constam" and clause.has(Role.IN_STOCK)
    offered = before.role is Role.HAVE or tallied
    return offered and after[0].role is not Role.WORD


def _role_of(clause: Clause, pieces: list[Piece], at: int, heading: Piece, shelf: Shelf) -> Role:
    lead = [piece for piece in pieces[max(at - 6, 0) : at] if piece.role is not Role.ONLY]
    after = [*pieces[at + 1 : at + 3], _NOTHING, _NOTHING]
    before = lead[-1] if lead else _NOTHING
    if after[0].role is Role.OPTIONS or (after[0].role is Role.LABEL and after[0].key[-1] == "s"):
        return Role.OPTION_COUNT
    if Role.TIMES in (before.role, after[0].role, after[1].role):
        return Role.QUANTITY
    alone = after[0] is _NOTHING or (after[0].role is Role.OF and after[1].role is Role.RECORD)
    if before.role in (Role.HAVE, Role.COPULA) and alone and clause.closer == ":":
        return Role.OPTION_COUNT  # "são duas:"
    if before.key in ("os", "as") and len(lead) > 1 and lead[-2].role is Role.HAVE:
        return Role.QUANTITY
    if before.role is Role.SHORT and before.key.startswith("nao "):
        return Role.QUANTITY  # "não chega aos 300" repeats the order
    if _is_stock(clause, lead, after, heading) or _completes_stock(pieces[:at]):
        return Role.STOCK_COUNT
    if before.key in _SHOWING and _shows_stock(pieces[at], after[0], shelf):
        return Role.STOCK_COUNT
    return _count_or_size(before, after, shelf)


def _shows_stock(figure: Piece, after: Piece, shelf: Shelf) -> bool:
    """Whether "mostra 63 da válvula" gives a row's stock. Binding then tells whose it must be."""
    counts = after.role in _UNITS or after.key in ("do", "da") or shelf.identifies(after.key)
    return counts and not figure.rows and bool(shelf.where(lambda row: row.stock == figure.amount))


def _count_or_size(before: Piece, after: list[Piece], shelf: Shelf) -> Role:
    named = after[1] if after[0].role is Role.OF and before is _NOTHING else after[0]
    noun = named.role in (Role.WORD, Role.NAME) and bool(
        named.role is Role.NAME or shelf.identifies(named.key) or shelf.counted_by(named.key)
    )
    if before.role is Role.HAVE:
        return Role.STOCK_COUNT
    if before.role in (Role.FOUND, Role.THESE):
        bare = after[0].role is not Role.WORD and before.key not in ("consta", "aparece")
        return Role.OPTION_COUNT if noun or bare else Role.FIGURE
    if before.key in _COUNT_LEADS or after[0].role in _UNITS:
        return Role.QUANTITY
    leads = before.role not in TERMS and before.key not in _SIZE_LEADS
    priced = after[0].role is Role.COSTS or (after[0].key == "por" and after[1].role is Role.MONEY)
    return Role.QUANTITY if leads and (noun or priced) else Role.FIGURE


def _type_clause(clause: Clause, heading: Piece, shelf: Shelf) -> None:
    pieces = [p for p in clause.pieces if p.role is not Role.FREE or p.key in ("um", "uma")]
    for at, piece in enumerate(pieces):
        if piece.role is not Role.FIGURE and piece.key not in ("um", "uma"):
            continue
        before = pieces[at - 1] if at else _NOTHING
        after = pieces[at + 1] if at + 1 < len(pieces) else _NOTHING
        if clause.mode is Mode.STATE and _says_one(piece, before, after):
            piece.role, piece.amount = Role.FIGURE, Decimal(1)
        elif at == 0 and piece.key in ("um", "uma") and after.rows and clause.has(Role.COSTS):
            piece.role, piece.amount = Role.QUANTITY, Decimal(1)
        if piece.role is not Role.FIGURE or piece.amount is None or _is_pack(clause, piece):
            continue
        if _is_page(pieces, at, shelf) and not after.measures:
            piece.role = pieces[at + 2].role = Role.FREE
        elif _is_price(pieces, at):
            piece.role = Role.MONEY
        if piece.role is Role.FIGURE:
            piece.role = _role_of(clause, pieces, at, heading, shelf)
        if piece.role is Role.STOCK_COUNT and after.role is Role.IN_STOCK:
            after.role = Role.STOCK


def type_figures(clauses: list[Clause], shelf: Shelf) -> None:
    heading = _NOTHING
    for clause in clauses:
        counts = clause.has(Role.FIGURE) or clause.says("um", "uma")
        if counts and clause.mode in (Mode.STATE, Mode.ASK):
            _type_clause(clause, heading, shelf)
        if clause.has(Role.SOLD_OUT):
            for place in clause.all([Role.IN_STOCK]):  # "zerado aqui no estoque"
                place.role = Role.STOCK if place.key.endswith("no estoque") else place.role
        last = clause.pieces[-1]
        labels = clause.closer == ":" and (last.role is Role.STOCK or last.key == "em estoque")
        heading = last if labels else _NOTHING
