"""The reader sees no conversation and no rows. Here its reading is held against both."""

import re
from dataclasses import replace
from operator import attrgetter

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import QUANTITIES, Intent, Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Mention
from agent.reading.reading import UNSURE, Reading, Scored
from agent.reading.senses import WRONGS, sense_of, senses_in
from agent.resolving.after_quote import after_quote, unless_denied
from agent.resolving.after_rows import after_rows
from agent.resolving.targets import terms
from agent.tools.details import PRICE, STOCK, topic_of
from agent.turns.scene import Scene
from agent.turns.turn import Act
from units.registry import SPELLINGS
from units.scanner import measures_in
from units.text import fold

_CONSONANTS = re.compile(r"[b-df-hj-np-tv-z]{4,}(?: [b-df-hj-np-tv-z]+)*")
_SAME = re.compile(r"\bmesm[oa]\b", re.IGNORECASE)
_STOP = re.compile(r"[,.;?!\n]|\b(?:e|ou|sem|n[aã]o)\b")
_FOR = ("para o", "para a", "para meu", "para minha")
_THAT_ONE = (["o"], ["a"], ["um"], ["uma"], ["desse"], ["daquele"], ["aquele"])
# After the product: "tem quanto de diâmetro", "qual a validade", "vence quando".
_HOW_MUCH = re.compile(r"[^,.?!]*?\b(?:q\w*tos?(?: de)?|qual [oa]|(?=\w+ q\w*ndo\b)) ?(\w+)", re.I)
_PAST = ("bought", "arrived")
_GRIEVANCES = {"angry", "damaged"}
_PRICE = re.compile(r"\d[.,]\d\d$|r\$|reais", re.IGNORECASE)
_SURE_OF_A_TOTAL = 0.6
_SURE_OF_CHAT = 0.9
_POINTERS = ("o", "a", "os", "as", "de", "do", "da", "dos", "das", "por", "pelo", "pela", "eh")


def mended(reading: Reading, scene: Scene, context: Context) -> Reading:
    if reading.confidence < _SURE_OF_CHAT and _is_noise(reading, scene):
        return reading.meaning(Intent.UNCLEAR)
    lexicon = scene.reader.lexicon
    reading = reading.meaning(_intent_that_fits(reading, lexicon, context), UNSURE)
    if context.subject or context.lines:
        nouns = {terms(line.phrase)[:1] for line in context.lines}
        reading = reading.with_spans(
            s for s in reading.spans if terms(s.text) in nouns or not _is_talk(s, reading, lexicon)
        )
        reading = _with_believed_price(reading)
    if context.lines:
        reading = after_quote(reading, lexicon, context)
    reading = _with_its_goods(_with_what_was_left(reading, lexicon), scene)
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
        return rival if is_unsure or rival in reading.sides else intent
    if intent in (Intent.PICK, Intent.EDIT) and closed.value_of("assent", reading.text):  # "joia"
        return Intent.REMARK
    if intent is not Intent.LOOKUP:
        return intent
    is_close = rival is Intent.ADVICE and odds * 2 > reading.confidence
    if is_close and not any(lexicon.finds(m.words) for m in reading.mentions):
        return rival
    words = closed.standard(reading.text).split()
    if rival is Intent.ESTIMATE and words[:1] == ["quantos"] and "para" in words:
        return rival
    senses = senses_in(reading.text)
    if rival is Intent.COMPLAINT and _GRIEVANCES & senses and not senses.isdisjoint(_PAST):
        wants_more = "want" in senses and "angry" not in senses
        return intent if wants_more or closed.value_in("price", reading.text) else rival
    is_wronged = "bought" in senses and not senses.isdisjoint(WRONGS)
    is_seconded = {Intent.OTHER: "pastime" in senses, Intent.COMPLAINT: is_wronged}.get(rival)
    names = (mention.words for mention in reading.mentions)
    is_foreign = is_seconded and not any(
        lexicon.is_of_lists(closed.standard(n).partition(" ")[0]) for n in names
    )
    return rival if is_foreign else intent


def _is_a_grievance(reading: Reading) -> bool:
    """The quantity of "levei 3 refletores e já queimaram" is no order."""
    counts = reading.tagged(Tag.QUANTITY)
    leads = (reading.before(span)[-1:] for span in counts)
    if not (counts and all(lead and sense_of(lead[0]) in _PAST for lead in leads)):
        return False
    senses = senses_in(reading.text)
    return "write_down" not in senses and not senses.isdisjoint(WRONGS)


