"""What a customer does about a line that the stock does not cover."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.mentions import Count, Mention
from agent.reading.reading import Reading
from agent.requests import Amend, Change, Remove
from agent.turns.scene import Scene
from sales.lines import FilledLine, LineStatus
from units.amounts import Quantity, read_quantity


def _in_stock(filled: FilledLine) -> Decimal | None:
    """Return how much there is of a line, if that is less than was asked."""
    if filled.status is LineStatus.NOT_FOUND:
        return Decimal(0)
    stock = filled.product.stock if filled.product else None
    return max(stock, Decimal(0)) if stock is not None and stock < (filled.quantity or 0) else None


def to_what_there_is(message: str, scene: Scene, context: Context) -> Iterator[Change]:
    """ "Manda o que tem" cuts each line to its stock. "Tira o que não tem" only drops lines."""
    wish = closed.value_of("shortage", closed.without("aside", message)) if context.lines else ""
    for place, filled in enumerate(scene.fill(context.lines) if wish else ()):
        stock = _in_stock(filled)
        if stock == 0:
            yield Remove(place)
        elif stock and filled.product and wish == "cut" and scene.settings.show_stock_counts:
            yield Amend(place, quantity=stock, counted_in=filled.product.unit)


def with_the_rest(reading: Reading, scene: Scene, context: Context) -> Reading:
    """ "O resto pode ser Cauê" and "108 desse e 42 do Itambé" part a line."""
    if [mention.tag for mention in reading.mentions] != [Tag.VARIANT] or "?" in reading.text:
        return reading
    kind = reading.mentions[0]
    if not (reading.figures if kind.count else closed.value_in("rest", reading.text)):
        return reading
    for filled in scene.fill(context.lines):
        if rest := _moved(kind, reading, filled, scene):
            line = Mention(Tag.TARGET, filled.line.phrase)
            part = replace(kind, count=Count(str(rest), Quantity(rest), how=Tag.MINUS), apart=False)
            return replace(reading.meaning(Intent.EDIT), mentions=(line, part))
    return reading


def _moved(kind: Mention, reading: Reading, filled: FilledLine, scene: Scene) -> Decimal | None:
    """Return how much of the line becomes the other kind: what was said, or else what is short."""
    whole = filled.line.quantity
    if kind.count:
        moved, kept = kind.count.value, read_quantity(reading.figures[0].text)
        if isinstance(moved, Quantity) and isinstance(kept, Quantity):
            return moved.value if moved.value + kept.value == whole else None
        return None
    stock = _in_stock(filled) if scene.settings.show_stock_counts else None
    return whole - stock if stock and whole and whole == filled.quantity else None
