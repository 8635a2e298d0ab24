"""The `[model]` section of balcao.toml."""

from pydantic import BaseModel, ConfigDict, Field, JsonValue, SecretStr, field_validator

# The loop owns these, and its guarantees rest on them.
_RESERVED = frozenset({"model", "messages", "tools", "tool_choice", "stream", "n"})


class ModelSettings(BaseModel):
    """Which OpenAI-compatible server to ask, and how much one turn and one day may spend."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(default="", description="The model to ask. Empty: the built-in path only.")
    base_url: str = Field(default="", description="An OpenAI-compatible server. Empty: OpenAI.")
    api_key: SecretStr = Field(default=SecretStr(""), description="The server's key, if any.")
    turn_seconds: float = Field(
        default=20, gt=0, le=600, description="The time that a turn's model calls may take in all."
    )
    calls_per_turn: int = Field(default=4, ge=1, description="The most model calls in one turn.")
    tokens_per_day: int = Field(
        default=2_000_000, ge=0, description="Past this, the built-in path answers for the day."
    )
    require_tool: bool = Field(
        default=False, description='Send tool_choice = "required" when asking for tools.'
    )
    strict_tools: bool = Field(default=False, description="Mark the tools' schemas as strict.")
    # Servers disagree on optional parameters, so only the operator's own are sent.
    parameters: dict[str, JsonValue] = Field(
        default={}, description='Added to every request, as in reasoning_effort = "none".'
    )

    @field_validator("base_url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        if url and not url.startswith(("http://", "https://")):
            raise ValueError("must start with http:// or https://")
        return url

    @field_validator("parameters")
    @classmethod
    def _leaves_the_loop_alone(cls, parameters: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if reserved := sorted(_RESERVED & parameters.keys()):
            raise ValueError(f"cannot set {', '.join(reserved)}: Balcão controls that")
        return parameters