def _is_talk(span: Span, reading: Reading, lexicon: ShopLexicon) -> bool:
    """Beside a quantity, a word that the trade does not know and nothing points to is no name."""
    if span.tag not in (Tag.VARIANT, Tag.TARGET):
        return False
    word = closed.standard(span.text)
    if any(lead in _POINTERS for lead in reading.before(span)[-1:]):
        return False
    if sense_of(word) == "write_down":  # the verb of "bota a de 310"
        return True
    if not reading.tagged(*QUANTITIES):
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
        if span.start < name.end:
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
        if is_stated or (is_size and lead[-2:-1] in _THAT_ONE and not measures_in(words)):
            taken.append(span._replace(tag=Tag.MORE_ABOUT))
            words = f"{words} {span.text}"
    return reading.with_spans([*reading.spans, *taken])


def _with_its_goods(reading: Reading, scene: Scene) -> Reading:
    intent, lexicon = reading.intent, scene.reader.lexicon
    if intent is Intent.TOTAL and any(m.count and m.words for m in reading.mentions):
        return replace(reading, scores=(Scored(Intent.ORDER, 1),))  # "com mais 2 dá quanto?"
    is_lone = intent is Intent.LOOKUP and not reading.mentions
    if (intent is Intent.DETAIL or is_lone) and reading.tagged(Tag.ASKED):
        return _asks_for_goods(reading, scene)
    if [m.words.isdecimal() and not lexicon.is_code(m.words) for m in reading.mentions] == [True]:
        figure = reading.mentions[0]  # alone, it names no product
        figure = replace(figure, tag=Tag.VARIANT) if figure.tag is Tag.PRODUCT else figure
        reading = replace(reading, mentions=(figure,))
    return _with_its_question(reading) if reading.mentions else reading


def _with_its_question(reading: Reading) -> Reading:
    """ "Quanto rende a tinta?" and "a bomba tem motor?" ask a detail of one product."""
    first, last = reading.mentions[0], reading.mentions[-1]
    if reading.intent is not Intent.LOOKUP or reading.tagged(Tag.ASKED):
        return reading
    lead = closed.standard(reading.text[: first.start]).split()
    is_pair = len(reading.mentions) == 2 and lead in (["o"], ["a"])
    if is_pair and reading.text[first.end : last.start].split() == ["tem"]:
        asked, mentions = Span(Tag.ASKED, last.words, last.start, last.end), reading.mentions[:1]
    elif lead[:1] == ["quanto"] and closed.value_of("doing", verb := " ".join(lead[1:2])):
        asked, mentions = Span(Tag.ASKED, verb, 0, first.start), reading.mentions
    elif (
        first is last
        and (detail := _HOW_MUCH.match(reading.text, last.end))
        and _is_topic(detail[1])
    ):
        asked, mentions = Span(Tag.ASKED, detail[1], *detail.span(1)), reading.mentions
    else:
        return reading
    scores = (Scored(Intent.DETAIL, reading.confidence),)
    return replace(reading, scores=scores, mentions=mentions, spans=(*reading.spans, asked))


def _is_topic(words: str) -> bool:
    return topic_of(words) not in ([], [PRICE], [STOCK])


def _asks_for_goods(reading: Reading, scene: Scene) -> Reading:
    """ "Tem furadeira?" asks for a product, where "tem garantia?" asks about the last one."""
    lexicon, words = scene.reader.lexicon, reading.tagged(Tag.ASKED)[0].text
    if [mention.words for mention in reading.mentions] == reading.text.split()[:1]:
        verb = reading.mentions[0].words  # as in "puxa quantos metros?"
        is_product = lexicon.finds(verb) or not closed.value_of("doing", verb)
        return reading if is_product else replace(reading, mentions=())
    is_named = len(terms(words)) == 1 or lexicon.finds(words, whole=True)
    is_goods = lexicon.starts_with_noun(words) and is_named and not topic_of(words)
    if (
        not is_goods
        or reading.mentions
        or reading.before(reading.tagged(Tag.ASKED)[0])[-1:] in (["de"], ["com"])
    ):
        return reading
    mentions = (Mention(Tag.PRODUCT, words),)
    return replace(reading, scores=(Scored(Intent.LOOKUP, 1),), mentions=mentions, spans=())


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
