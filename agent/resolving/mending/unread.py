"""Goods in words that the tagger does not know become a line, or the total would seem whole."""

import re
from collections.abc import Iterator

from agent.reading import closed
from agent.reading.labels import Intent, Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.reading import Reading
from agent.reading.senses import sense_of

_WORDS = r"[^\W\d]{3,}(?: (?!e )[^\W\d]+){0,3}"
_NAME = re.compile(rf" (?:d[eoa] )?((?:\d+ ?[^\W\d]+ (?:d[ae] )?)?{_WORDS})(?= e |[,;.\n]|$)")
_BETWEEN_ITEMS = (", ", "; ", " e ")
_ONE = ("um", "uma")


def with_unread_goods(reading: Reading, lexicon: ShopLexicon) -> Reading:
    if reading.intent is not Intent.ORDER:
        return reading
    return reading.with_spans([*reading.spans, *_unread(reading, lexicon)])


def _unread(reading: Reading, lexicon: ShopLexicon) -> Iterator[Span]:
    items = [m for m in reading.mentions if m.tag is Tag.PRODUCT and m.count]
    for mention in reading.mentions:
        if mention.tag is None and mention.count and mention.count.said not in _ONE:
            names = _name_after(mention.count.end, reading)
            yield from (name for name in names if items or lexicon.starts_with_noun(name.text))
    if not items:
        return
    # Outside the list, a figure and a word are more likely an address or a date.
    for figure in reading.figures:
        is_inside = items[0].end < figure.start < items[-1].start and figure.text.isdecimal()
        if is_inside and reading.text.endswith(_BETWEEN_ITEMS, 0, figure.start):
            for name in _name_after(figure.end, reading):
                yield from (figure._replace(tag=Tag.QUANTITY), name)


def _name_after(end: int, reading: Reading) -> Iterator[Span]:
    name = _NAME.match(reading.text, end)
    if not name or sense_of(closed.standard(name[1].partition(" ")[0])) not in ("", "room"):
        return
    if not any(span.start < name.end() and end < span.end for span in reading.spans):
        yield Span(Tag.PRODUCT, name[1], *name.span(1))
