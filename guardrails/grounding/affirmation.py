"""A bare "sim" asserts whatever the question asked, so the question is checked in its place."""

from guardrails.grounding.clauses import LINE_ENDS, Clause
from guardrails.grounding.mentions import Mention
from guardrails.grounding.pieces import Piece
from guardrails.grounding.reading import Reading
from guardrails.grounding.vocabulary import FACTS, RANKS, TERMS, TOPICS, Role
from guardrails.verdict import Fault

_COMPLEMENTS = frozenset({
    *FACTS, *RANKS, Role.OPTIONS, Role.OPTION_COUNT, Role.THESE, Role.LICENSED, Role.RECORD,
    Role.STOCK, Role.SOLD_BY, Role.PRICE, Role.SOLE, Role.OTHER,
})  # fmt: skip
_AFFIRMING = frozenset({Role.YES, Role.SOFT_YES, Role.HAVE, Role.COPULA, Role.TOTAL})
_CLAIMS = (*TOPICS, Role.PROMISE, Role.ONLY, Role.SOLD_OUT, Role.HAVE, Role.IN_STOCK, *RANKS)


def _stranded_verb(clause: Clause) -> Piece | None:
    """Return a "tem", "é" or "dá" that nothing completes."""
    verb = clause.find((Role.HAVE, Role.COPULA, Role.TOTAL))
    if verb is None or clause.closer == ":" or clause.find(_COMPLEMENTS):
        return None
    if clause.has(Role.ONLY) and clause.has(Role.LABEL):
        return None  # "tenho só a potência"
    after = clause.after(verb)
    if (verb.role is Role.TOTAL and verb.key != "dá") or any(p.role in TERMS for p in after):
        return None
    interrupted = clause.closer in (",", "(", "-", *LINE_ENDS) and clause.before(verb) and not after
    if [piece.role for piece in clause.before(verb)] == [Role.ANAPHOR] and clause.closer == ",":
        return verb  # "Ele é, mas..."
    return None if interrupted and verb.role is not Role.HAVE else verb


def _borne_out(reading: Reading, clause: Clause) -> bool:
    question, having = reading.question, clause.has(Role.HAVE)
    if not (having or question.terms or question.has(*_CLAIMS)):
        return True
    things = question.confirming(having_only=having)
    if question.has(Role.SOLD_OUT) and not having:
        return all(rows & reading.shelf.sold_out for rows in things)
    if having or question.has(Role.HAVE, Role.IN_STOCK):
        offered = (
            reading.shelf.covering(question.wanted) if question.wanted else question.on_offer()
        )
        return all(rows & offered for rows in things)
    return all(things)


def check_affirmation(reading: Reading, clause: Clause) -> None:
    if not clause.find(_AFFIRMING):
        return
    question = reading.question
    yes, soft, verb = clause.find([Role.YES]), clause.find([Role.SOFT_YES]), _stranded_verb(clause)
    if soft and not yes and len(clause.telling) <= 2 and question.expects_yes_or_no:
        yes = soft
    if verb and verb.role is Role.COPULA and clause.terms and not question.expects_yes_or_no:
        reading.reject(Fault.ATTRIBUTE, verb, "no row states what follows")
    if (cue := yes or verb) and not _borne_out(reading, clause):
        reading.reject(Fault.AFFIRMATION, cue, "it asserts the question, which no row bears out")


def check_unnamed(reading: Reading, mentions: list[Mention]) -> None:
    """A price or a stock with no product named is that of the very thing asked for."""
    facts = [fact for mention in mentions for fact in mention.all((Role.MONEY, Role.IN_STOCK))]
    if not facts or any(mention.terms for mention in mentions) or reading.shelf.evidence.quote:
        return
    question = reading.question
    described = [term for term in question.terms if term.amount is None]
    if not all(term.rows & question.subject for term in described):
        reading.reject(Fault.AFFIRMATION, facts[0], "no row is all that was asked for")
