"""The routes that give a shop its catalogue. On the demo, they end in the owner's own shop."""

import asyncio
import os
from datetime import UTC, datetime
from pathlib import Path

from aiohttp import web
from pydantic import ConfigDict, Field, SecretStr
from yarl import URL

from balcao.keeper import Keeper
from balcao.new_shop import create_shop
from balcao.office import saving, toml_edits
from balcao.office.drafts import UPLOADS, BlingDraft, SheetDraft, upload_path
from balcao.office.forms import REQUIRED, Edit, Values
from balcao.office.journal import Journal
from balcao.office.kinds import LONGEST_LINE, cleaned
from balcao.office.saving import FieldsError
from balcao.office.staff import login_faults
from balcao.settings import SETTINGS_FILE
from balcao.shop import Shop, first_folder
from catalog.reading.settings import (
    BLING,
    CatalogSettings,
    ColumnNames,
    DecimalMark,
    is_web_address,
)
from catalog.reading.source import refuse_too_large
from catalog.sources.bling.oauth import authorization_url
from catalog.sources.files import write_whole
from catalog.sources.url import download
from channels.counter.exchange import RefusalError, RequestForm, answer, read_body, read_query
from channels.counter.login import Login
from channels.counter.passwords import Access
from channels.counter.site import Site

SECTION = "Produtos"
_HOW_IT_IS_READ = ("file", "source", "sheet", "encoding", "decimal", "stock_decimal", "columns")


class Upload(RequestForm):
    name: str = Field(max_length=LONGEST_LINE)
    modified: float | None = Field(default=None, ge=0)  # seconds since the epoch


class Address(RequestForm):
    address: str = Field(max_length=2000)


class BlingApp(RequestForm):
    client_id: str = Field(max_length=LONGEST_LINE)
    client_secret: str = Field(max_length=LONGEST_LINE)


class OfDraft(RequestForm):
    draft: str


class Choices(OfDraft):
    columns: ColumnNames
    sheet: str | None = None
    decimal: DecimalMark | None = None
    stock_decimal: DecimalMark | None = None


class Authorisation(OfDraft):
    code: str = Field(default="", max_length=2000)


class Confirmation(OfDraft):
    """The names and the password are asked on the first run alone."""

    model_config = ConfigDict(str_strip_whitespace=False)

    shop: str = Field(default="", max_length=LONGEST_LINE)
    name: str = Field(default="", max_length=LONGEST_LINE)
    password: str = Field(default="", max_length=1024)


