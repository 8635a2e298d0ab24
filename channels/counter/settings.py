"""The `[counter]` section of balcao.toml."""

from pydantic import BaseModel, ConfigDict, Field


class CounterSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    allowed_hosts: tuple[str, ...] = Field(
        default=(),
        description="Names under which staff open the page, besides localhost and IP addresses.",
    )
    behind_https: bool = Field(
        default=False,
        description="The page is reached through one HTTPS proxy, which sets X-Forwarded-For.",
    )
    session_hours: float = Field(
        default=12, gt=0, le=24 * 30, description="How long a staff login lasts."
    )
