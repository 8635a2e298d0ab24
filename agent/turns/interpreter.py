"""How a model plugs into the turn. It proposes requests and drafts; the turn judges both."""

from dataclasses import dataclass
from typing import Protocol

from agent.requests import Understanding
from agent.turns.machine import Heard
from guardrails.evidence import Evidence
from guardrails.verdict import Violation


class ModelError(Exception):
    """The model failed, stalled, ran out of tokens or returned junk: the built-in path answers."""


@dataclass(frozen=True, slots=True)
class Rejected:
    draft: str
    violations: tuple[Violation, ...]


class ModelTurn(Protocol):
    """One turn's exchange with a model, with its own deadline and budget of calls."""

    def understand(self) -> Understanding | None:
        """Return what the model called for. With no valid call, the built-in reader decides."""

    def write(self, evidence: Evidence, plain: str, rejected: Rejected | None) -> str | None:
        """Return a draft around a lookup's rows, or None when the turn's calls are spent.

        `plain` is the built-in reply; `rejected` is set for the one rewrite.
        The turn adds the transcript and the reference itself.
        """


class Interpreter(Protocol):
    def begin(self, heard: Heard, conversation: str) -> ModelTurn:
        """Start a turn. Any of the three methods may raise ModelError."""
