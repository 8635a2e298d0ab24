"""From a reading's spans to what the customer said about name, delivery and payment."""

import re
from dataclasses import replace
from itertools import pairwise

from agent import requests as asked
from agent.context import CLOSING, Awaiting, Context
from agent.reading import closed
from agent.reading.labels import After, Intent, Tag
from agent.reading.reader import Reading
from agent.requests import Details, Request, Understanding
from agent.scene import Scene
from agent.tools.terms import noted
from agent.trace import Trace
from agent.turn import Act
from sales.places import is_street, place_key
from sales.terms import BY_CARD, MOST_INSTALMENTS, Terms, method_named
from units.scanner import tokenize
from units.text import fold
from units.tokens import Measure

_LONGEST_BARE_ANSWER = 6  # words
_SURE = 0.5
_SURE_TO_ORDER = 0.9
_MAY_CARRY_DETAILS = (Act.LOOKUP, Act.ORDER, Act.EDIT, Act.TOTAL, Act.CLOSE, Act.DISCOUNT)
_ASKING = (Intent.DELIVERY, Intent.PAYMENT, Intent.YES, Intent.NO, Intent.UNCLEAR)
_NO_WISH = (Intent.DETAILS, Intent.UNCLEAR, Intent.OTHER)
_SAID_FOR_WANT_OF_BETTER = (
    asked.SmallTalk(asked.Chat.OKAY),
    asked.Decline(asked.Beyond.UNCLEAR),
    asked.Ask(asked.Question.CLOSE),
)


def details_in(reading: Reading, terms: Terms) -> Details:
    """The owner's districts are known words, so one that the reader missed is still found."""

    def said(tag: Tag, between: str = ", ") -> str:
        return between.join(span.text for span in reading.tagged(tag))

    pay = next((span.text for span in reversed(reading.tagged(Tag.PAY))), "")
    place, address = said(Tag.PLACE), said(Tag.ADDRESS)
    if terms.place_in(pay):
        place, pay = place or pay, ""
    if not (place or address):
        place = terms.place_said(_untagged(reading))
    details = Details(said(Tag.NAME, " "), place, address, bool(said(Tag.PICKUP)))
    return paying(details, f"{pay} {_instalments(reading)}".strip() if pay else "")


def _untagged(reading: Reading) -> str:
    """Return the message with a line break in place of each span."""
    text = reading.text
    for span in sorted(reading.spans, key=lambda span: -span.start):
        text = f"{text[: span.start]}\n{text[span.end :]}"
    return text


def _instalments(reading: Reading) -> str:
    """Return the figure of "3x no cartão" or "em duas vezes", in a message that names no goods."""
    if reading.tagged(Tag.PRODUCT, Tag.TARGET, Tag.COUNTER, Tag.ADDRESS):
        return ""
    for token, after in pairwise(tokenize(reading.text, spoken=True)):
        if isinstance(token, Measure) and token.value <= MOST_INSTALMENTS:
            method = method_named(reading.text[after.start :])
            if after.text == "x" or (method and method.kind in BY_CARD):
                return token.figure
    return ""


def paying(details: Details, words: str) -> Details:
    """A figure among the words for a way to pay counts its instalments, which means credit."""
    figures = (token.value for token in tokenize(words, spoken=True) if isinstance(token, Measure))
    parts = max((int(figure) for figure in figures), default=0)
    is_bare = parts > 1 and method_named(words) is None
    return replace(details, pay="credit" if is_bare else words, instalments=parts)


