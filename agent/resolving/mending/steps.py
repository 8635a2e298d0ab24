"""The order in which a reading is mended."""

from dataclasses import replace

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import QUANTITIES, Intent, Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Count
from agent.reading.reading import Reading, Scored
from agent.reading.senses import sense_of
from agent.resolving.mending.accounting import accounted, with_believed_price
from agent.resolving.mending.after_quote import after_quote, with_stated_kinds
from agent.resolving.mending.after_rows import after_rows
from agent.resolving.mending.makers import with_cheapest, with_its_maker
from agent.resolving.mending.overruling import with_fitting_intent
from agent.resolving.mending.questions import asks_for_goods, with_its_question
from agent.resolving.mending.removing import unless_bare, unless_denied, with_plain_fates
from agent.resolving.mending.sameness import with_the_same
from agent.resolving.mending.scopes import without_scopes
from agent.resolving.mending.shortage import with_the_rest
from agent.resolving.mending.unread import with_unread_goods
from agent.resolving.targets import line_nouns, terms
from agent.turns.scene import Scene
from catalog.lexicon import FILLERS
from units.amounts import Quantity
from units.registry import SPELLINGS

_POINTERS = ("o", "a", "os", "as", "de", "do", "da", "dos", "das", "por", "pelo", "pela", "eh")


def mended(reading: Reading, scene: Scene, context: Context) -> Reading:
    lexicon = scene.reader.lexicon
    reading = with_believed_price(with_fitting_intent(reading, lexicon, context))
    reading = with_cheapest(reading)
    if context.subject or context.lines:
        nouns = line_nouns(context)
        reading = reading.with_spans(
            s for s in reading.spans if terms(s.text) in nouns or not _is_talk(s, reading, lexicon)
        )
    if context.lines:
        reading = after_quote(with_stated_kinds(reading, lexicon, context), lexicon, context)
        reading = with_plain_fates(reading, context)
    is_first = not (context.subject or context.lines)
    reading = accounted(with_unread_goods(reading, lexicon), lexicon, is_first=is_first)
    reading = _with_its_goods(reading, scene)
    if reading.intent is Intent.ORDER:
        reading = without_scopes(reading, lexicon)
    if reading.intent in (Intent.EDIT, Intent.CLEAR):
        reading = unless_denied(unless_bare(reading, context))
    if context.subject or context.lines:
        reading = _with_name_as_counter(reading, scene, context)
    if context.lines:
        reading = with_the_rest(with_its_maker(reading, lexicon, context), scene, context)
    reading = _with_earlier_count(after_rows(reading, scene, context), context)
    return with_the_same(reading, scene, context)


def _with_earlier_count(reading: Reading, context: Context) -> Reading:
    """ "Quero 10 sacos" was asked of what, and "de cimento" answers."""
    wanted, is_one = context.wanted, len(reading.mentions) == 1
    if not (wanted and wanted.quantity and is_one) or wanted.phrase or "?" in reading.text:
        return reading
    goods, count = reading.mentions[0], Count("", Quantity(wanted.quantity), wanted.counted_in)
    if goods.tag is not Tag.PRODUCT or goods.count:
        return reading
    return replace(reading.meaning(Intent.ORDER), mentions=(replace(goods, count=count),))


def _is_talk(span: Span, reading: Reading, lexicon: ShopLexicon) -> bool:
    """Beside a quantity or a question, a foreign word that nothing points to is no name."""
    word, asks = closed.standard(span.text), reading.intent is Intent.DETAIL
    if span.tag is Tag.PRODUCT and asks and reading.tagged(Tag.ASKED):  # "como é a estampa?"
        return not (lexicon.has_noun(word) or lexicon.finds(span.text))
    if span.tag is Tag.COUNTER or word == "sim":
        return word in (*FILLERS, "sim")
    if span.tag is Tag.VARIANT and reading.tagged(*QUANTITIES) and word in ("dele", "sai"):
        return True
    if span.tag not in (Tag.VARIANT, Tag.TARGET):  # "bota 2 de 50" asks for no boots
        is_verb = span.tag is Tag.PRODUCT and sense_of(word) == "write_down"
        return is_verb and [s.start for s in reading.tagged(*QUANTITIES)][:1] == [span.end + 1]
    if span.tag is Tag.VARIANT and reading.tagged(Tag.VARIANT)[1:] and reading.denies(span):
        return True  # "3 é pouco, e a de 8?"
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


def _with_its_goods(reading: Reading, scene: Scene) -> Reading:
    intent = reading.intent
    if intent is Intent.TOTAL and any(m.count and m.words for m in reading.mentions):
        return replace(reading, scores=(Scored(Intent.ORDER, 1),))  # "com mais 2 dá quanto?"
    if intent is Intent.DETAIL and len(reading.tagged(Tag.ASKED)) == 1:
        return asks_for_goods(reading, scene)
    return with_its_question(reading, scene) if reading.mentions else reading


def _with_name_as_counter(reading: Reading, scene: Scene, context: Context) -> Reading:
    """After a row of grout "3 sacos" asks for no sacks, and "20 metros" for no folding rules."""
    if len(reading.mentions) != 1:
        return reading
    mention = reading.mentions[0]
    word, _, rest = mention.words.lower().partition(" ")
    if rest and closed.value_of("pointer", rest) != "this":
        return reading
    if not (word and mention.count) or mention.count.counted_in:
        return reading
    row = scene.index.product(context.subject.focus) if context.subject else None
    is_of_it = (
        mention.tag is Tag.VARIANT
        or rest
        or closed.value_in("pointer", reading.text[mention.end :]) == "this"
    )
    is_unit = (word in SPELLINGS or is_of_it) and scene.reader.lexicon.is_counter(word)
    if not (is_unit or (row and scene.counting.counts(word, row.unit))):
        return reading
    count = replace(mention.count, counted_in=word)
    return replace(reading, mentions=(replace(mention, tag=None, words="", count=count),))
