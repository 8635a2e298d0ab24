"""What a tool returns: its evidence, and the plan of what to say about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace

from agent.context import Context
from agent.quotes import LineState
from agent.requests import Why
from agent.turn import Choice, Outcome
from catalog.product import Product
from guardrails.evidence import Evidence, Quote


@dataclass(frozen=True, slots=True)
class Say:
    """One sentence of the wording file."""

    key: str
    values: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ListRows:
    products: tuple[Product, ...]


@dataclass(frozen=True, slots=True)
class ListLines:
    """A quote's lines by number, and its total. Open lines in `detailed` show their options."""

    quote: Quote
    lines: Mapping[int, LineState]
    detailed: frozenset[int]


Part = Say | ListRows | ListLines


@dataclass(frozen=True, slots=True)
class Finding:
    outcome: Outcome
    context: Context
    parts: tuple[Part, ...] = ()
    evidence: Evidence = field(default_factory=Evidence)
    shown: tuple[Product, ...] = ()
    suggested: tuple[Product, ...] = ()
    choices: tuple[Choice, ...] = ()
    handoff: Why | None = None
    wanted: str = ""  # the thing asked for, by which a gap is counted

    def then(self, later: "Finding") -> "Finding":
        """Join the findings of two requests of one message. A quote is listed only once."""
        covered = self.evidence.quote or (self.shown and set(self.shown) <= set(later.shown))
        if covered and any(isinstance(part, ListLines) for part in later.parts):
            return later
        decisive = later.handoff or later.evidence.proposal or self.outcome is Outcome.SMALLTALK
        answered = self.outcome is Outcome.NOT_FOUND and later.shown
        return Finding(
            later.outcome if decisive or answered else self.outcome,
            later.context,
            (*(part for part in self.parts if part not in later.parts), *later.parts),
            _joined(self.evidence, later.evidence),
            self.shown + later.shown,
            self.suggested + later.suggested,
            later.choices,
            later.handoff or self.handoff,
            self.wanted or later.wanted,
        )


def _joined(first: Evidence, second: Evidence) -> Evidence:
    latest = {
        fact.name: getattr(second, fact.name) or getattr(first, fact.name)
        for fact in fields(Evidence)
    }
    searches, policies = first.searches + second.searches, first.policies + second.policies
    return replace(Evidence(**latest), searches=searches, policies=policies)
