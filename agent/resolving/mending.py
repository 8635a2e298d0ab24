"""The reader sees no conversation and no rows. Here its reading is held against both."""

import re
from dataclasses import replace
from operator import attrgetter

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import QUANTITIES, Intent, Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.reading import UNSURE, Reading, Scored
from agent.reading.senses import WRONGS, sense_of, senses_in
from agent.resolving.after_quote import after_quote, unless_denied
from agent.resolving.after_rows import after_rows
from agent.resolving.questions import asks_for_goods, with_its_question
from agent.resolving.targets import terms
from agent.turns.scene import Scene
from agent.turns.turn import Act
from index.changing import TIN
from units.registry import SPELLINGS
from units.scanner import measures_in
from units.text import fold

_CONSONANTS = re.compile(r"[b-df-hj-np-tv-z]{4,}(?: [b-df-hj-np-tv-z]+)*")
_SAME = re.compile(r"\bmesm[oa]\b", re.IGNORECASE)
_STOP = re.compile(r"[,.;?!\n]|\b(?:e|ou|sem|n[aã]o)\b")
_FOR = ("para o", "para a", "para meu", "para minha")
_THAT_ONE = (["o"], ["a"], ["um"], ["uma"], ["desse"], ["daquele"], ["aquele"])
_TIN_OF = re.compile(
    rf"\b[oa] (?P<tin>{TIN.pattern})(?:(?: de)? (?P<size>\d[\d,]*(?: ?[a-z]+)?))? d[eao] $", re.I
)
_PAST = ("bought", "arrived")
_GRIEVANCES = {"angry", "damaged"}
_PRICE = re.compile(r"\d[.,]\d\d$|r\$|reais", re.IGNORECASE)
_WITHOUT_GOODS = (Act.CHAT, Act.OTHER, Act.ADVICE, Act.DISCOUNT, Act.TOTAL)
_CLOSE = 4  # a rival with a quarter of the confidence
_SURE_OF_A_TOTAL = 0.6
_SURE_OF_CHAT = 0.9
_POINTERS = ("o", "a", "os", "as", "de", "do", "da", "dos", "das", "por", "pelo", "pela", "eh")


def mended(reading: Reading, scene: Scene, context: Context) -> Reading:
    if reading.confidence < _SURE_OF_CHAT and _is_noise(reading, scene):
        return reading.meaning(Intent.UNCLEAR)
    lexicon = scene.reader.lexicon
    reading = reading.meaning(_intent_that_fits(reading, lexicon, context), UNSURE)
    if reading.intent is Intent.REMARK and reading.confidence < _SURE_OF_CHAT:
        reading = _unless_goods(reading, lexicon)
    if context.subject or context.lines:
        nouns = {terms(line.phrase)[:1] for line in context.lines}
        reading = reading.with_spans(
            s for s in reading.spans if terms(s.text) in nouns or not _is_talk(s, reading, lexicon)
        )
        reading = _with_believed_price(reading)
    if context.lines:
        reading = after_quote(reading, lexicon, context)
    is_asking = reading.intent.act in (Act.LOOKUP, Act.FOLLOW_UP, Act.ORDER)
    reading = _with_wanted_count(reading) if is_asking else reading
    reading = _with_its_tin(_with_what_was_left(reading, lexicon), lexicon)
    reading = _with_its_goods(reading, scene)
    if reading.intent in (Intent.EDIT, Intent.CLEAR):
        reading = unless_denied(reading)
    if context.subject or context.lines:
        reading = _with_name_as_counter(reading, scene, context)
    reading = after_rows(reading, scene, context)
    is_same_size = closed.value_in("same", reading.text) == "size"
    return _with_same_size(reading, context) if is_same_size else reading


def _is_noise(reading: Reading, scene: Scene) -> bool:
    """Keys pressed at random have no vowel, and are no shorthand that anyone uses."""
    words = closed.standard(reading.text)
    if not _CONSONANTS.fullmatch(words) or "kk" in words:
        return False
    return not any(map(scene.reader.lexicon.role, words.split()))


