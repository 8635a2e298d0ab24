"""Figures and words that the tagger left out or mistook. A size is never dropped."""

import re

from agent.reading import closed
from agent.reading.labels import QUANTITIES, Intent, Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.reading import UNSURE, Reading
from agent.reading.senses import sense_of
from agent.tools.details import topic_of
from agent.turns.turn import Act
from index.changing import TIN
from units.amounts import Quantity, read_quantity
from units.scanner import measures_in
from units.text import fold

_LONGEST_LINK = 2  # words; a noun that stands further off is the job's
_THE_ONE = (["o"], ["a"], ["dele"], ["desse"])
_ONE = (["um"], ["uma"])
_DOUBTS = (" ou ", " né", " ne?", "?")
_PRICE = re.compile(r"\d[.,]\d\d$|r\$|reais", re.IGNORECASE)


def with_believed_price(reading: Reading) -> Reading:
    """ "É 40 reais?" and "39,50 tá bom" ask for the price, however the figure was tagged."""
    if reading.intent is Intent.REMARK and reading.tagged(Tag.OFFER):
        return reading.meaning(Intent.DETAIL)
    for span in reading.tagged(Tag.ASKED):
        if _PRICE.search(span.text) and not span.text[-1].isdigit():
            return reading.retagged(span, Tag.OFFER)
    return reading


def accounted(reading: Reading, lexicon: ShopLexicon, *, is_first: bool) -> Reading:
    """`is_first` says that no goods are under discussion."""
    if reading.intent in (Intent.ORDER, Intent.EDIT) and (figure := _lone_figure(reading)):
        return reading.with_spans([figure])
    if reading.intent.act in (Act.LOOKUP, Act.FOLLOW_UP, Act.ORDER):
        reading = _with_wanted_counts(reading)
        reading = _with_asked_size(reading)
    if reading.intent is Intent.LOOKUP and not reading.tagged(Tag.PRODUCT, Tag.TARGET):
        reading = _with_missed_goods(reading, lexicon, is_first=is_first)
    is_one = len({m.words for m in reading.mentions}) == 1 and reading.tagged(Tag.PRODUCT)
    if is_one and reading.intent in (Intent.LOOKUP, Intent.ORDER):
        return _with_every_word(reading, lexicon)
    return reading


def _with_wanted_counts(reading: Reading) -> Reading:
    """The figure of "preciso de 3" is no size, nor is one just before an order's goods."""
    sizes = reading.tagged(Tag.VARIANT, Tag.MORE_ABOUT, Tag.OPTION, Tag.EXCLUDED)
    figures = [span for span in sizes if _is_a_number(span.text)]
    for span in (*figures, *reading.stated_figures()):
        if _may_count(span, reading):
            name, _, counter = span.text.partition(" ")
            count = span._replace(text=name, end=span.start + len(name))
            counters = [Span(Tag.COUNTER, counter, count.end + 1, span.end)] * bool(counter)
            spans = (*(s for s in reading.spans if s != span), *counters)
            reading = reading.with_spans([*spans, count._replace(tag=Tag.QUANTITY)])
            reading = reading.meaning(Intent.ORDER)
    return reading


def _is_a_number(words: str) -> bool:
    return isinstance(read_quantity(words), Quantity) and words.replace(".", "").isalnum()


def _may_count(figure: Span, reading: Reading) -> bool:
    if any(measure.unit and not measure.unit.singular for measure in measures_in(figure.text)):
        return False
    is_wanted = bool(closed.value_in("counting", " ".join(reading.before(figure))))
    if not reading.tagged(*QUANTITIES):
        leads = any(name.start == figure.end + 1 for name in reading.tagged(Tag.PRODUCT))
        return is_wanted or (reading.intent is Intent.ORDER and leads)
    # Beside other counts, it must stand by goods that have none.
    uncounted = [m for m in reading.mentions if m.tag is Tag.PRODUCT and not m.count]
    links = [reading.text[figure.end : mention.start] for mention in uncounted]
    if " " in links or " de " in links:  # "além de 8 postes"; "2 metros de brita, 3 de areia"
        lead = reading.before(figure)
        is_a_packs_size = any(each.isdecimal() for each in lead[-3:]) and lead[-1:] == ["de"]
        is_free = figure in reading.figures and not is_a_packs_size  # "2 latas de 18 coral"
        return is_free and (" " in links or lead in ([], ["e"]))
    before = [mention for mention in reading.mentions if mention.start < figure.start]
    follows = bool(before) and before[-1] in uncounted
    return follows and (is_wanted or figure.text.endswith(" unidades"))


