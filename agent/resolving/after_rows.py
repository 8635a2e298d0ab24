"""Reading a message after a lookup: it narrows the product shown, or goes back to another."""

import re
from dataclasses import replace

from agent.conversation.context import Context, Subject
from agent.reading import closed
from agent.reading.labels import Intent, Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Count, Mention
from agent.reading.reading import UNSURE, Reading, Scored
from agent.reading.senses import NEVER_GOODS, sense_of, senses_in
from agent.resolving.phrases import confirms, is_variant
from agent.resolving.targets import terms
from agent.tools.details import topic_of
from agent.turns.scene import Scene
from agent.turns.turn import Act
from catalog.product import Kind
from index.results import Order
from units.amounts import read_quantity
from units.registry import SPELLINGS

_CALLS_A_PERSON = (Act.DISCOUNT, Act.PERSON, Act.CLOSE)
_ABOUT_GOODS = (Intent.ORDER, Intent.EDIT, Intent.PICK, Intent.DETAIL)
_NEAR = 4  # within a quarter
_LEAD_INS = {"e", "o", "a", "eh"}
_ASKS_FOR_ONE = {"e", "tem", "o", "a", "de"}
_PLAIN_SIZES = {Order.LARGEST: "grande", Order.SMALLEST: "pequeno"}  # of "grandona"
_IS_OF = re.compile(r" (?:é|eh) de (.+)")
_MADE_FOR = re.compile(r" (?:p/ ?|para )(\D+)")
_BEFORE_A_COUNT = (
    "quero",
    "preciso de",
    "precisar de",
    "manda",
    "ve",
    "separa",
    "leva",
    "levo",
    "levar",
    "poe",
)


def after_rows(reading: Reading, scene: Scene, context: Context) -> Reading:
    subject, lexicon = context.subject, scene.reader.lexicon
    if subject is None or not context.is_browsing:
        return reading
    reading = _with_earlier_subject(reading, subject, context)
    if closed.value_in("brand", reading.text) == "same":
        return _in_its_brand(reading, subject, scene)
    if spans := _as_its_kind(reading, subject, scene):
        reading = reading.with_spans(spans)
        asks = reading.tagged(Tag.ASKED) or (reading.intent is Intent.DETAIL and spans[1:])
        reading = reading.meaning(Intent.DETAIL if asks else Intent.PICK)
    elif _is_chat(reading, subject, lexicon):
        return reading.with_spans(()).meaning(reading.scores[1].intent)
    same = closed.value_in("same", reading.text) == "owner"
    if same and [mention.tag for mention in reading.mentions] == [Tag.PRODUCT]:
        return _with_its_owner(reading, subject, scene)
    if reading.intent.act in (Act.FOLLOW_UP, Act.ORDER, Act.EDIT) and len(reading.mentions) == 1:
        return _with_bare_figure(reading, subject, scene)
    is_unsure = reading.confidence < UNSURE and reading.intent is not Intent.ADVICE
    is_unsure = is_unsure or reading.intent is Intent.LOOKUP
    if is_unsure and _names_a_use(reading, subject, scene):
        return reading.meaning(Intent.PICK)
    return reading


def _with_earlier_subject(reading: Reading, subject: Subject, context: Context) -> Reading:
    """After other goods, "da enxada, duas" goes back to the enxada."""
    names = reading.tagged(Tag.PRODUCT, Tag.TARGET, Tag.REMOVE, Tag.KEEP)
    if names or reading.intent not in _ABOUT_GOODS:
        return reading
    own = set(terms(subject.phrase))
    nouns = {terms(earlier.phrase)[0] for earlier in context.earlier if terms(earlier.phrase)} - own
    words = {term for earlier in context.earlier for term in terms(earlier.phrase)} - own
    if subject.suggested and not reading.spans:  # "qual multímetro tem então?"
        words.update(terms(subject.phrase)[:1])
    named = [
        span for span in reading.tagged(Tag.VARIANT) if nouns.intersection(terms(span.text)[:1])
    ]
    named += (s for s in reading.loose if s.tag is not Tag.EXCLUDED and words & set(terms(s.text)))
    for asked in reading.tagged(Tag.ASKED):  # "multímetro quantos tem"
        name, _, rest = asked.text.partition(" ")
        if rest and not named and nouns.intersection(terms(name)):
            parts = (
                Span(Tag.PRODUCT, name, asked.start, asked.start + len(name)),
                asked._replace(text=rest, start=asked.end - len(rest)),
            )
            return reading.with_spans([*(s for s in reading.spans if s != asked), *parts])
    if not named:
        return reading
    others = (span for span in reading.spans if span != named[0])
    return reading.with_spans([*others, named[0]._replace(tag=Tag.PRODUCT)])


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


