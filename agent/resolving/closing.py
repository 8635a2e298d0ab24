"""Answers to the questions and the summary of a closing."""

import re
from dataclasses import replace

from agent import requests as asked
from agent.conversation.context import CLOSING, Awaiting, Context
from agent.reading import closed
from agent.reading.labels import After, Intent, Tag
from agent.reading.reading import Reading
from agent.reading.senses import senses_in
from agent.requests import Details, Request, Understanding
from agent.resolving.checkout import (
    ASKING,
    MAY_CARRY_DETAILS,
    TELLING,
    details_in,
    has_just_ordered,
    paying,
    untagged,
    wants_delivery,
)
from agent.turns.scene import Scene
from agent.turns.trace import Trace
from agent.turns.turn import Act
from sales.places import is_street
from sales.terms import Terms, method_named
from units.text import fold

_LONGEST_BARE_ANSWER = 6  # words
_SURE = 0.5
_SURE_TO_ORDER = 0.9
_OF_DELIVERY = {"deliver", "write_down", "site"}  # "entrega", "pode mandar", "aqui em casa"
# With no quote open, these are about the order that was just placed.
_AFTERTHOUGHTS = (Intent.EDIT, Intent.CLEAR, Intent.UNDO, Intent.TOTAL, *TELLING)
_CORRECTING = {"mistake", "swap"}
_NO_WISH = (Intent.DETAILS, Intent.UNCLEAR, Intent.OTHER)


def answer_to_closing(
    message: str, scene: Scene, context: Context, trace: Trace
) -> Understanding | None:
    """Read the answer to a question of the closing. None if the message is about something else."""
    if context.awaiting not in (*CLOSING, Awaiting.DISTRICT):
        return None
    reading = scene.reader.read(message, After.CLOSING)
    word = fold(message).strip(".! ")
    if word == fold(scene.wording.portuguese.say("choice.yes")) or closed.value_of(
        "assent", message
    ):
        is_closing = context.awaiting in CLOSING  # a yes answers none of these, so ask again
        return Understanding((asked.CloseQuote(),), Act.CLOSE) if is_closing else None
    if word == fold(scene.wording.portuguese.say("choice.no")):
        return None
    details = _answer(message.strip(), reading, scene, context.awaiting)
    if details == Details():
        return None
    if context.awaiting is Awaiting.NAME and not details.name:
        details = replace(details, name=_opening_name(message, reading, scene))
    trace.note("reading", **reading.as_json())
    if context.awaiting is Awaiting.DISTRICT:
        return Understanding((details,), Act.TOTAL, reading.greeting)
    requests = (replace(details, quiet=True), asked.CloseQuote())
    return Understanding(requests, Act.CLOSE, reading.greeting)


def _opening_name(message: str, reading: Reading, scene: Scene) -> str:
    """The answer to the question comes first, as in "Maria Souza, vou retirar"."""
    opening = re.split(r"[,;\n]", message.strip())[0].strip()
    if opening == message.strip() or opening not in untagged(reading):
        return ""
    return _answer(opening, scene.reader.read(opening, After.CLOSING), scene, Awaiting.NAME).name


def _answer(message: str, reading: Reading, scene: Scene, awaiting: Awaiting) -> Details:
    terms, say, intent = scene.rules.terms, scene.wording.portuguese.say, reading.intent
    for key, tapped in ("pickup", Details(pickup=True)), ("delivery", Details(delivered=True)):
        if fold(message) == fold(say(f"choice.{key}")):
            return tapped
    if awaiting is not Awaiting.NAME and terms.is_place(message):  # "centro" is also goods
        return Details(place=message)
    finds = scene.reader.lexicon.finds
    names_goods = any(finds(span.text) for span in reading.tagged(Tag.PRODUCT))
    is_open = intent in _NO_WISH or reading.confidence < _SURE
    details = details_in(reading, terms)
    if is_street(message) and awaiting is not Awaiting.NAME and not details.address:
        return Details(address=message) if "?" not in message else Details()
    if names_goods and intent.act in (Act.LOOKUP, Act.ORDER, Act.EDIT) and not is_open:
        return Details()
    if details != Details():
        fits = is_open or intent in ASKING or intent.act in MAY_CARRY_DETAILS
        return _as_asked(details, message, awaiting, terms) if fits else Details()
    is_short = len(message.split()) <= _LONGEST_BARE_ANSWER and "?" not in message
    if awaiting is not Awaiting.NAME and (place := terms.place_in(message)):
        is_address = awaiting is Awaiting.ADDRESS and any(map(str.isdigit, message))
        return Details(address=message) if is_address else Details(place=place)
    if is_short and (method_named(message) or terms.payment_for(message)):
        return paying(details, message)
    if awaiting is Awaiting.HANDOVER and intent in (Intent.DETAILS, Intent.DELIVERY):
        return Details(delivered=wants_delivery(reading, _OF_DELIVERY))
    is_bare = intent in _NO_WISH or (intent is Intent.LOOKUP and not names_goods)
    return _bare(message, awaiting, is_short) if is_bare else Details()


