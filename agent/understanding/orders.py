"""Requests about products and the quote as a whole."""

from dataclasses import replace

from agent.context import Awaiting, Context
from agent.requests import (
    AddToQuote,
    Beyond,
    ClearQuote,
    CloseQuote,
    Decline,
    FollowUp,
    Item,
    Request,
    ShowQuote,
)
from agent.understanding.edits import edits
from agent.understanding.items import additions, count_lone_numbers, item_of
from agent.understanding.lookups import MOST_SEARCHES, lookups
from agent.understanding.misses import is_stray
from agent.understanding.picks import pick_in
from agent.understanding.situation import Situation


def too_many(now: Situation) -> list[Request]:
    crowded = len(now.wants) > now.scene.settings.max_list_lines
    return [Decline(Beyond.TOO_LONG)] if crowded else []


def total(now: Situation) -> list[Request]:
    """With a quote open, talk of the sum or of what there is to pay shows it."""
    message = now.message
    reckons = now.context.lines and message.has("reckoning") and not now.specific
    return [ShowQuote()] if reckons and not message.has("other_charge", "remove", "advice") else []


def whole_quote(now: Situation) -> list[Request]:
    message, context = now.message, now.context
    if message.has("clear_quote"):
        return [ClearQuote(), *(_orders(replace(now, context=Context())) if now.counted else [])]
    asks_sum = message.has("price") and not now.subject
    asks_sum = asks_sum or (context.topic == "quote" and message.has("sum"))
    totals = asks_sum or message.has("show_quote")
    pair = _means_both(now)
    if (pair or message.has("both")) and len(context.lines) > 1 and not now.named:
        return [ShowQuote()]
    if pair and context.subject and not (context.lines or now.named):
        return _one_of_each(context)
    if now.specific or message.has("remove", "correct", "grow"):
        return []
    if message.has("close_quote") and not (context.lines and message.has("price", "show_quote")):
        return [CloseQuote()]
    if now.about_policy:
        return []
    if context.lines and (totals or message.has("close_quote")):
        return [ShowQuote()]
    settled = context.lines and context.topic == "quote" and context.awaiting is Awaiting.NOTHING
    if settled and message.has("buy") and not now.wants:
        return [CloseQuote()]
    return [ShowQuote()] if message.has("show_quote") and not message.has("invite") else []


def _means_both(now: Situation) -> bool:
    figures = (piece.measure.value for piece in now.message.pieces if piece.measure)
    return now.message.has("one_of_each") and all(figure == 2 for figure in figures)


def _one_of_each(context: Context) -> list[Request]:
    """ "Os dois" are the last two products looked up, and never two of one."""
    subjects = [*context.earlier[:1], *filter(None, [context.subject])]
    if len(subjects) < 2:
        return [FollowUp()]
    return [AddToQuote(tuple(Item(subject.phrase) for subject in subjects))]


def products(now: Situation) -> list[Request]:
    adds = now.message.has("add") and now.message.has("pronoun", "put_it") and not now.asks
    takes = now.message.has("buy") or (adds and now.context.line is None)
    if now.subject and takes and not now.wants and pick_in(now) is None:
        return [AddToQuote((Item(""),))]
    return _orders(now) or [found for found in lookups(now) if not is_stray(found, now)]


def _orders(now: Situation) -> list[Request]:
    """Return the requests to the quote tool; none if the message only asks about products."""
    count_lone_numbers(now)
    if now.context.lines and (changes := edits(now)):
        return changes
    wants = now.wants
    implied = sum(want.amount is not None for want in wants)
    listed = len(now.named) > MOST_SEARCHES or implied > 1
    if not (now.counted or listed or (implied and now.message.has("buy", "invite", "grow"))):
        return []
    return additions(wants, now)


def items_in(now: Situation) -> tuple[Item, ...]:
    count_lone_numbers(now)
    return tuple(item_of(want, now) for want in now.named)
