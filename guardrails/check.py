"""The closed-world check: may this draft go out, given this turn's evidence?"""

from guardrails.evidence import Evidence
from guardrails.verdict import Fault, Verdict, Violation


def check(draft: str, question: str, evidence: Evidence) -> Verdict:
    """Until the readers of claims are in place, nothing can be accounted for."""
    return Verdict(False, (Violation(Fault.FORM, draft, "not accounted for", 0, len(draft)),))