def _as_its_kind(reading: Reading, subject: Subject, scene: Scene) -> list[Span]:
    """Return the spans as sizes or kinds of the product, where its rows show that they are."""
    lexicon, spans = scene.reader.lexicon, reading.spans
    if not spans:
        return _untagged_kind(reading, subject, lexicon)
    if [span.tag for span in spans] == [Tag.SORT]:  # "o mais fraco, de 30"
        return [span for span in reading.stated_figures() if reading.before(span)[-1:] == ["de"]]
    if [span.tag for span in spans] == [Tag.VARIANT, Tag.ASKED] and "?" not in reading.text:
        gives_a_reason = not {"que", "porque"}.isdisjoint(reading.before(spans[1]))
        return [spans[0]] if gives_a_reason else []
    if len(spans) == 1 and _is_a_near_size(spans[0].text, reading, subject):
        return [spans[0]._replace(tag=Tag.VARIANT)]
    if spans[0].tag is Tag.QUANTITY:
        return _count_as_size(reading, subject, scene)
    if spans[0].tag is Tag.PRODUCT and reading.before(spans[0])[-2:] in (["o", "de"], ["a", "de"]):
        is_its_kind = lexicon.finds(scene.index.changed(subject.phrase, spans[0].text))
        return [spans[0]._replace(tag=Tag.VARIANT), *spans[1:]] if is_its_kind else []
    if reading.intent is Intent.PICK and (sizes := _with_every_figure(reading, subject, lexicon)):
        return sizes
    if len(spans) == 1 and (kind := _lone_kind(spans[0], reading, subject, lexicon)):
        return [kind]
    compared = reading.tagged(Tag.TARGET) if reading.intent is Intent.DETAIL else []
    kinds = [span for span in compared if is_variant(span.text, subject.phrase, lexicon)]
    return [s._replace(tag=Tag.VARIANT) if s in kinds else s for s in spans] if kinds else []


def _with_every_figure(reading: Reading, subject: Subject, lexicon: ShopLexicon) -> list[Span]:
    """A pick's figures are sizes, untagged or taken for prices, where the product has them."""
    others = [*reading.stated_figures(), *reading.tagged(Tag.OFFER)]
    sizes = [span for span in others if is_variant(span.text, subject.phrase, lexicon)]
    kept = [span for span in reading.spans if span not in sizes]
    return [*kept, *(span._replace(tag=Tag.VARIANT) for span in sizes)] if sizes else []


def _untagged_kind(reading: Reading, subject: Subject, lexicon: ShopLexicon) -> list[Span]:
    """As in "aqui a luz é 220"."""
    picks = reading.intent is Intent.PICK
    if picks and closed.value_in("sort", reading.text):
        return [Span(Tag.SORT, reading.text, 0, len(reading.text))]
    has_figure = reading.intent is Intent.DETAIL and reading.figures
    if not (picks or has_figure or reading.confidence < UNSURE):
        return []
    words = (s for s in reading.loose if s.tag is Tag.MORE_ABOUT and not lexicon.is_counter(s.text))
    for span in (*reading.stated_figures(), *words):
        if confirms(span.text, span.text, subject.phrase, lexicon):
            return [span._replace(tag=Tag.VARIANT)]
    return []