def answer_to_closing(
    message: str, scene: Scene, context: Context, trace: Trace
) -> Understanding | None:
    """Read the answer to a question of the closing. None if the message is about something else."""
    if context.awaiting not in (*CLOSING, Awaiting.DISTRICT):
        return None
    reading = scene.reader.read(message, After.CLOSING)
    word = fold(message).strip(".! ")
    if word == fold(scene.wording.say("choice.yes")) or closed.value_of("assent", message):
        is_closing = context.awaiting in CLOSING  # a yes answers none of these, so ask again
        return Understanding((asked.CloseQuote(),), Act.CLOSE) if is_closing else None
    if word == fold(scene.wording.say("choice.no")):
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
    if opening == message.strip() or opening not in _untagged(reading):
        return ""
    return _answer(opening, scene.reader.read(opening, After.CLOSING), scene, Awaiting.NAME).name


def _answer(message: str, reading: Reading, scene: Scene, awaiting: Awaiting) -> Details:
    terms, say, intent = scene.rules.terms, scene.wording.say, reading.intent
    for key, tapped in ("pickup", Details(pickup=True)), ("delivery", Details(delivered=True)):
        if fold(message) == fold(say(f"choice.{key}")):
            return tapped
    finds = scene.reader.lexicon.finds
    names_goods = any(finds(span.text) for span in reading.tagged(Tag.PRODUCT))
    is_open = intent in _NO_WISH or reading.confidence < _SURE
    details = details_in(reading, terms)
    if is_street(message) and awaiting is not Awaiting.NAME and not details.address:
        return Details(address=message) if "?" not in message else Details()
    if names_goods and intent.act in (Act.LOOKUP, Act.ORDER, Act.EDIT) and not is_open:
        return Details()
    if details != Details():
        fits = is_open or intent in _ASKING or intent.act in _MAY_CARRY_DETAILS
        return _as_asked(details, message, awaiting, terms) if fits else Details()
    is_short = len(message.split()) <= _LONGEST_BARE_ANSWER and "?" not in message
    if awaiting is not Awaiting.NAME and (place := terms.place_in(message)):
        is_address = awaiting is Awaiting.ADDRESS and any(map(str.isdigit, message))
        return Details(address=message) if is_address else Details(place=place)
    if is_short and (method_named(message) or terms.payment_for(message)):
        return paying(details, message)
    if awaiting is Awaiting.HANDOVER and intent in (Intent.DETAILS, Intent.DELIVERY):
        return Details(delivered="?" not in message)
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
    finds = scene.reader.lexicon.finds
    names_goods = any(finds(span.text) for span in reading.tagged(Tag.PRODUCT))
    changes = names_goods or reading.tagged(Tag.REMOVE, Tag.PLUS, Tag.MINUS, Tag.TIMES)
    at_summary = context.awaiting is Awaiting.ORDER
    if at_summary and intent in (Intent.YES, Intent.NO, Intent.CLOSE) and changes:
        return Intent.EDIT  # "sim, mas sem a areia" places nothing yet
    if at_summary and intent is Intent.YES and not _is_plain_yes(reading, scene):
        return asked.Ask(asked.Question.CLOSE)
    if at_summary and intent is Intent.NO:
        has_news = details_in(reading, scene.rules.terms) != Details()
        return asked.CloseQuote() if has_news else asked.Ask(asked.Question.WHAT_TO_CHANGE)
    if intent is Intent.CLOSE and _has_just_ordered(scene, context) and not names_goods:
        return asked.OrderStatus()
    if intent is Intent.REPEAT and names_goods:
        return Intent.ORDER  # the chooser prefers the row that they bought
    return asked.PixKey() if intent is Intent.PIX_KEY and scene.rules.terms.pix else None


def _is_plain_yes(reading: Reading, scene: Scene) -> bool:
    """After a yes-or-no question the reader leans to yes, and an order needs more than that."""
    if reading.confidence >= _SURE_TO_ORDER or closed.value_of("assent", reading.text):
        return True
    return scene.reader.read(reading.text, After.QUOTE).intent is Intent.CLOSE


def _has_just_ordered(scene: Scene, context: Context) -> bool:
    return not context.lines and context.topic == asked.CloseQuote.tool and bool(scene.habits.past)


