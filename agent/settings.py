"""The `[assistant]` section of balcao.toml."""

from pydantic import BaseModel, ConfigDict, Field


class AssistantSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    show_stock_counts: bool = True  # when false, a reply says only "em estoque"
    quote_valid_days: int = Field(default=3, ge=1, le=365)
    context_minutes: float = Field(default=720, gt=0)  # then a silent conversation is forgotten
    handoff_minutes: float = Field(default=240, gt=0)  # then the assistant takes it back
    max_price_age_hours: float | None = Field(default=None, gt=0)
    misunderstandings_before_handoff: int = Field(default=3, ge=1)
    max_message_chars: int = Field(default=8000, ge=100)
    max_list_lines: int = Field(default=100, ge=1)
    tool_seconds: float = Field(default=10, gt=0)
    # Replaces the shipped words that count an ERP unit: FD = ["fardo"]; "" is a bare number.
    counting_words: dict[str, tuple[str, ...]] = {}
