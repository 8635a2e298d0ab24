"""The messages sent to a model.

The system text never varies, so servers can cache it. All that varies is in a user message,
where the customer's message is a JSON string. Earlier turns are fields of that message too.
"""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from agent.model.completion import Completion
from agent.model.facts import Fields, rows_fields
from agent.turns.interpreter import Rejected
from catalog.tables import DATA
from guardrails.evidence import Evidence
from guardrails.omissions import omissions

Messages = list[dict[str, Any]]

_TASK = "Escreva a resposta para o cliente, em português."
_MOST_REASONS = 8


def understanding(message: str, conversation: Fields) -> Messages:
    return [_contract("understand"), _user(_json(conversation=conversation, message=message))]


def tool_results(completion: Completion, results: Sequence[Fields], earlier: int) -> Messages:
    """Replay the model's calls, with a result for each, after that many earlier messages."""
    # Our own ids, since a server's may be missing or repeated. Some templates want nine characters.
    ids = [f"call{earlier + number:05}" for number in range(len(results))]
    answers = (
        {"role": "tool", "tool_call_id": call_id, "content": _inert(_json(**result))}
        for call_id, result in zip(ids, results, strict=True)
    )
    return [completion.as_history(ids), *answers]


def writing(message: str, evidence: Evidence, plain: str, rejected: Rejected | None) -> Messages:
    """These messages end in prose, because small models answer JSON with JSON."""
    # What an empty draft would lack is what any draft is held to.
    kept = [lack.reason.removeprefix("leaves out ") for lack in omissions("", plain)]
    data = _json(customer=message, rows=rows_fields(evidence), must_keep=kept)
    messages = [_contract("write"), _user(data, f"Base reply:\n{plain}", _TASK)]
    if rejected:
        faults = rejected.violations[:_MOST_REASONS]
        reasons = (f"- {v.text or 'the reply'}: {v.reason}" for v in faults)
        messages += [
            {"role": "assistant", "content": rejected.draft},
            _user("That reply was discarded:", "\n".join(reasons), _TASK),
        ]
    return messages


@cache
def _contract(name: str) -> dict[str, str]:
    text = (DATA / "model" / f"{name}.md").read_text(encoding="utf-8")
    return {"role": "system", "content": text.strip()}


def _json(**fields: object) -> str:
    return json.dumps(fields, ensure_ascii=False)


def _user(*paragraphs: str) -> dict[str, str]:
    return {"role": "user", "content": _inert("\n\n".join(paragraphs))}


def _inert(text: str) -> str:
    # Local servers read "<|im_start|>" and its kind as the start of another speaker's turn.
    return text.replace("<", "‹")
