"""What a tool returns: its evidence, and the blocks that say it."""

from dataclasses import dataclass, field, replace

from agent.conversation.context import Awaiting, Context
from agent.replies.blocks import Block, LineQuestions, QuoteLines, QuoteTotal
from agent.requests import Why
from agent.turns.evidence import TurnEvidence
from agent.turns.turn import Choice, Outcome
from catalog.product import Product

_OFFERS = (Awaiting.PERSON, Awaiting.ALERT, Awaiting.SUGGESTION)


@dataclass(frozen=True, slots=True)
class Finding:
    outcome: Outcome
    context: Context
    blocks: tuple[Block, ...] = ()
    evidence: TurnEvidence = field(default_factory=TurnEvidence)
    shown: tuple[Product, ...] = ()
    suggested: tuple[Product, ...] = ()
    choices: tuple[Choice, ...] = ()
    handoff: Why | None = None
    wanted: str = ""  # the thing asked for, by which a gap is counted

    @property
    def lists_quote(self) -> bool:
        return any(isinstance(b, QuoteLines | QuoteTotal | LineQuestions) for b in self.blocks)

    def saying(self, *blocks: Block) -> "Finding":
        return replace(self, blocks=(*self.blocks, *blocks))

    def then(self, later: "Finding") -> "Finding":
        """Join the findings of two requests of one message. A quote is listed only once."""
        covered = self.lists_quote or (self.shown and set(self.shown) <= set(later.shown))
        if covered and later.lists_quote:
            return later
        decisive = later.handoff or self.outcome is Outcome.SMALLTALK
        answered = self.outcome in (Outcome.NOT_FOUND, Outcome.NO_DATA) and later.shown
        # A "sim" answers only the last question, so an earlier one is not asked.
        told = self.blocks[:-1] if self.context.awaiting in _OFFERS else self.blocks
        evidence = self.evidence.joined(later.evidence)
        return Finding(
            later.outcome if decisive or answered else self.outcome,
            later.context,
            (*told, *(block for block in later.blocks if block not in told)),
            replace(evidence, quote=self.evidence.quote) if self.lists_quote else evidence,
            self.shown + later.shown,
            self.suggested + later.suggested,
            later.choices,
            later.handoff or self.handoff,
            self.wanted or later.wanted,
        )
