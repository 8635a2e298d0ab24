"""What a draft affirms of the question: by a "sim", a nod, or by letting a premise stand."""

from guardrails.grounding.clauses import Clause
from guardrails.grounding.mentions import Naming, rows_of
from guardrails.grounding.pieces import Atom
from guardrails.grounding.plain import NOD
from guardrails.grounding.reading import DraftReading
from guardrails.grounding.shelf import RowSet
from guardrails.grounding.vocabulary import FACTS, RANKS, SUBJECTS, TERMS, Part
from guardrails.verdict import Fault

_TYPED = ("brand", "colour", "voltage")
_OFFERING = (Part.MONEY, Part.IN_STOCK, Part.STOCK_COUNT, Part.HAVE)


def _yes(reading: DraftReading, clause: Clause) -> Atom | None:
    """Return the "sim", the "perfeito" or the bare "tem" that answers the question."""
    question, soft = reading.question, clause.find(Part.SOFT_YES)
    if yes := clause.find(Part.YES):
        return yes
    if soft and question.expects_yes_or_no and clause.closer != "?":
        # In "custa R$ 9 mesmo" it may stress a correction, if there is one to make.
        agrees = question.seeks_confirmation and not question.refuted()
        if clause.read("assents", soft, confirming=agrees):
            return soft
    verb = clause.find(Part.HAVE, Part.IS, Part.TOTAL)
    if question.expects_yes_or_no and clause.read("empty"):
        return clause.at(0)
    if verb is None or not clause.read("bare", verb):
        return None
    of_stock = question.find(Part.HAVE) or not question.expects_yes_or_no
    of_stock = of_stock and not (question.about_a_feature or question.find(*SUBJECTS))
    if verb.role is Part.HAVE and clause.before(verb).terms and of_stock:
        return None  # "o preto tem" is an offer of that row
    echoes = question.find(Part.IS) and (question.expects_yes_or_no or clause.terms)
    if verb.role is Part.IS and not echoes:
        reading.reject(Fault.ATTRIBUTE, verb)  # nothing that a row states completes it
    return verb


def _is_borne_out(reading: DraftReading, having: bool = False) -> bool:
    question, shelf, true_of = reading.question, reading.shelf, reading.shelf.everything
    if question.find(Part.SOLD_OUT) and not having:
        true_of = shelf.sold_out
    elif having or question.find(Part.HAVE, Part.IN_STOCK):
        true_of = shelf.covering(question.wanted) if question.wanted else question.on_offer()
    having |= [piece.role for piece in question.all(Part.HAVE, Part.IS, *SUBJECTS)] == [Part.HAVE]
    named = rows_of(m for m in reading.mentions if m.terms)
    if question.find(Part.OTHER, *RANKS) and not named:  # "tem outra cor?" has to be told which
        return False
    true_of &= named | ~shelf.family(named)  # a yes is of the rows that the draft goes on to name
    return all(rows & true_of for rows in question.confirming(having_only=having))


def check_yes(reading: DraftReading) -> None:
    """A bare "sim" asserts whatever was asked, so the question is checked in its place."""
    question, clauses = reading.question, reading.clauses
    for clause in clauses:
        yes = _yes(reading, clause)
        if yes and not _is_borne_out(reading, having=bool(clause.find(Part.HAVE))):
            reading.reject(Fault.AFFIRMATION, yes)
    if not reading.pieces or not question.expects_yes_or_no or _is_borne_out(reading):
        return
    for nod in (piece for piece in reading.pieces if piece.key == NOD):
        if question.subject & ~reading.disclosed or nod is reading.pieces[0]:
            reading.reject(Fault.AFFIRMATION, nod)
    telling = (Part.PERSON,) if question.find(Part.PROMISE) else (Part.PERSON, *FACTS, *TERMS)
    answered = any(not c.affirms or c.find(*telling) for c in clauses)
    if question.find(Part.PROMISE, Part.PERFORMS) and not answered:
        reading.reject(Fault.PROMISE, reading.pieces[0])  # to "entrega hoje?", "opa!" says yes


def check_fragment(reading: DraftReading, mention: Naming) -> None:
    """Words with no verb and no price, as in "Inox. R$ 9", answer for what was asked about."""
    placed = mention.asks or mention.heads or mention.heading or mention.first.listed
    if placed or not (mention.terms and mention.read("fragment")):
        return
    if not reading.sentence(mention.sentence).read("places"):
        reading.require(mention, mention.terms[0], reading.question.subject, Fault.ATTRIBUTE)


def _is_specified(reading: DraftReading, asked: Atom, spoken: RowSet) -> bool:
    """Whether the customer's word is a size, a brand or a colour, and not a count or chatter."""
    if reading.question.read("compared with", asked):
        return False
    if asked.measures:
        introduced = reading.question.before(asked).at(-1).role is Part.OF
        return asked.amount is None or bool(asked.rows) or introduced or "/" in asked.key
    named = asked in reading.question.terms[:1]
    sold = asked.rows & (-1 if named else reading.shelf.family(spoken))
    return bool(sold) or asked.kind in _TYPED or reading.question.contradicts(spoken, asked)


def _is_shown(asked: Atom, mention: Naming) -> bool:
    """Whether the mention gives the row's own value in place of the one asked for."""
    if asked.role is Part.MONEY:
        return bool(mention.find(Part.MONEY))
    describes = any(mention.after(verb).at(0).role is Part.WORD for verb in mention.all(Part.IS))
    return any(map(asked.alike, mention.terms)) or (describes and not asked.measures)


def check_premises(reading: DraftReading) -> None:
    """Offering another size, colour or brand, or meeting a mistaken value, has to show it."""
    question, mentions = reading.question, reading.mentions
    if {c.affirms for c in reading.clauses} != {True} or any(m.find(Part.NAME) for m in mentions):
        return
    stating, named = [m for m in mentions if not m.asks], any(m.terms for m in mentions)
    offer = next((found for m in stating if (found := m.find(*_OFFERING))), None)
    if any(piece.key == "qual" for piece in question.pieces):  # naming a row answers it
        offer = offer or next((m.terms[0] for m in stating if m.terms), None)
    spoken = rows_of(m for m in mentions if m.terms or not named or m.find(Part.SOLD_OUT))
    refuted = question.refuted() if question.seeks_confirmation else []
    items = (m for m in reading.items if not m.asks)
    priced = [m.rows for m in items if m.find(Part.MONEY) or all(t.measures for t in m.terms)]
    family = reading.shelf.family(question.subject) * (len(question.things) == 1)
    for first in (m for m in reading.items[:1] if not m.rows & ~question.subject):
        corrects = any(_is_shown(term, first) for term in question.refuted())
        if first.find(Part.SOLD_OUT) or (corrects and not first.find(Part.MONEY)):
            priced = []  # what was asked for has its answer, and the rest are plainly others
    for rows in (spoken, *(each for each in priced if each & family)):
        told = [m for m in mentions if m.rows & rows or rows == spoken]
        for asked in question.words_for(rows or question.subject):
            if rows != spoken and not (asked.measures or asked.kind in _TYPED):
                continue
            matters = _is_specified(reading, asked, rows) or (not named and asked.amount is None)
            hidden = asked in refuted or (offer and matters and asked.role is not Part.MONEY)
            if hidden and not asked.rows & rows and not any(_is_shown(asked, m) for m in told):
                reading.reject(Fault.AFFIRMATION, offer or reading.pieces[0])
