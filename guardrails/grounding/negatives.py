"""What a draft denies, contradicts, or says that the record is silent on."""

from itertools import pairwise

from guardrails.grounding.clauses import Clause
from guardrails.grounding.facts import values_of
from guardrails.grounding.pieces import MAINS, Atom, common
from guardrails.grounding.reading import DraftReading
from guardrails.grounding.shelf import RowSet, narrow
from guardrails.grounding.vocabulary import DENIALS, STATING, SUBJECTS, TERMS, Part
from guardrails.verdict import Fault

_RATINGS = ("voltage", "power", "current")


def _denied_rows(reading: DraftReading, clause: Clause, subject: RowSet) -> RowSet:
    shelf, question, rows = reading.shelf, reading.question, reading.shelf.everything
    if said := clause.find(Part.SAID):
        return said.rows
    for term in clause.terms:
        loose = term.role is Part.WORD and not term.negated and term.kind != "pointed"
        rows &= shelf.meant_by(term.key) if loose else term.rows
    if clause.terms and not any(term.kind == "noun" for term in clause.terms):
        # "De 16 mm não achei" denies that size of what was asked for, and not of every row.
        feature = question.find(Part.WITH)
        asked = question.before(feature) if feature else question
        nouns = [term for term in asked.terms if term.kind == "noun"]
        rows = question.prefer(common(nouns[:1], rows))
    if clause.terms and clause.at(-1).key in ("nele", "nela"):
        return rows & subject
    if clause.find(Part.OTHER):
        subject = subject if reading.mentions else subject & -subject  # other than one, unnamed
        return (rows if clause.terms else shelf.family(subject)) & ~subject
    spoken = clause.find(Part.IN_STOCK, Part.STOCK) or any(m.terms for m in reading.mentions)
    return rows if clause.terms else subject if spoken else question.confirming(True)[0]


def _denies_the_unstated(reading: DraftReading, clause: Clause) -> bool:
    """Whether this is "não temos em 220 V" of a product whose rows give no voltage."""
    shelf, asked = reading.shelf, reading.question.terms
    terms = clause.terms or asked
    rated = [term for term in terms if term.kind in _RATINGS or term.amount in MAINS]
    named = [term for term in terms if term not in rated] or asked
    naming = (term for term in named if term.kind not in (*_RATINGS, "size"))
    rows = common(naming, shelf.everything)
    kinds = {term.kind if term.kind in _RATINGS else "voltage" for term in rated}
    stating = shelf.where(lambda row: kinds <= {found.kind for found in row.attributes})
    stating |= shelf.having(lambda row: any(m.value in MAINS and not m.unit for m in row.measures))
    return bool(rated and rows) and not rows & stating


def check_denial(reading: DraftReading, clause: Clause, subject: RowSet, cue: Atom) -> bool:
    """Check "não achei" and "não temos". Return whether it denies a product."""
    shelf, question = reading.shelf, reading.question
    named = clause.find(*TERMS, Part.SAID, Part.OPTIONS)
    rows = _denied_rows(reading, clause, subject)
    none = cue.key.startswith("nenhum") and len(clause.pieces) == 1
    of_stock = none or cue.role is Part.LACK or clause.find(Part.IN_STOCK, Part.STOCK)
    if rows and of_stock and not rows & ~shelf.sold_out:
        reading.disclosed |= rows
        return False
    feature = cue.key == "nao tem" and question.about_a_feature
    service = cue.role is Part.LACK and question.find(Part.PROMISE) and not clause.terms
    seen = shelf.evidence.searches and (shelf.complete or clause.find(Part.SAID))
    if rows or feature or service or not seen or _denies_the_unstated(reading, clause):
        reading.reject(Fault.DENIAL, cue)
    return bool(named) or not reading.mentions


def _silent_rows(reading: DraftReading, clause: Clause, aspect: Atom) -> RowSet:
    shelf = reading.shelf
    if aspect.role is Part.LABEL:
        return shelf.where(lambda row: not values_of(row, aspect))
    if aspect.role is Part.PRICE:  # "não diz se o preço é do pacote"
        return shelf.everything if clause.find(Part.ABOUT) else shelf.unpriced
    return shelf.everything if shelf.evidence.hide_stock_counts else shelf.stock_unknown


def check_silence(reading: DraftReading, clause: Clause, subject: RowSet) -> RowSet:
    """The record must really be silent. Return the rows spoken of."""
    wondered = clause.find(Part.IS, Part.HAVE, *SUBJECTS) if clause.find(Part.ABOUT) else None
    terms = [term for term in (clause.before(wondered) if wondered else clause).terms if term.rows]
    for one, other in pairwise(terms):  # "não sei o peso do Arno preto", of a white one
        adjacent = one.end + 1 == other.start
        if adjacent and not (one.rows & other.rows or reading.question.said(other)):
            reading.reject(Fault.ATTRIBUTE, other)
    rows = narrow(common(terms, reading.shelf.everything), [subject]) or subject
    if rows and not clause.find(*SUBJECTS, Part.SAID):
        doubted = clause.after(wondered).terms if wondered else []
        if doubted and common(doubted, rows) == rows and not clause.find(Part.PRICE):
            reading.reject(Fault.DENIAL, doubted[0])
        for aspect in clause.all(Part.STOCK, Part.IN_STOCK, Part.PRICE, Part.LABEL):
            if not rows & _silent_rows(reading, clause, aspect):
                reading.reject(Fault.DENIAL, aspect)
    question = reading.question
    bare = len(clause.pieces) == 1 and question.seeks_confirmation
    if rows and bare and not rows & ~question.confirming()[0]:
        reading.reject(Fault.DENIAL, clause.at(0))  # a bare "não informa", of what it does state
    if clause.find(Part.STOCK, Part.IN_STOCK):
        reading.disclosed |= rows & reading.shelf.stock_unknown
    return rows


def _answers_no(reading: DraftReading) -> bool:
    question, shelf, rows = reading.question, reading.shelf, reading.question.confirming()[0]
    if question.find(*SUBJECTS, Part.NEVER, Part.SOLD_OUT):
        return False
    if question.find(Part.CHEAPEST, Part.DEAREST):  # "não, custam o mesmo"
        likened = (m for m in reading.clauses if m.find(Part.SAME) and not m.find(Part.LABEL))
        return any(likened)
    asks_for_one = question.find(Part.HAVE, Part.IN_STOCK) and not question.about_a_feature
    lacking = asks_for_one and shelf.complete and not rows & ~shelf.sold_out
    return bool(lacking or question.refuted())


def check_contrast(reading: DraftReading, clause: Clause, subject: RowSet) -> RowSet:
    """Saying "não é 127 V" is a claim too: the row must exclude it. Return any rows named."""
    cue = clause.find(Part.NOT, *DENIALS) or clause.at(0)
    verb = clause.after(cue).find(*STATING) if cue.key.startswith("nenhum") else None
    named = common(clause.before(verb or cue).terms, reading.shelf.everything)
    rows = named if verb or clause.at(0).key in ("os", "as") else narrow(named, [subject])
    negated = clause.after(verb or cue).all(Part.WORD, Part.FIGURE, Part.MONEY)
    asked = reading.question.find(Part.IS)
    if asked and not negated and clause.before(cue).terms and clause.at(-1).key == asked.key:
        negated = reading.question.after(asked).terms  # "a preta não vem"
    excluded = any(reading.question.contradicts(rows, term) for term in negated)
    if not clause.read("negation", cue) or not (excluded if negated else _answers_no(reading)):
        reading.reject(Fault.DENIAL, cue)
    return rows if clause.before(cue).terms else 0
