"""What is not a lookup: sizing, proposals, advice and the shop itself."""

from decimal import Decimal

from agent.context import Awaiting
from agent.policy import topics_in
from agent.requests import (
    Beyond,
    Decline,
    Delivery,
    Discount,
    Policy,
    Request,
    Size,
)
from agent.understanding.orders import products
from agent.understanding.pieces import Role
from agent.understanding.situation import Situation
from agent.understanding.wants import Want
from guardrails.sizing import calls_for_sizing, continues_sizing, size

_LOWEST_OFFER = Decimal("0.6")
_STORY_GAP = 3
_USUAL_COUNT = Decimal(12)


def sizing(now: Situation) -> list[Request]:
    rules, text, context = now.scene.rules.sizing, now.message.original, now.context
    if not rules.rules:
        return []
    amends = context.topic == "size" and continues_sizing(rules, context.sizing, text)
    about_subject = not (now.named or now.counted) and (now.wants or now.message.has("advice"))
    if now.subject and about_subject:
        text = f"{now.subject.phrase} {text}"
    if now.message.has("which_for") and size(rules, [text], now.scene.index.search).subject:
        return [Size()]
    answers = context.awaiting is Awaiting.SIZE_INPUT or not now.message.has("shopping", "add")
    return [Size()] if (amends and answers) or calls_for_sizing(rules, text) else []


def proposal(now: Situation) -> list[Request]:
    message, context = now.message, now.context
    limits = now.scene.rules.limits
    figure = any(piece.word in ("#p", "#r") for piece in message.pieces)
    recount = message.has("correct") and context.lines and not figure
    if message.has("delivery") and context.lines and (limits.delivery or limits.free_delivery):
        return [Delivery()]
    compares = message.has("want") or any(piece.word == "qual" for piece in message.pieces)
    browses = message.has("cheapest") and compares and not figure
    haggles = (message.has("discount") or now.means("rival")) and not recount and not browses
    if haggles or _is_counter_offer(now) or (context.topic == "proposal" and figure):
        goods = any(_names_goods(want, now) for want in now.named)
        named = goods and (now.counted or message.has("price"))
        return [*(products(now) if named else []), Discount()]
    return []


def _is_counter_offer(now: Situation) -> bool:
    """ "Faz 50" haggles when 50 is a little under the price, and is a quantity otherwise."""
    message, subject = now.message, now.subject
    row = now.scene.index.product(subject.focus) if subject and not now.named else None
    if row is None or row.price is None:
        return False
    prices = [row.price * line.quantity for line in now.context.lines if line.sku == row.sku]
    figures = [m.value for s in message.find("counter_offer") if (m := message.at(s[-1]).measure)]
    counted = any(want.amount and want.amount.counted_in for want in now.wants)
    return not counted and any(
        max(price * _LOWEST_OFFER, _USUAL_COUNT) < figure < price
        for price in (row.price, *prices)
        for figure in figures
    )


def off_topic(now: Situation) -> list[Request]:
    message = now.message
    if not message.has("off_topic"):
        return []
    shopping = now.named and (message.has("price") or now.counted or now.asked_for)
    in_the_trade = shopping and any(now.scene.index.search(w.name).total for w in now.named)
    return [] if in_the_trade else [Decline(Beyond.OFF_TOPIC)]


def advice(now: Situation) -> list[Request]:
    message = now.message
    spans = [*message.find("advice"), *message.find("which_for")]
    spans = [span for span in spans if span.stop not in message.ends("acceptance")]
    asked_at = [want.start for want in now.named if want.start in message.ends("buying")]
    # What is said before "vocês têm X?" is the story, and no longer the question.
    advises = any(span.stop + _STORY_GAP > max(asked_at, default=0) for span in spans)
    advises = advises and not (now.context.lines and message.has("remove"))
    if not (advises or (now.ponders and not now.about_policy)):
        return []
    if message.has("price") and now.named and not message.has("detail"):
        return [*products(now)[:1], Decline(Beyond.ADVICE)]
    return [Decline(Beyond.ADVICE, now.first_named)]


def policy(now: Situation) -> list[Request]:
    message, book = now.message, now.scene.rules.policy
    if not now.about_policy or (message.has("wait") and not message.has("question")):
        return []
    if now.detail and (now.named or now.subject) and not book.find(message.original):
        return []  # a product's warranty, which the shop's file does not cover
    goods = any(_names_goods(want, now) and not book.concerns(want.name) for want in now.named)
    listed = now.counted and not message.has("purchase")
    asked = goods and (message.has("price", "stock", "shopping") or listed)
    if (asked or message.has("claimed_price")) and _only_in_the_story(now):
        return []
    return [*(products(now) if asked else []), Policy(message.original)]


def _only_in_the_story(now: Situation) -> bool:
    """ "Vi no Instagram" and "ele nunca devolveu", said before the question, ask nothing."""
    message = now.message
    asking = (*message.find("shopping"), *message.find("claimed_price"))
    start = min((span.start for span in asking), default=0)
    topics = {topic.name for topic in topics_in(message.original)}
    later = topics_in(message.said(range(start, len(message.pieces))))
    lead_up = message.pieces[:start]
    narrates = any(piece.role is Role.VERB for piece in lead_up) or message.has("thanks")
    narrates = narrates and not any(piece.word in ("voces", "?!") for piece in lead_up)
    return bool(topics) and (topics <= {"contact", "returns"} or narrates) and not later


def _names_goods(want: Want, now: Situation) -> bool:
    return any(now.message.at(at).role is Role.NOUN for at in range(want.start, want.end))
