"""The closed world itself: every word and figure of a clause has to be accounted for."""

from decimal import Decimal

from catalog.lexicon import KNOWN_STEMS, stem
from catalog.product import Kind
from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.grammar import Stretch
from guardrails.grounding.pieces import Atom
from guardrails.grounding.reading import DraftReading
from guardrails.grounding.vocabulary import RANKS, Part, vocabulary
from guardrails.verdict import Fault

_POINTED = "pointed"
_GRAMMAR = (Part.ARTICLE, Part.OF, Part.IS, Part.FOUND)


def _resolve_pointing(reading: DraftReading, clause: Clause) -> None:
    """Read "nessa cor" and "esse preço" as the customer's own value."""
    for label in clause.all(Part.LABEL, Part.PRICE):
        pointer, kinds = clause.before(label).at(-1), vocabulary().labels.get(label.key)
        if pointer.role is not Part.IT or pointer.key.endswith(("ele", "ela")):
            continue
        if kinds is None:
            meant = reading.question.all(Part.MONEY)
        elif not kinds or Kind.SIZE in kinds:
            meant = reading.question.all(Part.FIGURE)
        else:
            meant = [term for term in reading.question.terms if term.kind in kinds]
        if meant:
            pointer.role, label.role = Part.OF, Part.WORD
            label.rows, label.kind = meant[0].rows, _POINTED


def _type_numbers(reading: DraftReading, clause: Clause) -> None:
    """Decide what each bare number is: money, stock, a count of rows, a quantity or a size."""
    searches, question = reading.shelf.evidence.searches, reading.question
    pages = {(Decimal(len(r.hits) + n), Decimal(r.total)) for r in searches for n in (0, r.offset)}
    for piece in clause.pieces:
        if piece.key in ("um", "uma") and clause.mode is Mode.STATE and clause.read("one", piece):
            piece.role, piece.amount = Part.FIGURE, Decimal(1)
        if piece.role is not Part.FIGURE or piece.amount is None:
            continue
        earlier, after = Stretch(reading.pieces).before(piece), clause.after(piece)
        if after.at(0).key == "de" and (piece.amount, after.at(1).amount) in pages:
            piece.role = after.at(1).role = Part.FILLER  # "5 de 23"
            continue
        role = clause.read(
            "number",
            piece,
            asked=question.counts(piece.amount),
            wanted=question.wanted == piece.amount,
            priced=clause.find(Part.MONEY),
            held=piece.amount in (row.stock for row in reading.shelf.products),
            stocking=earlier.find(Part.HAVE, Part.STOCK, Part.IN_STOCK),
            of_stock=question.find(Part.STOCK, Part.IN_STOCK)
            or earlier.find(Part.STOCK, Part.IN_STOCK),
            counted=earlier.find(Part.STOCK_COUNT),
            stock=earlier.at(-2).role in (Part.STOCK, Part.IN_STOCK) and earlier.at(-1).key in ":,",
        )
        piece.role, word = Part[role or "FIGURE"], after.at(0)
        if piece.role is Part.QUANTITY and word.kind == "counter" and question.said(word):
            word.role, word.rows = Part.SOLD_BY, reading.shelf.counted_by(word.key)  # "10 sacos"


def _is_open(reading: DraftReading, clause: Clause, piece: Atom) -> bool:
    """The customer's words may be repeated to ask, to deny, or to say that the record is silent."""
    if clause.mode is Mode.STATE or piece.role not in (Part.WORD, Part.FIGURE, Part.MONEY):
        return False
    said, trade = reading.question.said(piece), not piece.rows and stem(piece.key) in KNOWN_STEMS
    return bool(clause.read("open", piece, said=said, trade=trade, pointed=piece.kind == _POINTED))


def check_wording(reading: DraftReading, clause: Clause) -> None:
    """Reject what nothing accounts for, and set aside what is only wondered about."""
    if clause.mode in (Mode.STATE, Mode.DENY):
        _resolve_pointing(reading, clause)
    if clause.mode in (Mode.STATE, Mode.ASK):
        for word in clause.all(Part.WORD, Part.TOPIC):
            if not word.rows and (role := clause.read("stands for", word)):
                word.role = Part[role]
        _type_numbers(reading, clause)
    wondered = [piece for piece in clause.pieces if _is_open(reading, clause, piece)]
    for piece in clause.pieces + clause.asides:
        settled = (
            piece in wondered or piece.role in _GRAMMAR or (piece.rows and piece in clause.terms)
        )
        if not settled and (fault := clause.read("fault", piece)):
            reading.reject(Fault(fault), piece)
    if clause.mode is Mode.ASK:
        claims = clause.all(Part.IN_STOCK, Part.SOLD_OUT, Part.HAVE, *RANKS)
        wondered += (piece for piece in claims if clause.before(piece).find(Part.ABOUT, Part.WH))
        clause.pieces = [piece for piece in clause.pieces if piece not in wondered]
