"""Figures and words that the tagger left out or mistook. A size is never dropped."""

import re
from operator import attrgetter

from agent.reading import closed
from agent.reading.labels import QUANTITIES, Intent, Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.reading import UNSURE, Reading
from agent.reading.senses import sense_of
from agent.turns.turn import Act
from index.changing import TIN
from units.scanner import measures_in
from units.text import fold

_STOP = re.compile(r"[,.;?!\n]|\b(?:e|ou|sem|n[aã]o)\b")
_FOR = ("para o", "para a", "para meu", "para minha")
_THAT_ONE = (["o"], ["a"], ["um"], ["uma"], ["desse"], ["daquele"], ["aquele"])
_TIN_OF = re.compile(
    rf"\b[oa] (?P<tin>{TIN.pattern})(?:(?: de)? (?P<size>\d[\d,]*(?: ?[a-z]+)?))? d[eao] $", re.I
)
_PRICE = re.compile(r"\d[.,]\d\d$|r\$|reais", re.IGNORECASE)


def with_believed_price(reading: Reading) -> Reading:
    """ "É 40 reais?" and "39,50 tá bom" ask for the price, however the figure was tagged."""
    if reading.intent is Intent.REMARK and reading.tagged(Tag.OFFER):
        return reading.meaning(Intent.DETAIL)
    for span in reading.tagged(Tag.ASKED):
        if _PRICE.search(span.text) and not span.text[-1].isdigit():
            return reading.retagged(span, Tag.OFFER)
    return reading


def accounted(reading: Reading, lexicon: ShopLexicon) -> Reading:
    if reading.intent in (Intent.ORDER, Intent.EDIT) and (count := _lone_count(reading)):
        return reading.with_spans([count])
    if reading.intent.act in (Act.LOOKUP, Act.FOLLOW_UP, Act.ORDER):
        reading = _with_wanted_count(reading)
    is_one = len(reading.mentions) == 1 and reading.tagged(Tag.PRODUCT)
    if is_one and reading.intent in (Intent.LOOKUP, Intent.ORDER):
        reading = _with_what_follows(reading, lexicon)
    return _with_its_tin(reading, lexicon)


def _with_wanted_count(reading: Reading) -> Reading:
    """The figure of "preciso de 3" is no size."""
    for span in reading.tagged(Tag.VARIANT, Tag.MORE_ABOUT, Tag.OPTION):
        is_open = span.text.replace(".", "").isdecimal() and not reading.tagged(*QUANTITIES)
        if is_open and closed.value_in("counting", " ".join(reading.before(span))):
            return reading.retagged(span, Tag.QUANTITY).meaning(Intent.ORDER)
    return reading


def _with_what_follows(reading: Reading, lexicon: ShopLexicon) -> Reading:
    last, words = reading.tagged(Tag.PRODUCT)[0], reading.mentions[0].words
    taken = []
    for span in sorted((*reading.loose, *reading.stated_figures()), key=attrgetter("start")):
        gap = reading.text[last.end : span.start]
        if span.start > last.start and (tag := _part_of(words, span, gap, reading, lexicon)):
            taken.append(last := span._replace(tag=tag))
            words = f"{words} {span.text}" if tag is Tag.MORE_ABOUT else words
    return reading.with_spans([*reading.spans, *taken])


def _part_of(name: str, span: Span, gap: str, reading: Reading, lexicon: ShopLexicon) -> Tag | None:
    """Return what an untagged word or figure says of the product before it, if anything."""
    if span.tag is Tag.EXCLUDED:
        return span.tag if gap.split() == ["sem"] else None
    is_figure, lead, link = span.tag is Tag.VARIANT, reading.before(span), closed.standard(gap)
    if is_figure and link == "eh" and not _PRICE.search(span.text):  # "o chuveiro é 220"
        return Tag.ASKED if reading.text.startswith(" ou ", span.end) else Tag.MORE_ABOUT
    is_size = is_figure and lead[-1:] == ["de"]
    if is_size and lead[-2:-1] in _THAT_ONE and not measures_in(name):  # "daquele de 50"
        return Tag.MORE_ABOUT
    is_plain = sense_of(fold(span.text)) in ("", "room") and (
        is_figure or not lexicon.is_counter(span.text)
    )
    is_near = len(gap.split()) < 2 or (reading.intent is Intent.LOOKUP and link in _FOR)
    is_open = (is_size or (is_plain and is_near)) and not _STOP.search(gap)
    return (
        Tag.MORE_ABOUT if is_open and lexicon.confirms(f"{name} {span.text}", span.text) else None
    )


def _with_its_tin(reading: Reading, lexicon: ShopLexicon) -> Reading:
    """In "quanto tá a lata de 18 da tinta tal" the size comes first, and counts nothing."""
    names = reading.tagged(Tag.PRODUCT)
    tin = _TIN_OF.search(reading.text, 0, names[0].start) if len(names) == 1 else None
    if tin is None or reading.intent not in (Intent.LOOKUP, Intent.DETAIL):
        return reading
    part = "size" if tin["size"] else "tin"
    if not lexicon.finds(f"{names[0].text} {tin[part]}"):
        return reading
    others = (span for span in reading.spans if not tin.start() <= span.start < tin.end())
    return reading.with_spans([*others, Span(Tag.MORE_ABOUT, tin[part], *tin.span(part))])


def _lone_count(reading: Reading) -> Span | None:
    """An order's only figure counts, though it went untagged or for a price: "quanto dá 800?"."""
    figures = reading.tagged(Tag.OFFER) or reading.stated_figures()
    is_lone = len(figures) == 1 and set(reading.spans) <= set(figures)
    if not is_lone or reading.confidence < UNSURE or _PRICE.search(reading.text):
        return None
    is_bare = not any(measure.unit for measure in measures_in(figures[0].text))
    return figures[0]._replace(tag=Tag.QUANTITY) if is_bare else None
