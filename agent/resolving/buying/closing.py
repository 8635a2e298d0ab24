"""Answers to the questions and the summary of a closing."""

import re
from dataclasses import replace

from agent import requests as asked
from agent.conversation.context import CLOSING, Awaiting, Context
from agent.reading import closed
from agent.reading.labels import QUANTITIES, After, Intent, Tag
from agent.reading.reading import Reading
from agent.reading.senses import senses_in
from agent.requests import Details, Request, Understanding
from agent.resolving.buying.buyer import answered_name, from_first_name
from agent.resolving.buying.checkout import (
    ASKING,
    MAY_CARRY_DETAILS,
    TELLING,
    details_in,
    handover_in,
    has_just_ordered,
    paying,
)
from agent.turns.scene import Scene
from agent.turns.trace import Trace
from agent.turns.turn import Act
from sales.life import Status
from sales.places import is_street
from sales.terms import Terms, method_named
from units.text import fold

_LONGEST_BARE_ANSWER = 6  # words
_SURE = 0.5
_SURE_TO_ORDER = 0.9
# A postcode or a tax number, with the marks that tell it from a barcode.
_A_DOCUMENT = re.compile(r"(?:(?:cep|cpf|cnpj):? ?)?\d[\d./]{4,14}-\d{2,3}", re.IGNORECASE)
_THUMBS_UP = "👍👌✅"
# With no quote open, these are about the order that was just placed.
_AFTERTHOUGHTS = (Intent.EDIT, Intent.CLEAR, Intent.UNDO, *TELLING)
_OF_AN_ORDER = (Intent.CLOSE, Intent.REPEAT, Intent.PIX_KEY, Intent.STATUS)
_CORRECTING = {"mistake", "swap", "removal", "increase"}
_NO_WISH = (Intent.DETAILS, Intent.UNCLEAR, Intent.OTHER)


def answer_to_closing(
    message: str, scene: Scene, context: Context, trace: Trace
) -> Understanding | None:
    """Read the answer to a question of the closing. None if the message is about something else."""
    if context.awaiting is Awaiting.ORDER and _only_agrees(message):
        return Understanding((asked.CloseQuote(),), Act.CLOSE)
    if _is_only_a_name(message, scene, context):
        return Understanding((Details(name=message.strip()),), Act.CLOSE)
    if context.lines and _A_DOCUMENT.fullmatch(message.strip()):
        return Understanding((Details(note=message.strip()),), Act.CLOSE)
    is_unnamed = context.closing and not context.sale.checkout.name
    if is_unnamed and context.awaiting is Awaiting.NOTHING and _opens_with_a_name(message):
        context = replace(context, awaiting=Awaiting.NAME)  # asked before a lookup
    if context.awaiting not in (*CLOSING, Awaiting.DISTRICT):
        return None
    reading = scene.reader.read(message, After.CLOSING)
    word = fold(message).strip(".! ")
    if word == fold(scene.wording.portuguese.say("choice.yes")) or closed.value_of(
        "assent", message
    ):
        is_closing = context.awaiting in CLOSING  # a yes answers none of these, so ask again
        return Understanding((asked.CloseQuote(),), Act.CLOSE) if is_closing else None
    if word == fold(scene.wording.portuguese.say("choice.no")) or closed.value_of("no_place", word):
        return None
    details = _answer(message.strip(), reading, scene, context)
    if details == Details():
        return None
    trace.note("reading", **reading.as_json())
    if context.awaiting is Awaiting.DISTRICT:
        return Understanding((details,), Act.TOTAL, reading.greeting)
    requests = (replace(details, quiet=True), asked.CloseQuote())
    return Understanding(requests, Act.CLOSE, reading.greeting)


def _only_agrees(message: str) -> bool:
    """ "Perfeito, obrigada" and a thumb are a yes to the summary. Thanks alone are not."""
    words = closed.without("thanks", message)
    if "?" in message or closed.without("agreement", words):
        return False
    return bool(words) or any(sign in message for sign in _THUMBS_UP)


def _opens_with_a_name(message: str) -> bool:
    name = from_first_name(message)
    return bool(name) and message.startswith(name)


