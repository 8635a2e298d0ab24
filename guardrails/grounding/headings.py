"""Reads a draft's layout: which mentions head a list, and how far each list goes."""

from guardrails.grounding.clauses import LINE_ENDS, Clause
from guardrails.grounding.mentions import Mention
from guardrails.grounding.vocabulary import FACTS, Role


def heads(mention: Mention, following: Clause | None) -> bool:
    last = mention.last
    if following is None:
        return False
    below = following.line != last.line
    if mention.has(Role.MONEY):
        # A priced line heads only a list of its own specifications.
        specified = following.listed and following.pieces[0].role is Role.FIGURE
        return last.closer == ":" and below and specified and bool(mention.terms)
    if last.closer == ":":
        return below or bool(following.terms)
    titled = not last.listed and not mention.find(FACTS) and bool(mention.terms)
    return (
        below
        and last.closer in LINE_ENDS
        and titled
        and (following.listed or bool(following.terms))
    )


def _is_title(mention: Mention) -> bool:
    return not mention.has(Role.MONEY) and not mention.first.listed


def _replaces(heading: Mention, mention: Mention) -> bool:
    """Whether a mention is the next title, at the heading's own level."""
    first = mention.first
    if first.fresh and heading.last.closer != ":":
        return True
    if not _is_title(mention):
        return False
    nested = first.fresh and heading.heading is not None and bool(first.terms)
    return nested or (mention.last.closer == ":" and mention.last.ends_line)


def stays_under(heading: Mention, mention: Mention, latest: Mention | None) -> bool:
    """Whether a mention is still an item of the heading's list. `latest` last named a product."""
    first = mention.first
    if first.line == heading.last.line:
        return first.sentence == heading.last.sentence
    if heading.has(Role.SAID):
        return first.listed and first.pieces[0].role is Role.NAME and not first.numbered
    if latest is None or latest.first.line <= heading.last.line:
        return not mention.asks
    if _replaces(heading, mention):
        return False
    prose = mention.last.closer in (".", "!", "?") and (first.fresh or latest.first.listed)
    return first.listed or not (prose or mention.asks)
