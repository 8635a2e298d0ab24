"""Keeps one shop served while its files change, whether from the page or by hand.

Rules and wording are swapped between two turns. Any other setting rebuilds the service inside
this process: the new catalogue is read while the old one still answers, and logins stay open.
"""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from yarl import URL

from balcao.errors import explain
from balcao.office.forms import Edit
from balcao.office.journal import Journal
from balcao.settings import Settings
from balcao.shop import SHOP_FILES, Shop
from catalog.sources.files import Stamp, stamp
from channels.counter.login import Door
from channels.counter.passwords import StaffPasswords
from channels.health.board import ServiceFault
from channels.serving.service import Service, Setup, require_whole, running
from channels.settings import ServeSettings
from records.lease import lease


class Keeper:
    """`listen` overrides the `[serve]` section, and `wire` makes a shop's service."""

    service: Service

    def __init__(
        self,
        shop: Shop,
        listen: Mapping[str, object],
        wire: Callable[[Shop, ServeSettings, "Keeper"], Setup],
        announce: Callable[[Shop, Service], None] = lambda shop, service: None,
    ) -> None:
        self.shop = shop
        self.lock = asyncio.Lock()  # held by whoever changes the shop's files
        self.failure: Exception | None = None  # why the files are not what is being served
        self.listen = dict(listen)
        self._wire = wire
        self._announce = announce
        self._doors: dict[Path, Door] = {}
        self._launched = AsyncExitStack()
        self._next: Shop | None = None
        self._wake = asyncio.Event()
        self._is_stopping = False
        self._applied = self._seen = _stamps(shop)

    @property
    def is_settled(self) -> bool:
        return self._next is None

    @property
    def latest(self) -> Shop:
        """The shop with the newest settings, which may not be served yet."""
        return self._next or self.shop

    def door(self, state_dir: Path) -> Door:
        if state_dir not in self._doors:
            self._doors[state_dir] = Door(StaffPasswords(state_dir))
        return self._doors[state_dir]

    def serve_settings(self, shop: Shop) -> ServeSettings:
        return shop.settings.serve.model_copy(update=self.listen)

    async def serve(self) -> None:
        """Serve until `stop` is called."""
        await self._launch(self.shop)
        try:
            await self._watch()
        finally:
            await self._launched.aclose()
            self.shop.close()

    def stop(self) -> None:
        self._is_stopping = True
        self._wake.set()

    async def apply(self, moved_to: Shop | None = None) -> None:
        """Put the files in force, or start to. Call it with the lock held."""
        shop = moved_to or self.latest
        self._applied = self._seen = _stamps(shop)
        try:
            fresh = await asyncio.to_thread(shop.reopened)
            require_whole(fresh.settings.whatsapp)
        except Exception as error:
            self._report(error)
            return
        self._report(None)
        if self._next or moved_to or _fixed(fresh.settings) != _fixed(self.shop.settings):
            self._next = fresh
            self._wake.set()
        if fresh.folder == self.shop.folder:  # so that rules apply even if the rebuilding fails
            self.shop.adopt(fresh)

    async def _watch(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), self.shop.settings.serve.reload_seconds)
            self._wake.clear()
            if self._is_stopping:
                return
            async with self.lock:
                await self._notice_edits()
                if self._next:
                    await self._switch(self._next)
                    self._next = None

    async def _notice_edits(self) -> None:
        """An editor may save in steps, so a file must stay the same for two looks in a row."""
        now = _stamps(self.latest)
        is_steady, self._seen = now == self._seen, now
        if is_steady and now != self._applied:
            edited = [Edit(name, "", "") for name in now if now[name] != self._applied[name]]
            Journal(self.shop.state_dir).add(None, "", edited)
            await self.apply()

    async def _switch(self, fresh: Shop) -> None:
        old = self.shop
        try:
            await asyncio.to_thread(lambda: fresh.assistant.warm_up())
        except Exception as error:
            fresh.close()
            self._report(error)
            return
        await self._launched.aclose()
        try:
            await self._launch(fresh)
        except Exception as error:
            fresh.close()
            await self._launch(old)
            self._report(error)
        else:
            old.close()

    async def _launch(self, shop: Shop) -> None:
        self.shop, serve = shop, self.serve_settings(shop)
        setup = self._wire(shop, serve, self)
        async with AsyncExitStack() as stack:
            if setup.whatsapp.configured:
                stack.enter_context(lease(shop.state_dir))
            self.service = await stack.enter_async_context(running(setup))
            self._launched = stack.pop_all()
        # Port 0 means any free one, but open pages and the proxy must find the same one again.
        urls = {"port": self.service.page_url, "webhook_port": self.service.webhook_url}
        for name, url in urls.items():
            if url and getattr(serve, name) == 0:
                self.listen[name] = URL(url).port
        self._announce(shop, self.service)

    def _report(self, error: Exception | None) -> None:
        self.failure = error
        if error:
            self.service.board.report(ServiceFault.SETTINGS, explain(error))
        else:
            self.service.board.clear(ServiceFault.SETTINGS)


def _stamps(shop: Shop) -> dict[str, Stamp]:
    return {name: stamp(shop.folder and shop.folder / name) for name in SHOP_FILES}


def _fixed(settings: Settings) -> object:
    """What a service reads only when it is built."""
    read_once = {name: section for name, section in settings if name not in ("hours", "assistant")}
    return read_once, settings.assistant.handoff_minutes
