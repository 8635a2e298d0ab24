"""Keeps several shops served in one process. One that cannot open is tried again, alone."""

import asyncio
import gc
import logging
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from balcao.errors import explain
from balcao.keeper import Keeper
from balcao.settings import SETTINGS_FILE, SettingsError, read_settings
from balcao.shop import Shop
from channels.serving.arcade import RESERVED_NAMES, Arcade, Stall
from channels.serving.ports import ServeError
from channels.serving.service import Setup, require_whole
from channels.serving.tenancy import ThreadsByShop, on_behalf_of
from channels.settings import ServeSettings
from records.lease import lease
from units.text import fold

log = logging.getLogger(__name__)

RETRY_SECONDS = 15.0
# An ERP's first fetch may take minutes. After this long, the shops that are ready open without it.
OPENING_SECONDS = 20.0
_ADDRESSES = ("host", "port", "webhook_host", "webhook_port")


def shops_in(folder: Path) -> list[Path]:
    """Return the shops of a folder of shops. A shop's own folder holds none."""
    if (folder / SETTINGS_FILE).exists():
        return []
    return sorted(found.parent for found in folder.glob(f"[!.]*/{SETTINGS_FILE}"))


def by_name(folders: Sequence[Path]) -> dict[str, Path]:
    """Name each shop after its folder, as an address can spell it: "São José" is sao-jose."""
    named: dict[str, Path] = {}
    for folder in folders:
        if not (folder / SETTINGS_FILE).exists():
            raise SettingsError(f"{folder} has no {SETTINGS_FILE}. Run `balcao init EXPORT` there.")
        name = "-".join(re.findall(r"[a-z0-9]+", fold(folder.resolve().name)))
        if not name or name in RESERVED_NAMES:
            raise SettingsError(f"{folder}: a shop's address cannot be /{name}/. Rename it.")
        if twin := next((it for it in named.values() if it.samefile(folder)), None):
            raise SettingsError(f"{twin} and {folder} are the same shop. Give it once.")
        if name in named:
            raise SettingsError(f"{named[name]} and {folder} would share /{name}/. Rename one.")
        named[name] = folder
    return named


class SeveralShops:
    """`listen` gives the two ports, and `state` a folder that holds each shop's state folder."""

    def __init__(
        self,
        folders: Mapping[str, Path],
        listen: Mapping[str, object],
        wire: Callable[[Shop, ServeSettings, Keeper], Setup],
        state: Path | None = None,
        announce: Callable[["SeveralShops"], None] = lambda shops: None,
    ) -> None:
        self.arcade = Arcade(folders)
        self.keepers: dict[str, Keeper] = {}  # of the shops that are open
        self.failures: dict[str, str] = {}  # why each of the others is not
        self._folders = folders
        self._serve = ServeSettings.model_validate(listen)
        self._wire = wire
        self._state = state
        self._announce = announce
        self._loading = asyncio.Lock()  # one at a time, so that the shared tables are read once
        self._tried = {name: asyncio.Event() for name in folders}
        self._stopping = asyncio.Event()

    async def serve(self) -> None:
        """Serve until `stop` is called. Raises ServeError if no shop can open."""
        asyncio.get_running_loop().set_default_executor(ThreadsByShop())
        async with self.arcade.listening(self._serve):
            numbers, stalls = self._numbers(), self.arcade.stalls.values()
            keeping = [asyncio.create_task(self._keep(stall, numbers)) for stall in stalls]
            try:
                await self._open_doors()
                await self._stopping.wait()
            finally:
                self.stop()
                for name, task in zip(self._folders, keeping, strict=True):
                    if name not in self.keepers:
                        task.cancel()
                await asyncio.wait(keeping)

    def stop(self) -> None:
        self._stopping.set()
        for tried in self._tried.values():
            tried.set()
        for keeper in self.keepers.values():
            keeper.stop()

    async def _open_doors(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(OPENING_SECONDS):
                for tried in self._tried.values():
                    await tried.wait()
        if len(self.failures) == len(self._folders):
            causes = (f"{name}: {cause}" for name, cause in self.failures.items())
            raise ServeError("\n".join(["No shop can be served.", *causes]))
        self.arcade.ready.set()
        self._announce(self)

    async def _keep(self, stall: Stall, numbers: Mapping[str, str]) -> None:
        with on_behalf_of(stall.name):
            while not self._stopping.is_set():
                try:
                    await self._serve_one(stall, numbers)
                except Exception as error:
                    if self.failures.get(stall.name) != (cause := explain(error)):
                        log.error("Not served, and tried every %d s: %s", RETRY_SECONDS, cause)
                    self.failures[stall.name] = cause
                    self._tried[stall.name].set()
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._stopping.wait(), RETRY_SECONDS)
                    numbers = await asyncio.to_thread(self._numbers)

    async def _serve_one(self, stall: Stall, numbers: Mapping[str, str]) -> None:
        name = stall.name

        def wire(shop: Shop, serve: ServeSettings, keeper: Keeper) -> Setup:
            return replace(self._wire(shop, serve, keeper), entrance=stall)

        def opened(*_: object) -> None:
            if self.failures.pop(name, None):
                log.info("Served at %s/", stall.page_url)
            self.keepers[name] = keeper
            self._tried[name].set()

        state = self._state and self._state / name
        shop = await asyncio.to_thread(Shop.open, self._folders[name], state=state)
        try:
            _refuse_twins(name, shop.settings.whatsapp.phone_id, numbers)
            stall.reserve(shop.settings.whatsapp)
            require_whole(shop.settings.whatsapp)
            if shop.feed.live and shop.feed.is_empty:
                await shop.feed.sync(lambda done, total: None)
            async with self._loading:
                await asyncio.to_thread(_load, shop)
            if not self.arcade.ready.is_set():
                gc.freeze()  # keeps the first catalogues out of the collector's pauses
            listen = {key: getattr(self._serve, key) for key in _ADDRESSES}
            keeper = Keeper(shop, listen, wire, opened)
            await keeper.serve()
        finally:
            self.keepers.pop(name, None)
            shop.close()

    def _numbers(self) -> dict[str, str]:
        numbers = {}
        for name, folder in self._folders.items():
            with suppress(SettingsError, OSError):  # that shop reports it
                numbers[name] = read_settings(folder / SETTINGS_FILE).whatsapp.phone_id
        return numbers


def _refuse_twins(name: str, phone_id: str, numbers: Mapping[str, str]) -> None:
    """Neither gets a number that two ask for, as the wrong one would make binding offers."""
    twins = [other for other, theirs in numbers.items() if other != name and theirs == phone_id]
    if phone_id and twins:
        raise ServeError(
            f"{', '.join(twins)} has the same whatsapp.phone_id, {phone_id}. "
            "Each shop needs a number of its own."
        )


def _load(shop: Shop) -> None:
    shop.assistant.warm_up()
    if shop.settings.whatsapp.configured:
        with lease(shop.state_dir):  # the keeper would wait for it on every shop's event loop
            pass
