"""Ellipsis: "10 ferro 3/8 e 5 de 5/16" names two products, and "joelho, de 25" names one."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile

from agent.reading import closed
from agent.reading.labels import Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.requests import Wishes
from agent.resolving.targets import terms
from catalog.varieties import COLOURS
from index.changing import TIN
from units.amounts import Quantity
from units.scanner import measures_in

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
            elif last and not mention.tag and are_different_tins(_counter(last), _counter(mention)):
                words = (
                    lexicon.index.changed(last.words, _counter(mention))
                    if measures_in(last.words)
                    else last.words
                )
                whole.append(replace(mention, tag=Tag.PRODUCT, words=words))
            else:
                whole.append(mention)
            continue
        words = lexicon.index.changed(last.words, mention.words)
        only_adds = mention.corrects or set(terms(last.words)) <= set(terms(words))
        if only_adds and not (last.count and mention.count and last.count != mention.count):
            whole[-1] = replace(merged(last, mention), words=words)
        else:
            count = mention.count
            if count and last.count and not count.counted_in:
                count = replace(count, counted_in=last.count.counted_in)
            whole.append(replace(mention, tag=Tag.PRODUCT, words=words, count=count))
    return whole


def are_different_tins(one: str, other: str) -> bool:
    """A galão and a lata of one paint are two rows."""
    return bool(TIN.fullmatch(one) and TIN.fullmatch(other)) and terms(one) != terms(other)


def _counter(mention: Mention) -> str:
    return mention.count.counted_in if mention.count else ""


def _retagged(mention: Mention, last: Mention | None, lexicon: ShopLexicon) -> Mention:
    """The shop's catalogue knows better than the tagger whether words name a product."""
    if mention.tag is Tag.PRODUCT and last and is_variant(mention.words, last.words, lexicon):
        first = mention.words.partition(" ")[0]  # a maker's name may be the goods': "vedacit"
        is_goods = mention.count or lexicon.index.word_role(first) == "noun"
        is_named = is_goods and lexicon.is_brand(first)
        return mention if is_named else replace(mention, tag=Tag.VARIANT)
    if mention.tag is Tag.PRODUCT and not closed.without("pointer", mention.words):
        is_sold = mention.count and lexicon.has_noun(mention.words)  # "1 linha"
        return mention if is_sold else replace(mention, tag=Tag.OPTION)
    if mention.tag is Tag.VARIANT and last and _may_stand_alone(mention, lexicon):
        is_one = lexicon.finds(lexicon.index.refine(last.words, mention.words), whole=True)
        is_pack = bool(mention.count) and lexicon.is_counter(mention.words)  # "e 6 baldes"
        if (is_pack or not is_one) and lexicon.finds(mention.words):
            return replace(mention, tag=Tag.PRODUCT)
    return mention


def _may_stand_alone(mention: Mention, lexicon: ShopLexicon) -> bool:
    """Builders call a product by its kind or its maker: "4 isolante", "8 sacos de votoran"."""
    words, count = mention.words, mention.count
    is_linked = count and not count.counted_in and mention.end - count.end > len(words) + 1
    is_word = words[:1].isalpha() and terms(words)[:1] not in _COLOURS
    is_named = bool(count) and is_word and not is_linked  # "uma de banheiro" is of the last goods
    return is_named or lexicon.names_a_product(words)


def is_variant(words: str, base: str, lexicon: ShopLexicon) -> bool:
    """Whether words such as "bipolar de 25" name no product, and fit the one before."""
    if lexicon.has_noun(words) or lexicon.index.product(words):
        return False
    return confirms(words, words, base, lexicon)


def with_loose_words(words: str, base: str, reading: Reading, lexicon: ShopLexicon) -> str:
    """Add the untagged words that narrow the product: "é pra jardim, daquela preta"."""
    sizes = (span for span in reading.stated_figures() if reading.before(span)[-1:] == ["de"])
    for span in (*reading.loose, *sizes):
        longer = f"{span.text} {words}".strip()
        is_new = not set(terms(span.text)) <= {*terms(base), *terms(words)}
        if span.tag is not Tag.EXCLUDED and is_new and confirms(longer, span.text, base, lexicon):
            words = longer
    return words


def confirms(change: str, words: str, base: str, lexicon: ShopLexicon) -> bool:
    """Whether the product, so changed, has rows that state those words."""
    return lexicon.confirms(lexicon.index.refine(base, change), words)


def without_totals(mentions: Sequence[Mention]) -> list[Mention]:
    """ "2 espátulas, uma de 6 e uma de 10" are two, and not four."""

    def amount(mention: Mention) -> Decimal:
        value = mention.count.value if mention.count else None
        return value.value if isinstance(value, Quantity) else Decimal(0)

    def is_a_total(at: int) -> bool:
        own = mentions[at].words
        kinds = list(takewhile(lambda m: m.words.startswith(f"{own} "), mentions[at + 1 :]))
        return len(kinds) > 1 and 0 < amount(mentions[at]) == sum(map(amount, kinds))

    return [mention for at, mention in enumerate(mentions) if not is_a_total(at)]


def without_repeats(mentions: Sequence[Mention]) -> list[Mention]:
    """ "A bomba queimou, manda 1 bomba de meio cv" names one product twice."""
    if all(mention.count for mention in mentions):
        return list(mentions)
    said = [set(terms(mention.words)) for mention in mentions]
    return [
        mention
        for at, mention in enumerate(mentions)
        if mention.count
        or mention.tag is not Tag.PRODUCT
        or not any(
            said[at] < other or (said[at] == other and (mentions[place].count or place < at))
            for place, other in enumerate(said)
        )
    ]
