"""A conversation's context and its stored quote, loaded and kept together."""

from dataclasses import replace
from datetime import timedelta
from itertools import takewhile

from agent.conversation.context import Awaiting, Context
from agent.languages.language import Language
from records.outbox import State
from records.rewinds import Rewind
from records.store import Records
from sales.life import Status
from sales.sale import Sale, SaleLine

LAPSED = "lapsed"  # who decided a proposal that died with its quote
_REPLIES_LOOKED_BACK = 20  # the staff's own replies carry no language
_NOT_SEEN = ("held", State.FAILED)
_NOT_SETTLED = (State.QUEUED, State.DISCARDED, *_NOT_SEEN)


def recall(records: Records, conversation: str, blank: Sale, lifetime: timedelta) -> Context:
    """Return the context with the open quote's lines. With no open quote, it holds `blank`."""
    fates = forget_unsent(records, conversation, lifetime)
    stored = records.contexts.get(conversation)
    context, sale = Context.parse(stored), records.orders.open(conversation)
    if context.language is None and (language := last_language(records, conversation)):
        context = replace(context, language=language)
    if sale is None and context.lines:  # the first release kept them in the context
        return replace(context, sale=replace(blank, lines=tuple(map(SaleLine, context.lines))))
    if context.edition != _edition(sale):  # staff changed it, or it lapsed
        context = context.without_question()
    is_unseen = bool(fates) and fates[-1] in _NOT_SEEN
    if is_unseen and context.awaiting is Awaiting.ORDER:
        context = replace(context, awaiting=Awaiting.CLOSE)  # a "sim" then gets the summary again
    return replace(
        context,
        sale=sale or blank,
        lines=sale.asked if sale else (),
        dormant=sale is not None and (context.dormant or stored is None),
        unseen=is_unseen,
        edition=_edition(sale),
    )


def last_language(records: Records, conversation: str) -> Language | None:
    """A context lapses within hours, and an order's news may go out days later."""
    code = records.offers.latest_extra(conversation, "language", _REPLIES_LOOKED_BACK)
    return Language(code) if code else None


def remember(
    records: Records, conversation: str, before: Context, after: Context, lifetime: timedelta
) -> None:
    sale = after.sale
    if sale != before.sale or (sale.lines and not sale.revision):
        sale = store(records, before.sale, sale)
    edition = _edition(sale if sale.is_open and sale.revision else None)
    kept = replace(after, edition=edition, language=before.language)
    records.contexts.put(conversation, kept.dump(), lifetime)


def store(records: Records, before: Sale, after: Sale) -> Sale:
    """Save a quote. What was asked of the shop about other lines no longer waits for an answer."""
    if before.is_open and before.priced and (after.basket != before.basket or not after.is_open):
        for proposal in records.proposals.pending(after.conversation):
            records.proposals.decide(proposal.ref, False, LAPSED)
    return records.orders.save(after)


def store_by_hand(records: Records, before: Sale, after: Sale) -> Sale:
    """Save a person's change, which no discarded reply may later undo."""
    newest_first = reversed(records.rewinds.of(after.conversation))
    kept = takewhile(lambda it: not it.sale or it.sale.ref != after.ref, newest_first)
    records.rewinds.keep(after.conversation, list(kept)[::-1])
    return store(records, before, after)


def mark(records: Records, conversation: str, ref: str, before: Context, after: Context) -> None:
    """Keep how things stood before a reply that has yet to reach the customer."""
    if sent := _count_settled(_fates(records, conversation)):
        records.rewinds.drop_oldest(conversation, sent)
    sale = before.sale if after.sale != before.sale else None
    records.rewinds.add(conversation, Rewind(ref, before.dump(), sale))


def forget_unsent(records: Records, conversation: str, lifetime: timedelta) -> list[str]:
    """Put the conversation and its quote back to before the replies that were discarded.

    Later replies were built on them, so those still held are discarded too. Safe to repeat.
    Return how far each of the marked replies that remain has got.
    """
    if State.DISCARDED not in (fates := _fates(records, conversation)):
        return fates
    with records.transaction():
        marks, fates = records.rewinds.of(conversation), _fates(records, conversation)
        sent = _count_settled(fates)
        lost = next((at for at in range(sent, len(marks)) if fates[at] == State.DISCARDED), None)
        records.rewinds.keep(conversation, marks[sent:lost])
        if lost is not None:
            _rewind(records, conversation, marks[lost:], lifetime)
    return fates[sent:lost]


def _fates(records: Records, conversation: str) -> list[str]:
    fates = [records.delivery(ref) for ref in records.rewinds.refs(conversation)]
    if fates and not fates[-1]:  # recorded, and about to be queued
        fates[-1] = State.QUEUED
    return fates


def _count_settled(fates: list[str]) -> int:
    """What came before a reply that went out can no longer be undone."""
    return max((at + 1 for at, fate in enumerate(fates) if fate not in _NOT_SETTLED), default=0)


def _rewind(records: Records, conversation: str, marks: list[Rewind], lifetime: timedelta) -> None:
    for each in marks:
        records.held.decide(each.ref, False)
    for earlier in {it.sale.ref: it.sale for it in reversed(marks) if it.sale}.values():
        if now := records.orders.get(earlier.ref):
            status = earlier.status if earlier.revision or earlier.lines else Status.CANCELLED
            store(records, now, replace(earlier, status=status, revision=now.revision))
    context = Context.parse(marks[0].context)
    context = replace(context, edition=_edition(records.orders.open(conversation)))
    records.contexts.put(conversation, context.dump(), lifetime)


def _edition(sale: Sale | None) -> str:
    return f"{sale.ref}/{sale.revision}" if sale else ""
