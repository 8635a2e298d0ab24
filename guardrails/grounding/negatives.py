"""What a draft denies, contradicts, or says that the record is silent on."""

from catalog.product import Kind
from guardrails.grounding.clauses import Clause
from guardrails.grounding.pieces import MAINS, Atom, common
from guardrails.grounding.reading import DraftReading
from guardrails.grounding.shelf import RowSet, narrow, values_of
from guardrails.grounding.traits import dimension_of
from guardrails.grounding.vocabulary import (
    DENIALS,
    OWN,
    RANKS,
    STATING,
    SUBJECTS,
    TERMS,
    Part,
    vocabulary,
)
from guardrails.verdict import Fault
from units.registry import SPELLINGS

_RATINGS = ("voltage", "power", "current")
_ASPECTS = (*OWN, Part.IN_STOCK, Part.COSTS, Part.TOPIC)


def _denied_rows(reading: DraftReading, clause: Clause, subject: RowSet) -> RowSet:
    shelf, question, rows = reading.shelf, reading.question, reading.shelf.everything
    if said := clause.find(Part.SAID):
        return said.rows
    for term in clause.terms:
        loose = term.role is Part.WORD and not (term.negated or clause.read("by name", term))
        rows &= shelf.meant_by(term.key) if loose else term.rows
    if clause.terms and not any(term.kind == "noun" for term in clause.terms):
        # "De 16 mm não achei" denies that size of what was asked for, and not of every row.
        feature = question.find(Part.WITH)
        asked = question.before(feature) if feature else question
        nouns = [term for term in asked.terms if term.kind == "noun"]
        rows = common(nouns[:1], rows)
        rows = rows if clause.find(Part.OTHER) else question.prefer(rows)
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
    if question.wanted > 1 and [term.amount for term in clause.terms] == [question.wanted]:
        rows = subject & (shelf.covering(question.wanted) | shelf.stock_unknown)  # "20 não tenho"
        named = None
    of_stock = cue.role is Part.LACK or clause.find(Part.IN_STOCK, Part.STOCK)
    if rows and of_stock and not rows & ~shelf.sold_out:
        reading.disclosed |= rows
        return False
    feature = cue.key == "nao tem" and (question.about_a_feature or question.read("states"))
    if feature and not clause.terms and _answers_no(reading):
        return False
    service = cue.role is Part.LACK and question.find(Part.PROMISE) and not clause.terms
    seen = shelf.evidence.searches and (shelf.complete or clause.find(Part.SAID))
    if rows or feature or service or not seen or _denies_the_unstated(reading, clause):
        reading.reject(Fault.DENIAL, cue)
    return bool(named) or not (reading.mentions or clause.terms)


def _silent_rows(reading: DraftReading, clause: Clause, aspect: Atom) -> RowSet:
    shelf = reading.shelf
    if aspect.role is Part.LABEL:
        kinds = {*vocabulary().kinds(aspect.key)}
        if len(kinds) > 1 and Kind.SIZE in kinds and aspect.key != "tamanho":  # which side is open
            return shelf.where(lambda row: not any(map(row.stated, kinds - {Kind.SIZE})))
        return shelf.where(lambda row: not values_of(row, aspect.key))
    if aspect.role is Part.UNIT:
        return shelf.everything
    if aspect.role is Part.TOPIC:  # "quantos watts"
        asked = SPELLINGS[aspect.key].dimension
        return shelf.having(lambda row: asked not in map(dimension_of, row.measures))
    if aspect.role in (Part.PRICE, Part.COSTS, Part.IS):  # "não diz se o preço é do pacote"
        return shelf.everything if clause.find(Part.ABOUT) else shelf.unpriced
    return shelf.everything if shelf.evidence.hide_stock_counts else shelf.stock_unknown


def _is_answered(reading: DraftReading, clause: Clause, rows: RowSet) -> bool:
    """A bare "não informa" speaks of what was asked. Tell whether the rows state all of that."""
    question = reading.question
    topics = [topic for topic in question.all(*SUBJECTS) if topic.key not in SPELLINGS]
    if topics or not all(term.rows for term in question.terms + clause.terms):
        return False
    asked = question.all(*_ASPECTS) or question.all(*STATING) * bool(question.read("how much"))
    if not asked:
        return question.seeks_confirmation and not rows & ~question.confirming()[0]
    return not any(rows & _silent_rows(reading, clause, aspect) for aspect in asked)


def check_silence(reading: DraftReading, clause: Clause, subject: RowSet) -> RowSet:
    """The record must really be silent. Return the rows spoken of."""
    doubted = [term for term in clause.terms if clause.read("doubted", term)]
    terms = [term for term in clause.terms if term.rows and term not in doubted]
    rows = narrow(common(terms, reading.shelf.everything), [subject]) or subject
    topics = [topic for topic in clause.all(*SUBJECTS, Part.SAID) if topic.key not in SPELLINGS]
    if rows and not topics:
        refuted = any(t.rows and reading.question.contradicts(rows, t) for t in doubted[:1])
        if doubted and (refuted or common(doubted, rows) == rows) and not clause.find(Part.PRICE):
            reading.reject(Fault.DENIAL, doubted[0])
        for aspect in clause.all(*_ASPECTS):
            if not rows & _silent_rows(reading, clause, aspect):
                reading.reject(Fault.DENIAL, aspect)
        bare = not (doubted or clause.find(*_ASPECTS, Part.WH, Part.ABOUT))
        if bare and _is_answered(reading, clause, rows):
            reading.reject(Fault.DENIAL, clause.at(0))
    if clause.find(Part.STOCK, Part.IN_STOCK):
        reading.disclosed |= rows & reading.shelf.stock_unknown
    return subject if clause.read("keeps subject") else rows


def _answers_no(reading: DraftReading) -> bool:
    question, shelf, rows = reading.question, reading.shelf, reading.question.confirming()[0]
    if question.find(*SUBJECTS, *RANKS, Part.SAME, Part.NEVER, Part.SOLD_OUT):
        return False
    asks_for_one = question.find(Part.HAVE, Part.IN_STOCK) and not question.about_a_feature
    lacking = asks_for_one and shelf.complete and not rows & shelf.covering(question.wanted)
    lacking = lacking and not rows & shelf.stock_unknown
    return bool(lacking or question.refuted())


def check_contrast(reading: DraftReading, clause: Clause, subject: RowSet) -> RowSet:
    """Saying "não é 127 V" is a claim too: the row must exclude it. Return any rows named."""
    cue = clause.find(Part.NOT, *DENIALS) or clause.at(0)
    named = common(clause.before(cue).terms, reading.shelf.everything)
    every = cue.key.startswith("nenhum") or clause.at(0).key in ("os", "as")
    rows = named if every else narrow(named, [subject])
    negated = clause.after(cue).all(Part.WORD, Part.FIGURE, Part.MONEY)
    asked = reading.question.find(Part.IS)
    if asked and not negated and clause.before(cue).terms and clause.at(-1).key == asked.key:
        negated = reading.question.after(asked).terms  # "a preta não vem"
    excluded = any(reading.question.contradicts(rows, term) for term in negated)
    if not clause.read("negation", cue) or not (excluded if negated else _answers_no(reading)):
        reading.reject(Fault.DENIAL, cue)
    return rows if clause.before(cue).terms else 0
