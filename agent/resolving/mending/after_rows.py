"""Reading a message after a lookup: it narrows the product shown, or goes back to another."""

import re
from dataclasses import replace

from agent.conversation.context import Context, Subject
from agent.reading import closed
from agent.reading.labels import LINE_NAMES, Intent, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.reading import UNSURE, Reading
from agent.resolving.mending.kinds import as_its_kind
from agent.resolving.mending.size_or_count import (
    as_a_count,
    counts_the_row,
    with_bare_figure,
    with_last_count,
)
from agent.resolving.phrases import confirms, is_variant
from agent.resolving.targets import terms
from agent.tools.details import topic_of
from agent.turns.scene import Scene
from agent.turns.turn import Act
from catalog.product import Kind
from index.changing import TIN

_ABOUT_GOODS = (Intent.ORDER, Intent.EDIT, Intent.PICK, Intent.DETAIL)
_MADE_FOR = re.compile(r" (?:p/ ?|para )(\D+)")


def after_rows(reading: Reading, scene: Scene, context: Context) -> Reading:
    subject, lexicon = context.subject, scene.reader.lexicon
    if subject is None or not context.is_browsing:
        return reading
    if counts_the_row(reading, subject, scene, context.awaiting):
        return as_a_count(reading, *closed.without("also", reading.text).split())
    reading = with_last_count(reading, subject, scene)
    reading = _without_reckoning(_with_earlier_subject(reading, subject, context), subject, lexicon)
    if (
        closed.value_in("both", reading.text)
        and closed.value_in("sort", reading.text) == "cheapest"
    ):
        return reading.with_spans(reading.tagged(Tag.SORT, Tag.ASKED)).meaning(Intent.PICK)
    if closed.value_in("another", reading.text) and not reading.tagged(Tag.PRODUCT):
        return reading.with_spans(reading.tagged(Tag.VARIANT, Tag.SORT)).meaning(Intent.MORE)
    if closed.value_in("brand", reading.text) == "same":
        return _in_its_brand(reading, subject, scene)
    if spans := as_its_kind(reading, subject, scene):
        reading = reading.with_spans(spans)
        asks = reading.tagged(Tag.ASKED) or (reading.intent is Intent.DETAIL and spans[1:])
        reading = reading.meaning(Intent.DETAIL if asks else Intent.PICK)
    elif _is_chat(reading, subject, lexicon):
        return reading.with_spans(()).meaning(reading.scores[1].intent)
    elif _only_counts(reading, subject, lexicon):
        return reading.meaning(Intent.ORDER)
    same = closed.value_in("same", reading.text) == "owner" and not TIN.search(reading.text)
    if same and [mention.tag for mention in reading.mentions] == [Tag.PRODUCT]:
        return _with_its_owner(reading, subject, scene)
    if reading.intent.act in (Act.FOLLOW_UP, Act.ORDER, Act.EDIT) and len(reading.mentions) == 1:
        return with_bare_figure(reading, subject, scene)
    is_unsure = reading.confidence < UNSURE and reading.intent is not Intent.ADVICE
    is_unsure = is_unsure or reading.intent is Intent.LOOKUP
    if is_unsure and _names_a_use(reading, subject, scene):
        return reading.meaning(Intent.PICK)
    return reading


def _with_earlier_subject(reading: Reading, subject: Subject, context: Context) -> Reading:
    """After other goods, "da enxada, duas" goes back to the enxada."""
    names = reading.tagged(Tag.PRODUCT, *LINE_NAMES)
    if names or reading.intent not in _ABOUT_GOODS:
        return reading
    own = set(terms(subject.phrase))
    nouns = {terms(earlier.phrase)[0] for earlier in context.earlier if terms(earlier.phrase)} - own
    words = {term for earlier in context.earlier for term in terms(earlier.phrase)} - own
    if subject.suggested and not reading.spans:  # "qual multímetro tem então?"
        words.update(terms(subject.phrase)[:1])
    known = words if closed.value_in("earlier", reading.text) else nouns
    said = reading.tagged(Tag.VARIANT, *[Tag.ASKED] * (len(reading.spans) == 1))
    named = [span for span in said if known.intersection(terms(span.text)[:1])]
    named = [span for span in named if not span.text[0].isdigit()]
    named += (s for s in reading.loose if s.tag is not Tag.EXCLUDED and words & set(terms(s.text)))
    if not named:
        return reading
    return reading.retagged(named[0], Tag.PRODUCT)


