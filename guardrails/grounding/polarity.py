"""Checks negatives: what is denied, contradicted, or said to be missing from the record."""

from catalog.lexicon import BRANDS, stem
from catalog.product import Kind
from guardrails.grounding.clauses import Clause
from guardrails.grounding.pieces import Piece, common
from guardrails.grounding.question import contradicts
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import RowSet, brand_of, narrow
from guardrails.grounding.vocabulary import FACTS, TERMS, TOPICS, Role
from guardrails.verdict import Fault

_NAMED = ("cor", "marca")
_NEGATABLE = (Role.WORD, Role.FIGURE, Role.MONEY)
_PLAIN_NEGATION = (
    *_NEGATABLE, Role.NOT, Role.COPULA, Role.COSTS, Role.OF, Role.WITH, Role.ARTICLE, Role.ANAPHOR,
    Role.LABEL, Role.PRICE, Role.SOFT_YES,
)  # fmt: skip


def _described_rows(reading: Reading, clause: Clause) -> RowSet:
    shelf, asked = reading.shelf, reading.question.terms
    rows = shelf.everything
    for term in clause.terms:
        loose = term.role is Role.WORD and not term.negated
        rows &= shelf.meant_by(term.key) if loose else term.rows
    if any(shelf.with_noun(term.key) for term in clause.terms):
        return rows
    # "De 16 mm não achei" denies that size of what was asked for, and not of every row.
    nouns = [term for term in asked if term.role is Role.WORD and shelf.with_noun(term.key)]
    return narrow(common(nouns[:1], rows), (term.rows for term in asked))


def _denied_rows(reading: Reading, clause: Clause, subject: RowSet) -> RowSet:
    shelf, question = reading.shelf, reading.question
    if said := clause.find([Role.SAID]):
        return said.rows
    if clause.has(Role.OTHER):
        return (
            _described_rows(reading, clause) if clause.terms else shelf.family(subject)
        ) & ~subject
    if clause.terms:
        return _described_rows(reading, clause)
    if clause.has(Role.IN_STOCK, Role.STOCK) or subject not in (question.subject, shelf.everything):
        return subject
    return question.confirming()[0]


def check_denial(reading: Reading, clause: Clause, subject: RowSet, cue: Piece) -> RowSet:
    """Check "não achei" and "não temos". Return the rows that it calls sold out."""
    shelf, evidence = reading.shelf, reading.shelf.evidence
    aspect = reading.question.find([Role.LABEL])
    bare = cue.role is Role.NOT_FOUND and not clause.has(*TERMS, Role.SAID, Role.OPTIONS)
    if bare and aspect and subject & ~_stating(reading, aspect):
        return 0  # "não consta" answers "qual a voltagem?", and denies no product
    rows = _denied_rows(reading, clause, subject)
    of_stock = cue.role is Role.LACK or clause.has(Role.IN_STOCK, Role.STOCK)
    if rows and of_stock and not rows & ~shelf.sold_out:
        return rows
    if rows:
        reading.reject(Fault.DENIAL, cue, "a row of this turn matches what is denied")
    elif cue.key == "nao tem" and reading.question.about_a_feature:
        reading.reject(Fault.ATTRIBUTE, cue, "no row states this absence")
    elif not clause.has(Role.SAID) and not shelf.complete:
        reading.reject(Fault.DENIAL, cue, "only some of the matches were seen")
    elif not (evidence.searches or evidence.quote or evidence.sizing):
        reading.reject(Fault.DENIAL, cue, "nothing was searched for in this turn")
    return 0


def _stating(reading: Reading, aspect: Piece) -> RowSet:
    """Return the rows whose record is known to state an aspect."""
    shelf, label = reading.shelf, aspect.label
    if aspect.role in (Role.STOCK, Role.IN_STOCK):
        return 0 if shelf.evidence.hide_stock_counts else ~shelf.stock_unknown
    if aspect.role is Role.PRICE:
        return ~shelf.unpriced
    if aspect.key in _NAMED:
        return shelf.where(brand_of if aspect.key == "marca" else lambda p: p.stated(Kind.COLOUR))
    if label.kinds or not label.dimensions:
        return 0
    return shelf.having(lambda traits: traits.has_dimension(label.dimensions))


def check_silence(reading: Reading, clause: Clause, subject: RowSet) -> RowSet:
    """The record must really be silent. Return the rows whose stock is called unknown."""
    if not subject or clause.has(Role.PROMISE, *TOPICS, Role.SAID):
        return 0
    for aspect in clause.all((Role.STOCK, Role.IN_STOCK, Role.PRICE, Role.LABEL)):
        wondered = aspect.role is Role.PRICE and clause.says("se")  # "se o preço é do pacote"
        absent = aspect.key in _NAMED and not clause.has(Role.SILENT)  # "essa marca não consta"
        if not (wondered or absent) and not subject & ~_stating(reading, aspect):
            reading.reject(Fault.DENIAL, aspect, "the record does state this")
    return subject & reading.shelf.stock_unknown if clause.has(Role.STOCK, Role.IN_STOCK) else 0


def _is_alternative(reading: Reading, clause: Clause, rows: RowSet, term: Piece) -> bool:
    """Whether this is "de mesa, não de parede": another row's word, or another brand."""
    elliptical = clause.opener and not clause.has(Role.COPULA, Role.LACK, Role.WITH)
    if not elliptical or term.role is not Role.WORD or rows & term.rows or term.key == "bivolt":
        return False
    return bool(term.rows & reading.shelf.family(rows)) or (stem(term.key),) in BRANDS


def _answers_no(reading: Reading) -> bool:
    question, shelf = reading.question, reading.shelf
    if question.has(*TOPICS, Role.PROMISE):
        return False
    rows = question.confirming()[0]
    if question.has(Role.SOLD_OUT):
        return bool(rows & shelf.in_stock)
    asks_for_one = question.has(Role.HAVE, Role.IN_STOCK) and not question.about_a_feature
    if asks_for_one and not rows & ~shelf.sold_out and shelf.complete:
        return True
    return not question.terms or question.refuted()


def check_contrast(reading: Reading, clause: Clause, subject: RowSet) -> None:
    """Saying "não é 127 V" is a claim too: the row has to state something that excludes it."""
    shelf = reading.shelf
    cue = clause.find([Role.NOT, Role.LACK]) or clause.pieces[0]
    before, after = [t for t in clause.terms if t.start < cue.start], clause.after(cue)
    negated = [piece for piece in after if piece.role in _NEGATABLE]
    rows = narrow(common(before, shelf.everything), [subject]) if before else subject
    excluded = (
        contradicts(shelf, rows, term) or _is_alternative(reading, clause, rows, term)
        for term in negated
    )
    mixed = any(piece.role in FACTS for piece in clause.before(cue)) or (before and not rows)
    if mixed or any(piece.role not in _PLAIN_NEGATION for piece in after):
        reading.reject(Fault.DENIAL, cue, "no row bears out this negation")
    elif not negated and not _answers_no(reading):
        reading.reject(Fault.DENIAL, cue, "it denies the question, which no row contradicts")
    elif negated and not any(excluded):
        reading.reject(Fault.DENIAL, negated[0], "the row does not state the opposite")
