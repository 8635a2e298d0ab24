"""The closed world itself: every word and figure of a clause has to be accounted for."""

from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from catalog.lexicon import KNOWN_STEMS, stem
from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.grammar import NOTHING, Stretch
from guardrails.grounding.pieces import Atom, common
from guardrails.grounding.reading import DraftReading
from guardrails.grounding.shelf import EACH, WHOLE, RowSet
from guardrails.grounding.vocabulary import RANKS, SUBJECTS, Part, vocabulary
from guardrails.verdict import Fault
from index.results import Reason
from units.registry import Dimension
from units.tokens import Measure

_ADDITIVE = (Dimension.LENGTH, Dimension.AREA, Dimension.VOLUME, Dimension.MASS)
_STOCKING = (Part.HAVE, Part.STOCK, Part.IN_STOCK)
_PLACED = (Part.WORD, *SUBJECTS, Part.TALK, Part.YES, Part.SOFT_YES)
_PLAIN = ("o", "a", "os", "as", "de", "do", "da", "por", "em")  # common, and never at fault


def _adding_up(reading: DraftReading, clause: Clause, total: Measure) -> RowSet:
    """Return the rows of which the clause's quantity, or the one ordered, makes this measure."""
    shelf, unit, wanted = reading.shelf, total.unit, reading.question.wanted
    count = Fraction((clause.find(Part.QUANTITY) or NOTHING).amount or wanted)
    counted = any(piece.amount == count for piece in reading.sentence(clause.sentence).pieces)
    if not (unit and unit.dimension in _ADDITIVE and (counted or clause.find(Part.TOTAL))):
        return 0
    rows = shelf.having(lambda row: row.size_in(unit) * count == total.value)
    loads = shelf.counted_by(EACH) * (unit.dimension is Dimension.MASS)  # a ladder's 120 kg
    return rows & shelf.counted_by(WHOLE) & ~shelf.packs & ~loads


def _recall(reading: DraftReading, clause: Clause, label: Atom) -> None:
    """Read "nessa bitola" as the values of that kind which were last given."""
    kinds = {*vocabulary().kinds(label.key)}
    sized = not kinds.intersection(("brand", "colour", "voltage"))
    for earlier in reversed([reading.question, *reading.clauses[: reading.clauses.index(clause)]]):
        if values := [t for t in earlier.terms if (t.measures if sized else t.kind in kinds)]:
            clause.pieces.remove(clause.before(label).at(-1))
            label.role, label.kind, label.rows = Part.WORD, values[0].kind, common(values, -1)
            return


def _weigh_in_place(reading: DraftReading, clause: Clause) -> None:
    """Find the rows that a fact is true of, and drop those that have a word in another sense."""
    shelf = reading.shelf
    for piece, after in pairwise([*clause.pieces, NOTHING]):
        if piece.role is Part.MONEY:
            piece.kind, piece.rows = "price", shelf.priced_at(piece.amount)
        elif piece.role is Part.STOCK_COUNT:
            piece.kind, piece.rows = "stock", shelf.stocked_at(piece.amount)
        elif piece.role in (Part.IN_STOCK, Part.SOLD_OUT):
            piece.kind = "stock"
            piece.rows = shelf.in_stock if piece.role is Part.IN_STOCK else shelf.sold_out
        elif piece.role in (Part.ENOUGH, Part.SHORT) and (wanted := reading.question.wanted):
            covered = shelf.covering(wanted)
            piece.rows = covered if piece.role is Part.ENOUGH else ~covered & ~shelf.stock_unknown
        elif piece.role is Part.EQUIVALENT:
            near = [found for rows in shelf.evidence.searches for found in rows.suggestions]
            paired = [found.product for found in near if found.reason is Reason.EQUIVALENT]
            piece.rows = shelf.where(paired.__contains__)
        elif piece.key == "ate" and after.measures and clause.mode is Mode.STATE:
            after.rows &= shelf.with_word(f"ate{after.measures[0].text}")  # the row's own limit
        elif piece.role is Part.FIGURE and not piece.amount and clause.read("adds up", piece):
            piece.kind, piece.rows = "lot", _adding_up(reading, clause, piece.measures[-1])
        elif piece.role is Part.FIGURE and piece.amount:
            piece.rows &= shelf.putting(piece.amount, after.key) | ~shelf.putting(None, after.key)
            if clause.read("counts", piece):
                thing = after.key if after.role is Part.WORD else ""
                piece.rows &= shelf.counting(piece.amount, thing)
        elif piece.role is Part.WORD and shelf.related(piece.key, ("com", "para", "de", "parte")):
            piece.rows &= ~shelf.related(piece.key, clause.read("is not", piece).split())