def _with_asked_size(reading: Reading) -> Reading:
    """ "Arame de 500 metros" and "a de 4 de largura" name a size, and ask for none."""
    for span in reading.tagged(Tag.ASKED):
        lead, ends = reading.before(span), {name.end for name in reading.tagged(Tag.PRODUCT)}
        is_named = span.start - len(" de ") in ends or lead[-2:-1] in _THE_ONE
        is_told = (
            lead[-1:] == ["eh"]
            and span.end == len(reading.text)
            and reading.intent is Intent.LOOKUP
            and ends
        )
        if span.text[0].isdigit() and ((lead[-1:] == ["de"] and is_named) or is_told):
            return reading.retagged(span, Tag.MORE_ABOUT)
    return reading


def _with_missed_goods(reading: Reading, lexicon: ShopLexicon, *, is_first: bool) -> Reading:
    """A lookup asks for goods, and "um chuveiro desse de 5500" for no more of the last ones."""
    for span in reading.loose:
        is_goods = lexicon.has_noun(span.text) and not lexicon.is_counter(span.text)
        is_asked = reading.text.startswith("?", span.end) or reading.before(span)[-1:] in _ONE
        if is_goods and (is_asked or (is_first and reading.mentions)):
            return reading.retagged(span, Tag.PRODUCT)
    return reading


def _with_every_word(reading: Reading, lexicon: ShopLexicon) -> Reading:
    """Wherever it stands, a word or a figure that only some of the rows state narrows to them."""
    name, words, taken = reading.tagged(Tag.PRODUCT)[0], reading.mentions[0].words, []
    for span in *reading.stated_figures(), *reading.loose:
        link = closed.standard(reading.text[name.end : span.start])
        is_told = span.tag is Tag.VARIANT and link == "eh" and not _is_a_price(span, reading)
        if reading.text.startswith(_DOUBTS, span.end) and is_told:
            return reading.retagged(span, Tag.ASKED)
        if span.tag is Tag.EXCLUDED:
            taken += [span] * (link == "sem")
        elif is_told or _narrows(words, span, reading, lexicon):  # "o chuveiro é 220"
            taken.append(span._replace(tag=Tag.MORE_ABOUT))
            words = f"{words} {span.text}"
    return reading.with_spans([*reading.spans, *taken])


def _is_a_price(figure: Span, reading: Reading) -> bool:
    return bool(_PRICE.search(figure.text)) or reading.text.startswith(" centavo", figure.end)


def _narrows(name: str, span: Span, reading: Reading, lexicon: ShopLexicon) -> bool:
    word, longer = fold(span.text), f"{name} {span.text}"
    is_stated = _may_describe(name, span, reading, lexicon) and lexicon.confirms(longer, word)
    return is_stated and lexicon.count(longer) != lexicon.count(name)


def _may_describe(name: str, span: Span, reading: Reading, lexicon: ShopLexicon) -> bool:
    word, product = fold(span.text), reading.mentions[0]
    if span.tag is Tag.VARIANT:  # a figure
        return not lexicon.is_counter(word.split()[-1]) or reading.before(span)[-1:] == ["de"]
    if lexicon.is_counter(word):  # "o metro" only says how it is sold
        return bool(TIN.fullmatch(word)) and not (measures_in(name) or reading.tagged(Tag.ASKED))
    if sense_of(word) not in ("", "room") or not lexicon.is_of_lists(word) or topic_of(word):
        return False
    if span.start < product.start:  # story, unless the name lacks its noun
        return not lexicon.names_a_product(name)
    is_near = len(reading.text[product.end : span.start].split()) <= _LONGEST_LINK
    return is_near or not lexicon.has_noun(word)


def _lone_figure(reading: Reading) -> Span | None:
    """An order's only figure matters, though it went untagged or for a price: "quanto dá 800?"."""
    figures = reading.tagged(Tag.OFFER) or reading.stated_figures()
    is_lone = len(figures) == 1 and set(reading.spans) <= set(figures)
    if not is_lone or reading.confidence < UNSURE or _PRICE.search(reading.text):
        return None
    is_bare = not any(measure.unit for measure in measures_in(figures[0].text))
    is_a_size = reading.sizes(figures[0]) or reading.before(figures[0])[-1:] in (["do"], ["da"])
    return figures[0]._replace(tag=Tag.VARIANT if is_a_size else Tag.QUANTITY) if is_bare else None
