"""The `[records]` section of balcao.toml."""

from pydantic import BaseModel, ConfigDict, Field

LONGEST_DAYS = 36_500


class RecordsSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    keep_words_days: int | None = Field(
        default=None,
        ge=1,
        le=LONGEST_DAYS,
        description="Days until a turn's identity and words are erased. Unset: never.",
    )
    keep_offers_days: int | None = Field(
        default=None,
        ge=1,
        le=LONGEST_DAYS,
        description="Days until an offer is removed with its products and prices. Unset: never.",
    )
    sync_to_disk: bool = Field(
        default=True,
        description="Wait for the disk at each commit. Off, a power cut may lose the last ones.",
    )