def _type_numbers(reading: DraftReading, clause: Clause) -> None:
    """Decide what each bare number is: money, stock, a count of rows, a quantity or a size."""
    searches, question = reading.shelf.evidence.searches, reading.question
    pages = {(Decimal(len(r.hits) + n), Decimal(r.total)) for r in searches for n in (0, r.offset)}
    for piece in clause.pieces:
        if piece.key in ("um", "uma") and clause.mode is Mode.STATE:
            thing = clause.after(piece).at(0).key
            if clause.read("one", piece, counted=reading.shelf.putting(None, thing)):
                piece.role, piece.amount = Part.FIGURE, Decimal(1)
                piece.rows = reading.shelf.putting(piece.amount, thing)
        if piece.role is not Part.FIGURE or piece.amount is None:
            continue
        earlier, after = Stretch(reading.pieces).before(piece), clause.after(piece)
        if after.at(0).key == "de" and (piece.amount, after.at(1).amount) in pages:
            piece.role = after.at(1).role = Part.FILLER  # "5 de 23"
            continue
        owned = piece.rows and piece.kind == "pieces" and not clause.find(Part.IN_STOCK, Part.STOCK)
        if (owned and earlier.at(-2).rows) or reading.shelf.putting(piece.amount, after.at(0).key):
            continue  # the row's own "3 pás"
        role = clause.read(
            "number",
            piece,
            asked=question.counts(piece.amount),
            wanted=question.wanted == piece.amount,
            measured=any(p.kind == "lot" for p in question.pieces),
            price=reading.shelf.priced_at(piece.amount) and not question.read("asks a figure"),
            totalled=earlier.at(-3).role is Part.MONEY,
            held=piece.amount in (row.stock for row in reading.shelf.products),
            short=question.wanted > piece.amount,
            of_stock=earlier.find(*_STOCKING) or question.find(*_STOCKING[1:]),
            stock=earlier.at(-2).role in (Part.STOCK, Part.IN_STOCK),
        )
        piece.role, word = Part[role or "FIGURE"], after.at(0)
        if piece.role is Part.QUANTITY and word.kind == "counter" and question.said(word):
            word.role, word.rows = Part.SOLD_BY, reading.shelf.counted_by(word.key)  # "10 sacos"


def check_wording(reading: DraftReading, clause: Clause) -> None:
    """Reject what nothing accounts for, and set aside what is only wondered about."""
    for word in clause.pieces + clause.asides:
        if word.role in _PLACED and not word.rows:
            word.role = Part[clause.read("role", word) or word.role.name]
    clause.pieces = [piece for piece in clause.pieces if piece.role is not Part.FILLER]
    if clause.affirms:
        _type_numbers(reading, clause)
    _weigh_in_place(reading, clause)
    for label in clause.all(Part.LABEL):
        if clause.read("recalls", label):
            _recall(reading, clause, label)
    wondered = []  # the customer's words may be repeated to ask, to deny or to admit ignorance
    for word in clause.all(Part.WORD, Part.FIGURE, Part.MONEY) * (clause.mode is not Mode.STATE):
        said, trade = reading.question.said(word), not word.rows and stem(word.key) in KNOWN_STEMS
        wondered += [word] if clause.read("open", word, said=said, trade=trade) else []
    for piece in clause.pieces + clause.asides:
        settled = piece in wondered or piece.key in _PLAIN or (piece.rows and piece in clause.terms)
        if not settled and (fault := clause.read("fault", piece)):
            reading.reject(Fault(fault), piece)
    if clause.mode is Mode.ASK:
        claims = clause.all(Part.IN_STOCK, Part.SOLD_OUT, Part.HAVE, *RANKS)
        wondered += (piece for piece in claims if clause.before(piece).find(Part.ABOUT, Part.WH))
        clause.pieces = [piece for piece in clause.pieces if piece not in wondered]
