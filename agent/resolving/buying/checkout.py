"""From a reading's spans to what the customer said about name, delivery and payment."""

import re
from dataclasses import replace
from itertools import pairwise

from agent import requests as asked
from agent.conversation.context import CLOSING, Awaiting, Context
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.reading import Reading
from agent.reading.senses import senses_in
from agent.requests import Details, Request
from agent.resolving.buying.buyer import name_in
from agent.tools.terms import noted
from agent.turns.scene import Scene
from agent.turns.turn import Act
from sales.amounts import Checkout
from sales.places import is_landmark, place_key
from sales.terms import BY_CARD, MOST_INSTALMENTS, Terms, method_named
from units.scanner import measures_in, tokenize
from units.tokens import Measure

MAY_CARRY_DETAILS = (Act.LOOKUP, Act.ORDER, Act.EDIT, Act.TOTAL, Act.CLOSE, Act.DISCOUNT)
ASKING = (Intent.DELIVERY, Intent.PAYMENT, Intent.YES, Intent.NO, Intent.UNCLEAR)
_NO_DETAILS = Details()
_HOUSE_NUMBER = re.compile(r"\b\d{1,5}\b")
_OPENING_NO = re.compile(r"^n[aã]o[,.] ", re.IGNORECASE)
_OF_AN_ADDRESS = (Tag.ADDRESS, Tag.PLACE)
TELLING = (Intent.DETAILS, Intent.NOTE)
_SAID_FOR_WANT_OF_BETTER = (
    asked.SmallTalk(asked.Chat.OKAY),
    asked.Decline(asked.Beyond.UNCLEAR),
    asked.Ask(asked.Question.CLOSE),
)


def details_in(reading: Reading, terms: Terms, checkout: Checkout) -> Details:
    """The owner's districts are known words, so one that the reader missed is still found."""
    pay = next((span.text for span in reversed(reading.tagged(Tag.PAY))), "")
    place, address = _place(reading), _address(reading)
    last = reading.text.rstrip(".! ").rpartition(" ")[2]
    if address and not pay and method_named(last) and terms.payment_for(last):
        address, pay = address.removesuffix(last).rstrip(",. "), last
    if terms.place_in(pay):
        place, pay = place or pay, ""
    if not (place or terms.place_in(address)):
        rest = untagged(reading)
        place = terms.place_in(rest) if address else terms.place_said(rest)
    name = name_in(reading, is_known=bool(checkout.name))
    named = (span.text for span in reading.tagged(Tag.NAME))
    if district := next(filter(terms.is_place, named), ""):
        name, place = "" if name == district else name, place or district
    note = _note(reading)
    if note and not address and (renumbered := _renumbered(checkout.address, note)):
        return Details(place=checkout.place, address=renumbered)
    details = Details(name, place, address, bool(reading.tagged(Tag.PICKUP)), note=note)
    closes = reading.intent is Intent.CLOSE and Intent.DELIVERY in reading.sides
    if details == Details(name) and (closes or reading.intent is Intent.DETAILS) and not pay:
        rest = reading.text.replace(name, "", 1).lstrip(",. ") if name else reading.text
        details = replace(handover_in(rest) if not name or "entreg" in rest else details, name=name)
    refused = (reading.before(span) for span in reading.tagged(Tag.PAY)[-1:])
    if checkout.payment and any("nao" in lead for lead in refused) and "?" not in reading.text:
        return replace(details, other_pay=True)
    return paying(details, f"{pay} {_instalments(reading)}".strip()) if pay else details


def handover_in(text: str) -> Details:
    """Read a choice between the two. To deny one is to choose the other."""
    text = _OPENING_NO.sub("", text)
    if "?" in text or not (said := closed.value_in("handover", text)):
        return Details()
    is_denied = "nao" in closed.standard(text).split()
    if is_denied and closed.last_clause(text.strip(".! ")) != text.strip(".! "):
        return Details()  # "buscar não dá, entrega"
    is_pickup = (said == "pickup") != is_denied
    return Details(pickup=is_pickup, delivered=not is_pickup)


def _note(reading: Reading) -> str:
    """The message, without the name and address that the order has anyway."""
    if Intent.NOTE not in (reading.intent, *reading.sides):
        return ""
    if reading.intent is Intent.NOTE or not reading.tagged(Tag.ADDRESS):
        return reading.text
    rest = untagged(reading.with_spans(reading.tagged(Tag.NAME, *_OF_AN_ADDRESS)))
    return ", ".join(filter(None, (part.strip(" ,.-") for part in rest.splitlines())))


