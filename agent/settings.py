"""The `[assistant]` section of balcao.toml."""

from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field


class AssistantSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    show_stock_counts: bool = Field(
        default=True, description='When false, replies say "em estoque" without the count.'
    )
    quote_valid_days: int = Field(default=3, ge=1, le=365, description="How long a quote holds.")
    context_minutes: float = Field(
        default=720, gt=0, le=1e6, description="When a silent conversation is forgotten."
    )
    handoff_minutes: float = Field(
        default=240, gt=0, le=1e6, description="When the assistant resumes after a hand-off."
    )
    max_price_age_hours: float | None = Field(
        default=None, gt=0, description="Past this age of the export, no price is stated."
    )
    misunderstandings_before_handoff: int = Field(
        default=3, ge=1, description="Messages in a row not understood before a person is called."
    )
    max_message_chars: int = Field(default=8000, ge=100, description="Longer messages are refused.")
    max_list_lines: int = Field(default=100, ge=1, description="Longer quotes are refused.")
    tool_seconds: float = Field(default=10, gt=0, description="The time that a turn's tools get.")
    counting_words: dict[str, tuple[str, ...]] = Field(
        default={},
        description='The words that count an ERP unit, as FD = ["fardo"]; "" is a bare number.',
    )
    unit_holds: dict[str, Annotated[Decimal, Field(gt=0)]] = Field(
        default={}, description="The pieces in one of an ERP unit, as MIL = 1000."
    )
