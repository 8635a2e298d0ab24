"""The closed-world check: may a model's draft go out, given the rows of this turn's lookup?"""

from itertools import pairwise

from guardrails.evidence import Evidence
from guardrails.grounding.answers import check_fragment, check_premises, check_yes
from guardrails.grounding.binding import Binder
from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.extent import check_counts, check_extents, check_pick, check_ranks
from guardrails.grounding.facts import check_facts, check_offers
from guardrails.grounding.mentions import read_mentions
from guardrails.grounding.money import Till
from guardrails.grounding.negatives import check_contrast, check_denial, check_silence
from guardrails.grounding.reading import DraftReading
from guardrails.grounding.shelf import union
from guardrails.grounding.vocabulary import DENIALS
from guardrails.grounding.wording import check_wording
from guardrails.verdict import Fault, Verdict, Violation

LONGEST_DRAFT = 4096  # characters: one WhatsApp message
LONGEST_CLAUSE = 60  # pieces; nobody writes more without a comma


def check(draft: str, question: str, evidence: Evidence) -> Verdict:
    """Return every span of the draft that neither the rows nor harmless wording explains."""
    reading = DraftReading(draft, question, evidence) if len(draft) <= LONGEST_DRAFT else None
    if reading is None or any(len(c.pieces + c.asides) > LONGEST_CLAUSE for c in reading.clauses):
        return Verdict(False, (Violation(Fault.FORM, draft[:20], Fault.FORM.reason, 0, 20),))
    for clause in reading.clauses:
        check_wording(reading, clause)
    _check_claims(reading)
    for step in (check_pick, check_yes, check_offers, check_extents, check_premises):
        step(reading)
    violations = tuple(violation for _, violation in sorted(reading.violations.items()))
    return Verdict(not violations, violations)


def _check_claims(reading: DraftReading) -> None:
    """Walk the draft in order, since each claim is about the subject that the last one left."""
    binder, till = Binder(reading), Till(reading)
    following = dict(pairwise([*reading.clauses, Clause()]))
    denial = None  # the "não achei" that a list goes on from
    for part in read_mentions(reading.clauses):
        subject = union(binder.subject)
        if not isinstance(part, Clause):
            binder.bind(part, following[part.last])
            till.check(part)
            check_ranks(reading, part, following[part.last])
            check_facts(reading, part)
            check_counts(reading, part)
            check_fragment(reading, part)
            binder.settle(part)
        elif part.mode is Mode.CONTRAST:
            if named := check_contrast(reading, part, subject):
                binder.subject = [named]
        elif part.mode is Mode.SILENT:
            binder.subject = [check_silence(reading, part, subject)]
        else:
            denial = part.find(*DENIALS) or denial
            if denial and check_denial(reading, part, subject, denial):
                binder.give_up_subject()
    till.close()