def _renumbered(address: str, words: str) -> str:
    """Apply "o número é 82" to an address that has one number."""
    old = _HOUSE_NUMBER.findall(address)
    new = set(_HOUSE_NUMBER.findall(words)).difference(old)
    is_plain = not closed.without("renumbering", _HOUSE_NUMBER.sub("", words))
    is_meant = is_plain and "numero" in closed.standard(words) and len(old) == len(new) == 1
    return _HOUSE_NUMBER.sub(new.pop(), address) if is_meant else ""


def _place(reading: Reading) -> str:
    spans = reading.tagged(Tag.PLACE)
    return ", ".join(span.text for span in spans if not is_landmark(reading.text[: span.start]))


def _address(reading: Reading) -> str:
    """An address runs on, over its landmarks, until something else is said."""
    parts = reading.tagged(Tag.ADDRESS)
    if not parts:
        return ""
    start = parts[0].start
    others = [s.start for s in reading.spans if s.start > start and s.tag not in _OF_AN_ADDRESS]
    if others or reading.intent is not Intent.DETAILS or reading.sides:
        return ", ".join(span.text for span in parts)
    return reading.text[start:].strip(" .!").replace("\n", ", ")


def untagged(reading: Reading) -> str:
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
            # The layout drops the x of an opening "3x", as it does in a list.
            is_by_card = method and method.kind in BY_CARD and reading.intent is not Intent.ORDER
            if after.text == "x" or is_by_card:
                return token.figure
    return ""


def paying(details: Details, words: str) -> Details:
    """A figure among the words for a way to pay counts its instalments, which means credit."""
    parts = max((int(figure.value) for figure in measures_in(words)), default=0)
    is_bare = parts > 1 and method_named(words) is None
    return replace(details, pay="credit" if is_bare else words, instalments=parts)


def _asks_for_freight(reading: Reading) -> bool:
    is_named = "deliver" in senses_in(reading.text) and "sem" not in reading.text.lower().split()
    return is_named or Intent.DELIVERY in reading.sides


def has_just_ordered(scene: Scene, context: Context) -> bool:
    return not context.lines and context.topic == asked.CloseQuote.tool and bool(scene.habits.past)


def with_details(
    requests: list[Request], intent: Intent, reading: Reading, scene: Scene, context: Context
) -> list[Request]:
    """Add what a message says of delivery and payment. It replaces the general answers."""
    if not (intent in ASKING or intent.act in MAY_CARRY_DETAILS):
        return requests
    terms = scene.rules.terms
    details = details_in(reading, terms, context.sale.checkout)
    if intent is Intent.TOTAL and terms.delivery and _asks_for_freight(reading):
        details = replace(details, delivered=not details.pickup)
    if details == _NO_DETAILS:
        return requests
    if details.pay and _instalments(reading):
        requests = [it for it in requests if not isinstance(it, asked.ChangeQuote)]
    if context.awaiting is Awaiting.ORDER and intent in TELLING:
        requests = [asked.CloseQuote()]
    if asked.CloseQuote() in requests:
        is_known = noted(details, context.sale.checkout, terms) == context.sale.checkout
        is_taken = not (details.pay and terms.payment) or terms.payment_for(details.pay)
        says_yes = intent in (Intent.YES, Intent.CLOSE) and place_key(untagged(reading))
        return (
            requests
            if is_known and is_taken and says_yes
            else [*requests, replace(details, quiet=True)]
        )
    if any(isinstance(request, asked.OrderStatus) for request in requests):
        return requests
    details = _covered(details, requests, scene, context)
    if details == _NO_DETAILS:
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
    details = details if context.lines else replace(details, note="")
    if not terms.are_set:
        return Details(note=details.note)
    if not terms.delivery:
        details = replace(details, place="", address="")
    has_goods = context.lines or any(it.tool in ("quote", "search") for it in requests)
    asks = any(isinstance(it, asked.AskPolicy) for it in requests) and scene.rules.policy.sections
    if not terms.payment or (asks and not (has_goods and terms.payment_for(details.pay))):
        details = replace(details, pay="", instalments=0)
    return replace(details, pickup=False) if asks and not has_goods else details


def _is_answered(request: Request, details: Details, terms: Terms, context: Context) -> bool:
    match request:
        case asked.AskPolicy(topics=("delivery",)):
            return details.names_a_place or details.pickup or details.delivered
        case asked.Delivery(free=free):
            return details.names_a_place and not free
        case asked.AskPolicy(topics=("payment",)):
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
