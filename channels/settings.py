"""The `[serve]`, `[whatsapp]` and `[voice]` sections of balcao.toml."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, model_validator

# The four values without which WhatsApp cannot run, and the variable that sets each.
CREDENTIALS = {
    "token": "WHATSAPP_TOKEN",
    "app_secret": "WHATSAPP_APP_SECRET",
    "verify_token": "WHATSAPP_VERIFY_TOKEN",
    "phone_id": "WHATSAPP_PHONE_ID",
}


def _base_url(url: str) -> str:
    parts = urlsplit(url)
    if url and not (parts.scheme in ("http", "https") and parts.hostname):
        raise ValueError("must be an address that starts with https:// or http://")
    return url.rstrip("/")


def _phone(number: str) -> str:
    digits = re.sub(r"[\s()+.-]", "", number)
    national = len(digits) < 12 and not number.lstrip().startswith("+")
    if national or not re.fullmatch(r"[1-9][0-9]{7,14}", digits):
        raise ValueError(
            'must be a phone number with its country code, such as "+55 11 91234-5678"'
        )
    return digits


def _secret_url(url: SecretStr) -> SecretStr:
    _base_url(url.get_secret_value())
    return url


BaseUrl = Annotated[str, AfterValidator(_base_url)]
Phone = Annotated[str, AfterValidator(_phone)]


class ServeSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    host: str = Field(
        default="127.0.0.1",
        min_length=1,
        description="The counter page's address. Any but loopback needs a staff login.",
    )
    port: int = Field(default=8080, ge=0, le=65535, description="The counter page's port.")
    webhook_host: str = Field(
        default="127.0.0.1",
        min_length=1,
        description="The webhook's address. Loopback suits an HTTPS proxy on the same machine.",
    )
    webhook_port: int = Field(default=8081, ge=0, le=65535, description="The webhook's port.")
    reload_seconds: float = Field(
        default=1, gt=0, description="How often the export is looked at for changes."
    )
    max_shrink: float = Field(
        default=0.3,
        ge=0,
        le=1,
        description="An export that loses more than this share of its products is refused.",
    )
    fault_url: Annotated[SecretStr, AfterValidator(_secret_url)] = Field(
        default=SecretStr(""), description="Each fault, and its end, is posted here as JSON."
    )


class _MetaAccount(BaseModel):
    token: SecretStr = Field(default=SecretStr(""), description="A system user's access token.")
    app_secret: SecretStr = Field(
        default=SecretStr(""), description="The Meta app's secret, which signs every webhook."
    )
    verify_token: SecretStr = Field(
        default=SecretStr(""), description="The phrase that you also type into Meta's webhook form."
    )
    phone_id: str = Field(default="", description="Meta's id of the number, not the number itself.")
    account_id: str = Field(
        default="", description="The WhatsApp Business Account's id, for `balcao doctor` to check."
    )
    api_url: BaseUrl = Field(
        default="https://graph.facebook.com/v26.0",
        min_length=1,
        description="The Graph API's address, with its version.",
    )


class DeliverySettings(BaseModel):
    """What holds for a channel, whatever its transport."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    burst_seconds: float = Field(
        default=1, ge=0, le=20, description="Messages less than this far apart get one reply."
    )
    turns_per_minute: int = Field(
        default=20,
        ge=1,
        description="Replies to one customer. Faster messages wait and are merged.",
    )
    timeout_seconds: float = Field(
        default=15, gt=0, le=120, description="How long one call to Meta may take."
    )
    retry_seconds: float = Field(
        default=1, gt=0, description="The first wait after a refused send. Later ones grow from it."
    )
    confirm_seconds: float = Field(
        default=120,
        gt=0,
        description="How long a send of unknown fate waits for Meta's status before staff see it.",
    )
    resend_silent: bool = Field(
        default=False,
        description="Instead, repeat it once if later sends did get statuses. This can double it.",
    )
    automatic_messages: tuple[str, ...] = Field(
        default=(), description="The Business app's greeting and away texts, which mute nothing."
    )
    late_minutes: float = Field(
        default=60, gt=0, description="A message older than this is answered with an apology."
    )
    staff_phones: tuple[Phone, ...] = Field(
        default=(), description="Numbers told of waiting customers and faults, with country code."
    )
    staff_template: str = Field(
        default="", description="The approved template for staff alerts. It takes one parameter."
    )
    stock_template: str = Field(
        default="", description="The approved template for stock alerts. It takes one parameter."
    )
    template_language: str = Field(default="pt_BR", description="The templates' language code.")

    @model_validator(mode="after")
    def _staff_are_reachable(self) -> Self:
        if self.staff_phones and not self.staff_template:
            raise ValueError("staff_phones needs staff_template, the approved template's name")
        return self


class WhatsAppSettings(DeliverySettings, _MetaAccount):
    @property
    def missing(self) -> tuple[str, ...]:
        """The variables of the credentials that are not set."""
        return tuple(variable for key, variable in CREDENTIALS.items() if not getattr(self, key))

    @property
    def configured(self) -> bool:
        return not self.missing

    @property
    def half_configured(self) -> bool:
        return 0 < len(self.missing) < len(CREDENTIALS)


class VoiceSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    model: str = Field(
        default="", description="The transcription model of an OpenAI-compatible server."
    )
    base_url: BaseUrl = Field(
        default="", description="That server's address. Default: the [model] server, with its key."
    )
    api_key: SecretStr = Field(default=SecretStr(""), description="That server's key.")
    local_model: str = Field(
        default="", description="Instead, a faster-whisper model's name or folder, run here."
    )
    max_seconds: float = Field(default=180, gt=0, description="Longer voice notes are refused.")
    max_megabytes: float = Field(
        default=16, gt=0, le=25, description="Larger audio files are refused."
    )
    timeout_seconds: float = Field(
        default=90, gt=0, description="How long a note may take to fetch and transcribe."
    )
    replies: Literal["off", "piper", "espeak", "server"] = Field(
        default="off", description="What speaks a reply to a voice note: piper, espeak or server."
    )
    piper_voices: dict[Literal["pt", "es", "en"], str] = Field(
        default={}, description='The voice file of each language, as pt = "pt_BR-faber.onnx".'
    )
    speech_model: str = Field(default="", description="The server's text-to-speech model.")
    speech_voice: str = Field(default="alloy", description="That model's voice.")
    speech_seconds: float = Field(
        default=20, gt=0, le=120, description="How long a reply may take to be spoken."
    )

    @model_validator(mode="after")
    def _speaker_is_whole(self) -> Self:
        if self.replies == "server" and not self.speech_model:
            raise ValueError('replies = "server" needs speech_model')
        if self.replies == "piper" and not self.piper_voices:
            raise ValueError('replies = "piper" needs piper_voices')
        return self

    @model_validator(mode="after")
    def _one_transcriber(self) -> Self:
        if self.model and self.local_model:
            raise ValueError("set model or local_model, not both")
        return self
