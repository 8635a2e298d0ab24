"""The order in which a message's possible meanings are tried. The first that fits decides."""

from collections.abc import Callable
from dataclasses import dataclass, replace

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
from guardrails.sizing import calls_for_sizing, continues_sizing, size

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
    return [request for cue, request in _PRESSING.items() if now.message.has(cue)][:1]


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
    if (message.has("discount") and not recount) or (context.topic == "proposal" and figure):
        named = now.named and (now.counted or message.has("price"))
        return [*(_products(now) if named else []), Discount()]
    return []


def _advice(now: Situation) -> list[Request]:
    message = now.message
    if not message.has("advice", "which_for"):
        return []
    if message.has("price") and now.named and not message.has("detail"):
        return [*_products(now)[:1], Decline(Beyond.ADVICE)]
    return [Decline(Beyond.ADVICE)]


def _off_topic(now: Situation) -> list[Request]:
    message = now.message
    if not message.has("off_topic"):
        return []
    shopping = now.named and (message.has("price") or now.counted or _is_asked_for(now))
    in_the_trade = shopping and any(piece.role is Role.NOUN for piece in message.pieces)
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
    if now.scene.rules.policy.concerns(message.original):
        return []
    if context.lines and (totals or message.has("close_quote")):
        return [ShowQuote()]
    settled = context.lines and context.topic == "quote" and context.awaiting is Awaiting.NOTHING
    if settled and message.has("buy") and not now.wants:
        return [CloseQuote()]
    return [ShowQuote()] if message.has("show_quote") and not message.has("invite") else []


def _policy(now: Situation) -> list[Request]:
    message, book = now.message, now.scene.rules.policy
    if not (book.concerns(message.original) or message.has("service")) or message.has("in_stock"):
        return []
    if now.detail and (now.named or now.subject) and not book.find(message.original):
        return []  # a product's warranty, which the shop's file does not cover
    asked = now.named and (message.has("price", "stock") or _is_asked_for(now))
    if asked and all(topic.name == "contact" for topic in topics_in(message.original)):
        return []  # "vi no Instagram" tells where the product was seen
    return [*(_products(now) if asked else []), Policy(message.original)]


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
    message, topic = now.message, now.context.topic
    worded = [piece for piece in message.pieces if piece.role is not Role.BREAK]
    strange = sum(piece.role is Role.UNKNOWN for piece in worded)
    if 2 * strange > len(worded) or not worded:
        return [Decline(Beyond.UNCLEAR)]
    if _carries_on(now) or message.has("pronoun"):
        if topic in _CARRIED_ON:
            return [_CARRIED_ON[topic]]
        if topic == "policy":
            return [Policy(message.original)]
        says_more = any(piece.role not in (Role.PLAIN, Role.LINK) for piece in worded)
        says_more = says_more or (message.at(0).word == "ele" and len(worded) > 1)
        if now.subject and (says_more or (len(worded) > 2 and not message.has("want"))):
            return [FollowUp(asks=message.original)]
    if now.asks or (now.specific and not now.subject):
        return [FollowUp()]
    if message.has("okay", "yes") and len(worded) <= _SHORT_ANSWER:
        return [SmallTalk(Chat.OKAY)]
    if message.has("want", "buy"):
        return [FollowUp()] if now.subject else [SmallTalk(Chat.INVITE)]
    return [Decline(Beyond.OFF_TOPIC if len(worded) > 3 else Beyond.UNCLEAR)]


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
    _advice,
    _off_topic,
    _whole_quote,
    _policy,
    _parting,
    _products,
    _courtesy,
    _last_resort,
)
