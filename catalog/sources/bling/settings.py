"""The `[bling]` section of balcao.toml."""

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator

from catalog.reading.settings import is_web_address

VARIABLES = {
    "api_url": "BLING_API_URL",
    "client_id": "BLING_CLIENT_ID",
    "client_secret": "BLING_CLIENT_SECRET",
    "refresh_token": "BLING_REFRESH_TOKEN",
}


class BlingSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    client_id: str = Field(default="", description="The id of the shop's app in Bling.")
    client_secret: SecretStr = Field(default=SecretStr(""), description="That app's secret.")
    refresh_token: SecretStr = Field(
        default=SecretStr(""), description="A first refresh token. Later ones are kept in state/."
    )
    api_url: str = Field(
        default="https://api.bling.com.br/Api/v3", description="The API's address."
    )
    calls_per_second: int = Field(
        default=3, ge=1, description="Bling allows 3 in all. Lower it if other apps share them."
    )

    @field_validator("api_url")
    @classmethod
    def _base_url(cls, url: str) -> str:
        if not is_web_address(url):
            raise ValueError("must be an address that starts with https:// or http://")
        return url.rstrip("/")
