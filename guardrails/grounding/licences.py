"""The texts that a draft may repeat whole, because this turn's evidence holds them."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache
from itertools import product
from typing import NamedTuple

from catalog.tables import read_table
from guardrails.evidence import Evidence, ProposalStatus, SizingStatus
from guardrails.grounding.plain import literal
from guardrails.grounding.shelf import RowSet, Shelf
from guardrails.grounding.vocabulary import expand
from index.results import Reason

_SLOT = re.compile(r"\{(\w+)\}")
ANY_ROW: RowSet = -1


class HouseClause(NamedTuple):
    telltale: str  # its longest fixed text, which rules most clauses out at a glance
    parts: list[str]  # text and slot names, alternating
    conditions: list[str]


def _proposal_is(status: ProposalStatus) -> Callable[[Evidence], object]:
    return lambda seen: seen.proposal and seen.proposal.status is status


def _sizing_is(status: SizingStatus) -> Callable[[Evidence], object]:
    return lambda seen: seen.sizing and seen.sizing.status is status


STATES: dict[str, Callable[[Evidence], object]] = {
    "searched": lambda seen: seen.searches,
    "exhausted": lambda seen: any(r.offset + len(r.hits) >= r.total for r in seen.searches),
    "stale": lambda seen: seen.stale_prices,
    "quote": lambda seen: seen.quote,
    "empty_quote": lambda seen: not (seen.quote and (seen.quote.priced or seen.quote.open)),
    "sizing": lambda seen: seen.sizing,
    "no_unit": _sizing_is(SizingStatus.NO_UNIT),
    "handoff": lambda seen: seen.handoff,
    "closed": lambda seen: seen.handoff and seen.handoff.next_opening,
    "proposal": lambda seen: seen.proposal,
    "declined": _proposal_is(ProposalStatus.DECLINED),
    "pending": _proposal_is(ProposalStatus.PENDING),
    "approved": _proposal_is(ProposalStatus.APPROVED),
}


def _product_conditions(shelf: Shelf) -> dict[str, RowSet]:
    seen = shelf.evidence
    near = [suggestion for rows in seen.searches for suggestion in rows.suggestions]
    found = {"equivalent": shelf.holding(s.product for s in near if s.reason is Reason.EQUIVALENT)}
    if quote := seen.quote:
        found["short_stock"] = shelf.holding(n.product for n in quote.priced if n.exceeds_stock)
        found["removed"] = shelf.holding(quote.removed)
    if seen.sizing and seen.sizing.product:
        found["sized"] = shelf.holding([seen.sizing.product])
    if alert := seen.alert:
        event = "cancelled" if alert.cancelled else "arrived" if alert.arrived else "saved"
        found[f"alert_{event}"] = shelf.holding(alert.products) or ANY_ROW
    return found


def _reais(amount: Decimal | None) -> list[str]:
    swapped = str.maketrans(",.", ".,")
    return [] if amount is None else [f"R$ {amount:,.2f}".translate(swapped)]


def _slots(seen: Evidence) -> dict[str, list[str]]:
    slots = {"reference": [seen.reference], "transcript": [seen.transcript]}
    slots["shop"] = [seen.shop_name]
    if seen.handoff:
        slots["opening"] = [seen.handoff.next_opening]
    if quote := seen.quote:
        until = quote.valid_until
        slots["date"] = [f"{until:%d/%m/%Y}", f"{until:%d/%m}"] if until else []
        slots["days"] = [str(quote.valid_days or "")]
        slots["open"] = [line.asked for line in quote.open]
    if sizing := seen.sizing:
        slots["given"] = [*sizing.given, " e ".join(sizing.given), ", ".join(sizing.given)]
        slots |= {"subject": [sizing.subject], "need": [sizing.need], "ask": [sizing.ask]}
        slots |= {"range": [sizing.valid_range], "note": [sizing.note]}
    if proposal := seen.proposal:
        percent = proposal.percent
        slots["percent"] = [f"{percent.normalize():f}%".replace(".", ",")] if percent else []
        slots |= {"amount": _reais(proposal.amount), "minimum": _reais(proposal.minimum_order)}
    return {name: [literal(text) for text in texts if text] for name, texts in slots.items()}


@cache
def house_clauses() -> list[HouseClause]:
    return [
        HouseClause(max(parts[::2], key=len), parts, conditions.split())
        for pattern, conditions in read_table("check/house.tsv", 2)
        for parts in map(_SLOT.split, map(literal, expand(pattern)))
    ]


@cache
def _clauses_by_word() -> dict[str, dict[str, list[int]]]:
    """For a whole word, the telltales that hold it and their clauses. "" stands for no word."""
    found: dict[str, dict[str, list[int]]] = {"": {}}
    for place, clause in enumerate(house_clauses()):
        word = max(clause.telltale.split(" ")[1:-1], key=len, default="")
        found.setdefault(word, {}).setdefault(clause.telltale, []).append(place)
    return found


def _likely_clauses(text: str) -> list[HouseClause]:
    by_word, clauses = _clauses_by_word(), house_clauses()
    groups = (by_word[word].items() for word in by_word.keys() & ["", *text.split(" ")])
    places = [at for group in groups for told, ats in group if told in text for at in ats]
    return [clauses[at] for at in sorted(places)]


def house_texts(text: str, shelf: Shelf) -> Iterator[tuple[str, RowSet]]:
    """Yield the house clauses that the evidence allows, and the rows that each is true of."""
    slots, about = _slots(shelf.evidence), _product_conditions(shelf)
    for _, parts, conditions in _likely_clauses(text):
        rows = ANY_ROW
        for condition in conditions:
            if condition in STATES:
                rows &= ANY_ROW if STATES[condition](shelf.evidence) else 0
            else:
                rows &= about.get(condition, 0)
        if rows:
            choices = [slots.get(part, []) if at % 2 else [part] for at, part in enumerate(parts)]
            yield from (("".join(filled), rows) for filled in product(*choices))


def policy_texts(text: str, evidence: Evidence) -> Iterator[str]:
    """Yield a retrieved section's title and paragraphs, if the draft has both."""
    for policy in evidence.policies:
        title = literal(policy.title)
        paragraphs = map(literal, [policy.text, *re.split(r"\n\s*\n", policy.text)])
        quoted = [paragraph for paragraph in paragraphs if paragraph and paragraph in text]
        if quoted and title in text:
            yield from (title, *quoted)


def customer_texts(shelf: Shelf) -> dict[str, RowSet]:
    """Return the customer's phrases that were looked up, each with the rows that it brought."""
    seen = shelf.evidence
    found = {words: 0 for rows in seen.searches for words in rows.unconfirmed}
    found |= {" ".join(rows.unconfirmed): 0 for rows in seen.searches}
    found |= {", ".join(rows.unconfirmed): 0 for rows in seen.searches}
    for rows in seen.searches:
        found[rows.query] = shelf.holding(rows.hits) or (ANY_ROW if rows.total else 0)
    if seen.quote:
        found |= {line.asked: shelf.holding(line.options) or ANY_ROW for line in seen.quote.open}
        found |= dict.fromkeys(seen.quote.missing, 0)
    return {f'"{literal(words)}"': rows for words, rows in found.items() if words}
