"""Searches that would find nothing and that nobody asked for."""

from agent.requests import Beyond, Decline, FollowUp, Request, Search
from agent.understanding.situation import Situation
from agent.understanding.vocabulary import words
from catalog.lexicon import NOUNS, stem
from index.results import Order
from units.text import fold

_SENTENCE = 3  # pieces besides the name


def repeats_a_miss(request: Request, now: Situation) -> bool:
    """After "não encontrei", whether the request only runs that search again or adds chatter."""
    subject, index = now.subject, now.scene.index
    if not (subject and subject.suggested and isinstance(request, FollowUp)) or subject.focus:
        return False
    if request.pick is not None or request.more or request.order is not Order.RELEVANCE:
        return False
    if request.change:
        firm = now.specific or now.message.has("want") or now.message.at(0).word == "e"
        return not (firm or index.search(index.refine(subject.phrase, request.change)).total)
    # The near things that are on show have a price and a stock to ask about.
    return not (now.named or (subject.listed and now.asks and not now.detail))


def instead_of_a_miss(request: Request, now: Situation) -> Request:
    return Decline(Beyond.ADVICE) if repeats_a_miss(request, now) else request


def is_stray(request: Request, now: Situation) -> bool:
    """Whether it searches for an ordinary noun of a sentence that shops for nothing."""
    message = now.message
    if not isinstance(request, Search) or len(now.named) != 1 or now.counted:
        return False
    if not now.context.topic:
        return False
    want = now.named[0]
    if message.has("shopping", "want") or len(message.pieces) - want.end + want.start < _SENTENCE:
        return False
    head = fold(want.name).split()[0]
    lone = head == fold(want.name)
    ordinary = head in words().doubtful if stem(head) in NOUNS else True
    return lone and ordinary and not now.scene.index.search(request.phrase).total
