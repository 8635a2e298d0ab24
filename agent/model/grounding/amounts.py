"""A model only points at a quantity or a sum. Code finds those words and reads them."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from agent.model.grounding.claims import stems_in
from agent.model.grounding.message import Extract, Message, UngroundedError
from agent.reading.lexicon import ShopLexicon
from agent.reading.pieces import spellings
from catalog.lexicon import stem
from units.amounts import Doubt, Money, Quantity, read_money, read_quantity
from units.registry import SPELLINGS, Dimension
from units.text import fold
from units.tokens import Measure, Word

_CUT_FIGURE = re.compile(r"\d[.,/]\d")
_NEXT_WORD = re.compile(r"[ \t|]*(?:de )?[^\W\d]+[23]?")
_WORD = re.compile(r"[^\W\d]+[23]?")
_BULK = (Dimension.MASS, Dimension.VOLUME)


class GroundedCount(NamedTuple):
    span: Extract
    value: Quantity | Doubt
    counted_in: str = ""


def places_of(
    words: str, within: Extract, message: Message, read: Callable[[str], object]
) -> Iterator[Extract]:
    """Yield each whole figure that the words stand for. A model may write "dez" as 10."""
    for span in message.find(words):
        edges = (message.text[max(span.start - 2, 0) :][:3], message.text[span.end - 1 :][:3])
        if within.meets(span) and not any(map(_CUT_FIGURE.fullmatch, edges)):
            yield _whole_figure(span, within, message)
    if (value := read(words)) is not None:
        spans = (Extract(token.start, token.end) for token in message.tokens if within.meets(token))
        yield from (span for span in spans if read(message[span]) == value)


def _whole_figure(span: Extract, within: Extract, message: Message) -> Extract:
    """Take all of "3 mil" or "2 a 3". In "5 3/4", though, the 5 may count things of 3/4.

    Dictation runs items together, as in "luva de vinte cinco tês", and `within` parts them.
    """
    figures = (t for t in message.tokens if isinstance(t, Measure) and span.meets(t))
    parts: list[Extract | Measure] = [span, *(token for token in figures if not token.is_fraction)]
    start = max(min(part.start for part in parts), within.start)
    end = max(part.end for part in parts)
    following = _NEXT_WORD.match(message.text, end)
    group = following and read_quantity(following[0].strip())
    is_grouped = isinstance(group, Quantity) and group.group and group.groups == 1
    return Extract(start, following.end() if following and is_grouped else end)


def find_money(words: str, message: Message) -> tuple[Extract, Money]:
    for span in places_of(words, message.whole, message, read_money):
        if money := read_money(message[span]):
            return span, money
    raise UngroundedError(f'"{words}" is not a sum of money or a percentage in the message')


def find_quantity(
    words: str, within: Extract, message: Message, lexicon: ShopLexicon, taken: Collection[Extract]
) -> Extract | None:
    spans = places_of(words, within, message, _value)
    counts = [span for span in spans if not _is_a_size(span, message, lexicon)]
    return min(counts, key=lambda span: span in taken, default=None)


def _value(words: str) -> object:
    count = read_quantity(words)
    return count.value if isinstance(count, Quantity) else None


def _is_a_size(span: Extract, message: Message, lexicon: ShopLexicon) -> bool:
    """ "25 mm" and "R$ 25" count nothing; "25 m" and "4 tomadas" do."""
    for token in message.tokens:
        if isinstance(token, Measure) and token.unit and span.start <= token.start < span.end:
            word = "".join(_WORD.findall(message.folded, token.start, token.end)[-1:])
            is_size = word[1:] and word in SPELLINGS and not token.unit.singular
            if token.unit.dimension in (Dimension.MONEY, Dimension.INCH):
                return True
            if is_size and not _counts(word, lexicon):
                return True
    return False


def _counts(word: str, lexicon: ShopLexicon) -> bool:
    unit = SPELLINGS.get(word)
    is_bulk = unit and (unit.dimension in _BULK or lexicon.is_counter(unit.symbol))
    return bool(is_bulk) or lexicon.is_counter(word)


def counter_of(
    span: Extract,
    passage: Extract,
    offered: str,
    product: str,
    message: Message,
    lexicon: ShopLexicon,
) -> str:
    """The word beside the figure decides, so "2 caixas" never becomes 2 pieces.

    The model's word holds if it is in the passage, or in the message when the passage names no
    product, as in "10 barras de 3/8 e 5 de 5/16". Any other is a guess, and is left out.
    """
    following = _NEXT_WORD.match(message.text, span.end, max(passage.end, span.end))
    beside = _WORD.findall(message.text, span.start, following.end() if following else span.end)
    own = [word for word in beside if stem(fold(word)) not in stems_in(product)]
    source = message[passage] if lexicon.has_noun(message[passage]) else message.text
    if stem(fold(offered)) in {stem(fold(word)) for word in (*_WORD.findall(source), *beside)}:
        own.append(offered)
    counters = (word for word in own if _counts(fold(word), lexicon) or word == offered)
    counter = next((word for word in counters if word[-1].isdigit() or _value(word) is None), "")
    unit = None if lexicon.is_counter(counter) else SPELLINGS.get(fold(counter))
    return unit.symbol if unit else spellings().get(fold(counter), counter)


def opens_with_another_count(
    span: Extract, passage: Extract, message: Message, lexicon: ShopLexicon
) -> bool:
    """Nobody says "25 tubos 32" for thirty-two pipes of 25."""
    match [token for token in message.tokens if passage.meets(token)]:
        case [Measure(unit=None, place=0) as first, Word() as noun, *_, last] if span.meets(last):
            is_plain = message.text[first.end : noun.start] == " " == message.text[span.start - 1]
            is_marked = not message.text[max(span.start - 2, 0)].isalpha()
            is_whole = first.value.denominator == 1 and not span.meets(first)
            return is_plain and is_whole and not is_marked and lexicon.has_noun(noun.text)
    return False
