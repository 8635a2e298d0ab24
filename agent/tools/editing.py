"""Applying a message's changes to the quote's lines. Code does the arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from agent.requests import Add, Amend, Change, Remove
from agent.resolving.targets import terms
from agent.tools.lookup import picked
from agent.tools.rivals import in_its_sizes
from agent.turns.scene import Scene
from index.results import Order
from sales.counting import measure_named
from sales.lines import FilledLine, Line, LineStatus
from units.amounts import LARGEST_QUANTITY
from units.scanner import measures_in

_FEW_PACKS, _MANY_PACKS = 10, 100
_UNCOUNTED = (LineStatus.UNIT, LineStatus.QUANTITY)


@dataclass
class Edited:
    lines: list[Line]
    touched: list[int] = field(default_factory=list)
    removed: list[Line] = field(default_factory=list)
    too_many: list[Line] = field(default_factory=list)  # their quantity outgrew the limit


def apply(changes: Sequence[Change], lines: Sequence[Line], scene: Scene) -> Edited:
    amends = [change for change in changes if isinstance(change, Amend)]
    before = scene.fill(lines) if amends else []
    edited, gone = Edited(list(lines)), {c.place for c in changes if isinstance(c, Remove)}
    for amend in amends:
        at = amend.place
        line = _recounted(_respecified(edited.lines[at], before[at], amend, scene), amend)
        line = replace(line, counted_in=_counter(amend, before[at], line, scene))
        if line.quantity is not None and line.quantity <= 0:
            gone.add(at)
        elif (line.quantity or 0) > LARGEST_QUANTITY:
            edited.too_many.append(line)
        else:
            edited.lines[at] = line
            edited.touched.append(at)
    kept = [at for at in range(len(lines)) if at not in gone]
    edited.removed = [lines[at] for at in sorted(gone)]
    edited.lines = [edited.lines[at] for at in kept]
    edited.touched = [place for place, at in enumerate(kept) if at in edited.touched]
    _add([change for change in changes if isinstance(change, Add)], edited, scene)
    return edited


def _add(adds: Sequence[Add], edited: Edited, scene: Scene) -> None:
    """Append each line, or recount the one that has the same product."""
    if not adds:
        return
    count = len(edited.lines)
    filled = scene.fill([*edited.lines, *(add.line for add in adds)])
    places = {_identity(own): at for at, own in enumerate(filled[:count])}
    for add, own in zip(adds, filled[count:], strict=True):
        line = _in_groups(add, own, scene)
        place = places.get(_identity(own))
        other = None if place is None else edited.lines[place]
        if other and (add.on_top or place in edited.touched):
            # Two lines of one message stay two, so that each can be checked against the list.
            if not add.on_top or other.counted_in not in ("", line.counted_in or other.counted_in):
                place = None
            elif line.quantity and other.quantity:
                line = replace(other, quantity=other.quantity + line.quantity)
        if place is None:
            place = len(edited.lines)
            edited.lines.append(line)
        edited.lines[place] = line
        edited.touched.append(place)


def _identity(filled: FilledLine) -> str:
    return filled.product.sku if filled.product else filled.line.phrase


def _in_groups(add: Add, filled: FilledLine, scene: Scene) -> Line:
    """ "3 mil tijolos" counts a row that is sold by the MIL."""
    counted, product = add.counted, filled.product
    if counted and counted.group and product and scene.counting.counts(counted.group, product.unit):
        return replace(add.line, quantity=counted.groups, counted_in=counted.group)
    return add.line


def _respecified(line: Line, before: FilledLine, amend: Amend, scene: Scene) -> Line:
    if amend.pick is not None:
        return replace(
            line, sku=picked([row.sku for row in before.options], amend.pick) or line.sku
        )
    lexicon, brand = scene.reader.lexicon, amend.brand or amend.change
    if before.product and brand and lexicon.is_brand(brand):  # another maker, and no other size
        sized = in_its_sizes(line.phrase, before.product, scene.index)
        is_made = lexicon.finds(f"{lexicon.without_brands(sized)} {brand}", whole=True)
        line = replace(line, phrase=sized) if is_made else line
    if amend.product:
        is_akin = amend.quantity is None or terms(amend.product)[:1] == terms(line.phrase)[:1]
        counter = line.counted_in * is_akin
        line = Line(amend.product, line.quantity, counter, amend.sku, said=amend.product)
    elif amend.change:
        line = _changed(line, before, amend.change, scene)
    if wishes := amend.wishes:
        order = line.order if wishes.order is Order.RELEVANCE else wishes.order
        without, budget = (*line.without, *wishes.without), wishes.budget or line.budget
        line = replace(_unsettled(line, before, scene), order=order, without=without, budget=budget)
    return _in_brand(_unsettled(line, before, scene), amend.brand, scene) if amend.brand else line


def _in_brand(line: Line, brand: str, scene: Scene) -> Line:
    """A brand that the line names gives way too, where the other has such a row."""
    lexicon = scene.reader.lexicon
    plain = lexicon.without_brands(line.phrase)
    return replace(
        line, brand=brand, phrase=plain if lexicon.finds(f"{plain} {brand}") else line.phrase
    )


def _changed(line: Line, before: FilledLine, change: str, scene: Scene) -> Line:
    index = scene.index
    phrase = scene.index.changed(_unsettled(line, before, scene).phrase, change)
    result = index.search(phrase)
    if not result.hits and line.sku:
        result = index.search(phrase := index.refine(line.phrase, change))
    holds = not result.unconfirmed and any(row.sku == line.sku for row in result.hits)
    return replace(line, phrase=phrase, sku=line.sku if holds else "", assumed_sku="")


def _unsettled(line: Line, before: FilledLine, scene: Scene) -> Line:
    """Let go of the row. One that was picked from a list leaves its sizes in the words."""
    row = before.product if line.sku else None
    phrase = in_its_sizes(line.phrase, row, scene.index) if row else line.phrase
    return replace(line, phrase=phrase, sku="", assumed_sku="")


def _recounted(line: Line, amend: Amend) -> Line:
    quantity = line.quantity if amend.quantity is None else amend.quantity
    if amend.by is not None:
        quantity = (quantity or Decimal(0)) + amend.by
    if amend.factor is not None and quantity is not None:
        quantity *= amend.factor
    return replace(line, quantity=quantity)


def _counter(amend: Amend, before: FilledLine, line: Line, scene: Scene) -> str:
    """A bare answer to "quantos MIL?" counts that unit, unless it must be the pieces again."""
    packs = {size.unit.symbol.lower() for size in measures_in(amend.change) if size.unit}
    if amend.quantity and not amend.counted_in and measure_named(line.counted_in).lower() in packs:
        return ""  # after 10 kg, "2 de 5 kg" counts bags
    if amend.counted_in or amend.quantity is None or before.product is None or amend.product:
        return amend.counted_in or line.counted_in
    unit, earlier = before.product.unit, before.line.quantity or 0
    is_pieces = before.status is LineStatus.QUANTITY or amend.quantity >= _MANY_PACKS
    if is_pieces and before.status in _UNCOUNTED and scene.counting.counts("", unit):
        return ""
    if before.status in _UNCOUNTED:
        repeated = amend.quantity >= earlier > _FEW_PACKS or amend.quantity >= _MANY_PACKS
        is_measure = any(scene.counting.counts(word, unit) for word in ("metro", "quilo", "litro"))
        return line.counted_in if repeated and unit and not is_measure else unit
    counts_packs = line.counted_in and not scene.counting.counts("", unit) and not before.conversion
    sudden = amend.quantity >= _MANY_PACKS > earlier * _FEW_PACKS
    return "" if counts_packs and sudden else line.counted_in
