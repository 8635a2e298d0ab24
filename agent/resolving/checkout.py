"""From a reading's spans to what the customer said about name, delivery and payment."""

from dataclasses import replace

from agent import requests as asked
from agent.context import CLOSING, Awaiting, Context
from agent.reading.labels import After, Intent, Tag
from agent.reading.reader import Reading
from agent.requests import Details, Request, Understanding
from agent.scene import Scene
from agent.tools.terms import noted
from agent.trace import Trace
from agent.turn import Act
from sales.terms import Terms, method_named
from units.scanner import tokenize
from units.text import fold
from units.tokens import Measure

_LONGEST_BARE_ANSWER = 6  # words
_SURE = 0.5
_MAY_CARRY_DETAILS = (Act.LOOKUP, Act.ORDER, Act.EDIT, Act.TOTAL, Act.CLOSE, Act.DISCOUNT)
_ASKING = (Intent.DELIVERY, Intent.PAYMENT, Intent.YES)
_NO_YES = (Intent.DETAILS, Intent.NO)
_NO_WISH = (Intent.DETAILS, Intent.UNCLEAR, Intent.OTHER)


def details_in(reading: Reading) -> Details:
    def said(tag: Tag, between: str = ", ") -> str:
        return between.join(span.text for span in reading.tagged(tag))

    pay = next((span.text for span in reversed(reading.tagged(Tag.PAY))), "")
    if pay and not reading.tagged(Tag.PRODUCT, Tag.TARGET, Tag.COUNTER):
        pay = f"{pay} {said(Tag.QUANTITY, ' ')}".strip()  # with no goods, it counts instalments
    details = Details(
        said(Tag.NAME, " "), said(Tag.PLACE), said(Tag.ADDRESS), bool(said(Tag.PICKUP))
    )
    return paying(details, pay)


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
    details = _answer(message.strip(), reading, scene, context.awaiting)
    if details == Details():
        return None
    trace.note("reading", **reading.as_json())
    if context.awaiting is Awaiting.DISTRICT:
        return Understanding((details,), Act.TOTAL, reading.greeting)
    requests = (replace(details, quiet=True), asked.CloseQuote())
    return Understanding(requests, Act.CLOSE, reading.greeting)


def _answer(message: str, reading: Reading, scene: Scene, awaiting: Awaiting) -> Details:
    terms, say, intent = scene.rules.terms, scene.wording.say, reading.intent
    for key, tapped in ("pickup", Details(pickup=True)), ("delivery", Details(delivered=True)):
        if fold(message) == fold(say(f"choice.{key}")):
            return tapped
    finds = scene.reader.lexicon.finds
    names_goods = any(finds(span.text) for span in reading.tagged(Tag.PRODUCT))
    is_open = intent in _NO_WISH or reading.confidence < _SURE
    details = details_in(reading)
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
    if at_summary and intent is Intent.NO:
        has_news = details_in(reading) != Details()
        return asked.CloseQuote() if has_news else asked.Ask(asked.Question.WHAT_TO_CHANGE)
    if intent is Intent.CLOSE and _has_just_ordered(scene, context) and not names_goods:
        return asked.OrderStatus()
    if intent is Intent.REPEAT and names_goods:
        return Intent.ORDER  # the chooser prefers the row that they bought
    return asked.PixKey() if intent is Intent.PIX_KEY and scene.rules.terms.pix else None


def _has_just_ordered(scene: Scene, context: Context) -> bool:
    return not context.lines and context.topic == asked.CloseQuote.tool and bool(scene.habits.past)


def with_details(
    requests: list[Request], intent: Intent, reading: Reading, scene: Scene, context: Context
) -> list[Request]:
    """Add what a message says of delivery and payment. It replaces the general answers."""
    details, terms = details_in(reading), scene.rules.terms
    closes = asked.CloseQuote() in requests
    if context.awaiting is Awaiting.ORDER and intent is Intent.DETAILS and details != Details():
        requests, closes = [asked.CloseQuote()], True
    if not closes:
        details = _covered_by(terms, details)
    fits = closes or intent in _ASKING or intent.act in _MAY_CARRY_DETAILS
    if details == Details() or not fits:
        return requests
    if closes:
        checkout = context.sale.checkout
        is_news = noted(details, checkout, terms) != checkout or intent in _NO_YES
        is_refused = details.pay and terms.payment and not terms.payment_for(details.pay)
        return [*requests, replace(details, quiet=True)] if is_news or is_refused else requests
    kept = [request for request in requests if not _is_answered(request, details, terms, context)]
    if not kept and intent is Intent.DETAILS and _has_just_ordered(scene, context):
        return [asked.OrderStatus()]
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


def _covered_by(terms: Terms, details: Details) -> Details:
    """What the terms are silent on is answered from the policy, as in a shop that has none."""
    if not terms.are_set:
        return Details()
    if not terms.delivery:
        details = replace(details, place="", address="")
    return details if terms.payment else replace(details, pay="", instalments=0)


def _is_answered(request: Request, details: Details, terms: Terms, context: Context) -> bool:
    match request:
        case asked.Policy(topics=("delivery",)):
            return details.names_a_place
        case asked.Delivery(free=free):
            return details.names_a_place and not free
        case asked.Policy(topics=("payment",)):
            return bool(details.pay)
        case asked.Discount(percent=None, off=None, price=None):
            payment = terms.payment_for(details.pay)
            return payment is not None and payment.discount_percent > 0
        case asked.ShowQuote():
            return details.bears_on_price and not context.lines
    return request == asked.SmallTalk(asked.Chat.OKAY)
