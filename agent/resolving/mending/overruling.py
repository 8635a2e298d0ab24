"""The likeliest intent gives way where the shop or the conversation leaves it nothing to do."""

import re

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.reading import UNSURE, Reading
from agent.reading.senses import WRONGS, sense_of, senses_in
from agent.turns.turn import Act
from units.text import fold

_CONSONANTS = re.compile(r"[b-df-hj-np-tv-z]{4,}(?: [b-df-hj-np-tv-z]+)*")
_PAST = ("bought", "arrived")
_WITHOUT_GOODS = (Act.CHAT, Act.OTHER, Act.ADVICE, Act.DISCOUNT, Act.TOTAL)
_CLOSING = ("fecha", "pode fechar")
_A_LIST = 3  # goods
_LIKELY = 0.6
_SURE = 0.9


def with_fitting_intent(reading: Reading, lexicon: ShopLexicon, context: Context) -> Reading:
    if reading.confidence < _SURE and _is_noise(reading, lexicon):
        return reading.meaning(Intent.UNCLEAR).with_spans(())
    if reading.intent is Intent.LOOKUP and closed.is_only("farewell", reading.text):
        return reading.meaning(Intent.BYE).with_spans(())
    ending = closed.standard(closed.last_clause(reading.text.rstrip(".! ")))
    if reading.intent.act is Act.CHAT and context.lines and ending in _CLOSING:
        return reading.meaning(Intent.CLOSE)  # "deixa pra lá, fecha"
    if reading.intent is Intent.REMARK and reading.confidence < _SURE:
        return _unless_goods(reading, lexicon)
    if reading.intent is Intent.LOOKUP:
        return reading.meaning(_instead_of_a_lookup(reading, lexicon), UNSURE)
    return reading.meaning(_fitting(reading, lexicon, context), UNSURE)


def _is_noise(reading: Reading, lexicon: ShopLexicon) -> bool:
    """Keys pressed at random have no vowel, and are no shorthand that anyone uses."""
    words = closed.standard(reading.text)
    if not _CONSONANTS.fullmatch(words) or "kk" in words:
        return False
    return not any(map(lexicon.role, words.split()))


def _unless_goods(reading: Reading, lexicon: ShopLexicon) -> Reading:
    """ "Poxa. Facão então" is no mere remark."""
    for span in (*reading.tagged(Tag.PRODUCT, Tag.VARIANT), *reading.loose)[:1]:
        rest = reading.text[span.end :]
        is_asked = rest == "?" or closed.standard(rest) == "entao"
        if is_asked and lexicon.finds(span.text, whole=True):
            return reading.with_spans([span._replace(tag=Tag.PRODUCT)]).meaning(Intent.LOOKUP)
    return reading


def _fitting(reading: Reading, lexicon: ShopLexicon, context: Context) -> Intent:
    intent, second, rival = reading.intent, reading.scores[:2][-1].intent, reading.rival
    is_unsure = reading.confidence < _LIKELY
    if intent is Intent.ORDER and _is_a_grievance(reading):
        return Intent.COMPLAINT
    if intent is Intent.TOTAL and not context.lines:
        is_idle = is_unsure and second.act in (Act.CHAT, Act.OTHER)
        return second if is_idle or second is Intent.DELIVERY else intent
    if intent is Intent.EDIT and not reading.spans and rival and rival.act is Act.CHAT:
        return rival
    if intent is Intent.ESTIMATE and rival is Intent.LOOKUP and len(reading.spans) == 1:
        rest = closed.standard(reading.text.replace(reading.spans[0].text, ""))
        return rival if rest == "quanto" else intent
    opening = [span.text for span in reading.tagged(Tag.PRODUCT) if span.start == 0]
    if opening and is_unsure and (intent.act is Act.POLICY or intent is Intent.ADVICE):
        return Intent.LOOKUP if rival is Intent.LOOKUP or lexicon.finds(opening[0]) else intent
    return intent


def _instead_of_a_lookup(reading: Reading, lexicon: ShopLexicon) -> Intent:
    second, ones = reading.rival, [m for m in reading.mentions if m.article]
    may_order = Intent.ORDER in (second, *reading.sides)
    if len(ones) >= _A_LIST and may_order and not closed.value_in("price", reading.text):
        return Intent.ORDER  # "ele mandou comprar um vaso, um engate e um assento"
    if second is None or second.act not in _WITHOUT_GOODS:
        return Intent.LOOKUP
    names = (s.text for s in reading.tagged(Tag.PRODUCT) if sense_of(fold(s.text)) != "room")
    is_goods = any(lexicon.has_noun(name) or lexicon.finds(name) for name in names)
    return Intent.LOOKUP if is_goods else second


def _is_a_grievance(reading: Reading) -> bool:
    """The quantity of "levei 3 refletores e já queimaram" is no order."""
    counts = reading.tagged(Tag.QUANTITY)
    leads = (reading.before(span)[-1:] for span in counts)
    if not (counts and all(lead and sense_of(lead[0]) in _PAST for lead in leads)):
        return False
    senses = senses_in(reading.text)
    return "write_down" not in senses and not senses.isdisjoint(WRONGS)
