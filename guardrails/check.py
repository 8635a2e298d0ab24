"""The closed-world check: may a model's draft go out, given the rows of this turn's lookup?"""

from itertools import pairwise

from guardrails.evidence import Evidence
from guardrails.grounding import answers
from guardrails.grounding.binding import Binder
from guardrails.grounding.clauses import DENIALS, Clause, Mode
from guardrails.grounding.extent import check_counts, check_extents, check_rank
from guardrails.grounding.facts import check_facts, check_offers
from guardrails.grounding.mentions import read_mentions
from guardrails.grounding.money import Till
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import union
from guardrails.grounding.vocabulary import TERMS, Role
from guardrails.grounding.wording import check_wording
from guardrails.verdict import Fault, Verdict, Violation

LONGEST_DRAFT = 4096  # characters: one WhatsApp message


def check(draft: str, question: str, evidence: Evidence) -> Verdict:
    """Return every span of the draft that neither the rows nor harmless wording explains."""
    if len(draft) > LONGEST_DRAFT:
        reason = f"the draft is longer than {LONGEST_DRAFT} characters"
        return Verdict(False, (Violation(Fault.FORM, "", reason),))
    reading = Reading(draft, question, evidence)
    answers.resolve_pointing(reading)
    check_wording(reading)
    answers.check_yes(reading)
    _check_claims(reading)
    check_offers(reading)
    check_extents(reading)
    answers.check_premises(reading)
    violations = tuple(violation for _, violation in sorted(reading.violations.items()))
    return Verdict(not violations, violations)


def _check_claims(reading: Reading) -> None:
    """Walk the draft in order, since each claim is about the subject that the last one left."""
    binder, till, following = Binder(reading), Till(reading), dict(pairwise(reading.clauses))
    denial = None  # the "não achei" that a list goes on from
    for part in read_mentions(reading.clauses):
        subject = union(binder.subject)
        if not isinstance(part, Clause):
            binder.bind(part, following.get(part.last))
            till.check(part)
            check_rank(reading, part, following.get(part.last))
            check_facts(reading, part)
            check_counts(reading, part)
            binder.settle(part)
        elif part.mode is Mode.CONTRAST:
            answers.check_contrast(reading, part, subject)
        elif part.mode is Mode.SILENT:
            binder.subject = [answers.check_silence(reading, part, subject)]
        elif denial := part.find(*DENIALS) or denial:
            denies = answers.check_denial(reading, part, subject, denial)
            if denies and part.find(*TERMS, Role.SAID, Role.OPTIONS):
                binder.give_up_subject()
