"""Each message again with another message's goods, so that the CRFs learn frames and not pairs."""

import random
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
_SHARE_SWAPPED = 0.7
_ONE_NAME_IN = 8
_SHARE_MOVED = 0.35
_ANYWHERE = (After.NEW, After.ROWS, After.QUOTE)
# What these mean depends on the last reply.
_BOUND = (Intent.EDIT, Intent.DETAIL, Intent.YES, Intent.NO, Intent.FIGURE, Intent.DETAILS)


def recombined(examples: Sequence[Example], chance: random.Random) -> Iterator[Example | None]:
    """Yield one for each example, or None where it has nothing to swap."""
    pools: dict[Tag, list[str]] = defaultdict(list)
    for span in (span for example in examples for span in example.spans):
        if span.tag in _POOL_OF and not span.text.startswith("e mei"):
            pools[_POOL_OF[span.tag]].append(span.text)
    for example in examples:
        can_swap = any(span.tag in _POOL_OF for span in example.spans)
        yield _swapped(example, pools, chance) if can_swap else None


def _swapped(example: Example, pools: dict[Tag, list[str]], chance: random.Random) -> Example:
    text, spans, done = "", [], 0
    for span in example.spans:
        text += example.text[done : span.start]
        around = text[-1:] + example.text[span.end : span.end + 1]
        can_swap = span.tag in _POOL_OF and not any(map(str.isalnum, around))
        is_swapped = can_swap and chance.random() < _SHARE_SWAPPED
        words = chance.choice(pools[_POOL_OF[span.tag]]) if is_swapped else span.text
        spans.append(Span(span.tag, words, len(text), len(text) + len(words)))
        text, done = text + words, span.end
    return replace(example, text=text + example.text[done:], spans=tuple(spans))


def elsewhere(example: Example, chance: random.Random) -> After | None:
    """Sometimes give a message another reply to follow: a complaint is one wherever it comes."""
    intent = example.intents[0]
    if intent in _BOUND or chance.random() > _SHARE_MOVED:
        return None
    is_elliptic = intent in (Intent.PICK, Intent.MORE, Intent.CLOSE, Intent.TOTAL)
    after = After.NEW if is_elliptic else chance.choice(_ANYWHERE)
    return None if after is example.after else after


def bare_names(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """Customers often send only a product's name, which authors seldom think to write."""
    names = sorted({s.text for e in examples for s in e.spans if s.tag is Tag.PRODUCT})
    for name in chance.sample(names, len(names) // _ONE_NAME_IN):
        span = Span(Tag.PRODUCT, name, 0, len(name))
        yield Example("", After.NEW, (Intent.LOOKUP,), name, (span,))
