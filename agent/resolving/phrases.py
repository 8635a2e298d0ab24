"""Ellipsis: "10 ferro 3/8 e 5 de 5/16" names two products, and "joelho, de 25" names one."""

from collections.abc import Sequence
from dataclasses import replace

from agent.reading import closed
from agent.reading.labels import Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Mention
from agent.requests import Wishes
from agent.resolving.targets import terms
from catalog.varieties import COLOURS

_COLOURS = {(colour,) for colour in COLOURS}


def wishes_of(mention: Mention) -> Wishes:
    return Wishes(mention.order, mention.without, mention.budget)


def merged(first: Mention, second: Mention) -> Mention:
    """Return the first mention, with the second's quantity and wishes where it has none."""
    return replace(
        first,
        count=first.count or second.count,
        without=first.without + second.without,
        order=second.order if second.has_wish else first.order,
        budget=first.budget or second.budget,
        factor=first.factor or second.factor,
        end=max(first.end, second.end),
    )


def spelled_out(mentions: Sequence[Mention], lexicon: ShopLexicon) -> list[Mention]:
    """Turn each variant that follows a product into a whole product."""
    whole: list[Mention] = []
    for mention in mentions:
        last = whole[-1] if whole and whole[-1].tag is Tag.PRODUCT else None
        mention = _retagged(mention, last, lexicon)
        if last is None or mention.tag is not Tag.VARIANT:
            if last and mention.tag is None and not last.count:
                whole[-1] = merged(last, mention)
            else:
                whole.append(mention)
            continue
        words = lexicon.index.refine(last.words, mention.words)
        only_adds = set(terms(last.words)) <= set(terms(words))
        if only_adds and not (last.count and mention.count and last.count != mention.count):
            whole[-1] = replace(merged(last, mention), words=words)
        else:
            count = mention.count
            if count and last.count and not count.counted_in:
                count = replace(count, counted_in=last.count.counted_in)
            whole.append(replace(mention, tag=Tag.PRODUCT, words=words, count=count))
    return whole


def _retagged(mention: Mention, last: Mention | None, lexicon: ShopLexicon) -> Mention:
    """The shop's catalogue knows better than the tagger whether words name a product."""
    if mention.tag is Tag.PRODUCT and last and is_variant(mention.words, last.words, lexicon):
        return replace(mention, tag=Tag.VARIANT)
    if mention.tag is Tag.PRODUCT and not closed.without("pointer", mention.words):
        return replace(mention, tag=Tag.OPTION)
    if mention.tag is Tag.VARIANT and last and _may_stand_alone(mention, lexicon):
        together = lexicon.index.search(lexicon.index.refine(last.words, mention.words))
        if (not together.hits or together.unconfirmed) and lexicon.finds(mention.words):
            return replace(mention, tag=Tag.PRODUCT)
    return mention


def _may_stand_alone(mention: Mention, lexicon: ShopLexicon) -> bool:
    """Builders call a product by its kind or its maker: "4 isolante", "8 sacos de votoran"."""
    words = mention.words
    is_named = bool(mention.count) and words.isalpha() and terms(words)[:1] not in _COLOURS
    return is_named or lexicon.starts_with_noun(words)


def is_variant(words: str, base: str, lexicon: ShopLexicon) -> bool:
    """Whether words such as "bipolar de 25" name no product, and fit the one before."""
    if lexicon.has_noun(words) or lexicon.index.product(words):
        return False
    together = lexicon.index.search(lexicon.index.refine(base, words))
    return bool(together.hits) and not together.unconfirmed