def with_details(
    requests: list[Request], intent: Intent, reading: Reading, scene: Scene, context: Context
) -> list[Request]:
    """Add what a message says of delivery and payment. It replaces the general answers."""
    terms = scene.rules.terms
    details = details_in(reading, terms)
    if intent is Intent.TOTAL and Intent.DELIVERY in reading.sides and terms.delivery:
        details = replace(details, delivered=not details.pickup)
    if details == Details() or not (intent in _ASKING or intent.act in _MAY_CARRY_DETAILS):
        return requests
    if details.pay and _instalments(reading):
        requests = [it for it in requests if not isinstance(it, asked.ChangeQuote)]
    if context.awaiting is Awaiting.ORDER and intent is Intent.DETAILS:
        requests = [asked.CloseQuote()]
    if asked.CloseQuote() in requests:
        is_known = noted(details, context.sale.checkout, terms) == context.sale.checkout
        is_taken = not (details.pay and terms.payment) or terms.payment_for(details.pay)
        says_yes = intent in (Intent.YES, Intent.CLOSE) and place_key(_untagged(reading))
        return (
            requests
            if is_known and is_taken and says_yes
            else [*requests, replace(details, quiet=True)]
        )
    if intent is Intent.DETAILS and _has_just_ordered(scene, context):
        return [asked.OrderStatus()]
    details = _covered(details, requests, scene, context)
    if details == Details():
        return requests or [asked.SmallTalk(asked.Chat.OKAY)]
    kept = [request for request in requests if not _is_answered(request, details, terms, context)]
    return [*kept, replace(details, quiet=bool(kept) and not details.bears_on_price)]


def closing_on(requests: list[Request], context: Context) -> list[Request]:
    """Details that are given during the closing, or with a wish to buy, lead to its next step."""
    is_closing = context.awaiting in (*CLOSING, Awaiting.ORDER) or asked.CloseQuote() in requests
    if not (is_closing and any(isinstance(request, Details) for request in requests)):
        return requests
    quiet = (replace(it, quiet=True) if isinstance(it, Details) else it for it in requests)
    return [*quiet, asked.CloseQuote()]


def in_turn(requests: list[Request]) -> list[Request]:
    """Amounts follow the lines that they are for, and what may end the turn comes last."""
    last = ("proposal", "order", "handoff")
    return sorted(requests, key=lambda it: (it.tool in last, isinstance(it, Details)))


def _covered(details: Details, requests: list[Request], scene: Scene, context: Context) -> Details:
    """Leave to the policy what the terms are silent on, and a question that changes no amount."""
    terms = scene.rules.terms
    if not terms.are_set:
        return Details()
    if not terms.delivery:
        details = replace(details, place="", address="")
    has_goods = context.lines or any(it.tool in ("quote", "search") for it in requests)
    asks = any(isinstance(it, asked.Policy) for it in requests) and scene.rules.policy.sections
    if not terms.payment or (asks and not (has_goods and terms.payment_for(details.pay))):
        details = replace(details, pay="", instalments=0)
    return replace(details, pickup=False) if asks and not has_goods else details


def _is_answered(request: Request, details: Details, terms: Terms, context: Context) -> bool:
    match request:
        case asked.Policy(topics=("delivery",)):
            return details.names_a_place or details.pickup or details.delivered
        case asked.Delivery(free=free):
            return details.names_a_place and not free
        case asked.Policy(topics=("payment",)):
            return bool(details.pay)
        case asked.Discount(percent=None, off=None, price=None):
            payment = terms.payment_for(details.pay)
            return payment is not None and payment.discount_percent > 0
        case asked.ShowQuote():
            is_unknown = details.place and not terms.place_in(details.place)
            lacks_place = details.delivered and not details.names_a_place
            return bool(is_unknown or lacks_place) or (details.bears_on_price and not context.lines)
        case asked.ChangeQuote(changes=(), uncounted=()):
            return True
    return request in _SAID_FOR_WANT_OF_BETTER