def _intent_that_fits(reading: Reading, lexicon: ShopLexicon, context: Context) -> Intent:
    """The likeliest intent gives way where the shop or the conversation leaves it nothing to do."""
    intent, (rival, odds) = reading.intent, reading.scores[:2][-1]
    if intent is Intent.ORDER and _is_a_grievance(reading):
        return Intent.COMPLAINT
    if intent is Intent.TOTAL and not context.lines:
        is_unsure = rival.act in (Act.CHAT, Act.OTHER) and reading.confidence < _SURE_OF_A_TOTAL
        return rival if is_unsure or rival is Intent.DELIVERY else intent
    if intent in (Intent.PICK, Intent.EDIT) and closed.value_of("assent", reading.text):  # "joia"
        return Intent.REMARK
    opens_with_goods = any(span.start == 0 for span in reading.tagged(Tag.PRODUCT))
    if intent.act is Act.POLICY and rival is Intent.LOOKUP and opens_with_goods:
        return rival if odds * _CLOSE > reading.confidence else intent
    if intent is Intent.EDIT and not reading.spans and rival.act is Act.CHAT:
        return rival if odds * _CLOSE > reading.confidence else intent
    if intent is not Intent.LOOKUP:
        return intent
    words, senses = closed.standard(reading.text).split(), senses_in(reading.text)
    if rival is Intent.ESTIMATE and words[:1] == ["quantos"] and "para" in words:
        return rival
    if rival is Intent.COMPLAINT and _GRIEVANCES & senses and not senses.isdisjoint(_PAST):
        wants_more = "want" in senses and "angry" not in senses
        return intent if wants_more or closed.value_in("price", reading.text) else rival
    is_seconded = {
        Intent.OTHER: "pastime" in senses,
        Intent.COMPLAINT: "bought" in senses and not senses.isdisjoint(WRONGS),
    }.get(rival)
    is_close = odds * _CLOSE > reading.confidence and rival.act in _WITHOUT_GOODS
    if not (is_seconded or is_close):
        return intent
    names = [
        m.words
        for m in reading.mentions
        if m.tag is Tag.PRODUCT and sense_of(fold(m.words)) != "room"
    ]
    is_goods = any(lexicon.has_noun(name) or lexicon.finds(name) for name in names)
    return intent if is_goods else rival


def _unless_goods(reading: Reading, lexicon: ShopLexicon) -> Reading:
    """ "Poxa. Facão então" is no mere remark."""
    for span in (*reading.tagged(Tag.PRODUCT, Tag.VARIANT), *reading.loose)[:1]:
        ends_it = (
            closed.standard(reading.text[span.end :]) == "entao" or reading.text[span.end :] == "?"
        )
        if (
            ends_it
            and sense_of(fold(span.text)) != "praise"
            and lexicon.finds(span.text, whole=True)
        ):
            return reading.with_spans([span._replace(tag=Tag.PRODUCT)]).meaning(Intent.LOOKUP)
    return reading


def _is_a_grievance(reading: Reading) -> bool:
    """The quantity of "levei 3 refletores e já queimaram" is no order."""
    counts = reading.tagged(Tag.QUANTITY)
    leads = (reading.before(span)[-1:] for span in counts)
    if not (counts and all(lead and sense_of(lead[0]) in _PAST for lead in leads)):
        return False
    senses = senses_in(reading.text)
    return "write_down" not in senses and not senses.isdisjoint(WRONGS)


def _is_talk(span: Span, reading: Reading, lexicon: ShopLexicon) -> bool:
    """Beside a quantity or a question, a foreign word that nothing points to is no name."""
    word, asks = closed.standard(span.text), reading.intent is Intent.DETAIL
    if span.tag is Tag.PRODUCT and asks and reading.tagged(Tag.ASKED):  # "como é a estampa?"
        return not (lexicon.has_noun(word) or lexicon.finds(span.text))
    if span.tag not in (Tag.VARIANT, Tag.TARGET):
        return False
    if word in ("metro", "quilo", "unidade"):  # "e o metro, tá quanto?"
        return span.tag is Tag.VARIANT
    if any(lead in _POINTERS for lead in reading.before(span)[-1:]):
        return False
    if sense_of(word) in ("write_down", "settle"):  # the verbs of "bota a de 310" and "são 14"
        return True
    if not (asks or reading.tagged(*QUANTITIES)):
        return False
    is_foreign = word.isalpha() and not lexicon.is_of_lists(word) and not lexicon.is_brand(word)
    if not is_foreign or closed.place_in(span.text) or not closed.without("pointer", span.text):
        return False
    return bool(sense_of(word)) or not lexicon.finds(span.text)


def _with_believed_price(reading: Reading) -> Reading:
    """ "Não era 39,95?" asks for the price, whether or not the figure was tagged."""
    prices = [span for span in reading.figures if _PRICE.search(span.text)]
    if reading.intent is Intent.REMARK and reading.tagged(Tag.OFFER):  # "39,50 tá bom"
        return reading.meaning(Intent.DETAIL)
    if reading.intent is not Intent.DETAIL or reading.spans or not prices:
        return reading
    return reading.with_spans([prices[0]._replace(tag=Tag.OFFER)])


def _with_what_was_left(reading: Reading, lexicon: ShopLexicon) -> Reading:
    """A size is never dropped, nor a word of the same sentence that the product's rows state."""
    names = reading.tagged(Tag.PRODUCT)
    if (
        reading.intent not in (Intent.LOOKUP, Intent.ORDER)
        or len(reading.mentions) != 1
        or not names
    ):
        return reading
    name, words = names[0], reading.mentions[0].words
    taken: list[Span] = []
    for span in sorted((*reading.loose, *reading.stated_figures()), key=attrgetter("start")):
        if span.start < name.end or (span.text.isalpha() and lexicon.is_counter(span.text)):
            continue
        lead, gap = reading.before(span), reading.text[(taken or names)[-1].end : span.start]
        if span.tag is Tag.EXCLUDED:
            taken += [span] * (gap.split() == ["sem"])
            continue
        is_size = span.tag is Tag.VARIANT and lead[-1:] == ["de"]
        is_use = reading.intent is Intent.LOOKUP and closed.standard(gap) in _FOR
        is_near = (len(gap.split()) < 2 or is_use) and sense_of(fold(span.text)) in ("", "room")
        is_open = (is_size or is_near) and not _STOP.search(gap)
        is_stated = is_open and lexicon.confirms(f"{words} {span.text}", span.text)
        is_told = span.tag is Tag.VARIANT and closed.standard(gap) == "eh"  # "o chuveiro é 220"
        if is_told and reading.text.startswith(" ou ", span.end):  # "é 110 ou 220?"
            return reading.with_spans([*reading.spans, span._replace(tag=Tag.ASKED)])
        is_pointed_to = is_size and lead[-2:-1] in _THAT_ONE and not measures_in(words)
        if is_stated or is_pointed_to or (is_told and not _PRICE.search(span.text)):
            taken.append(span._replace(tag=Tag.MORE_ABOUT))
            words = f"{words} {span.text}"
    return reading.with_spans([*reading.spans, *taken])


