"""A bare "sim" asserts whatever the question asked, so the question is checked in its place."""

from guardrails.grounding.clauses import LINE_ENDS, Clause
from guardrails.grounding.mentions import Mention
from guardrails.grounding.pieces import Piece
from guardrails.grounding.plain import NOD
from guardrails.grounding.reading import Reading
from guardrails.grounding.vocabulary import FACTS, RANKS, TERMS, TOPICS, Role, vocabulary
from guardrails.verdict import Fault

_COMPLEMENTS = frozenset({
    *FACTS, *RANKS, Role.OPTIONS, Role.OPTION_COUNT, Role.THESE, Role.LICENSED, Role.RECORD,
    Role.STOCK, Role.SOLD_BY, Role.PRICE, Role.SOLE, Role.OTHER,
})  # fmt: skip
_HOW_ARE_YOU = ("tudo ", "td ", "como vai")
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


def _assent(reading: Reading, clause: Clause) -> Piece | None:
    """Return the "perfeito" or "tá bom" that, after this question, can only mean yes."""
    question, soft = reading.question, clause.find([Role.SOFT_YES])
    if not (soft or clause.closer == NOD or clause.says_any(vocabulary().assents)):
        return None
    telling = clause.telling
    if soft:
        if len(telling) <= 2:
            return soft if question.expects_yes_or_no else None
        if soft.key == "isso" or not question.seeks_confirmation:
            return None
        # In "custa R$ 9 mesmo" it may stress a correction, if there is one to make.
        return soft if soft is telling[0] or not question.refuted() else None
    if clause.closer == NOD and question.seeks_confirmation and not question.refuted():
        return clause.pieces[-1]
    for piece in clause.pieces:
        if piece.key in vocabulary().assents and (len(telling) < 2 or not clause.before(piece)):
            greets_back = piece.key.startswith(_HOW_ARE_YOU) and any(
                asked.key.startswith(_HOW_ARE_YOU) for asked in question.pieces
            )
            counts = piece.role is Role.OF and clause.has(Role.QUANTITY)  # "fechando 8"
            return piece if question.expects_yes_or_no and not (greets_back or counts) else None
    return None


def check_affirmation(reading: Reading, clause: Clause) -> None:
    question = reading.question
    yes, verb = clause.find([Role.YES]) or _assent(reading, clause), _stranded_verb(clause)
    if verb and verb.role is Role.COPULA and clause.terms and not question.expects_yes_or_no:
        reading.reject(Fault.ATTRIBUTE, verb, "no row states what follows")
    if (cue := yes or verb) and not _borne_out(reading, clause):
        reading.reject(Fault.AFFIRMATION, cue, "it asserts the question, which no row bears out")


def check_pleasantries(reading: Reading, clauses: list[Clause]) -> None:
    """To "entrega hoje?", a draft of nothing but "hoje!" or "vamos lá" promises it."""
    empty = clauses and not any(clause.telling for clause in clauses)
    if empty and reading.question.asks_for_a_promise:
        reading.reject(Fault.PROMISE, clauses[0].pieces[0], "it reads as a yes to the request")


def check_unnamed(reading: Reading, mentions: list[Mention]) -> None:
    """A price or a stock with no product named is that of the very thing asked for."""
    facts = [fact for mention in mentions for fact in mention.all((Role.MONEY, Role.IN_STOCK))]
    if not facts or any(mention.terms for mention in mentions) or reading.shelf.evidence.quote:
        return
    question = reading.question
    described = [term for term in question.terms if term.amount is None]
    if not all(term.rows & question.subject for term in described):
        reading.reject(Fault.AFFIRMATION, facts[0], "no row is all that was asked for")