def _without_reckoning(reading: Reading, subject: Subject, lexicon: ShopLexicon) -> Reading:
    """The last figure of "então duas dá 100" is the customer's own total, and no size."""
    if [span.tag for span in reading.spans] != [Tag.QUANTITY, Tag.VARIANT]:
        return reading
    count, figure = reading.spans
    is_total = figure.text.isdecimal() and closed.value_in(
        "comes_to", reading.text[count.end : figure.start]
    )
    is_a_size = is_total and is_variant(figure.text, subject.phrase, lexicon)
    return reading.with_spans([count]) if is_total and not is_a_size else reading


def _in_its_brand(reading: Reading, subject: Subject, scene: Scene) -> Reading:
    row = scene.index.product(subject.focus)
    brand = row.attribute_texts.get(Kind.BRAND, "") if row else ""
    reading = reading.with_spans(s for s in reading.spans if topic_of(s.text) != [Kind.BRAND])
    if not (brand and reading.mentions):
        return reading
    *others, last = reading.mentions
    branded = replace(last, words=f"{last.words} {brand}")
    reading = reading.meaning(Intent.PICK) if reading.intent is Intent.DETAIL else reading
    return replace(reading, mentions=(*others, branded))


def _is_chat(reading: Reading, subject: Subject, lexicon: ShopLexicon) -> bool:
    """ "Massa, valeu" asks for no massa: the product has no such kind, and thanks came close."""
    if reading.intent is not Intent.PICK or [s.tag for s in reading.spans] != [Tag.VARIANT]:
        return False
    words, rival = reading.spans[0].text, reading.rival
    is_close = words.isalpha() and rival is not None and rival.act is Act.CHAT
    return is_close and not confirms(words, words, subject.phrase, lexicon)


def _only_counts(reading: Reading, subject: Subject, lexicon: ShopLexicon) -> bool:
    """ "Fechou, desce 15" orders what was shown, whatever else it sounds like."""
    if [span.tag for span in reading.spans] != [Tag.QUANTITY] or "?" in reading.text:
        return False
    figure = reading.spans[0].text
    is_bare = not closed.without("pointer", reading.text.replace(figure, ""))
    may_order = reading.intent in (Intent.CLOSE, Intent.DETAIL, Intent.PICK)
    return may_order and not (is_bare or is_variant(figure, subject.phrase, lexicon))


def _with_its_owner(reading: Reading, subject: Subject, scene: Scene) -> Reading:
    """After "câmara do carrinho", "o pneu dele" is the carrinho's."""
    part = reading.mentions[0]
    row = scene.index.product(subject.focus)
    made_for = _MADE_FOR.findall(row.name) if row else []
    kind = subject.phrase.partition(" ")[2]
    unbranded = scene.reader.lexicon.without_brands(kind)
    for owner in (f"de {subject.phrase}", kind, unbranded, *made_for):
        words = f"{closed.without('same', part.words)} {owner}"
        if owner and scene.reader.lexicon.finds(words, whole=True):
            return replace(reading, mentions=(replace(part, words=words),))
    is_earlier = closed.value_in("earlier", reading.text) or closed.value_in("price", reading.text)
    if reading.intent is Intent.DETAIL and not is_earlier:
        return reading.with_spans(reading.tagged(Tag.ASKED))  # "a bateria dela dura quanto tempo?"
    return reading


def _names_a_use(reading: Reading, subject: Subject, scene: Scene) -> bool:
    """After "qual tipo?", "é pra massa corrida" asks for no massa corrida."""
    if len(subject.listed) < 2 or len(reading.mentions) != 1:
        return False
    mention = reading.mentions[0]
    lead = closed.standard(reading.text[: mention.start]).split()
    is_for = "para" in lead[-2:] or (lead[:1] == ["eh"] and lead[-1] in ("de", "do", "da"))
    is_open = is_for or reading.confidence < UNSURE
    first = mention.words.partition(" ")[0]
    return is_open and bool(first) and confirms(first, first, subject.phrase, scene.reader.lexicon)