class Sourcing:
    """There is one draft at a time, so uploads cannot pile up in memory."""

    def __init__(self, keeper: Keeper, login: Login) -> None:
        self._keeper = keeper
        self._login = login
        self._draft: SheetDraft | BlingDraft | None = None
        self._receiving = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/source", self._describe),
            web.post("/api/source/upload", self._upload),
            web.post("/api/source/address", self._download),
            web.post("/api/source/columns", self._choose),
            web.post("/api/source/bling", self._start_bling),
            web.post("/api/source/bling/read", self._read_bling),
            web.post("/api/source/use", self._use),
        ]

    @property
    def _folder(self) -> Path:
        shop = self._keeper.latest
        return shop.folder if shop.folder and not shop.is_demo else first_folder()

    async def _describe(self, _: web.Request) -> web.Response:
        shop, draft = self._keeper.shop, self._draft
        catalog = shop.assistant.index.catalog
        return answer(
            {
                "name": shop.feed.name,
                "is_live": shop.feed.live is not None,
                "is_upload": shop.catalog_path.parent == self._folder / UPLOADS,
                "minutes": shop.settings.catalog.sync_minutes,
                "products": len(catalog.products),
                "exported_at": catalog.exported_at,
                "folder": str(self._folder),
                "bling": draft.describe() if isinstance(draft, BlingDraft) else None,
            }
        )

    async def _upload(self, request: web.Request) -> web.Response:
        sent, data, now = read_query(request, Upload), bytearray(), datetime.now(UTC)
        refuse_too_large(request.content_length or 0)
        async with self._receiving:
            async for chunk in request.content.iter_any():
                data += chunk
                refuse_too_large(len(data))
            # The prices are as old as the file, and not as the upload.
            seconds = min(sent.modified or now.timestamp(), now.timestamp())
            written_at = datetime.fromtimestamp(seconds, UTC)
            return await self._offer(
                sent.name, bytes(data), written_at, file=upload_path(sent.name)
            )

    async def _download(self, request: web.Request) -> web.Response:
        address = cleaned((await read_body(request, Address)).address)
        try:
            host = is_web_address(address) and URL(address).host
        except ValueError:
            host = None
        if not host:
            raise RefusalError(400, "Cole o endereço inteiro, que começa com https://.")
        async with self._receiving:
            return await self._offer(host, *await download(address), source=address)

    async def _offer(self, name: str, data: bytes, at: datetime, **origin: str) -> web.Response:
        """Read it as the shop's export is read now, or afresh if that does not fit."""
        shop = self._keeper.latest
        afresh = CatalogSettings.model_validate(origin)
        draft = SheetDraft(name, data, at, afresh)
        if not shop.is_demo:
            as_now = shop.settings.catalog.model_copy(update={"file": "", "source": ""} | origin)
            draft.options = as_now
            if not await asyncio.to_thread(draft.is_readable):
                draft.options = afresh
        described = await asyncio.to_thread(draft.describe)
        self._replace(draft)
        return answer(described)

    async def _choose(self, request: web.Request) -> web.Response:
        choices = await read_body(request, Choices)
        draft = self._current(choices)
        if not isinstance(draft, SheetDraft):
            raise RefusalError(409, "O Bling não tem colunas para escolher.")
        chosen = {name: value for name, value in choices if name != "draft"}
        draft.options = draft.options.model_copy(update=chosen)
        return answer(await asyncio.to_thread(draft.describe))

    async def _start_bling(self, request: web.Request) -> web.Response:
        app, shop = await read_body(request, BlingApp), self._keeper.latest
        client, secret = cleaned(app.client_id), SecretStr(cleaned(app.client_secret))
        if not (client and secret):
            raise RefusalError(400, "Preencha o Client ID e o Client Secret.")
        bling = shop.settings.bling.model_copy(
            update={"client_id": client, "client_secret": secret}
        )
        catalog = CatalogSettings(source=BLING, blocked=shop.settings.catalog.blocked)
        settings = shop.settings.model_copy(update={"bling": bling, "catalog": catalog})
        draft = BlingDraft(shop.moved(self._folder, settings))
        self._replace(draft)
        return answer({"url": authorization_url(bling, draft.id)})

    async def _read_bling(self, request: web.Request) -> web.Response:
        approval = await read_body(request, Authorisation)
        draft = self._current(approval)
        if not isinstance(draft, BlingDraft):
            raise RefusalError(409, "Conecte o Bling primeiro.")
        async with self._receiving:  # a code that is sent twice revokes the tokens
            if draft.reading:
                draft.read()
            else:
                await draft.connect(approval.code)
        return answer(draft.describe())

    async def _use(self, request: web.Request) -> web.Response:
        confirmed, keeper, response = (
            await read_body(request, Confirmation),
            self._keeper,
            answer({}),
        )
        async with keeper.lock:
            draft, is_first = self._current(confirmed), keeper.latest.is_demo
            if not keeper.latest.uses_own_source:
                raise RefusalError(409, "O Balcão foi ligado com um arquivo fixo, por --catalog.")
            if is_first:
                _check_first_run(confirmed, self._folder)
            try:
                values = await self._store(draft)
                if is_first:
                    own = await asyncio.to_thread(self._create, values, confirmed, response)
                else:
                    await asyncio.to_thread(
                        self._rewrite, values, draft, self._login.clerk(request)
                    )
            except OSError:
                reason = (
                    f"Não foi possível gravar em {self._folder}. Veja se há espaço e permissão."
                )
                raise RefusalError(409, reason) from None
            self._draft = None
            await keeper.apply(own if is_first else None)
            if keeper.is_settled and (reloader := keeper.service.desk.reloader):
                await asyncio.to_thread(reloader.reload)
        return response

    async def _store(self, draft: SheetDraft | BlingDraft) -> Values:
        """Put the products where the shop will read them, and return the settings that say so."""
        if isinstance(draft, BlingDraft):
            if not draft.is_ready:
                raise RefusalError(409, "Espere o Balcão terminar de ler o Bling.")
            bling = draft.shop.settings.bling
            secret = bling.client_secret.get_secret_value()
            app = {"client_id": bling.client_id, "client_secret": secret}
            return {"catalog": {"source": BLING}, "bling": app}
        catalog, shop = await asyncio.to_thread(draft.settings), self._keeper.latest
        if draft.options.source:
            settings = shop.settings.model_copy(update={"catalog": draft.options})
            await shop.moved(self._folder, settings).feed.sync()
        else:
            path = self._folder / draft.options.file
            await asyncio.to_thread(write_whole, path, draft.data)
            os.utime(path, (draft.written_at.timestamp(),) * 2)
        return {"catalog": {key: catalog[key] for key in _HOW_IT_IS_READ if catalog.get(key)}}

    def _create(self, values: Values, confirmed: Confirmation, response: web.Response) -> Shop:
        folder, keeper, title = (
            self._folder,
            self._keeper,
            " ".join(cleaned(confirmed.shop).split()),
        )
        own = keeper.latest.moved(folder, keeper.latest.settings)
        door = keeper.door(own.state_dir)
        name = door.passwords.known_as(confirmed.name)
        door.passwords.store(name, confirmed.password, Access.OWNER)
        create_shop(folder, _dotted(values | {"shop": {"name": title}}))
        Journal(own.state_dir).add(name, SECTION, [Edit("Loja criada", "", title)])
        site = Site(title, keeper.serve_settings(own).host, own.state_dir, own.own_synonyms_path)
        Login(own.settings.counter, site, door).admit(name, response)
        return Shop.open(folder, state=own.state_dir)

    def _rewrite(self, values: Values, draft: SheetDraft | BlingDraft, who: str) -> None:
        shop = self._keeper.latest
        old = toml_edits.read_values(self._folder / SETTINGS_FILE)
        kept = {k: v for k, v in old.get("catalog", {}).items() if k not in _HOW_IT_IS_READ}
        new = old | {key: old.get(key, {}) | values[key] for key in values}
        new["catalog"] = kept | values["catalog"]
        if new != old:
            saving.write(shop, {SETTINGS_FILE: new})
        name = draft.name if isinstance(draft, SheetDraft) else "Bling"
        Journal(shop.state_dir).add(who, SECTION, [Edit("Novo catálogo", "", name)])

    def _current(self, asked: OfDraft) -> SheetDraft | BlingDraft:
        if self._draft is None or self._draft.id != asked.draft:
            raise RefusalError(
                409, "Este envio não vale mais. Volte e escolha os produtos de novo."
            )
        return self._draft

    def _replace(self, draft: SheetDraft | BlingDraft) -> None:
        if isinstance(self._draft, BlingDraft) and self._draft.reading:
            self._draft.reading.cancel()
        self._draft = draft


def _check_first_run(confirmed: Confirmation, folder: Path) -> None:
    faults = login_faults(confirmed.name, confirmed.password)
    if not cleaned(confirmed.shop):
        faults["shop"] = REQUIRED
    if faults:
        raise FieldsError(faults)
    if (folder / SETTINGS_FILE).exists():
        raise RefusalError(409, f"Já existe uma loja em {folder}. Feche o Balcão e abra de novo.")


def _dotted(values: Values, prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in values.items():
        name = prefix + key
        flat |= _dotted(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return flat