def _with_wanted_count(reading: Reading) -> Reading:
    """The figure of "preciso de 3" is no size."""
    sizes = (
        []
        if reading.tagged(*QUANTITIES)
        else reading.tagged(Tag.VARIANT, Tag.MORE_ABOUT, Tag.OPTION)
    )
    for span in sizes:
        if span.text.isdecimal() and closed.value_in("counting", " ".join(reading.before(span))):
            spans = (s._replace(tag=Tag.QUANTITY) if s == span else s for s in reading.spans)
            return reading.with_spans(spans).meaning(Intent.ORDER)
    return reading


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


def _with_its_goods(reading: Reading, scene: Scene) -> Reading:
    intent, lexicon = reading.intent, scene.reader.lexicon
    if intent in (Intent.ORDER, Intent.EDIT) and (count := _lone_count(reading)):
        return reading.with_spans([count])
    if intent is Intent.TOTAL and any(m.count and m.words for m in reading.mentions):
        return replace(reading, scores=(Scored(Intent.ORDER, 1),))  # "com mais 2 dá quanto?"
    is_lone = intent is Intent.LOOKUP and not reading.mentions
    if (intent is Intent.DETAIL or is_lone) and len(reading.tagged(Tag.ASKED)) == 1:
        return asks_for_goods(reading, scene)
    if [m.words.isdecimal() and not lexicon.is_code(m.words) for m in reading.mentions] == [True]:
        figure = reading.mentions[0]  # alone, it names no product
        figure = replace(figure, tag=Tag.VARIANT) if figure.tag is Tag.PRODUCT else figure
        reading = replace(reading, mentions=(figure,))
    return with_its_question(reading, scene) if reading.mentions else reading


def _lone_count(reading: Reading) -> Span | None:
    """An order's only figure counts, though it went untagged or for a price: "quanto dá 800?"."""
    figures = reading.tagged(Tag.OFFER) or reading.stated_figures()
    is_lone = len(figures) == 1 and set(reading.spans) <= set(figures)
    if not is_lone or reading.confidence < UNSURE or _PRICE.search(reading.text):
        return None
    is_bare = not any(measure.unit for measure in measures_in(figures[0].text))
    return figures[0]._replace(tag=Tag.QUANTITY) if is_bare else None


def _with_name_as_counter(reading: Reading, scene: Scene, context: Context) -> Reading:
    """After a row of grout "3 sacos" asks for no sacks, and "20 metros" for no folding rules."""
    if len(reading.mentions) != 1:
        return reading
    mention, word = reading.mentions[0], reading.mentions[0].words.lower()
    if not (word and mention.count) or mention.count.counted_in:
        return reading
    row = scene.index.product(context.subject.focus) if context.subject else None
    is_of_it = (
        mention.tag is Tag.VARIANT
        or closed.value_in("pointer", reading.text[mention.end :]) == "this"
    )
    is_unit = (word in SPELLINGS or is_of_it) and scene.reader.lexicon.is_counter(word)
    if not (is_unit or (row and scene.counting.counts(word, row.unit))):
        return reading
    count = replace(mention.count, counted_in=word)
    return replace(reading, mentions=(replace(mention, tag=None, words="", count=count),))


def _with_same_size(reading: Reading, context: Context) -> Reading:
    """ "Da mesma bitola" takes the sizes of the goods before: in the message, or else in view."""
    cue = _SAME.search(reading.text)
    named = [
        mention
        for mention in reading.mentions
        if mention.tag is Tag.PRODUCT or (mention.tag is Tag.TARGET and mention.count)
        if cue is None or mention.start < cue.start()
    ]
    last = context.subject if context.is_browsing else context.line
    in_view = [each.phrase for each in (*context.lines[-1:], last) if each]
    earlier = [*in_view, *(mention.words for mention in named[:-1])]
    phrase = earlier[-1] if earlier and named else ""
    sizes = measures_in(phrase)
    if not sizes:
        return reading
    said = phrase[sizes[0].start : sizes[-1].end]
    sized = replace(named[-1], words=f"{closed.without('same', named[-1].words)} de {said}")
    return replace(
        reading, mentions=tuple(sized if m is named[-1] else m for m in reading.mentions)
    )