def _lone_kind(span: Span, reading: Reading, subject: Subject, lexicon: ShopLexicon) -> Span | None:
    def is_stated(words: str) -> bool:
        return confirms(words, words, subject.phrase, lexicon)

    intent, lead, is_unsure = reading.intent, reading.before(span), reading.confidence < UNSURE
    kind = span._replace(tag=Tag.VARIANT)
    match span.tag:
        case Tag.VARIANT if closed.value_of("sort", span.text):  # "o pequeno"
            plain = _PLAIN_SIZES.get(closed.order_in(span.text), "")
            if is_stated(span.text):
                return None
            is_named = plain and span.text.startswith(plain[:4]) and is_stated(plain)
            return kind._replace(text=plain) if is_named else span._replace(tag=Tag.SORT)
        case Tag.VARIANT | Tag.OPTION if topic_of(span.text) and intent is Intent.PICK:
            is_topic = span.text.isalpha() and not is_stated(span.text)  # "e a grossura?"
            return span._replace(tag=Tag.ASKED) if is_topic else None
        case Tag.VARIANT | Tag.PRODUCT if told := _IS_OF.search(span.text):  # "meu cano é de 32"
            return kind._replace(text=told[1]) if is_stated(told[1]) else None
        case Tag.VARIANT:
            takes_it = subject.suggested and intent is Intent.ADVICE  # "o de 70 serve, então"
            return kind if takes_it or (is_unsure and intent.act in _CALLS_A_PERSON) else None
        case Tag.PRODUCT if intent is Intent.LOOKUP:  # after sandpaper, "e de ferro?"
            is_elliptic = lead[-1:] in (["de"], ["para"]) and set(lead[:-1]) <= _LEAD_INS
            is_answer = len(subject.listed) > 1 and span.text == reading.text and " " in span.text
            if (is_elliptic or is_answer) and is_stated(span.text):
                return kind
            size = span.text.partition(" de ")[2]  # after couplings, "pro cano de 20"
            is_for = lead[-1:] == ["para"] or lead[-2:] == ["para", "o"]
            is_sized = is_for and set(lead) <= {"para", *_LEAD_INS} and size and is_stated(size)
            return kind._replace(text=size) if is_sized else None
        case Tag.EXCLUDED | Tag.REMOVE if "sem" in lead[-2:]:
            words = f"sem {span.text}"
            return (
                kind._replace(text=words) if is_stated(words) else span._replace(tag=Tag.EXCLUDED)
            )
        case Tag.ASKED if lead[-1:] == ["com"] and "?" not in reading.text and "que" in lead:
            return kind if is_stated(span.text) else None  # "prefiro a que vem com cabo"
        case Tag.OFFER | Tag.ASKED if not topic_of(span.text):  # "150 tem?", "vermelho?"
            said = closed.standard(reading.text.replace(span.text, "")).split()
            others = {word for word in said if sense_of(word) not in NEVER_GOODS}
            is_told = (is_unsure or len(subject.listed) > 1) and "?" not in reading.text
            is_bare = others <= _ASKS_FOR_ONE or (is_told and (is_unsure or "eh" in lead))
            return kind if is_bare and is_variant(span.text, subject.phrase, lexicon) else None
    return None


def _count_as_size(reading: Reading, subject: Subject, scene: Scene) -> list[Span]:
    """After tapes, "50 metros" is no quantity, and after boots neither is the 42 of "42 café"."""
    first, *others = reading.spans
    lexicon, words = scene.reader.lexicon, reading.text[first.start : reading.spans[-1].end]
    is_one = " ".join(span.text for span in reading.spans) == words
    is_ordered = not senses_in(reading.text).isdisjoint(("want", "write_down", "cost"))
    if not others or not is_one or is_ordered or closed.value_in("price", reading.text):
        return []
    rows = filter(None, map(scene.index.product, subject.listed))
    if others[0].tag is Tag.COUNTER or others[0].text.lower() in SPELLINGS:
        unit = others[0].text
        is_size = unit.lower() in SPELLINGS and not any(
            scene.counting.counts(unit, row.unit) for row in rows
        )
    else:
        is_kind = others[0].tag is Tag.VARIANT
        is_size = is_kind and not lexicon.finds(scene.index.changed(subject.phrase, others[0].text))
    is_size = is_size and confirms(words, words, subject.phrase, lexicon)
    return [Span(Tag.VARIANT, words, first.start, first.start + len(words))] if is_size else []


