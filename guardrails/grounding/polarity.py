"""Checks yes and no: what is affirmed, denied, or said to be missing from the record."""

from catalog.lexicon import BRANDS, stem
from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.mentions import common
from guardrails.grounding.pieces import Piece
from guardrails.grounding.question import contradicts
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import RowSet, narrow
from guardrails.grounding.vocabulary import FACTS, RANKS, TERMS, Role
from guardrails.verdict import Fault
from units.registry import Dimension

_DENIALS = (Role.NOT_FOUND, Role.LACK)
_NEGATABLE = (Role.WORD, Role.FIGURE, Role.MONEY)
_PLAIN_NEGATION = (
    *_NEGATABLE, Role.NOT, Role.COPULA, Role.COSTS, Role.OF, Role.WITH, Role.ARTICLE, Role.ANAPHOR,
    Role.LABEL, Role.PRICE, Role.SOFT_YES,
)  # fmt: skip
_STRANDED = (Role.HAVE, Role.COPULA, Role.TOTAL)
_CONTENT = (
    *FACTS,
    *RANKS,
    Role.OPTIONS,
    Role.OPTION_COUNT,
    Role.THESE,
    Role.LICENSED,
    Role.RECORD,
    Role.STOCK,
)


def _affirming(reading: Reading, clause: Clause) -> Piece | None:
    """Return the piece that answers "yes": "sim", or a verb left to stand for the question."""
    if yes := clause.find([Role.YES]):
        return yes
    soft = clause.find([Role.SOFT_YES])
    if soft and len(clause.telling) <= 2 and reading.question.expects_yes_or_no:
        return soft
    verb = clause.find(_STRANDED)
    if verb and verb.role is Role.TOTAL and verb.key != "dá":
        return None
    if verb is None or clause.closer == ":" or clause.find(_CONTENT):
        return None
    complemented = any(piece.start > verb.start for piece in clause.terms)
    unfinished = (
        clause.closer in (",", "(", "-", "\n", "\f")
        and verb.role is not Role.HAVE
        and len(clause.telling) > 1
    )
    return None if complemented or unfinished or clause.has(Role.SOLD_BY, Role.PRICE) else verb


def check_affirmation(reading: Reading, clause: Clause) -> None:
    """A bare yes asserts whatever the question asked."""
    yes = _affirming(reading, clause)
    question, shelf = reading.question, reading.shelf
    if yes is None:
        return
    claimed = [p for p in question.pieces if p.role in (Role.TOPIC, Role.PROMISE)]
    about_stock = clause.has(Role.HAVE) or question.has(Role.HAVE, Role.IN_STOCK)
    if not (
        question.terms or claimed or about_stock or question.has(*RANKS, Role.ONLY, Role.SOLD_OUT)
    ):
        return
    things = question.confirming(having_only=clause.has(Role.HAVE))
    if question.has(Role.SOLD_OUT) and not clause.has(Role.HAVE):
        things = [rows & shelf.sold_out for rows in things]
    elif about_stock:
        wanted = question.wanted
        untracked = shelf.stock_unknown == shelf.everything and not question.has(Role.IN_STOCK)
        stocked = shelf.where(lambda p: p.in_stock and (p.stock or 0) >= wanted)
        things = [rows if untracked and not wanted else rows & stocked for rows in things]
    if not all(things):
        reading.reject(Fault.AFFIRMATION, yes, "it asserts the question, which no row bears out")


def _denied_rows(reading: Reading, clause: Clause, subject: RowSet) -> RowSet:
    shelf = reading.shelf
    if said := clause.find([Role.SAID]):
        return said.rows
    if not clause.terms:
        spoken = subject != reading.question.subject and subject != shelf.everything
        return subject if spoken else reading.question.confirming()[0]
    rows = shelf.everything
    for term in clause.terms:
        loose = term.role is Role.WORD and not term.negated
        rows &= shelf.meant_by(term.key) if loose else term.rows
    if clause.has(Role.OTHER):
        return rows & ~subject
    # "De 16 mm não achei" denies the size of what was asked for, and not of every row.
    nouns = [t for t in reading.question.terms if t.role is Role.WORD and shelf.with_noun(t.key)]
    names_one = any(shelf.with_noun(term.key) for term in clause.terms)
    rows = rows if names_one else common(nouns[:1], rows)
    return narrow(rows, (term.rows for term in reading.question.terms))


