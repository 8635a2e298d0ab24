"""Choosing between a model's requests and the built-in ones.

A model may understand what the rules cannot. It may not lose, change or add to what the customer
said, because a true reply to another question misleads as much as a false one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from agent.context import Context
from agent.model.figures import items_of, keeps_figures
from agent.requests import (
    AddToQuote,
    Beyond,
    Chat,
    ClearQuote,
    CloseQuote,
    Decline,
    EditQuote,
    FollowUp,
    HandOff,
    Request,
    Search,
    Size,
    SmallTalk,
)
from agent.trace import Trace
from catalog.lexicon import stem
from index.engine import Index
from index.results import Order
from units.scanner import tokenize
from units.tokens import Word

_LINKS = ("de", "do", "da", "d", "a", "o", "e")
_WITHOUT = "sem"
# The rules acknowledge any remark that names no product, though it may describe one.
_REMARK = SmallTalk(Chat.OKAY)
_OPEN_TO_A_MODEL = (Decline(Beyond.UNCLEAR), Decline(Beyond.OFF_TOPIC), _REMARK)


@dataclass(frozen=True)
class _Readings:
    proposed: Sequence[Request]
    built_in: Sequence[Request]
    message: str
    context: Context
    index: Index

    @property
    def rules_are_lost(self) -> bool:
        """Whether the rules made nothing of the message, or searched for it in vain."""
        return all(
            request in _OPEN_TO_A_MODEL
            or (isinstance(request, Search) and not self.index.search(request.phrase).total)
            for request in self.built_in
        )


def vet(
    proposed: Sequence[Request],
    built_in: Sequence[Request],
    message: str,
    context: Context,
    index: Index,
    trace: Trace,
) -> tuple[Request, ...]:
    """Return the requests to run: the model's, unless there is a reason against them."""
    called_for = _tools(built_in)
    trace.wrong_tool = bool(called_for) and _tools(proposed) != called_for
    if len(proposed) == len(built_in):
        proposed = tuple(map(_with_the_question, proposed, built_in))
    if tuple(proposed) == tuple(built_in):
        return tuple(proposed)
    readings = _Readings(proposed, built_in, message, context, index)
    for reason, applies in _OBJECTIONS.items():
        if applies(readings):
            trace.note("requests_overruled", reason=reason)
            return tuple(built_in)
    return tuple(proposed)


def _with_the_question(proposed: Request, own: Request) -> Request:
    """Keep the detail and the order that the rules saw asked for."""
    if not (isinstance(proposed, Search | FollowUp) and isinstance(own, Search | FollowUp)):
        return proposed
    order = proposed.order if own.order is Order.RELEVANCE else own.order
    return replace(proposed, asks=own.asks or proposed.asks, order=order)


def _tools(requests: Sequence[Request]) -> set[str]:
    return {request.tool for request in requests if request.tool}


def _calls_no_tool(read: _Readings) -> bool:
    return not read.proposed or (bool(_tools(read.built_in)) and not _tools(read.proposed))


def _is_for_code(read: _Readings) -> bool:
    """Hand-offs, refusals, sizing and the conversation's own subject are never reinterpreted."""
    return any(
        isinstance(request, HandOff | CloseQuote | Size | FollowUp | EditQuote)
        or (isinstance(request, Decline) and request not in _OPEN_TO_A_MODEL)
        for request in read.built_in
    )


def _acts_unasked(read: _Readings) -> bool:
    """A wrong search costs one reply; a wrongly cleared or closed quote costs the sale."""
    drastic = (ClearQuote, CloseQuote, EditQuote)
    wanted = any(isinstance(request, drastic) for request in read.proposed)
    discards = _starts_afresh(read.proposed) and not _starts_afresh(read.built_in)
    in_doubt = read.rules_are_lost and _REMARK not in read.built_in
    return (wanted and not in_doubt) or (discards and bool(read.context.lines))


def _starts_afresh(requests: Sequence[Request]) -> bool:
    return any(isinstance(request, AddToQuote) and request.fresh for request in requests)


def _skips_the_catalogue(read: _Readings) -> bool:
    """Only a complaint, which the rules may take for a search, excuses leaving a product out."""
    if any(isinstance(request, HandOff) for request in read.proposed) or read.rules_are_lost:
        return False
    return len(items_of(read.proposed)) < len(items_of(read.built_in))


def _searches_in_vain(read: _Readings) -> bool:
    """A query that finds nothing is repeated in the reply, so it may not be the model's own."""
    own = {item.phrase for item in items_of(read.built_in)}
    lookups = [r for r in read.proposed if not isinstance(r, FollowUp | EditQuote)]
    queries = {item.phrase for item in items_of(lookups)} - own - {""}
    return not all(read.index.search(query).total for query in queries)


def _changes_figures(read: _Readings) -> bool:
    proposed = items_of(read.proposed)
    return bool(proposed) and not keeps_figures(proposed, items_of(read.built_in), read.message)


def _drops_a_question(read: _Readings) -> bool:
    searches = any(isinstance(request, Search | FollowUp) for request in read.proposed)
    return searches and not _details(read.built_in) <= _details(read.proposed)


def _drops_a_word(read: _Readings) -> bool:
    """Only words unknown to the trade may be reworded, or "not carried" would go unsaid."""
    kept = _named(read.proposed)
    if not kept:
        return False
    for item in items_of(read.built_in):
        unconfirmed = _words(" ".join(read.index.search(item.phrase).unconfirmed))
        for root, word in _words(item.phrase).items():
            matters = word == _WITHOUT or root in unconfirmed or read.index.word_role(word)
            if matters and root not in kept:
                return True
    return False


def _adds_a_word(read: _Readings) -> bool:
    """Replies repeat a request's words, so those must be the customer's or name a product."""
    context = read.context
    earlier = [line.phrase for line in context.lines]
    said = _words(
        " ".join([read.message, *earlier, context.subject.phrase if context.subject else ""])
    )
    counted_in = " ".join(item.counted_in for item in items_of(read.proposed))
    asked = _details(read.proposed) - _details(read.built_in)
    if (asked | _words(counted_in).keys()) - _words(read.message).keys():
        return True
    for item in items_of(read.proposed):
        added = _words(item.phrase).keys() - said.keys()
        if added and not (read.rules_are_lost and _names_a_product(item.phrase, read.index)):
            return True
    return False


def _names_a_product(phrase: str, index: Index) -> bool:
    result = index.search(phrase)
    return bool(result.total) and not result.unconfirmed


def _details(requests: Sequence[Request]) -> set[str]:
    asked = (request.asks for request in requests if isinstance(request, Search | FollowUp))
    return set(_words(" ".join(asked)))


def _named(requests: Sequence[Request]) -> dict[str, str]:
    return _words(" ".join(item.phrase for item in items_of(requests)))


def _words(text: str) -> dict[str, str]:
    """Map each word's stem to the word."""
    words = (token.text for token in tokenize(text, spoken=True) if isinstance(token, Word))
    return {stem(word): word for word in words if word not in _LINKS}


_OBJECTIONS: dict[str, Callable[[_Readings], bool]] = {
    "the model called no tool": _calls_no_tool,
    "code settles this kind of message": _is_for_code,
    "the customer asked for no such change to the quote": _acts_unasked,
    "a product was left out": _skips_the_catalogue,
    "a measure or quantity was dropped, changed or invented": _changes_figures,
    "the detail that the customer asked about was dropped": _drops_a_question,
    "one of the customer's words was dropped": _drops_a_word,
    "words were added to the customer's": _adds_a_word,
    "the model's query finds nothing": _searches_in_vain,
}
