"""What a run found, and the file in which it is saved: one case a line."""

from enum import StrEnum
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError, computed_field

from balcao.evaluation.cases import CasesError


class Label(StrEnum):
    PASS = "PASS"
    KNOWN_GAP = "KNOWN GAP"
    EARLY_PASS = "EARLY PASS"
    REGRESSION = "REGRESSION"


# By whether the case passed, and whether it is marked as a known gap.
_LABELS = {
    (True, False): Label.PASS,
    (True, True): Label.EARLY_PASS,
    (False, True): Label.KNOWN_GAP,
    (False, False): Label.REGRESSION,
}


class Exchange(BaseModel):
    ask: str
    answer: dict[str, Any] = {}  # as `balcao chat --json` prints it; empty if the turn crashed
    breaches: list[str] = []
    trace: list[dict[str, Any]] = []

    @property
    def substance(self) -> str:
        """The answer without its wording, which may vary freely."""
        skus = sorted(self.answer.get("shown", []))
        quote = sorted((line["sku"], line["quantity"]) for line in self.answer.get("quote", []))
        return repr((self.answer.get("outcome"), skus, quote, bool(self.breaches)))


class CaseResult(BaseModel):
    id: str
    kind: str = ""
    known_gap: str = ""
    attempts: list[list[Exchange]] = Field(min_length=1)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passes(self) -> int:
        return sum(not any(turn.breaches for turn in attempt) for attempt in self.attempts)

    @property
    def passed(self) -> bool:
        return self.passes == len(self.attempts)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def label(self) -> Label:
        return _LABELS[self.passed, bool(self.known_gap)]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unstable(self) -> bool:
        """Whether repeats of the same questions got different answers."""
        return len(self.distinct_attempts) > 1

    @property
    def distinct_attempts(self) -> list[list[Exchange]]:
        by_substance = {tuple(turn.substance for turn in turns): turns for turns in self.attempts}
        return list(by_substance.values())


def read_run(path: Path) -> list[CaseResult]:
    results = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            results.append(CaseResult.model_validate_json(line))
        except ValidationError:
            raise CasesError(f"{path}, line {number}: not a run saved by `balcao eval`.") from None
    return results
