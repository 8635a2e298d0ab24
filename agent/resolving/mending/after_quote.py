"""Reading a message beside an open quote: an edit changes something, and removes only when sure."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import QUANTITIES, Intent, Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.reading import UNSURE, Reading, Scored
from agent.reading.senses import senses_in
from agent.resolving.mending.missed import with_a_part, with_what_was_missed
from agent.resolving.mending.removing import REMOVING
from agent.resolving.targets import line_nouns, terms
from agent.turns.turn import Act
from units.amounts import Quantity, read_quantity

_UNLIKELY = 0.3
_OFTEN_AN_EDIT = (Act.DISCOUNT, Act.CHAT, Act.OTHER)
_CHANGES = (*QUANTITIES, Tag.TIMES, Tag.VARIANT)
_MONEY = re.compile(r"[$%,]|rea(?:l|is)|conto|pila|por ?cento", re.IGNORECASE)
_AND_SO_MANY = re.compile(r"e (\d+(?: ?[^\W\d]+)?) ?\??", re.IGNORECASE)  # "e 250 metros?"
_BECOMES = re.compile(
    r" (?:s[ãa]o|é|eh|ficam?) de (?=\S)| (?:sobe |baixa |passa )?(?P<to>pa?ra) (?=\d+$)"
)
_TWO_SIZES = re.compile(r" (?:é|eh) (?:de )?(\d+ (?:pa?ra|por) \d+)\b(?![/.,]\d)")
_NAMES = (Tag.PRODUCT, Tag.TARGET, Tag.VARIANT, Tag.REMOVE)
_MAY_STATE = (Intent.LOOKUP, Intent.EDIT, Intent.PICK)
_NOUN_AND_SIZE = re.compile(r"[^\W\d]+ \d+")
_BY = {"pela", "pelo", "por", "para"}
_THOSE = (["as"], ["os"], ["das"], ["dos"])
_OF = (["de"], ["da"], ["do"])


def after_quote(reading: Reading, lexicon: ShopLexicon, context: Context) -> Reading:
    if _edits_beside(reading, context):
        asked = [reading.intent] * (reading.intent is not Intent.RETURNS)
        reading = replace(reading.meaning(Intent.EDIT), sides=(*asked, *reading.sides))
    if _recounts(reading, context):
        count = reading.spans[0]._replace(tag=Tag.QUANTITY)
        return reading.with_spans([count]).meaning(Intent.EDIT, UNSURE)
    may_recount = not context.is_browsing and reading.intent not in (Intent.EDIT, Intent.ORDER)
    if may_recount and (other := _AND_SO_MANY.fullmatch(reading.text)):
        figure = Span(Tag.VARIANT, other[1], *other.span(1))
        return reading.with_spans([figure]).meaning(Intent.EDIT)
    is_bare = {span.tag for span in reading.spans} in ({Tag.KEEP}, {Tag.TARGET})
    if is_bare and reading.intent.act is Act.EDIT and closed.value_in("price", reading.text):
        name = reading.spans[0]._replace(tag=Tag.TARGET)  # "quanto fica só a pá?"
        return reading.with_spans([name]).meaning(Intent.DETAIL)
    if reading.intent is Intent.DETAIL and not (reading.mentions or context.is_browsing):
        return _with_its_line(reading, context)
    floor = UNSURE if reading.intent.act in _OFTEN_AN_EDIT else _UNLIKELY
    is_open = reading.confidence < floor
    is_other = "?" in reading.text and reading.intent.act is Act.POLICY
    is_other = is_other or closed.value_in("price", reading.text) == "named"
    is_open = is_open and not (is_other or reading.tagged(Tag.OFFER, Tag.PAY, Tag.ADDRESS))
    if reading.intent is not Intent.EDIT and (context.is_browsing or not is_open):
        is_an_order = reading.intent is Intent.ORDER and not context.is_browsing
        return with_a_part(reading) if is_an_order else reading
    reading = _without_old_size(reading, context)
    spans = (
        part
        for span in _without_old_count(reading, context)
        for part in _name_and_change(span, reading)
    )
    reading = _retagged(_with_reductions(reading.with_spans(spans)))
    reading = _retagged(with_what_was_missed(reading, lexicon, context))
    is_changed = reading.tagged(*_CHANGES) and reading.intent.act is not Act.ORDER
    return reading.meaning(Intent.EDIT, UNSURE) if is_changed else reading


def _edits_beside(reading: Reading, context: Context) -> bool:
    """In "tira a cal. Aceita cartão?" the change comes first, and the question is answered too."""
    nouns = line_nouns(context)
    named = [m for m in reading.mentions if terms(m.words)[:1] in nouns]
    if reading.intent is Intent.RETURNS:  # "dá pra trocar os 2 canos por 5 luvas?"
        return bool(named) and any(m.count for m in reading.mentions if m not in named)
    is_changed = any(m.tag is Tag.REMOVE or (m.tag is Tag.TARGET and m.count) for m in named)
    return reading.intent.act is Act.POLICY and is_changed


def _recounts(reading: Reading, context: Context) -> bool:
    """ "Faz a conta com 500" gives another quantity, as does an offer that is no likely price."""
    if reading.intent not in (Intent.TOTAL, Intent.DISCOUNT) or len(reading.spans) != 1:
        return False
    span, senses = reading.spans[0], senses_in(reading.text)
    figure, lead = read_quantity(span.text), reading.before(span)
    if not isinstance(figure, Quantity) or figure.value % 1 or _MONEY.search(span.text):
        return False
    if reading.intent is Intent.TOTAL:
        return span.tag is not Tag.PAY and (lead == ["e"] or lead[-1:] in (["com"], ["para"]))
    lines = context.sale.priced
    if span.tag is not Tag.OFFER or len(lines) != 1 or senses & {"removal", "decrease"}:
        return lead == ["e"]
    prices = (lines[0].price, lines[0].price * lines[0].quantity)
    is_a_price = any(price / 2 <= figure.value <= price for price in prices)
    return not is_a_price and lines[0].quantity / 2 <= figure.value <= lines[0].quantity * 3


def _with_its_line(reading: Reading, context: Context) -> Reading:
    """ "Quantos flap tem no estoque?" asks about the line that has the word."""
    known = {term for line in context.lines for term in terms(line.phrase)}
    named = [span for span in reading.loose if known.intersection(terms(span.text))]
    if not named:  # "deu quanto?"
        is_total = not reading.spans and (
            reading.rival is Intent.TOTAL and "tem" not in closed.standard(reading.text).split()
        )
        return reading.meaning(Intent.TOTAL) if is_total else reading
    rest = Span(Tag.ASKED, reading.text.replace(named[0].text, ""), named[0].end, named[0].end)
    return reading.with_spans([named[0]._replace(tag=Tag.TARGET), *(reading.spans or [rest])])


def _without_old_size(reading: Reading, context: Context) -> Reading:
    """In "é de 20, não de 25" and "é 42, a 40 aperta" the last size is the one that goes."""
    sizes = [s for s in reading.tagged(Tag.VARIANT, Tag.EXCLUDED) if s.text[0].isdigit()]
    if not sizes:
        return reading
    last, is_counted = sizes[-1], bool(reading.tagged(*QUANTITIES))
    is_had = any(set(terms(last.text)) <= set(terms(line.phrase)) for line in context.lines)
    is_alone = reading.spans == (last,) and not reading.stated_figures()
    if is_had and is_alone and reading.mentions[0].without and context.lines[1:]:
        return reading.retagged(last, Tag.REMOVE)  # "não quero o de 100"
    is_second = sizes[1:] and not is_counted and _BY.isdisjoint(reading.before(last)[-3:])
    is_faulted = is_counted and reading.text.startswith((" não ", " nao "), last.end)
    is_denied = reading.denies(last) and not is_counted and (sizes[1:] or reading.figures)
    others = (span for span in reading.spans if span != last)
    is_old = is_denied or (is_had and (is_second or is_faulted))
    return reading.with_spans(others) if is_old else reading


def _without_old_count(reading: Reading, context: Context) -> list[Span]:
    """In "das 10 lâmpadas faz 6" and "40 é muito, 25" the first figure only says which line."""
    spans = list(reading.spans)
    counted = [(mention, mention.count) for mention in reading.mentions if mention.count]
    for (old, count), (new, _) in pairwise(counted):
        noun, said = terms(old.words)[:1], terms(count.said)
        lines = (line for line in context.lines if noun in ((), terms(line.phrase)[:1]))
        is_had = any(said == (str(line.quantity),) for line in lines) and old.start == count.start
        lead = closed.standard(reading.text[: count.start]).split()[-1:]
        is_old = (is_had and lead != ["para"]) or lead in _THOSE
        is_recounted = new.tag in (None, Tag.VARIANT) and old.tag is not Tag.VARIANT
        if is_old and is_recounted and count.how is Tag.QUANTITY:
            spans = [span for span in spans if not count.start <= span.start < count.end]
    return spans


def _name_and_change(span: Span, reading: Reading) -> Iterator[Span]:
    """Part "os tubos são de 50" and "o azul pra 35"."""
    link = _BECOMES.search(span.text) if span.tag in _NAMES else None
    if link is None:
        yield span
        return
    is_count = link["to"] and not senses_in(reading.text).isdisjoint(("increase", "decrease"))
    tag = Tag.QUANTITY if is_count else Tag.VARIANT
    yield Span(Tag.TARGET, span.text[: link.start()], span.start, span.start + link.start())
    yield Span(tag, span.text[link.end() :], span.start + link.end(), span.end)


def _with_reductions(reading: Reading) -> Reading:
    """In "a redução é 100 pra 50" both figures are the new size."""
    found = _TWO_SIZES.search(reading.text)
    if found is None or not any(span.end <= found.start() for span in reading.tagged(Tag.TARGET)):
        return reading
    others = (s for s in reading.spans if not found.start(1) <= s.start < found.end())
    return reading.with_spans([*others, Span(Tag.VARIANT, found[1], *found.span(1))])


def _retagged(reading: Reading) -> Reading:
    return reading.with_spans(span._replace(tag=_tag_of(span, reading)) for span in reading.spans)


def _tag_of(span: Span, reading: Reading) -> Tag:
    before, senses = reading.before(span), senses_in(reading.text)
    counts = reading.tagged(Tag.QUANTITY, Tag.COUNTER)
    counted = (reading.text[count.end : span.start].strip() for count in counts)
    if span.tag is Tag.VARIANT and before[-2:-1] in (["lugar"], ["vez"]) and before[-1:] in _OF:
        return Tag.TARGET  # "o cinza no lugar do preto"
    is_sized = span.text.isdecimal() and any([gap] in _OF for gap in counted)
    if span.tag is Tag.QUANTITY and span.text.isdecimal() and reading.sizes(span):
        return span.tag if reading.tagged(Tag.COUNTER) else Tag.VARIANT  # "é de 30"
    is_moved = reading.tagged(Tag.MINUS) and before[-1:] == ["para"] and len(reading.mentions) == 2
    if span.tag is Tag.QUANTITY and is_moved and not reading.tagged(Tag.VARIANT):
        return Tag.VARIANT  # "passa 4 dos tês pra 20"
    if span.tag in (Tag.TARGET, Tag.OFFER, Tag.PRODUCT) and is_sized:
        return Tag.VARIANT  # "20 de 25"
    if span.tag in (Tag.OFFER, Tag.BUDGET) and span.text.isdecimal() and reading.tagged(Tag.TARGET):
        is_a_count = before[-1:] == ["para"] and not reading.tagged(*QUANTITIES)
        return Tag.QUANTITY if is_a_count and reading.rival is None else span.tag
    if span.tag is Tag.QUANTITY and len(reading.spans) == 1 and "decrease" in senses:
        return span.tag if before[-1:] in (["para"], ["a"]) else Tag.MINUS  # "sobraram 4, abate"
    if span.tag is Tag.PLUS and _is_more_in_story(reading):
        return Tag.QUANTITY
    if span.tag is not Tag.REMOVE or not senses.isdisjoint(REMOVING):
        return span.tag
    if span.text.isdecimal() and before[-1:] in ([], ["com"]) and len(reading.spans) == 1:
        return Tag.QUANTITY  # "não, 10"
    is_wanted = before[-2:-1] in (["quer"], ["quero"]) and "nao" not in before
    return Tag.TARGET if is_wanted else span.tag


def _is_more_in_story(reading: Reading) -> bool:
    """In "o muro vai subir mais, então 900 bloco" the word for more is not the quantity's."""
    lead = reading.text[: reading.tagged(Tag.PLUS)[0].start]
    own = reading.text[len(lead) - len(closed.last_clause(lead)) :]
    return bool(closed.value_in("on_top", lead)) and not closed.value_in("on_top", own)


