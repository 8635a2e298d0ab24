"""Sizing inside the owner's validated ranges.

Inputs are read from the customer's messages and from nowhere else, so no model can supply one.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from catalog.product import Product
from guardrails.cues import cue, occurrences, says, starts_with
from guardrails.evidence import Sizing, SizingStatus
from guardrails.sizing_inputs import read_answer, read_input, says_only
from guardrails.sizing_rules import Condition, Input, Rule, SizingRules, figure
from index.results import Result
from units.registry import Dimension
from units.scanner import measures_in

Search = Callable[[str], Result]


def calls_for_sizing(rules: SizingRules, text: str) -> bool:
    """Whether the text asks which size to buy, instead of naming one."""
    stated = {measure.unit.dimension for measure in measures_in(text) if measure.unit}
    return any(
        rule.capacity_unit.dimension not in stated
        and (says(text, rule.asks) or _inputs_given(rule, text))
        for rule in rules.rules
        if says(text, rule.words)
    )


def continues_sizing(rules: SizingRules, messages: Sequence[str], text: str) -> bool:
    """Whether the text answers or amends the sizing request made in `messages`."""
    rule = _rule_for(rules, messages)
    if rule is None:
        return False
    named = [other for other in rules.rules if says(text, other.words)]
    if named and rule not in named:
        return False
    # "tem piso pra 20 m²?" gives an area, but for another product.
    vocabulary = [phrase for wanted in rule.inputs for phrase in wanted.phrases]
    if not named and not says_only(text, [*vocabulary, *rule.narrows, *rule.search.split()]):
        return False
    longer = [*messages, text]
    amended = _read(rule, longer) != _read(rule, messages) or says(text, rule.narrows)
    return amended or _rule_for(rules, longer) != rule


def size(rules: SizingRules, messages: Sequence[str], search: Search) -> Sizing:
    """Answer a sizing request: the message that made it, then any that answered or amended it."""
    rule = _rule_for(rules, messages)
    if rule is None or rule.validated is None:
        return Sizing(SizingStatus.NO_RULE)
    answer = Sizing(SizingStatus.MISSING_INPUT, rule.subject, note=rule.note)
    given: list[str] = []
    need = Decimal(0)
    for wanted, (value, condition) in zip(rule.inputs, _read(rule, messages), strict=True):
        if value is None:
            return replace(answer, ask=wanted.question)
        given += [wanted.stated(value), *([condition.label] if condition else [])]
        if not wanted.holds(value):
            status, limits = SizingStatus.OUT_OF_RANGE, wanted.valid_range
            return replace(answer, status=status, given=tuple(given), valid_range=limits)
        need += wanted.need(value, condition)
    query = _query(rule, messages)
    product = _smallest_covering(rule, need, search(query))
    sizes = _capacities(product, rule.capacity_unit.dimension) if product else {}
    return replace(
        answer,
        status=SizingStatus.SIZED if product else SizingStatus.NO_UNIT,
        given=tuple(given),
        need=f"{figure(need)} {rule.unit}",
        product=product,
        search=f"{query} {sizes[max(sizes)]}" if sizes else query,
    )


def _rule_for(rules: SizingRules, messages: Sequence[str]) -> Rule | None:
    """Rules may share a word ("aquecedor"): the inputs given, then the longer phrase, decide."""
    text = "\n".join(messages)

    def fit(rule: Rule) -> tuple[int, int]:
        longest = max(len(found[0]) for found in occurrences(text, rule.words))
        return _inputs_given(rule, text), longest

    named = [rule for rule in rules.rules if says(text, rule.words) and not says(text, rule.unless)]
    return max(named, key=fit, default=None)


def _inputs_given(rule: Rule, text: str) -> int:
    return sum(read_input(wanted, text) is not None for wanted in rule.inputs)


def _read(rule: Rule, messages: Sequence[str]) -> list[tuple[Decimal | None, Condition | None]]:
    """Return each input's value and condition. A later message overrides an earlier one."""
    values = [wanted.default for wanted in rule.inputs]
    for turn, text in enumerate(messages):
        said = [read_input(wanted, text) for wanted in rule.inputs]
        # A bare number answers the open question or, after "e pra", amends the first input.
        awaited = None in values or starts_with(text, cue("amends"))
        if turn and awaited and all(value is None for value in said):
            asked = values.index(None) if None in values else 0
            said[asked] = read_answer(rule.inputs[asked], text)
        values = [old if new is None else new for old, new in zip(values, said, strict=True)]
    conditions = [_condition(wanted, messages) for wanted in rule.inputs]
    return list(zip(values, conditions, strict=True))


def _condition(wanted: Input, messages: Sequence[str]) -> Condition | None:
    for text in reversed(messages):
        for condition in wanted.conditions:
            if says(text, condition.unless):
                return None
            if says(text, condition.words):
                return condition
    return None


def _query(rule: Rule, messages: Sequence[str]) -> str:
    """The rule's search, keeping the voltage and the variety that the customer last gave."""
    voltages = [
        measure.text
        for text in messages
        for measure in measures_in(text)
        if measure.unit and measure.unit.dimension is Dimension.VOLTAGE
    ]
    varieties = [
        added for text in messages for said, added in rule.narrows.items() if says(text, [said])
    ]
    return " ".join([rule.search, *varieties[-1:], *voltages[-1:]])


def _smallest_covering(rule: Rule, need: Decimal, result: Result) -> Product | None:
    if result.unconfirmed:  # a heater that does not say "gás" is not known to be one
        return None
    unit = rule.capacity_unit
    covering = [
        (capacity, product)
        for product in result.every_match()
        if (capacity := max(_capacities(product, unit.dimension), default=None))
        and capacity >= Fraction(need) * unit.factor
    ]

    def rank(entry: tuple[Fraction, Product]) -> tuple[Fraction, bool, bool, Decimal]:
        capacity, product = entry
        return capacity, not product.in_stock, product.price is None, product.price or Decimal(0)

    return min(covering, key=rank)[1] if covering else None


def _capacities(product: Product, dimension: Dimension) -> dict[Fraction, str]:
    """Return each figure stated, with its text. The largest counts: 750/1500 W gives 1500 W."""
    stated = ((each.measure, each.text) for each in product.attributes)
    return {m.amount: text for m, text in stated if m and m.unit and m.unit.dimension is dimension}
