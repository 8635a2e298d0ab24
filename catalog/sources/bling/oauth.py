"""Bling's OAuth. Each refresh token works once, so its successor is saved before anything else."""

import hashlib
import time
from base64 import b64encode
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError
from yarl import URL

from catalog.sources.bling.settings import VARIABLES, BlingSettings
from catalog.sources.bling.wire import BlingAnswer, Fields, Wire, connected
from catalog.sources.files import write_whole
from catalog.sources.live import SyncError

TOKENS_FILE = "bling-tokens.json"
_EARLY_SECONDS = 60


class _Tokens(BaseModel):
    access_token: str = Field(min_length=1)
    refresh_token: str = Field(min_length=1)
    expires_in: float = 6 * 3600
    issued_at: float = Field(default_factory=time.time)
    spent_setting: str = ""  # a digest of the `bling.refresh_token` that must not be sent again


def authorization_url(settings: BlingSettings, state: str) -> str:
    """Return where the owner approves the app. Bling sends back `code`, and `state` to compare."""
    url = URL(f"{settings.api_url}/oauth/authorize")
    if url.host == "api.bling.com.br":
        url = url.with_host("www.bling.com.br")
    return str(url.with_query(response_type="code", client_id=settings.client_id, state=state))


async def authorize(settings: BlingSettings, folder: Path, code: str) -> None:
    """Trade the code for tokens. Call it once, within a minute: a second use revokes them."""
    async with connected(settings) as wire:
        await BlingSession(wire, settings, folder).grant("authorization_code", code=code)


def is_authorized(settings: BlingSettings, folder: Path) -> bool:
    return bool(settings.refresh_token or _stored(folder))


def _stored(folder: Path) -> _Tokens | None:
    try:
        return _Tokens.model_validate_json((folder / TOKENS_FILE).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


class _RefusedGrantError(SyncError):
    def __init__(self) -> None:
        super().__init__(
            "the app is not authorised, or its authorisation has expired; "
            f"authorise it in Bling, and set {VARIABLES['refresh_token']} to the new token",
            "o Bling não está conectado, ou a autorização venceu; conecte-o de novo",
        )


class BlingSession:
    """Authorised calls. The caller keeps other processes out: one refresh at a time."""

    def __init__(self, wire: Wire, settings: BlingSettings, folder: Path) -> None:
        if missing := [k for k in ("client_id", "client_secret") if not getattr(settings, k)]:
            raise SyncError(
                f"set {' and '.join(VARIABLES[key] for key in missing)}, from the app in Bling",
                "faltam o Client ID e o Client Secret do aplicativo criado no Bling",
            )
        self._wire = wire
        self._settings = settings
        self._path = folder / TOKENS_FILE
        self._first = settings.refresh_token.get_secret_value()
        self._first_digest = hashlib.sha256(self._first.encode()).hexdigest()
        self._tokens = _stored(folder)

    async def get(self, path: str, query: Fields | None = None) -> BlingAnswer:
        tokens = self._tokens
        if tokens and time.time() < tokens.issued_at + tokens.expires_in - _EARLY_SECONDS:
            answer = await self._wire.call(path, f"Bearer {tokens.access_token}", query=query)
            if answer.status != 401:
                return answer
        tokens = await self._refresh()
        answer = await self._wire.call(path, f"Bearer {tokens.access_token}", query=query)
        if answer.status == 401:
            raise _RefusedGrantError
        return answer

    async def _refresh(self) -> _Tokens:
        stored = self._tokens
        is_new = self._first and (stored is None or stored.spent_setting != self._first_digest)
        if stored:
            try:
                return await self.grant("refresh_token", refresh_token=stored.refresh_token)
            except _RefusedGrantError:
                if not is_new:
                    raise
        if not is_new:
            raise _RefusedGrantError
        return await self.grant("refresh_token", refresh_token=self._first)

    async def grant(self, kind: str, **fields: str) -> _Tokens:
        settings = self._settings
        client = f"{settings.client_id}:{settings.client_secret.get_secret_value()}"
        basic = f"Basic {b64encode(client.encode()).decode()}"
        # Better to learn that the disk is full before the only token is spent.
        write_whole(self._path, self._tokens.model_dump_json().encode() if self._tokens else b"")
        answer = await self._wire.call("/oauth/token", basic, form={"grant_type": kind, **fields})
        if answer.error("type") == "invalid_client":
            raise SyncError(
                f"{VARIABLES['client_id']} or {VARIABLES['client_secret']} is wrong",
                "o Bling não reconheceu o Client ID ou o Client Secret; confira os dois",
            )
        if answer.status in (400, 401):
            raise _RefusedGrantError
        try:
            tokens = _Tokens.model_validate(answer.body)
        except ValidationError:
            raise answer.failure() from None
        stored = self._tokens
        if stored and fields.get("refresh_token") == stored.refresh_token:
            tokens.spent_setting = stored.spent_setting
        else:
            tokens.spent_setting = self._first_digest
        write_whole(self._path, tokens.model_dump_json().encode())
        self._tokens = tokens
        return tokens
