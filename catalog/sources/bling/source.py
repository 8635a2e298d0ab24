"""Brings the mirror of Bling's products up to date, and can stop and go on at any point.

Every sync lists all active products, for their price and stock: nothing promises that a sale
counts as a change. Only the products that changed are read one by one.
"""

import asyncio
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ValidationError

from catalog.reading.load import Export, export_of
from catalog.reading.settings import CatalogSettings
from catalog.sources.bling.mirror import BlingProduct, Mirror
from catalog.sources.bling.oauth import BlingSession
from catalog.sources.bling.settings import BlingSettings
from catalog.sources.bling.wire import Fields, connected
from catalog.sources.files import write_whole
from catalog.sources.live import Progress, SyncError

PAGE = 100
SAVE_EVERY = 50  # calls
OVERLAP = timedelta(minutes=2)  # Bling's clock is not ours
_LONGEST_RANGE = timedelta(days=360)  # Bling refuses a range of over a year
_ACTIVE, _ALL = 2, 5
# The default is 1, which would hide what is sold out.
_POSITIVE, _ZERO, _NEGATIVE = 1, 0, 2


class _Page(BaseModel):
    data: list[BlingProduct]


class _Variations(BaseModel):
    variacoes: list[BlingProduct] | None = None


class BlingSource:
    name = "Bling"

    def __init__(self, settings: BlingSettings, options: CatalogSettings, folder: Path) -> None:
        self._settings = settings
        self._options = CatalogSettings(blocked=options.blocked)  # the rest describes files
        self._folder = folder
        self._path = folder / "bling-products.json"

    async def fetch(self, progress: Progress) -> Export:
        started, mirror = datetime.now(UTC), await asyncio.to_thread(self._load)
        async with connected(self._settings) as wire:
            session = BlingSession(wire, self._settings, self._folder)
            await _relist(session, mirror, started, progress)
            try:
                await self._detail(session, mirror, progress)
            finally:
                self._save(mirror)
        sheet = await asyncio.to_thread(mirror.sheet)
        if not sheet.records[1:]:
            raise SyncError("it lists no active product", "o Bling não tem nenhum produto ativo")
        return await asyncio.to_thread(export_of, [sheet], self._options, started)

    async def _detail(self, session: BlingSession, mirror: Mirror, progress: Progress) -> None:
        while unread := mirror.unread():
            total = len(mirror.items.keys() | unread)
            for done, key in enumerate(unread, total - len(unread) + 1):
                if key not in mirror.items or not mirror.items[key].is_detailed:
                    await _read_product(session, mirror, key)
                    if done % SAVE_EVERY == 0:
                        self._save(mirror)
                progress(done, total)

    def _load(self) -> Mirror:
        try:
            return Mirror.model_validate_json(self._path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return Mirror()

    def _save(self, mirror: Mirror) -> None:
        write_whole(self._path, mirror.model_dump_json(exclude_defaults=True).encode())


async def _relist(session: BlingSession, mirror: Mirror, now: datetime, progress: Progress) -> None:
    active = await _listing(session, {"criterio": _ACTIVE}, progress)
    known, changed = {}, {}
    if mirror.listed_at and now - mirror.listed_at < _LONGEST_RANGE:
        since = (mirror.listed_at - OVERLAP).astimezone(ZoneInfo("America/Sao_Paulo"))
        query: Fields = {"criterio": _ALL, "dataAlteracaoInicial": f"{since:%Y-%m-%d %H:%M:%S}"}
        known, changed = mirror.items, await _listing(session, query, lambda *_: None)
    # Pages shift while they are read, so a product that went unlisted is asked for by itself.
    items = {
        key: item.model_copy(update={"is_detailed": False})
        for key, item in known.items()
        if item.is_active and changed.get(key, item).is_active
    }
    for key, item in active.items():
        earlier = known.get(key)
        is_current = bool(earlier and earlier.is_detailed) and key not in changed
        items[key] = item.over(earlier, is_detailed=is_current)
    mirror.items = {key: item for key, item in items.items() if item.tipo == "P"}  # no services
    mirror.listed_at = now


async def _listing(
    session: BlingSession, query: Fields, progress: Progress
) -> dict[int, BlingProduct]:
    items: dict[int, BlingProduct] = {}
    for balance in (_POSITIVE, _ZERO, _NEGATIVE):
        seen: set[int] = set()
        for number in count(1):
            paging = {"filtroSaldoEstoque": balance, "pagina": number, "limite": PAGE}
            answer = await session.get("/produtos", {**query, **paging})
            try:
                page = {item.id: item for item in _Page.model_validate(answer.body).data}
            except ValidationError:
                raise answer.failure() from None
            if page.keys() <= seen:  # an empty page ends the list
                break
            seen.update(page)
            items |= page
            progress(len(items), 0)
    return items


async def _read_product(session: BlingSession, mirror: Mirror, key: int) -> None:
    answer, items = await session.get(f"/produtos/{key}"), mirror.items
    if answer.status == 404:
        items[key] = BlingProduct(id=key, nome="?", situacao="E", is_detailed=True)
        return
    try:
        item = BlingProduct.model_validate(answer.body["data"])
        variations = _Variations.model_validate(answer.body["data"]).variacoes or []
    except (ValidationError, KeyError, TypeError):
        raise answer.failure() from None
    items[key] = item.over(items.get(key), is_detailed=True)
    for child in variations:
        if child.id in items and child.unidade is not None:
            items[child.id] = child.over(items[child.id], is_detailed=True, pai=key)