def with_stated_kinds(reading: Reading, lexicon: ShopLexicon, context: Context) -> Reading:
    """ "Areia fina" says which sand the quote's "areia" is. It is no new search, and no removal."""
    if (
        _NOUN_AND_SIZE.fullmatch(reading.text)
        and reading.tagged(Tag.VARIANT)
        and context.cursor is None
    ):
        name = Span(Tag.PRODUCT, reading.text, 0, len(reading.text))
        if lexicon.starts_with_noun(name.text) and not _adds_to_a_line(name.text, lexicon, context):
            return reading.with_spans([name]).meaning(Intent.LOOKUP)
    names = reading.tagged(Tag.PRODUCT, Tag.TARGET, Tag.REMOVE)
    is_plain = len(names) == len(reading.spans) and "?" not in reading.text
    if context.is_browsing or not (names and is_plain) or reading.intent not in _MAY_STATE:
        return reading
    rest = reading.text
    for span in names:
        rest = rest.replace(span.text, " ")
    if closed.without("stating", rest):
        return reading
    stated = reading.with_spans(span._replace(tag=Tag.PRODUCT) for span in names)
    if all(_adds_to_a_line(span.text, lexicon, context) for span in names):
        return replace(stated, scores=(Scored(Intent.EDIT, 1),), removes=False)
    known = {term for line in context.lines for term in terms(line.phrase)}
    is_other = names == reading.tagged(Tag.REMOVE) and not known.issuperset(terms(names[0].text))
    if is_other and lexicon.starts_with_noun(names[0].text) and lexicon.finds(names[0].text):
        return replace(stated, scores=(Scored(Intent.LOOKUP, 1),), removes=False)
    return reading


def _adds_to_a_line(words: str, lexicon: ShopLexicon, context: Context) -> bool:
    """Another size, as in "joelho 32" beside a "joelho 25", may as well be wanted besides."""
    noun, _, kind = words.partition(" ")
    own = [line.phrase for line in context.lines if terms(line.phrase)[:1] == terms(noun)]
    if len(own) != 1 or not kind:
        return False
    longer = lexicon.index.refine(own[0], kind)
    return set(terms(own[0])) < set(terms(longer)) and lexicon.confirms(longer, kind)
