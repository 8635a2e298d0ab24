"""Two runs, case by case."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

from balcao.evaluation.cases import CasesError
from balcao.evaluation.results import CaseResult


@dataclass(frozen=True, slots=True)
class Comparison:
    both_pass: int
    both_fail: int
    fixed: list[str]
    broken: list[str]
    unpaired: list[str]  # in one run only, or asked in other words
    p_value: float


def mcnemar(fixed: int, broken: int) -> float:
    """Return the exact two-sided chance of so uneven a split, were both runs equally good."""
    changed = fixed + broken
    tail = sum(comb(changed, count) for count in range(min(fixed, broken) + 1))
    return min(1.0, 2 * tail / (1 << changed))


def compare(before: Sequence[CaseResult], after: Sequence[CaseResult]) -> Comparison:
    old, new = _by_question(before), _by_question(after)
    pairs = [(key[0], old[key], passed) for key, passed in new.items() if key in old]
    if not pairs:
        raise CasesError("The two runs have no case in common.")
    fixed = [name for name, was, now in pairs if now and not was]
    broken = [name for name, was, now in pairs if was and not now]
    return Comparison(
        both_pass=sum(was and now for _, was, now in pairs),
        both_fail=sum(not was and not now for _, was, now in pairs),
        fixed=fixed,
        broken=broken,
        unpaired=sorted({key[0] for key in old.keys() ^ new.keys()}),
        p_value=mcnemar(len(fixed), len(broken)),
    )


def _by_question(run: Sequence[CaseResult]) -> dict[tuple[str, ...], bool]:
    return {(case.id, *(turn.ask for turn in case.attempts[0])): case.passed for case in run}
