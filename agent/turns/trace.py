"""What happened inside one turn, step by step."""

from dataclasses import dataclass, field
from time import perf_counter


@dataclass
class Trace:
    steps: list[dict[str, object]] = field(default_factory=list)
    tokens: int = 0
    blocked_drafts: int = 0
    wrong_tool: bool = False  # the model made no valid call, so the built-in reader decided
    started: float = field(default_factory=perf_counter)

    @property
    def seconds(self) -> float:
        return perf_counter() - self.started

    def note(self, step: str, **facts: object) -> None:
        """Add a step. Its facts must be JSON values."""
        self.steps.append({"step": step, "at_ms": round(self.seconds * 1000, 1), **facts})