def _as_asked(details: Details, message: str, awaiting: Awaiting, terms: Terms) -> Details:
    """A lone name or district is hard to tell from the other, but the question says which."""
    words = details.name or details.place
    if details not in (Details(name=words), Details(place=words)):
        return details
    if terms.place_in(words) and awaiting is not Awaiting.NAME:
        return Details(place=words)
    if fold(words) != fold(message).strip(".! ") or terms.place_in(words):
        return details
    is_place = awaiting in (Awaiting.PLACE, Awaiting.DISTRICT)
    return _bare(words, awaiting, True) if is_place or awaiting is Awaiting.NAME else details


def _bare(message: str, awaiting: Awaiting, is_short: bool) -> Details:
    words = message.strip(".! ")
    if awaiting is Awaiting.ADDRESS and "?" not in message and len(words.split()) > 1:
        return Details(address=words)
    if not (is_short and any(map(str.isalpha, words))):
        return Details()
    if awaiting is Awaiting.NAME:
        return Details(name=words)
    return Details(place=words) if awaiting in (Awaiting.PLACE, Awaiting.DISTRICT) else Details()


def about_order(
    intent: Intent, reading: Reading, scene: Scene, context: Context
) -> Request | Intent | None:
    """Return what an intent means beside an order: a request, or another intent about goods."""
    at_summary, finds = context.awaiting is Awaiting.ORDER, scene.reader.lexicon.finds
    has_ordered = has_just_ordered(scene, context)
    if not (at_summary or has_ordered or intent in (Intent.CLOSE, Intent.REPEAT, Intent.PIX_KEY)):
        return None
    names_goods = any(finds(span.text) for span in reading.tagged(Tag.PRODUCT))
    edits = reading.tagged(Tag.REMOVE, Tag.PLUS, Tag.MINUS, Tag.TIMES, Tag.TARGET, Tag.VARIANT)
    changes = names_goods or edits or (reading.tagged(Tag.QUANTITY) and not reading.tagged(Tag.PAY))
    if at_summary and intent in (Intent.YES, Intent.NO, Intent.CLOSE) and changes:
        return Intent.EDIT  # "sim, mas sem a areia" places nothing yet
    if at_summary and intent in (Intent.YES, Intent.CLOSE) and _has_a_condition(reading):
        return Details(note=reading.text)
    if at_summary and intent is Intent.YES and not _is_plain_yes(reading, scene):
        return asked.Ask(asked.Question.CLOSE)
    if at_summary and intent is Intent.NO:
        has_news = details_in(reading, scene.rules.terms) != Details()
        return asked.CloseQuote() if has_news else asked.Ask(asked.Question.WHAT_TO_CHANGE)
    names_nothing = intent in (Intent.CLOSE, Intent.ORDER) and not reading.tagged(Tag.PRODUCT)
    corrects = intent.act is Act.POLICY and not _CORRECTING.isdisjoint(senses_in(reading.text))
    if has_ordered and (names_nothing or corrects or intent in _AFTERTHOUGHTS):
        return asked.OrderStatus()
    if intent is Intent.REPEAT and names_goods:
        return Intent.ORDER  # the chooser prefers the row that they bought
    return asked.PixKey() if intent is Intent.PIX_KEY and scene.rules.terms.pix else None


def _has_a_condition(reading: Reading) -> bool:
    """The shop must see "se chegar amanhã", and the customer that it is not yet granted."""
    return bool(closed.value_in("condition", reading.text))


def _is_plain_yes(reading: Reading, scene: Scene) -> bool:
    """After a yes-or-no question the reader leans to yes, and an order needs more than that."""
    if reading.confidence >= _SURE_TO_ORDER or closed.value_of("assent", reading.text):
        return True
    return scene.reader.read(reading.text, After.QUOTE).intent is Intent.CLOSE
