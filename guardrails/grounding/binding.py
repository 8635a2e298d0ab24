"""Binds each mention to the rows that it is about, as a reader would."""

from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.mentions import Link, Mention, common, stated_terms
from guardrails.grounding.plain import LINE, PARAGRAPH
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import RowSet, narrow, union
from guardrails.grounding.vocabulary import FACTS, ORDINALS, RANKS, Role
from guardrails.verdict import Fault

_LINE_ENDS = (LINE, PARAGRAPH)
_LONGEST_GROUP = 16


class Binder:
    """Follows the subject through a draft, under its headings and across its pronouns."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._shelf = reading.shelf
        self._headings: list[Mention] = []
        self._subject: list[RowSet] | None = None  # until the draft has one, the question's
        self.named: list[Mention] = []  # those that brought in a product
        self.denied = False

    @property
    def subject(self) -> list[RowSet]:
        if self._subject is not None:
            return self._subject
        return [self._shelf.everything if self.denied else self._reading.question.subject]

    @property
    def group(self) -> list[RowSet]:
        """What "os dois" or "todos" stands for."""
        products = [mention.rows for mention in self.named[-_LONGEST_GROUP:] if not mention.heads]
        if len(products) > 1:
            return products
        return [self._shelf.holding([row]) for row in self._shelf.each(union(self.subject))]

    def pass_over(self, clause: Clause) -> None:
        """A clause that states nothing still names a subject, or gives one up."""
        terms = [term.rows for term in clause.terms if term.rows]
        if clause.mode is Mode.DENY:
            self.denied, self._subject, self._headings = True, None, []
        elif clause.mode is Mode.SILENT and terms:
            if (
                rows := common(stated_terms(clause), self._shelf.everything)
                if stated_terms(clause)
                else 0
            ):
                self._subject = [narrow(rows, self.subject)]

    def bind(self, mention: Mention, following: Clause | None) -> None:
        self._leave_headings(mention)
        mention.heading = self._headings[-1] if self._headings else None
        scope = mention.heading.described if mention.heading else self._shelf.everything
        mention.scope = scope
        mention.heads = _heads(mention, following)
        if mention.heads and not mention.terms and not mention.has(Role.ANAPHOR):
            mention.link = Link.NEW
        starts = self._starting_points(mention)
        mention.branches = [self._describe(mention, rows) for rows in starts]
        mention.described = union(mention.branches)
        if mention.link is not Link.SAME and not mention.heads:
            mention.branches = [self._prefer(mention, rows) for rows in mention.branches]
        if mention.heads:
            self._headings.append(mention)
        if mention.terms and mention.link is not Link.SAME or not self.named and mention.terms:
            self.named.append(mention)

    def settle(self, mention: Mention) -> None:
        """Make the mention the subject, once its price and stock have narrowed it."""
        if mention.heads:
            mention.described = mention.rows
        if mention.terms or mention.link is Link.SAME or mention.has(*ORDINALS, *RANKS):
            self._subject = mention.branches or None

    def _leave_headings(self, mention: Mention) -> None:
        first = mention.first
        while self._headings:
            heading = self._headings[-1]
            last = heading.clauses[-1]
            if last.line == first.line:
                if last.sentence == first.sentence:
                    return
            elif _stays_under(heading, mention, self.named):
                return
            self._headings.pop()

    def _starting_points(self, mention: Mention) -> list[RowSet]:
        scope = mention.scope
        for ordinal in mention.all(ORDINALS):
            products = [named for named in self.named if not named.heads]
            if len(products) > max(ORDINALS.index(ordinal.role), 1):
                return [products[ORDINALS.index(ordinal.role)].rows]
            if len(products) > 1 and ordinal.role is not Role.THIRD:
                return [products[ORDINALS.index(ordinal.role)].rows]
        if everyone := _said_of_all(mention, scope):
            return [self._shelf.holding([row]) for row in self._shelf.each(everyone)]
        if mention.link is not Link.SAME:
            return [common(mention.shared, scope) or scope]
        if mention.has(Role.ALL) and not mention.heads:
            return self.group or [0]
        if mention.has(Role.ALL):
            return [scope]
        if mention.has(Role.THESE) and len(self.named) > 1:
            return self.group
        if mention.heading and (not self.named or self.named[-1] is mention.heading):
            return [narrow(scope, self.subject) if self._subject else scope]
        return self.subject

    def _describe(self, mention: Mention, rows: RowSet) -> RowSet:
        for term in mention.terms:
            stating = term.rows
            if term.role is Role.NAME and (mention.heads or not rows & common(mention.terms)):
                stating = union(r for name, r in self._shelf.names.items() if term.key in name)
            if not rows & stating:
                kind = Fault.FIGURE if term.role is Role.FIGURE else Fault.ATTRIBUTE
                self._reading.reject(kind, term, "it belongs to another row than the one spoken of")
            rows = rows & stating or rows
        for said in mention.all([Role.SAID]):
            rows = narrow(rows, [said.rows])
        return rows

    def _prefer(self, mention: Mention, rows: RowSet) -> RowSet:
        """What a mention leaves unsaid is filled from the last one, then from the question."""
        if rows & (rows - 1) == 0 or mention.has(Role.NAME, Role.OPTION_COUNT):
            return rows
        last = self.named[-1] if self.named else None
        if mention.has(Role.OTHER):
            return narrow(rows, [~last.rows]) if last else rows
        if mention.has(*RANKS, *ORDINALS) or not mention.terms or mention.link is Link.SIBLING:
            return rows
        if last and mention.singular:
            rows = narrow(rows, (term.rows for term in last.terms))
        return narrow(rows, (term.rows for term in self._reading.question.terms))


def _said_of_all(mention: Mention, scope: RowSet) -> RowSet:
    """Return the rows of "as curvas" in "as curvas são todas Krona"."""
    verb = mention.first.find([Role.COPULA, Role.COSTS, Role.HAVE])
    if verb is None or not mention.first.has(Role.ALL) or mention.has(Role.MONEY):
        return 0
    subject = [term for term in mention.terms if term.start < verb.start]
    return common(subject, scope) if subject else 0


def _heads(mention: Mention, following: Clause | None) -> bool:
    last = mention.clauses[-1]
    if following is None or mention.has(Role.MONEY):
        return False
    if last.closer == ":":
        return following.line != last.line or bool(following.terms)
    below = following.line != last.line and last.closer in _LINE_ENDS
    titled = not last.listed and not mention.all(FACTS) and bool(mention.terms)
    return below and titled and (following.listed or bool(following.terms))


def _stays_under(heading: Mention, mention: Mention, named: list[Mention]) -> bool:
    """Whether a mention on a later line is still an item of the heading's list."""
    first, last = mention.first, heading.clauses[-1]
    under = bool(named) and named[-1] is not heading and named[-1].first.line > last.line
    if heading.has(Role.SAID):
        return first.listed and first.pieces[0].role is Role.NAME and not first.numbered
    if not under:
        return not mention.asks
    if first.fresh and (
        last.closer != ":" or first.terms and _is_title(mention) and heading.heading
    ):
        return False
    if _is_title(mention) and mention.clauses[-1].closer == ":" and mention.clauses[-1].ends_line:
        return False
    if first.listed:
        return True
    prose = mention.clauses[-1].closer in (".", "!", "?") and (
        first.fresh or named[-1].first.listed
    )
    return not prose and not mention.asks


def _is_title(mention: Mention) -> bool:
    return not mention.has(Role.MONEY) and not mention.first.listed
