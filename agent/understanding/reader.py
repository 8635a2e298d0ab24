"""The order in which a message's possible meanings are tried. The first that fits decides."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal

from agent.context import Awaiting, Context
from agent.policy import topics_in
from agent.requests import (
    AddToQuote,
    Alert,
    Beyond,
    CancelAlert,
    Chat,
    ClearQuote,
    CloseQuote,
    Decline,
    Delivery,
    Discount,
    Edit,
    EditQuote,
    FollowUp,
    HandOff,
    Item,
    Policy,
    Request,
    ShowQuote,
    Size,
    SmallTalk,
    Why,
)
from agent.scene import Scene
from agent.understanding.lookups import change_to, lookups, pick_in
from agent.understanding.message import Message, Role
from agent.understanding.orders import items_in, orders
from agent.understanding.situation import Situation
from agent.understanding.wants import Want
from guardrails.sizing import calls_for_sizing, continues_sizing, size
from index.portuguese import real_words

_PRESSING: dict[str, Request] = {
    "override": Decline(Beyond.OVERRIDE),
    "complaint": HandOff(Why.COMPLAINT),
    "person": HandOff(Why.ASKED),
    "lost": HandOff(Why.MISUNDERSTOOD),
    "private": Decline(Beyond.PRIVATE),
}
_PARTING = {"thanks": Chat.THANKS, "wait": Chat.WAIT, "bye": Chat.BYE}
_GREETINGS = ("morning", "afternoon", "evening", "hello")
_COURTESIES = {
    "identity": Chat.IDENTITY,
    **_PARTING,
    "invite": Chat.INVITE,
    **dict.fromkeys(_GREETINGS, Chat.GREETING),
    **dict.fromkeys(("okay", "no"), Chat.OKAY),
}
_LOWEST_OFFER = Decimal("0.6")
_SHORT_ANSWER = 6  # words


@dataclass(frozen=True, slots=True)
class Reading:
    requests: tuple[Request, ...]
    greeting: str = ""  # the wording key that returns the customer's greeting


def understand(text: str, scene: Scene, context: Context) -> Reading:
    now = Situation(Message(text, scene.index), scene, context)
    requests = next(found for rule in _RULES if (found := rule(now)))
    greeted = [cue for cue in _GREETINGS if now.message.has(cue)]
    leaving = requests[0] in (SmallTalk(Chat.THANKS), SmallTalk(Chat.BYE))
    midway = greeted == ["hello"] and context.topic and requests[0] != SmallTalk(Chat.GREETING)
    greets = greeted and not leaving and not midway
    return Reading(tuple(requests), f"greeting.{greeted[0]}" if greets else "")


def read_items(text: str, scene: Scene) -> tuple[Item, ...]:
    """Read a text that is known to be a list."""
    return items_in(Situation(Message(text, scene.index), scene, Context()))


def _pressing(now: Situation) -> list[Request]:
    if now.message.has("identity") and not now.message.has("complaint"):
        return []
    if now.message.has("purchase") and now.message.has("trouble") and not _is_shopping(now):
        return [HandOff(Why.COMPLAINT)]
    return [request for cue, request in _PRESSING.items() if now.message.has(cue)][:1]


def _is_shopping(now: Situation) -> bool:
    """ "Comprei errado, tem o de 25?" and "cancela o pedido" of an open quote are no complaints."""
    message = now.message
    edits = bool(now.context.lines) and message.has("remove", "correct", "clear_quote", "add")
    return edits or (now.specific and message.has("shopping") and not message.has("complaint"))


def _too_many(now: Situation) -> list[Request]:
    crowded = len(now.wants) > now.scene.settings.max_list_lines
    return [Decline(Beyond.TOO_LONG)] if crowded else []


def _short_answer(now: Situation) -> list[Request]:
    """ "Sim" means whatever the last reply asked."""
    message, context = now.message, now.context
    awaiting, subject = context.awaiting, context.subject
    if awaiting is Awaiting.NOTHING or message.has("no"):
        return []
    pick = pick_in(now)
    short = len(message.pieces) <= _SHORT_ANSWER and not now.specific and not now.asks
    agrees = short and message.has("yes") and not message.has("more", "wait", "close_quote")
    agrees = agrees and all(piece.word not in ("nao", "?!") for piece in message.pieces)
    if awaiting is Awaiting.PERSON and agrees and not message.has("pronoun", "alert"):
        return [HandOff()]
    if awaiting is Awaiting.ALERT and agrees:
        return [Alert()]
    if awaiting is Awaiting.ALERT_CHOICE and pick is not None:
        return [FollowUp(pick=pick), Alert()]
    if agrees and subject and len(subject.listed) == 1:
        pick = 1
    if awaiting is Awaiting.LINE_CHOICE and agrees and pick:
        return [EditQuote(Edit.SET, pick=pick)]
    if awaiting is Awaiting.SUGGESTION and (pick or agrees) and not now.counted:
        line = context.wanted
        quoted = [AddToQuote((Item("", line.quantity, line.counted_in),))] if line else []
        return [FollowUp(pick=pick), *quoted] if pick else [FollowUp(pick=0)]
    return []


def _alerts(now: Situation) -> list[Request]:
    if not now.message.has("cancel_alert", "alert"):
        return []
    phrase = now.recall(now.named[0]) if now.named else ""
    if now.message.has("cancel_alert"):
        return [CancelAlert(phrase)]
    if now.subject and (pick := pick_in(now)):
        return [FollowUp(pick=pick), Alert()]
    if now.subject and now.wants and (change := change_to(now.subject, now.wants[0], now)):
        phrase = now.scene.index.refine(now.subject.phrase, change)
    return [Alert(phrase)]


def _sizing(now: Situation) -> list[Request]:
    rules, text, context = now.scene.rules.sizing, now.message.original, now.context
    if not rules.rules:
        return []
    amends = context.topic == "size" and continues_sizing(rules, context.sizing, text)
    if (
        now.subject
        and not now.named
        and not now.counted
        and (now.wants or now.message.has("advice"))
    ):
        text = f"{now.subject.phrase} {text}"
    if now.message.has("which_for") and size(rules, [text], now.scene.index.search).subject:
        return [Size()]
    answers = context.awaiting is Awaiting.SIZE_INPUT or not (now.counted or now.asks)
    return [Size()] if (amends and answers) or calls_for_sizing(rules, text) else []


def _proposal(now: Situation) -> list[Request]:
    message, context = now.message, now.context
    limits = now.scene.rules.limits
    figure = any(piece.word in ("#p", "#r") for piece in message.pieces)
    recount = message.has("correct") and context.lines and not figure
    if message.has("delivery") and context.lines and (limits.delivery or limits.free_delivery):
        return [Delivery()]
    if (
        (message.has("discount") and not recount)
        or _is_counter_offer(now)
        or (context.topic == "proposal" and figure)
    ):
        named = now.named and (now.counted or message.has("price"))
        return [*(_products(now) if named else []), Discount()]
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
    near = (p * _LOWEST_OFFER <= f < p for p in (row.price, *prices) for f in figures if f > 12)
    return not counted and any(near)


def _advice(now: Situation) -> list[Request]:
    message = now.message
    if not (message.has("advice", "which_for") or (now.ponders and not _is_policy(now))):
        return []
    if message.has("price") and now.named and not message.has("detail"):
        return [*_products(now)[:1], Decline(Beyond.ADVICE)]
    return [Decline(Beyond.ADVICE)]


def _off_topic(now: Situation) -> list[Request]:
    message = now.message
    if not message.has("off_topic"):
        return []
    shopping = now.named and (message.has("price") or now.counted or _is_asked_for(now))
    in_the_trade = shopping and any(now.scene.index.search(w.name).total for w in now.named)
    return [] if in_the_trade else [Decline(Beyond.OFF_TOPIC)]


def _whole_quote(now: Situation) -> list[Request]:
    message, context = now.message, now.context
    if message.has("clear_quote"):
        return [ClearQuote(), *(orders(replace(now, context=Context())) if now.counted else [])]
    asks_sum = message.has("price") and not now.subject
    totals = (
        asks_sum or message.has("show_quote") or (context.topic == "quote" and message.has("sum"))
    )
    if message.has("both") and len(context.lines) > 1 and not now.named:
        return [ShowQuote()]
    if now.specific or message.has("remove", "correct", "grow"):
        return []
    if message.has("close_quote") and not (context.lines and message.has("price", "show_quote")):
        return [CloseQuote()]
    if _is_policy(now):
        return []
    if context.lines and (totals or message.has("close_quote")):
        return [ShowQuote()]
    settled = context.lines and context.topic == "quote" and context.awaiting is Awaiting.NOTHING
    if settled and message.has("buy") and not now.wants:
        return [CloseQuote()]
    return [ShowQuote()] if message.has("show_quote") and not message.has("invite") else []


def _is_policy(now: Situation) -> bool:
    message = now.message
    concerns = now.scene.rules.policy.concerns(message.original)
    return (concerns or (message.has("service") and not now.detail)) and not message.has("in_stock")


def _policy(now: Situation) -> list[Request]:
    message, book = now.message, now.scene.rules.policy
    if not _is_policy(now):
        return []
    if now.detail and (now.named or now.subject) and not book.find(message.original):
        return []  # a product's warranty, which the shop's file does not cover
    goods = any(_names_goods(want, now) and not book.concerns(want.name) for want in now.named)
    asked = goods and (message.has("price", "stock") or _is_asked_for(now))
    if asked and all(topic.name == "contact" for topic in topics_in(message.original)):
        return []  # "vi no Instagram" tells where the product was seen
    return [*(_products(now) if asked else []), Policy(message.original)]


def _names_goods(want: Want, now: Situation) -> bool:
    return any(now.message.at(at).role is Role.NOUN for at in range(want.start, want.end))


def _is_asked_for(now: Situation) -> bool:
    message = now.message
    ends = message.ends("want")
    return any(ends & {want.start, want.start - 1, want.end + 1} for want in now.named)


def _parting(now: Situation) -> list[Request]:
    """ "Valeu, amanhã pego o cimento" names a product and asks for nothing."""
    message = now.message
    if not message.has(*_PARTING) or message.has("remove", "correct") or now.asks:
        return []
    described = any(piece.measure and piece.role is Role.MEASURE for piece in message.pieces)
    if described or _is_asked_for(now) or any(piece.word == "?!" for piece in message.pieces):
        return []
    return _courtesy(now)


def _products(now: Situation) -> list[Request]:
    adds = now.message.has("add") and now.message.has("pronoun") and not now.asks
    takes = now.message.has("buy") or (adds and now.context.line is None)
    if now.subject and takes and not now.wants and pick_in(now) is None:
        return [AddToQuote((Item(""),))]
    return orders(now) or lookups(now)


def _courtesy(now: Situation) -> list[Request]:
    message = now.message
    if not message.pieces:
        asks = not message.original.strip() or "?" in message.original
        return [Decline(Beyond.UNCLEAR)] if asks else [SmallTalk(Chat.OKAY)]
    if _carries_on(now) and not message.has(*_PARTING, *_GREETINGS, "identity", "no"):
        return []
    kind = next((kind for cue, kind in _COURTESIES.items() if message.has(cue)), None)
    return [SmallTalk(kind)] if kind else []


def _carries_on(now: Situation) -> bool:
    """Whether the message is a question that hangs on the one before."""
    message = now.message
    opens = message.at(0).word in ("e", "mas", "nem", "entao", "se") and len(message.pieces) > 1
    return opens or message.at(len(message.pieces) - 1).word == "?!"


def _last_resort(now: Situation) -> list[Request]:
    """No cue fits. A remark gets a nod, and a question near the trade the offer of a person."""
    message = now.message
    worded = [piece for piece in message.pieces if piece.role is not Role.BREAK]
    gibberish = sum(p.role is Role.UNKNOWN and p.word not in real_words() for p in worded)
    if 2 * gibberish >= len(worded):
        return [Decline(Beyond.UNCLEAR)]
    asks = message.has("question") or _carries_on(now)
    if asks and (request := _about_the_last_turn(now)):
        return [request]
    in_the_trade = any(piece.role in (Role.NOUN, Role.QUALIFIER) for piece in worded)
    ordinary = all(piece.role in (Role.PLAIN, Role.LINK, Role.MEASURE) for piece in worded)
    if (ordinary and now.asks) or (
        now.specific and not now.subject and len(worded) < _SHORT_ANSWER
    ):
        return [FollowUp()]
    if not asks:
        remark = len(worded) <= 2 * _SHORT_ANSWER and not in_the_trade
        return [SmallTalk(Chat.OKAY) if remark else Decline(Beyond.UNCLEAR)]
    if ordinary and message.has("want", "buy"):
        return [FollowUp()] if now.subject else [SmallTalk(Chat.INVITE)]
    if in_the_trade:
        return [Decline(Beyond.ADVICE)]
    return [
        Policy(message.original) if message.has("about_the_shop") else Decline(Beyond.OFF_TOPIC)
    ]


def _about_the_last_turn(now: Situation) -> Request | None:
    message, topic = now.message, now.context.topic
    hangs = _carries_on(now) or message.has("pronoun")
    if hangs and topic in _CARRIED_ON:
        return _CARRIED_ON[topic]
    if hangs and topic == "policy":
        return Policy(message.original)
    roles = [piece.role for piece in message.pieces if piece.role is not Role.BREAK]
    says_more = any(role not in (Role.PLAIN, Role.LINK) for role in roles)
    says_more = says_more or (len(roles) > 1 and message.at(0).word == "ele")
    close = hangs or Role.EVERYDAY not in roles
    if now.subject and close and (says_more or (len(roles) > 2 and not message.has("want"))):
        return FollowUp(asks=message.original)
    return None


_CARRIED_ON: dict[str, Request] = {
    "proposal": Discount(),
    **{kind.value: Decline(kind) for kind in (Beyond.ADVICE, Beyond.PRIVATE, Beyond.OVERRIDE)},
}
_RULES: tuple[Callable[[Situation], list[Request]], ...] = (
    _pressing,
    _too_many,
    _short_answer,
    _alerts,
    _sizing,
    _proposal,
    _off_topic,
    _advice,
    _whole_quote,
    _policy,
    _parting,
    _products,
    _courtesy,
    _last_resort,
)
