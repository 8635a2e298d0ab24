"""The closed-world check: may this draft go out, given this turn's evidence?"""

from itertools import pairwise

from guardrails.evidence import Evidence
from guardrails.grounding.affirmation import check_affirmation, check_pleasantries, check_unnamed
from guardrails.grounding.binding import Binder, share_facts
from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.extent import Extents
from guardrails.grounding.facts import check_facts
from guardrails.grounding.figures import type_figures
from guardrails.grounding.lexer import read_pieces
from guardrails.grounding.literals import find_literals
from guardrails.grounding.mentions import Mention, read_mentions
from guardrails.grounding.modes import DENIALS, read_clauses
from guardrails.grounding.money import Till
from guardrails.grounding.pieces import Piece
from guardrails.grounding.plain import plain
from guardrails.grounding.polarity import check_contrast, check_denial, check_silence
from guardrails.grounding.premises import check_correction, check_pointing, check_substitution
from guardrails.grounding.question import Question
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import RowSet, Shelf, union
from guardrails.grounding.stock import check_offers
from guardrails.grounding.vocabulary import TERMS, Role
from guardrails.grounding.wording import check_wording
from guardrails.verdict import Fault, Verdict

_LONGEST_CLAUSE = 60  # pieces; nobody writes more without a comma


def check(draft: str, question: str, evidence: Evidence) -> Verdict:
    """Return every span of the draft that neither the evidence nor harmless wording explains."""
    shelf, text = Shelf(evidence), plain(draft)
    reading = Reading(draft, shelf, Question(question, shelf))
    clauses = read_clauses(read_pieces(text, find_literals(text.text, shelf), shelf))
    for clause in clauses:
        if len(clause.pieces) > _LONGEST_CLAUSE:
            reading.reject(Fault.FORM, clause.pieces[0], "the clause is too long to read safely")
            del clause.pieces[_LONGEST_CLAUSE:]
    type_figures(clauses, shelf)
    for clause in clauses:
        check_wording(reading, clause)
        if clause.mode is Mode.STATE or clause.has(Role.YES):
            check_affirmation(reading, clause)
    check_pleasantries(reading, clauses)
    _check_claims(reading, clauses)
    violations = tuple(violation for _, violation in sorted(reading.violations.items()))
    return Verdict(not violations, violations)


def _check_claims(reading: Reading, clauses: list[Clause]) -> None:
    binder, till, following = Binder(reading), Till(reading), dict(pairwise(clauses))
    mentions: list[Mention] = []
    disclosed, denial = 0, None  # rows said to lack stock; the "não achei" that a list goes on from
    for part in read_mentions(clauses, reading.shelf):
        if isinstance(part, Clause):
            denial = part.find(DENIALS) or denial
            disclosed |= _check_negative(reading, binder, part, denial or part.pieces[0])
            continue
        binder.bind(part, following.get(part.last))
        share_facts(mentions, part)
        if not any(mention.terms for mention in mentions):
            check_pointing(reading, part)
        till.check(part)
        check_facts(reading, part)
        binder.settle(part)
        mentions.append(part)
        disclosed |= part.rows if part.has(Role.SOLD_OUT, Role.STOCK_UNKNOWN) else 0
    till.close()
    check_offers(reading, mentions, disclosed)
    extents = Extents(reading, mentions)
    extents.check()
    if all(clause.mode in (Mode.STATE, Mode.ASK) for clause in clauses):
        check_unnamed(reading, mentions)
        check_substitution(reading, mentions)
        check_correction(reading, clauses, mentions)
    extents.check_pick(disclaimed=any(clause.mode is Mode.SILENT for clause in clauses))


def _check_negative(reading: Reading, binder: Binder, clause: Clause, denial: Piece) -> RowSet:
    """Return the rows whose lack of stock, or of a stock figure, the clause discloses."""
    if clause.mode is Mode.CONTRAST:
        check_contrast(reading, clause, union(binder.subject))
        return 0
    if clause.mode is Mode.SILENT:
        binder.take_subject(clause)
        return check_silence(reading, clause, union(binder.subject))
    sold_out = check_denial(reading, clause, union(binder.subject), denial)
    if not sold_out and clause.has(*TERMS, Role.SAID, Role.OPTIONS):
        binder.give_up_subject()
    return sold_out