def check_denial(reading: Reading, clause: Clause, subject: RowSet, cue: Piece) -> RowSet:
    """Check "não achei" and "não temos". Return the rows that it calls sold out."""
    shelf = reading.shelf
    rows = _denied_rows(reading, clause, subject)
    in_stock = clause.has(Role.IN_STOCK, Role.STOCK)
    if in_stock and not clause.terms:
        rows = subject
    if rows and (cue.role is Role.LACK or in_stock) and not rows & ~shelf.sold_out:
        return rows
    if rows:
        reading.reject(Fault.DENIAL, cue, "a row of this turn matches what is denied")
    elif cue.key == "nao tem" and reading.question.about_a_feature:
        reading.reject(Fault.ATTRIBUTE, cue, "no row states this absence")
    elif not clause.has(Role.SAID) and not shelf.complete:
        reading.reject(Fault.DENIAL, cue, "only some of the matches were seen")
    elif not (shelf.evidence.searches or shelf.evidence.quote or shelf.evidence.sizing):
        reading.reject(Fault.DENIAL, cue, "nothing was searched for in this turn")
    return 0


def check_silence(reading: Reading, clause: Clause, subject: RowSet) -> RowSet:
    """The record must really be silent. Return the rows whose stock is called unknown."""
    shelf = reading.shelf
    about_terms = clause.has(Role.PROMISE, Role.TOPIC, Role.SAID) or not subject
    unknown = 0
    for piece in [] if about_terms else clause.pieces:
        if piece.role in (Role.STOCK, Role.IN_STOCK):
            unknown = stated = subject & shelf.stock_unknown
            stated = 0 if shelf.evidence.hide_stock_counts else subject & ~shelf.stock_unknown
        elif piece.role is Role.PRICE:
            stated = subject & ~shelf.unpriced
        elif piece.dimensions and Dimension.LENGTH not in piece.dimensions:
            stated = shelf.having(lambda t, p=piece: t.has_dimension(p.dimensions), subject)
        else:
            continue
        if stated == subject:
            reading.reject(Fault.DENIAL, piece, "the record does state this")
    return unknown


def _is_alternative(reading: Reading, clause: Clause, rows: RowSet, term: Piece) -> bool:
    """Whether this is "de mesa, não de parede": another row's word, or another brand."""
    elliptical = clause.opener and not clause.has(Role.COPULA, Role.LACK, Role.WITH)
    if not elliptical or term.role is not Role.WORD or rows & term.rows or term.key == "bivolt":
        return False
    return bool(term.rows & reading.shelf.family(rows)) or (stem(term.key),) in BRANDS


def check_contrast(reading: Reading, clause: Clause, subject: RowSet) -> None:
    """Saying "não é 127 V" is a claim too: the row has to state something that excludes it."""
    shelf = reading.shelf
    cue = clause.find([Role.NOT, Role.LACK]) or clause.pieces[0]
    after = [piece for piece in clause.telling if piece.start > cue.start]
    before = [term for term in clause.terms if term.start < cue.start]
    negated = [piece for piece in after if piece.role in _NEGATABLE]
    rows = narrow(common(before, shelf.everything), [subject]) if before else subject
    if any(piece.role not in _PLAIN_NEGATION for piece in after) or (before and not rows):
        reading.reject(Fault.DENIAL, cue, "no row bears out this negation")
    elif not negated and not _answers_no(reading):
        reading.reject(Fault.DENIAL, cue, "it denies the question, which no row contradicts")
    elif negated and not any(
        contradicts(shelf, rows, term) or _is_alternative(reading, clause, rows, term)
        for term in negated
    ):
        reading.reject(Fault.DENIAL, negated[0], "the row does not state the opposite")


def _answers_no(reading: Reading) -> bool:
    question, shelf = reading.question, reading.shelf
    if question.has(Role.TOPIC, Role.PROMISE):
        return False
    rows = question.confirming()[0]
    if question.has(Role.SOLD_OUT):
        return bool(rows & shelf.in_stock)
    asks_for_one = question.has(Role.HAVE, Role.IN_STOCK) and not question.about_a_feature
    if asks_for_one and not rows & ~shelf.sold_out and shelf.complete:
        return True
    return not question.terms or question.refuted()


def check_polarity(reading: Reading, clause: Clause, subject: RowSet, cue: Piece | None) -> RowSet:
    """Return the rows whose lack of stock, or of a stock figure, the clause discloses."""
    if clause.mode is Mode.DENY and cue:
        return check_denial(reading, clause, subject, cue)
    if clause.mode is Mode.SILENT:
        return check_silence(reading, clause, subject)
    if clause.mode is Mode.CONTRAST:
        check_contrast(reading, clause, subject)
    return 0