def _is_only_a_name(message: str, scene: Scene, context: Context) -> bool:
    """Some answer a quote with their name, before anyone asks for it."""
    is_due = context.lines and scene.rules.terms.are_set and not context.sale.checkout.name
    if not is_due or context.awaiting in CLOSING or context.is_browsing:
        return False
    name = from_first_name(message)
    return bool(name) and name == message.strip() and not scene.reader.lexicon.has_noun(name)


def _answer(message: str, reading: Reading, scene: Scene, context: Context) -> Details:
    terms, awaiting, checkout = scene.rules.terms, context.awaiting, context.sale.checkout
    if plain := _plain_answer(message, scene, context):
        return plain
    intent, lexicon = reading.intent, scene.reader.lexicon
    names_goods = any(lexicon.finds(span.text) for span in reading.tagged(Tag.PRODUCT))
    is_open = intent in _NO_WISH or reading.confidence < _SURE
    details = details_in(reading, terms, checkout)
    if awaiting is Awaiting.NAME and not reading.tagged(*QUANTITIES):
        is_idle = is_open or intent is Intent.LOOKUP
        if details.pay and not terms.payment_for(details.pay):  # a firm called "Depósito Silva"
            details = replace(details, pay="")
        name = answered_name(message, lexicon, is_idle=is_idle and not terms.payment_for(message))
        if name and name not in details.address and not terms.is_place(name):
            name = max(details.name, name, key=len)
            return replace(details, name=name, place="" if details.place in name else details.place)
    if is_street(message) and awaiting is not Awaiting.NAME and not details.address:
        return Details(address=message) if "?" not in message else Details()
    if names_goods and intent.act in (Act.LOOKUP, Act.ORDER, Act.EDIT) and not is_open:
        return Details()
    fits = is_open or intent in ASKING or intent.act in MAY_CARRY_DETAILS
    if awaiting is Awaiting.HANDOVER and fits and not _names_a_street(details, terms):
        chosen = handover_in(message)
        if chosen != Details():
            return replace(
                chosen, pay=details.pay, instalments=details.instalments, note=details.note
            )
    if details != Details():
        return details if fits else Details()
    is_bare = intent in _NO_WISH or (intent is Intent.LOOKUP and not names_goods)
    return _untagged_answer(message, terms, awaiting, is_bare=is_bare)


def _names_a_street(details: Details, terms: Terms) -> bool:
    """The reader takes whatever is strange for an address: "com a minha caminhonete"."""
    where = f"{details.address} {details.place}".strip()
    return is_street(where) or any(map(str.isdigit, where)) or bool(terms.place_in(where))


def _plain_answer(message: str, scene: Scene, context: Context) -> Details | None:
    """A button, an option's place, a known district or the house number that was missing."""
    terms, awaiting, address = scene.rules.terms, context.awaiting, context.sale.checkout.address
    for key, tapped in ("pickup", Details(pickup=True)), ("delivery", Details(delivered=True)):
        if fold(message) == fold(scene.wording.portuguese.say(f"choice.{key}")):
            return tapped
    last = next((sale.checkout for sale in scene.habits.past), None)
    if last and awaiting is Awaiting.PAYMENT and closed.value_of("as_before", message):
        return Details(pay=last.payment)
    if scene.habits.last_delivery and closed.value_in("same_address", message):
        return Details(delivered=True)  # which goes to the last address
    if terms.is_place(message):  # "centro" is also goods
        return Details(place=message)
    if awaiting is Awaiting.PAYMENT and 0 < (at := closed.place_in(message) or 0) <= len(
        terms.payment
    ):
        return Details(pay=terms.payment[at - 1].label)
    number = closed.without("pointer", message)
    if address and number.isdecimal() and not any(map(str.isdigit, address)):
        return Details(address=f"{address}, {number}", place=context.sale.checkout.place)
    return None


def _untagged_answer(message: str, terms: Terms, awaiting: Awaiting, *, is_bare: bool) -> Details:
    words = message.strip(".! ")
    is_short = len(words.split()) <= _LONGEST_BARE_ANSWER and "?" not in message
    if awaiting is not Awaiting.NAME and (place := terms.place_in(message)):
        is_address = awaiting is Awaiting.ADDRESS and any(map(str.isdigit, message))
        return Details(address=message) if is_address else Details(place=place)
    if is_short and (method_named(message) or terms.payment_for(message)):
        return paying(Details(), message)
    if not is_bare or "?" in message:
        return Details()
    if awaiting is Awaiting.ADDRESS and len(words.split()) > 1:
        return Details(address=words)
    is_place = awaiting in (Awaiting.PLACE, Awaiting.DISTRICT) and any(map(str.isalpha, words))
    return Details(place=words) if is_place and is_short else Details()