def _is_a_near_size(figure: str, reading: Reading, subject: Subject) -> bool:
    """After boots of 42, neither "45 tem?" nor "e 38, pra patroa" asks for so many pairs."""
    said = closed.standard(reading.text).split()
    is_bare = "tem" in said and set(said) <= {*_ASKS_FOR_ONE, figure, "nao", "ne", "ai"}
    is_bare = is_bare or (said[:2] == ["e", figure] and said[2:3] in ([], ["para"]))
    sizes = (int(term) for term in terms(subject.phrase) if term.isdecimal())
    return (
        is_bare
        and figure.isdecimal()
        and any(abs(size - int(figure)) * _NEAR <= size for size in sizes)
    )


def _is_chat(reading: Reading, subject: Subject, lexicon: ShopLexicon) -> bool:
    """ "Massa, valeu" asks for no massa: the product has no such kind, and thanks came close."""
    if reading.intent is not Intent.PICK or [s.tag for s in reading.spans] != [Tag.VARIANT]:
        return False
    rivals = (s for s in reading.scores[1:2] if s.confidence > reading.confidence / 2)
    words = reading.spans[0].text
    is_close = words.isalpha() and any(rival.intent.act is Act.CHAT for rival in rivals)
    return is_close and not confirms(words, words, subject.phrase, lexicon)


def _with_its_owner(reading: Reading, subject: Subject, scene: Scene) -> Reading:
    """After "câmara do carrinho", "o pneu dele" is the carrinho's."""
    part = reading.mentions[0]
    row = scene.index.product(subject.focus)
    made_for = _MADE_FOR.findall(row.name) if row else []
    for owner in (f"de {subject.phrase}", subject.phrase.partition(" ")[2], *made_for):
        words = f"{closed.without('same', part.words)} {owner}"
        if owner and scene.reader.lexicon.finds(words, whole=True):
            return replace(reading, mentions=(replace(part, words=words),))
    if reading.intent is Intent.DETAIL and not closed.value_in("price", reading.text):
        return reading.with_spans(())  # "a bateria dela dura quanto tempo?"
    return reading


def _with_bare_figure(reading: Reading, subject: Subject, scene: Scene) -> Reading:
    """A number alone is a place in the list, or a size that the product has, or else a count."""
    text = " ".join(
        w for w in reading.text.split() if sense_of(closed.standard(w)) not in NEVER_GOODS
    )
    figure, said = closed.without("pointer", text), reading.mentions[0].words
    lead = closed.standard(reading.text).partition(f" {said}")[0]
    if said.isdecimal() and lead.endswith(_BEFORE_A_COUNT):
        count = Count(said, read_quantity(said))
        return replace(reading, scores=(Scored(Intent.ORDER, 1),), mentions=(Mention(count=count),))
    first = reading.mentions[0]  # the 2 of "2 dessas" is a count
    is_option = first.tag is Tag.OPTION and (len(subject.listed) > 1 or bool(first.count))
    if is_option or not figure.isdecimal():
        return reading
    is_bare = text.strip(" .,!") == figure
    is_place = is_bare and 0 < int(figure) <= len(subject.listed) > 1
    is_pointed_to = not is_bare and not (
        first.count and "me" in reading.text.lower().split()
    )  # "me dá 6"
    if is_place or is_pointed_to or is_variant(figure, subject.phrase, scene.reader.lexicon):
        mention, intent = Mention(Tag.VARIANT, figure), Intent.PICK
    else:
        mention, intent = Mention(count=Count(figure, read_quantity(figure))), Intent.ORDER
    return replace(reading, scores=(Scored(intent, 1),), mentions=(mention,))


def _names_a_use(reading: Reading, subject: Subject, scene: Scene) -> bool:
    """After "qual tipo?", "é pra massa corrida" asks for no massa corrida."""
    if len(subject.listed) < 2 or len(reading.mentions) != 1:
        return False
    mention = reading.mentions[0]
    is_for = "para" in closed.standard(reading.text[: mention.start]).split()[-2:]
    is_open = is_for or reading.confidence < UNSURE
    first = mention.words.partition(" ")[0]
    return is_open and bool(first) and confirms(first, first, subject.phrase, scene.reader.lexicon)
