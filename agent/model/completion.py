"""A server's answer, read without trusting its shape."""

import json
import re
from collections.abc import Sequence
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, field_validator

from agent.turns.interpreter import ModelError

_THINKING = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)
_CUT_SHORT = ("length", "content_filter")
# Fields of an answer that we set ourselves, or that some server refuses to be sent back.
_NOT_SENT_BACK = (
    "id",
    "index",
    "type",
    "role",
    "annotations",
    "audio",
    "function_call",
    "reasoning",
)


class Function(BaseModel):
    name: str = ""
    arguments: str = ""

    @field_validator("arguments", mode="before")
    @classmethod
    def _as_text(cls, arguments: JsonValue) -> str:
        """Some servers send the object itself."""
        return arguments if isinstance(arguments, str) else json.dumps(arguments or {})

    @property
    def replayed(self) -> dict[str, str]:
        """Ollama rejects a history whose arguments are not a JSON object."""
        try:
            whole = isinstance(json.loads(self.arguments), dict)
        except (ValueError, RecursionError):
            whole = False
        return {"name": self.name, "arguments": self.arguments if whole else "{}"}


class Extensible(BaseModel):
    model_config = ConfigDict(extra="allow")

    @property
    def extras(self) -> dict[str, Any]:
        """The server's own fields. Gemini refuses a history that lacks its thought signature."""
        fields = (self.model_extra or {}).items()
        return {name: value for name, value in fields if value and name not in _NOT_SENT_BACK}


class ToolCall(Extensible):
    function: Function


class CompletionMessage(Extensible):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[ToolCall] | None = None


class CompletionChoice(BaseModel):
    message: CompletionMessage
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None


class Completion(BaseModel):
    choices: list[CompletionChoice] = Field(min_length=1)
    usage: Usage | None = None

    @classmethod
    def parse(cls, body: bytes) -> Self:
        try:
            return cls.model_validate_json(body)
        except ValidationError:
            raise ModelError("the server's answer is not a chat completion") from None

    @property
    def text(self) -> str:
        return _THINKING.sub("", self.choices[0].message.content or "").strip()

    @property
    def calls(self) -> list[Function]:
        """The list decides, since `finish_reason` may deny calls or announce absent ones."""
        return [call.function for call in self.choices[0].message.tool_calls or ()]

    def as_history(self, ids: Sequence[str]) -> dict[str, Any]:
        """Return the assistant's message to send back, with these ids for its tool calls."""
        message = self.choices[0].message
        calls = [
            call.extras | {"id": call_id, "type": "function", "function": call.function.replayed}
            for call_id, call in zip(ids, message.tool_calls or (), strict=True)
        ]
        own = {"tool_calls": calls} if calls else {}
        return message.extras | {"role": "assistant", "content": self.text} | own

    @property
    def tokens(self) -> int:
        """Zero when the server does not say."""
        usage = self.usage or Usage()
        parts = (usage.prompt_tokens or 0) + (usage.completion_tokens or 0)
        return max(usage.total_tokens or 0, parts, 0)

    @property
    def fault(self) -> str:
        choice = self.choices[0]
        if choice.finish_reason in _CUT_SHORT:
            return f"the answer was cut short ({choice.finish_reason})"
        return "the model refused" if choice.message.refusal else ""