def about_order(
    intent: Intent, reading: Reading, scene: Scene, context: Context
) -> Request | Intent | None:
    """Return what an intent means beside an order: a request, or another intent about goods."""
    at_summary, finds = context.awaiting is Awaiting.ORDER, scene.reader.lexicon.finds
    has_ordered, text = has_just_ordered(scene, context), reading.text
    if word := _word_for_staff(text, scene, context):
        return word
    if not (at_summary or has_ordered or intent in _OF_AN_ORDER):
        return None
    names_goods = any(finds(span.text) for span in reading.tagged(Tag.PRODUCT))
    edits = reading.tagged(Tag.REMOVE, Tag.PLUS, Tag.MINUS, Tag.TIMES, Tag.TARGET, Tag.VARIANT)
    changes = names_goods or edits or (reading.tagged(Tag.QUANTITY) and not reading.tagged(Tag.PAY))
    if at_summary and intent in (Intent.YES, Intent.NO, Intent.CLOSE) and changes:
        return Intent.EDIT  # "sim, mas sem a areia" places nothing yet
    if at_summary and intent in (Intent.YES, Intent.CLOSE) and _has_a_condition(reading):
        return Details(note=reading.text)
    if at_summary and intent is Intent.YES and not _is_plain_yes(reading, scene):
        return asked.SmallTalk(asked.Chat.OKAY)  # so the summary's question is asked again
    if at_summary and intent is Intent.NO and "removal" in senses_in(text):
        return asked.Ask(asked.Question.CLEAR)
    if at_summary and intent is Intent.NO:
        has_news = details_in(reading, scene.rules.terms, context.sale.checkout) != Details()
        return asked.CloseQuote() if has_news else asked.Ask(asked.Question.WHAT_TO_CHANGE)
    names_nothing = intent in (Intent.CLOSE, Intent.ORDER) and not reading.tagged(Tag.PRODUCT)
    corrects = intent.act is Act.POLICY and not _CORRECTING.isdisjoint(senses_in(reading.text))
    if has_ordered and (corrects or intent in _AFTERTHOUGHTS):
        return asked.OrderStatus(changes=True)
    if has_ordered and (names_nothing or intent is Intent.TOTAL):
        return asked.OrderStatus(changes=intent is Intent.ORDER)
    if intent is Intent.STATUS:
        return asked.OrderStatus(changes=not _CORRECTING.isdisjoint(senses_in(reading.text)))
    if intent is Intent.REPEAT and names_goods:
        return Intent.ORDER  # the chooser prefers the row that they bought
    return asked.PixKey() if intent is Intent.PIX_KEY and scene.rules.terms.pix else None


def _word_for_staff(text: str, scene: Scene, context: Context) -> Request | None:
    """Only a person can join two orders, or grant an hour of delivery."""
    has_ordered, wishes = has_just_ordered(scene, context), closed.value_in("when", text)
    is_waiting = any(sale.status is Status.PLACED for sale in scene.habits.past[:1])
    joins = closed.value_in("same_order", text) and not closed.value_in("back", text)
    if (is_waiting and joins) or (has_ordered and wishes):
        return asked.OrderStatus(changes=True)
    if wishes and context.awaiting is Awaiting.ORDER:
        return Details(note=text)
    asks = has_ordered and "?" in text and closed.value_in("news", text)
    return asked.OrderStatus() if asks else None


def _has_a_condition(reading: Reading) -> bool:
    """The shop must see "se chegar amanhã", and the customer that it is not yet granted."""
    return bool(closed.value_in("condition", reading.text))


def _is_plain_yes(reading: Reading, scene: Scene) -> bool:
    """After a yes-or-no question the reader leans to yes, and an order needs more than that."""
    if reading.confidence >= _SURE_TO_ORDER or closed.value_of("assent", reading.text):
        return True
    return scene.reader.read(reading.text, After.QUOTE).intent is Intent.CLOSE
