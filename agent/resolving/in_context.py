"""Which reply a message is read as following: a question, rows or the quote."""

import re
from dataclasses import replace
from functools import partial

from agent.conversation.context import ABOUT_A_LINE, Awaiting, Context
from agent.reading import closed
from agent.reading.labels import LINE_NAMES, After, Intent, Span, Tag
from agent.reading.quoted import QuotedLine
from agent.reading.reading import UNSURE, Reading, Scored
from agent.reading.senses import senses_in
from agent.resolving.buying.checkout import TELLING
from agent.resolving.phrases import is_variant
from agent.resolving.targets import lines_named, terms
from agent.turns.scene import Scene
from agent.turns.turn import Act

_EDITING = {"removal", "swap", "settle", "mistake"}
_SURE = 0.8
_YES_OR_NO = (
    *(Awaiting.PERSON, Awaiting.SUGGESTION, Awaiting.ALERT),
    *(Awaiting.CLEAR, Awaiting.CLOSE, Awaiting.REMOVE, Awaiting.ORDER),
)
_MAY_BE_COUNTED = (Awaiting.QUANTITY, Awaiting.SWAP)
_OF = ("de ", "do ", "da ", "pra ", "para ")
_AND_THE = re.compile(r"e (?:[oa]s?|d[eoa]) ", re.I)  # "e o cinza"


def read_in_context(message: str, scene: Scene, context: Context) -> Reading:
    """Read by the last reply. A customer may ignore its question, or go back to the quote."""
    quote = [QuotedLine(str(it.quantity or ""), it.counted_in, it.phrase) for it in context.lines]
    read = partial(scene.reader.read, quote=quote, is_answer=context.awaiting in ABOUT_A_LINE)
    asks = message.rstrip().endswith("?") or _AND_THE.match(message)
    if context.awaiting in _YES_OR_NO and not asks:
        answer = read(message, After.YES_OR_NO)
        picks = context.awaiting in (Awaiting.SUGGESTION, Awaiting.ALERT) and (
            answer.figures or answer.tagged(Tag.VARIANT, Tag.TARGET, Tag.OFFER)
        )
        declines = answer.intent is Intent.YES and closed.value_in("declining", message)
        is_answer = answer.intent in (Intent.YES, Intent.NO) and not (picks or declines)
        is_answer |= context.awaiting is Awaiting.ORDER and answer.intent in TELLING
        if is_answer and answer.confidence >= UNSURE:
            return _unless_closing(answer, message, scene, context)
    if context.awaiting in _MAY_BE_COUNTED and (figure := message.strip()).isdecimal():
        count = Span(Tag.QUANTITY, figure, 0, len(figure))
        return Reading((Scored(Intent.ORDER, 1),), text=figure).with_spans([count])
    if context.awaiting is Awaiting.JOB_INPUT:
        answer = read(message, After.FIGURE)
        if answer.intent in (Intent.FIGURE, Intent.ESTIMATE, Intent.WAIT):
            return answer
    after_rows = context.is_browsing
    reading = read(
        message, After.ROWS if after_rows else After.QUOTE if context.lines else After.NEW
    )
    if context.subject and after_rows and context.lines and not _is_of_the_lookup(reading, context):
        other, in_view = read(message, After.QUOTE), context.subject.phrase
        names_a_line = any(
            lines_named(span.text, scene.index, replace(context, cursor=None))
            for span in other.tagged(*LINE_NAMES)
            if not is_variant(span.text, in_view, scene.reader.lexicon)  # "2 do fortlev"
        )
        is_about_quote = other.intent.act in (Act.TOTAL, Act.CLOSE, Act.EDIT)
        is_sure = names_a_line if other.intent is Intent.EDIT else not other.mentions
        if is_about_quote and is_sure and other.confidence > reading.confidence * UNSURE:
            return other
    return reading


def _is_of_the_lookup(reading: Reading, context: Context) -> bool:
    """Such a message is not about the quote, and needs no second reading."""
    if len(reading.spans) == 1 and reading.text[: reading.spans[0].start].lower() in _OF:
        return True  # after screws, "de telha"
    is_sure = reading.intent in (Intent.LOOKUP, Intent.ORDER) and reading.confidence > _SURE
    if not (is_sure and reading.tagged(Tag.PRODUCT)) or senses_in(reading.text) & _EDITING:
        return False
    said = set(terms(reading.text))
    return not any(said.intersection(terms(line.phrase)[:1]) for line in context.lines)


def _unless_closing(answer: Reading, message: str, scene: Scene, context: Context) -> Reading:
    """After the offer of a person, "quero fechar" is no yes to it."""
    is_plain = closed.value_of("answer", message) or closed.value_of("assent", message)
    if is_plain or not context.lines or context.awaiting is not Awaiting.PERSON:
        return answer
    other = scene.reader.read(message, After.QUOTE)
    return other if other.intent is Intent.CLOSE and other.confidence > _SURE else answer
