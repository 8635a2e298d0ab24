"""Running a turn's requests, in order, into one finding."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any
from zlib import crc32

from agent import requests as asked
from agent.conversation.context import ABOUT_A_LINE, CLOSING, Awaiting, Context
from agent.requests import Request
from agent.tools import (
    alerts,
    closing,
    estimating,
    lookup,
    orders,
    person,
    problems,
    quoting,
    shop,
    terms,
)
from agent.tools.findings import Finding
from agent.tools.stored import with_stored_quote
from agent.turns.scene import Scene
from agent.turns.trace import Trace
from agent.turns.turn import Outcome

_MOST_IDLE_REPLIES = 8
_SHORTEST_AUTOMATIC = 30  # characters; a person may well say "oi" twice
_KEPT_OPEN = (*ABOUT_A_LINE, *CLOSING)
# These ask the closing's next question themselves, or turn to other goods.
_NOT_RESUMED = (asked.CloseQuote, asked.Search, asked.FollowUp, asked.UsualParts, asked.Danger)
_PUTTING_OFF = (
    asked.ClearQuote(),
    *(asked.SmallTalk(kind) for kind in (asked.Chat.WAIT, asked.Chat.BYE, asked.Chat.BOT)),
)
_TOOLS: dict[type, Callable[[Any, Scene, Context], Finding]] = {
    asked.Search: lookup.search,
    asked.FollowUp: lookup.follow_up,
    asked.ChangeQuote: orders.quote_apart,
    asked.Undo: quoting.undo,
    asked.ShowQuote: quoting.show,
    asked.ClearQuote: quoting.clear,
    asked.CloseQuote: closing.close,
    asked.Details: terms.details,
    asked.Document: orders.document,
    asked.Repeat: orders.repeat,
    asked.OrderStatus: orders.status,
    asked.PixKey: orders.pix_key,
    asked.EstimateJob: estimating.estimate,
    asked.UsualParts: problems.usual_parts,
    asked.Danger: problems.danger,
    asked.AskPolicy: shop.policy,
    asked.Discount: shop.propose,
    asked.Delivery: shop.propose,
    asked.Ask: person.ask,
    asked.HandOff: person.hand_off,
    asked.AlertMe: alerts.save,
    asked.CancelAlert: alerts.cancel,
    asked.SmallTalk: person.small_talk,
    asked.Decline: person.decline,
}


def run_tools(
    requests: Sequence[Request], message: str, scene: Scene, context: Context, trace: Trace
) -> Finding:
    """Raises whatever a tool raises, and TimeoutError when one ends past the deadline."""
    deadline = perf_counter() + scene.settings.tool_seconds
    joined: Finding | None = None
    context = replace(context, open_edit=None) if context.open_edit else context
    for request in requests:
        found = _run(request, message, scene, context)
        rows = [product.sku for product in (*found.shown, *found.suggested)]
        trace.note("tool", name=request.tool, request=repr(request), rows=rows)
        if perf_counter() > deadline:
            raise TimeoutError(f"tools took over {scene.settings.tool_seconds} s")
        misses = found.context.misunderstandings * (found.outcome is Outcome.NOT_UNDERSTOOD)
        context = replace(found.context, topic=_topic(request, context), misunderstandings=misses)
        found = replace(found, context=context)
        joined = joined.then(found) if joined else found
        if found.handoff or not context.sale.is_open:
            break
    if joined is None:
        raise ValueError("a turn needs at least one request")
    if joined.context.closing and not any(isinstance(it, _NOT_RESUMED) for it in requests):
        joined = closing.resumed(joined, scene)
    return _unless_looping(with_stored_quote(joined, scene), requests, message)


def _unless_looping(found: Finding, requests: Sequence[Request], message: str) -> Finding:
    """Two programs would thank each other for ever, so idle talk that goes on gets no answer."""
    before, said = found.context, crc32(message.encode())
    is_idle = found.outcome in (Outcome.SMALLTALK, Outcome.OUT_OF_SCOPE)
    context = replace(before, idle=before.idle + 1 if is_idle else 0, last_said=said)
    is_repeat = said == before.last_said and len(message) >= _SHORTEST_AUTOMATIC
    is_automatic = is_repeat or asked.SmallTalk(asked.Chat.BOT) in requests
    if context.idle > (1 if is_automatic else _MOST_IDLE_REPLIES):
        return Finding(Outcome.SMALLTALK, context)
    return replace(found, context=context)


def _run(request: Request, message: str, scene: Scene, context: Context) -> Finding:
    # An aside leaves a question about a line or the closing open. "Espera" leaves any but the
    # summary's, since the "ok" that follows it is a goodbye.
    is_aside = isinstance(request, asked.SmallTalk | asked.AskPolicy | asked.Details)
    at_summary = context.awaiting is Awaiting.ORDER
    waits = request == asked.SmallTalk(asked.Chat.WAIT) and not at_summary
    chats = isinstance(request, asked.SmallTalk) and request not in _PUTTING_OFF
    stays = at_summary and (chats or isinstance(request, asked.CloseQuote))
    is_asking = context.awaiting is not Awaiting.NOTHING or context.wanted
    if is_asking and not (waits or stays or (is_aside and context.awaiting in _KEPT_OPEN)):
        context = replace(context, awaiting=Awaiting.NOTHING, wanted=None)
    if context.closing and (request in _PUTTING_OFF or not context.lines):
        context = replace(context, closing=False)
    if context.dormant and isinstance(request, asked.ChangeQuote):
        is_list = all(isinstance(it, asked.Add) and not it.on_top for it in request.changes)
        request = replace(request, fresh=request.fresh or is_list)
    if isinstance(request, asked.SizeUp):
        return shop.size(message, scene, context)
    return _TOOLS[type(request)](request, scene, context)


def _topic(request: Request, context: Context) -> str:
    if isinstance(request, asked.Decline):
        return request.kind.value
    return request.tool or context.topic
