"""One draft under examination: its text, its evidence and what was found wrong so far."""

from guardrails.evidence import Evidence
from guardrails.grounding.clauses import read_clauses
from guardrails.grounding.grammar import Stretch
from guardrails.grounding.mentions import Naming
from guardrails.grounding.pieces import Atom, read_pieces
from guardrails.grounding.plain import plain
from guardrails.grounding.question import CustomerWords
from guardrails.grounding.shelf import RowSet, ShownRows
from guardrails.grounding.vocabulary import Part
from guardrails.verdict import Fault, Violation


class DraftReading:
    def __init__(self, draft: str, question: str, evidence: Evidence) -> None:
        self._draft, self._plain = draft, plain(draft)
        self.shelf = ShownRows(evidence)
        self.question = asked = CustomerWords(question, self.shelf)
        self.pieces = read_pieces(self._plain, self.shelf)
        feature = asked.about_a_feature or asked.find(Part.TOPIC) or asked.seeks_confirmation
        self.clauses = read_clauses(self.pieces, bool(feature))
        self.mentions: list[Naming] = []  # those bound so far
        self.disclosed: RowSet = 0  # said to be sold out, or to have no stock figure
        self.violations: dict[int, Violation] = {}

    @property
    def items(self) -> list[Naming]:
        """The mentions that name a product, and are no heading."""
        return [mention for mention in self.mentions if mention.terms and not mention.heads]

    def sentence(self, number: int) -> Stretch:
        return Stretch([p for c in self.clauses if c.sentence == number for p in c.pieces])

    def reject(self, kind: Fault, piece: Atom) -> None:
        """Record the first fault of a span, in the draft's own characters."""
        start, end = self._plain.origins[piece.start], self._plain.origins[piece.end - 1] + 1
        found = Violation(kind, self._draft[start:end], kind.reason, start, end)
        self.violations.setdefault(start, found)

    def require(self, mention: Naming, piece: Atom, true_of: RowSet, kind: Fault) -> None:
        """Narrow the mention to the rows that a claim is true of; with none left, reject it."""
        if not all(rows & true_of for rows in mention.branches):
            self.reject(kind, piece)
        mention.branches = [rows & true_of or rows for rows in mention.branches]
