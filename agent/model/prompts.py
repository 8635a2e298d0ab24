"""The messages sent to a model.

The system text never varies, so servers can cache it. All that varies is in a user message,
where the customer's message is a JSON string. No history is kept, so none is ever trimmed.
"""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from agent.context import Context
from agent.interpreter import Rejected
from agent.model.completion import Function
from agent.model.facts import conversation_fields, evidence_fields
from catalog.tables import DATA
from guardrails.evidence import Evidence

Messages = list[dict[str, Any]]

_TASK = "Escreva a resposta para o cliente, em português."
_MOST_REASONS = 8


def understanding(message: str, context: Context) -> Messages:
    return [
        _contract("understand"),
        _user(_json(conversation=conversation_fields(context), message=message)),
    ]


def form_errors(calls: Sequence[Function], errors: Sequence[str]) -> Messages:
    """Replay the calls with an answer to each. Servers reject a history with broken arguments."""
    # Our own ids, since a server's may be missing or repeated. Some templates want nine characters.
    ids = [f"call{number:05}" for number in range(len(calls))]
    replayed = [
        {
            "id": call_id,
            "type": "function",
            "function": {"name": call.name, "arguments": "{}" if error else call.arguments or "{}"},
        }
        for call_id, call, error in zip(ids, calls, errors, strict=True)
    ]
    results = [
        {
            "role": "tool",
            "tool_call_id": call_id,
            "content": json.dumps({"error": error or "not run; repeat it with the others"}),
        }
        for call_id, error in zip(ids, errors, strict=True)
    ]
    return [{"role": "assistant", "content": "", "tool_calls": replayed}, *results]


def writing(message: str, evidence: Evidence, plain: str, rejected: Rejected | None) -> Messages:
    """These messages end in prose, because small models answer JSON with JSON."""
    data = _json(customer=message, facts=evidence_fields(evidence))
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
    # Local servers read "<|im_start|>" and its kind as the start of another speaker's turn.
    return {"role": "user", "content": "\n\n".join(paragraphs).replace("<", "‹")}
