"""What a draft affirms of the question: by a "sim", a nod, or by letting a premise stand."""

from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.mentions import Naming
from guardrails.grounding.pieces import Atom
from guardrails.grounding.plain import NOD
from guardrails.grounding.reading import DraftReading
from guardrails.grounding.shelf import RowSet, union
from guardrails.grounding.vocabulary import FACTS, RANKS, SUBJECTS, TERMS, Part
from guardrails.verdict import Fault

_CLAIMS = (
    *SUBJECTS, *RANKS, Part.NEVER, Part.SAME, Part.ONLY, Part.HAVE, Part.IN_STOCK, Part.SOLD_OUT,
)  # fmt: skip
_OFFERING = (Part.MONEY, Part.IN_STOCK, Part.STOCK_COUNT, Part.HAVE)


def _yes(reading: DraftReading, clause: Clause) -> Atom | None:
    """Return the "sim", the "perfeito" or the bare "tem" that answers the question."""
    question, soft = reading.question, clause.find(Part.SOFT_YES)
    if yes := clause.find(Part.YES):
        return yes
    if soft and question.expects_yes_or_no and clause.closer != "?":
        greets = soft.key.startswith("tudo") and any(
            p.key.startswith("tudo") for p in question.pieces
        )
        opens = soft is clause.at(0) and (soft.key != "isso" or clause.mode is Mode.STATE)
        # In "custa R$ 9 mesmo" it may stress a correction, if there is one to make.
        stated = clause.mode is Mode.STATE
        agrees = stated and question.seeks_confirmation and not question.refuted()
        if (opens or agrees) and not greets:
            return soft
    verb = clause.find(Part.HAVE, Part.IS, Part.TOTAL)
    if verb is None or not clause.read("bare", verb):
        return None
    unasked = not (question.expects_yes_or_no or question.find(Part.HAVE, *SUBJECTS))
    if verb.role is Part.HAVE and clause.before(verb).terms and unasked:
        return None  # "o preto tem" is an offer of that row
    if verb.role is Part.IS and not question.expects_yes_or_no:
        reading.reject(Fault.ATTRIBUTE, verb)  # nothing that a row states completes it
    return verb


def _is_borne_out(reading: DraftReading, having: bool = False) -> bool:
    question, shelf, true_of = reading.question, reading.shelf, reading.shelf.everything
    if not (having or question.described or question.find(*_CLAIMS)):
        return True
    if question.find(Part.SOLD_OUT) and not having:
        true_of = shelf.sold_out
    elif having or question.find(Part.HAVE, Part.IN_STOCK):
        true_of = shelf.covering(question.wanted) if question.wanted else question.on_offer()
    having |= [piece.role for piece in question.all(Part.HAVE, Part.IS, *SUBJECTS)] == [Part.HAVE]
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
    telling = [piece for clause in clauses for piece in clause.pieces]
    states = all(clause.mode is Mode.STATE for clause in clauses)
    agrees = states and question.seeks_confirmation and not question.refuted()
    for nod in (piece for piece in reading.pieces if piece.key == NOD):
        if agrees or not telling or nod.start < telling[0].start:
            reading.reject(Fault.AFFIRMATION, nod)
    answered = any(
        c.mode in (Mode.SILENT, Mode.DENY) or c.find(Part.PERSON, *FACTS, *TERMS) for c in clauses
    )
    asks = any(clause.closer == "?" for clause in clauses)
    if question.find(Part.PROMISE, Part.PERFORMS) and not (answered or asks):
        reading.reject(Fault.PROMISE, reading.pieces[0])  # to "entrega hoje?", "opa!" says yes


def _is_specified(reading: DraftReading, asked: Atom, spoken: RowSet) -> bool:
    """Whether the customer's word is a size, a brand or a colour, and not a count or chatter."""
    if asked.measures:
        introduced = reading.question.before(asked).at(-1).role is Part.OF
        return asked.amount is None or bool(asked.rows) or introduced or "/" in asked.key
    typed = asked.kind in ("brand", "colour", "voltage")
    return typed or reading.question.contradicts(spoken, asked)


def _is_shown(asked: Atom, mention: Naming) -> bool:
    """Whether the mention gives the row's own value in place of the one asked for."""
    if asked.role is Part.MONEY:
        return bool(mention.find(Part.MONEY))
    describes = any(mention.after(verb).at(0).role is Part.WORD for verb in mention.all(Part.IS))
    return any(map(asked.alike, mention.terms)) or (describes and not asked.measures)


def check_premises(reading: DraftReading) -> None:
    """Offering another size, colour or brand, or meeting a mistaken value, has to show it."""
    question, mentions = reading.question, reading.mentions
    modes = {clause.mode for clause in reading.clauses}
    if not modes or modes - {Mode.STATE, Mode.ASK} or any(m.find(Part.NAME) for m in mentions):
        return
    stating, named = [m for m in mentions if not m.asks], any(m.terms for m in mentions)
    offer = next((found for m in stating if (found := m.find(*_OFFERING))), None)
    spoken = union(m.rows for m in mentions if m.terms or not named or m.find(Part.SOLD_OUT))
    sells = any(piece.key.startswith("quant") for piece in reading.pieces)
    answers = stating or sells or Mode.ASK not in modes
    refuted = question.refuted() if question.seeks_confirmation and answers else []
    # "E o de 5 kg" is taken for the same product in another size.
    resized = [m.rows for m in stating if m.terms and all(term.measures for term in m.terms)]
    for asked in question.words_for(spoken or question.subject):
        met = asked.rows & spoken and (asked.measures or all(r & asked.rows for r in resized))
        matters = _is_specified(reading, asked, spoken) or (not named and asked.amount is None)
        hidden = asked in refuted or (offer and matters and asked.role is not Part.MONEY)
        if hidden and not met and not any(_is_shown(asked, mention) for mention in mentions):
            reading.reject(Fault.AFFIRMATION, offer or reading.pieces[0])
