"""The closed-world check: may this draft go out, given this turn's evidence?"""

from guardrails.evidence import Evidence
from guardrails.grounding.binding import Binder
from guardrails.grounding.clauses import Clause, Mode, read_clauses
from guardrails.grounding.extent import Extents
from guardrails.grounding.facts import check_facts, check_offers
from guardrails.grounding.figures import type_figures
from guardrails.grounding.lexer import read_pieces
from guardrails.grounding.literals import find_literals
from guardrails.grounding.mentions import Link, Mention, read_mentions
from guardrails.grounding.money import Till
from guardrails.grounding.plain import plain
from guardrails.grounding.polarity import check_affirmation, check_polarity
from guardrails.grounding.question import Question
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import Shelf, union
from guardrails.grounding.vocabulary import FACTS, Role
from guardrails.grounding.wording import check_wording
from guardrails.verdict import Verdict


def check(draft: str, question: str, evidence: Evidence) -> Verdict:
    """Return every span of the draft that neither the evidence nor harmless wording explains."""
    shelf, text = Shelf(evidence), plain(draft)
    reading = Reading(draft, text, shelf, Question(question, shelf))
    clauses = read_clauses(read_pieces(text, find_literals(text.text, shelf), shelf))
    type_figures(clauses, shelf)
    for clause in clauses:
        check_wording(reading, clause)
        if clause.mode is Mode.STATE or clause.has(Role.YES):
            check_affirmation(reading, clause)
    _check_claims(reading, clauses)
    violations = tuple(violation for _, violation in sorted(reading.violations.items()))
    return Verdict(not violations, violations)


def _check_claims(reading: Reading, clauses: list[Clause]) -> None:
    binder, till = Binder(reading), Till(reading)
    following = dict(zip(clauses, clauses[1:], strict=False))
    mentions: list[Mention] = []
    disclosed, denial = 0, None
    for part in read_mentions(clauses, reading.shelf):
        if isinstance(part, Mention):
            binder.bind(part, following.get(part.clauses[-1]))
            _share_facts(mentions, part)
            till.check(part)
            check_facts(reading, part)
            binder.settle(part)
            mentions.append(part)
            disclosed |= part.rows if part.has(Role.SOLD_OUT, Role.STOCK_UNKNOWN) else 0
        elif part.mode not in (Mode.STATE, Mode.ASK):
            denial = part.find([Role.NOT_FOUND, Role.LACK]) or denial
            if part.mode is Mode.SILENT:
                binder.pass_over(part)
            told = check_polarity(reading, part, union(binder.subject), denial)
            disclosed |= told
            if part.mode is Mode.DENY and not told:
                binder.pass_over(part)
    till.close()
    check_offers(reading, mentions, disclosed)
    Extents(reading, mentions).check()


def _share_facts(earlier: list[Mention], mention: Mention) -> None:
    """In "Tigre e Amanco estão em estoque", the claim is made of both."""
    if not mention.all(FACTS) or mention.has(Role.TOTAL, Role.QUANTITY):
        return
    after = mention
    for other in reversed(earlier[-8:]):
        linked = after.first.joined or after.link is Link.SIBLING
        own = other.all(FACTS) and other.pieces[-1].role in FACTS or other.has(Role.MONEY)
        if (
            not linked
            or own
            or not other.terms
            or other.heads
            or other.first.sentence != mention.first.sentence
        ):
            return
        mention.branches += other.branches
        after = other
