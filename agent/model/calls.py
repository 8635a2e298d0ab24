"""From one answer's filled forms to the turn's understanding."""

from collections.abc import Sequence
from dataclasses import replace

from agent import requests as asked
from agent.model.forms.base import Form
from agent.model.grounding.audit import Audit
from agent.model.grounding.grounds import Grounds
from agent.model.grounding.message import UngroundedError
from agent.reading import closed
from agent.requests import ChangeQuote, Request, Understanding
from agent.resolving.buying.checkout import closing_on, in_turn

_OPENING = 40  # characters
_MOST_FAULTS = 12
_NAMES_NO_GOODS = (asked.SmallTalk, asked.ClearQuote, asked.CloseQuote)


def understanding_of(forms: Sequence[Form], grounds: Grounds) -> Understanding:
    """Raises RefusedError, with every fault found, unless the message bears all of them out."""
    forms = list({form.model_dump_json() + type(form).__name__: form for form in forms}.values())
    requests, faults = [], []
    for form in forms:
        try:
            for words in filter(None, form.aside):
                grounds.set_aside(words)
            requests.append(form.request(grounds))
        except UngroundedError as error:
            faults.append(str(error))
    audit = Audit(grounds)
    faults = faults or audit.faults() or _ignored(requests, audit)
    if faults:
        raise UngroundedError("; ".join(faults[:_MOST_FAULTS]))
    # A greeting beside a request is said by the reply's own opening.
    main = [at for at, request in enumerate(requests) if not isinstance(request, asked.SmallTalk)]
    requests = _as_one_change([requests[at] for at in main or [0]], audit.leftovers())
    if sum(isinstance(request, asked.Search) for request in requests) > 1:
        requests = [replace(r, brief=True) if isinstance(r, asked.Search) else r for r in requests]
    requests = in_turn(closing_on(requests, grounds.context))
    greeting = closed.value_in("greeting", grounds.message.text[:_OPENING]) if main else ""
    return Understanding(
        tuple(dict.fromkeys(requests)), forms[main[0] if main else 0].act, greeting
    )


def _ignored(requests: list[Request], audit: Audit) -> list[str]:
    """A question about a product is never met with a greeting, or by clearing the quote."""
    is_automatic = asked.SmallTalk(asked.Chat.BOT) in requests
    if is_automatic or not all(isinstance(request, _NAMES_NO_GOODS) for request in requests):
        return []
    product = audit.ignored_product()
    return (
        [f'the message names "{product}": search for it, or quote it in aside'] if product else []
    )


def _as_one_change(requests: list[Request], leftovers: tuple[str, ...]) -> list[Request]:
    """Line numbers count in the quote as it was, so nothing may move its lines before their use."""
    parts = [request for request in requests if isinstance(request, ChangeQuote)]
    whole = ChangeQuote(
        tuple(change for part in parts for change in part.changes),
        fresh=asked.ClearQuote() in requests or any(part.fresh for part in parts),
        leftovers=leftovers,
        uncounted=tuple(item for part in parts for item in part.uncounted),
    )
    is_replaced = whole.fresh or asked.Undo() in requests
    if is_replaced and not all(isinstance(change, asked.Add) for change in whole.changes):
        raise UngroundedError("lines cannot be edited in a quote that is being cleared or undone")
    if is_replaced or any(isinstance(change, asked.Remove) for change in whole.changes):
        if any(isinstance(request, asked.Ask) and request.places for request in requests):
            raise UngroundedError("ask about a line only when no line is being removed")
        requests = [
            replace(r, place=None) if isinstance(r, asked.Discount) else r for r in requests
        ]
    if not parts:
        return requests
    rest = (request for request in requests if request != asked.ClearQuote())
    return [whole if isinstance(request, ChangeQuote) else request for request in rest]
