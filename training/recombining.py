"""Each message again with another message's goods, so that the CRFs learn frames and not pairs."""

import random
from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agent.reading.labels import After, Intent, Span, Tag
from training.corpus import Example

# A line that is named to be removed could as well be named to be changed or kept.
_POOL_OF = {
    Tag.PRODUCT: Tag.PRODUCT,
    **dict.fromkeys((Tag.TARGET, Tag.REMOVE, Tag.KEEP), Tag.TARGET),
    **dict.fromkeys((Tag.VARIANT, Tag.EXCLUDED), Tag.VARIANT),
    **dict.fromkeys((Tag.QUANTITY, Tag.PLUS, Tag.MINUS), Tag.QUANTITY),
}
Pools = dict[Tag, list[tuple[float, str]]]
_SHARE_SWAPPED = 0.7
_SHARE_OF_NAMES = 1 / 8
_SHARE_MOVED = 0.35
_ANYWHERE = (After.NEW, After.ROWS, After.QUOTE)
# What these mean depends on the last reply.
_BOUND = (
    *(Intent.EDIT, Intent.DETAIL, Intent.YES, Intent.NO),
    *(Intent.FIGURE, Intent.DETAILS, Intent.NOTE),
)
# After the question of a name, anything short would otherwise be one.
_NO_ANSWERS = (Intent.CLEAR, Intent.CLOSE, Intent.WAIT, Intent.THANKS, Intent.BYE, Intent.PERSON)
_SHARE_IN_CLOSING = 0.4


def dice(example: Example, purpose: str) -> random.Random:
    """Each message has dice of its own, so that adding one leaves the others' throws alone."""
    return random.Random(f"{purpose} {example.after} {example.text}")


def recombined(examples: Sequence[Example]) -> Iterator[Example | None]:
    """Yield one for each example, or None where it has nothing to swap or is tied to its quote."""
    pools: Pools = defaultdict(list)
    for example in examples:
        chance = dice(example, "pool")
        for span in example.spans:
            if span.tag in _POOL_OF and not span.text.startswith("e mei"):
                insort(pools[_POOL_OF[span.tag]], (chance.random(), span.text))
    for example in examples:
        can_swap = not example.quote and any(span.tag in _POOL_OF for span in example.spans)
        yield _swapped(example, pools, dice(example, "swap")) if can_swap else None


def _swapped(example: Example, pools: Pools, chance: random.Random) -> Example:
    text, spans, done = "", [], 0
    for span in example.spans:
        text += example.text[done : span.start]
        around = text[-1:] + example.text[span.end : span.end + 1]
        can_swap = span.tag in _POOL_OF and not any(map(str.isalnum, around))
        is_swapped = can_swap and chance.random() < _SHARE_SWAPPED
        words = span.text
        if is_swapped:  # by a point on a line, which a longer pool seldom gives to other words
            pool = pools[_POOL_OF[span.tag]]
            words = pool[bisect(pool, (chance.random(),)) - 1][1]
        spans.append(Span(span.tag, words, len(text), len(text) + len(words)))
        text, done = text + words, span.end
    return replace(example, text=text + example.text[done:], spans=tuple(spans))


def elsewhere(example: Example) -> After | None:
    """Sometimes give a message another reply to follow: a complaint is one wherever it comes."""
    intent, chance = example.intents[0], dice(example, "move")
    if intent in _BOUND or chance.random() > _SHARE_MOVED:
        return None
    is_elliptic = intent in (Intent.PICK, Intent.MORE, Intent.CLOSE, Intent.TOTAL)
    after = After.NEW if is_elliptic else chance.choice(_ANYWHERE)
    if intent in _NO_ANSWERS and chance.random() < _SHARE_IN_CLOSING:
        after = After.CLOSING
    return None if after is example.after else after


def bare_names(examples: Sequence[Example]) -> Iterator[Example]:
    """Customers often send only a product's name, which authors seldom think to write."""
    for name in sorted({s.text for e in examples for s in e.spans if s.tag is Tag.PRODUCT}):
        bare = Example(
            "", After.NEW, (Intent.LOOKUP,), name, (Span(Tag.PRODUCT, name, 0, len(name)),)
        )
        if dice(bare, "name").random() < _SHARE_OF_NAMES:
            yield bare
