"""The order in which a message's possible meanings are tried. The first that fits decides."""

from collections.abc import Callable
from dataclasses import dataclass

from agent.context import Context
from agent.requests import (
    Chat,
    Item,
    Request,
    SmallTalk,
)
from agent.scene import Scene
from agent.understanding.answers import alerts, short_answer
from agent.understanding.concerns import advice, off_topic, policy, proposal, sizing
from agent.understanding.courtesy import GREETINGS, courtesy, parting
from agent.understanding.escalation import pressing
from agent.understanding.fallback import last_resort
from agent.understanding.message import Message
from agent.understanding.misses import instead_of_a_miss
from agent.understanding.orders import items_in, products, too_many, total, whole_quote
from agent.understanding.situation import Situation


@dataclass(frozen=True, slots=True)
class Reading:
    requests: tuple[Request, ...]
    greeting: str = ""  # the wording key that returns the customer's greeting


_RULES: tuple[Callable[[Situation], list[Request]], ...] = (
    pressing,
    too_many,
    short_answer,
    alerts,
    sizing,
    proposal,
    off_topic,
    total,
    advice,
    whole_quote,
    policy,
    parting,
    products,
    courtesy,
    last_resort,
)


def understand(text: str, scene: Scene, context: Context) -> Reading:
    now = Situation(Message(text, scene.index), scene, context)
    requests = next(found for rule in _RULES if (found := rule(now)))
    requests = [instead_of_a_miss(request, now) for request in requests]
    greeted = [cue for cue in GREETINGS if now.message.has(cue)]
    leaving = requests[0] in (SmallTalk(Chat.THANKS), SmallTalk(Chat.BYE))
    midway = greeted == ["hello"] and context.topic and requests[0] != SmallTalk(Chat.GREETING)
    greets = greeted and not leaving and not midway
    return Reading(tuple(requests), f"greeting.{greeted[0]}" if greets else "")


def read_items(text: str, scene: Scene) -> tuple[Item, ...]:
    """Read a text that is known to be a list."""
    return items_in(Situation(Message(text, scene.index), scene, Context()))
