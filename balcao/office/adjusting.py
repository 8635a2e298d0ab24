"""The routes of Ajustes' forms, and of their history."""

import asyncio
from collections.abc import Iterator
from typing import Any

from aiohttp import web

from balcao.keeper import Keeper
from balcao.office import saving
from balcao.office.forms import Fields, Repeated, Section, Values
from balcao.office.journal import Journal, SavedChange
from balcao.office.reasons import NO_VOICE
from balcao.office.saving import FieldsError
from balcao.office.sections import SECTIONS
from balcao.settings import SETTINGS_FILE, with_environment
from balcao.shop import Shop
from catalog.reading.faults import CatalogError
from channels.counter.exchange import RefusalError, RequestForm, answer, read_body
from channels.counter.guards import is_loopback
from channels.counter.login import Login
from channels.counter.routing import query
from channels.serving.ports import ServeError
from channels.settings import CREDENTIALS
from channels.voice.speakers import speaker_for
from channels.voice.transcribers import VoiceSetupError

HISTORY = 200
_SECTIONS = {section.key: section for section in SECTIONS}


class Asked(RequestForm):
    section: str


class Filled(Asked):
    version: str  # of the values that the form was drawn with
    values: dict[str, dict[str, Any]]


class Adjusting:
    def __init__(self, keeper: Keeper, login: Login) -> None:
        self._keeper = keeper
        self._login = login
        self._journal = Journal(keeper.shop.state_dir)

    def routes(self) -> list[web.RouteDef]:
        return [
            query("/api/settings", RequestForm, self._overview),
            query("/api/settings/form", Asked, lambda asked: self._form(_section(asked))),
            query("/api/settings/history", RequestForm, self._history),
            web.post("/api/settings/form", self._save),
        ]

    def _overview(self, _: RequestForm) -> Values:
        keeper = self._keeper
        shop = keeper.latest
        sections = [
            {"key": s.key, "title": s.title, "symbol": s.symbol, "filled": s.is_filled(shop)}
            for s in SECTIONS
        ]
        return {
            "shop": shop.name,
            "sections": sections,
            "settled": keeper.is_settled,
            "failure": keeper.failure and _failure(keeper.failure, shop),
        }

    def _form(self, section: Section) -> Values:
        shop = self._keeper.latest
        assert shop.folder
        values = saving.shown(section, shop.folder)
        cards = [
            {"title": c.title, "hint": c.hint, "file": c.file, "layout": c.layout}
            | {"fields": [field.describe() for field in c.fields]}
            for c in section.cards
        ]
        codes = (sku for name, own in section.files.items() for sku in _codes(own, values[name]))
        products = map(self._keeper.shop.assistant.index.product, codes)
        changes = (each for each in self._journal.latest_first() if each.section == section.title)
        overridden = [*with_environment({}), *(("serve", key) for key in self._keeper.listen)]
        return {
            "title": section.title,
            "purpose": section.purpose,
            "cards": cards,
            "values": values,
            "version": saving.version_of(values),
            "locked": [f"{SETTINGS_FILE}/{table}/{key}" for table, key in overridden],
            "products": {p.sku: {"name": p.name, "unit": p.unit} for p in products if p},
            "notes": [note._asdict() for note in section.notes(shop)],
            "changed": next(map(_change_json, changes), None),
        }

    def _history(self, _: RequestForm) -> Values:
        changes = self._journal.latest_first()
        return {"changes": [*map(_change_json, changes[:HISTORY])], "total": len(changes)}

    async def _save(self, request: web.Request) -> web.Response:
        filled = await read_body(request, Filled)
        section = _section(filled)
        async with self._keeper.lock:
            await asyncio.to_thread(self._write, section, filled, self._login.clerk(request))
            await self._keeper.apply()
        return answer(await asyncio.to_thread(self._form, section))

    def _write(self, section: Section, filled: Filled, who: str) -> None:
        shop = self._keeper.latest
        assert shop.folder
        if filled.version != saving.version_of(saving.shown(section, shop.folder)):
            raise RefusalError(
                409,
                "Alguém mudou estes ajustes enquanto você editava. Clique em “Desfazer” para ver "
                "como ficaram, e faça a sua mudança de novo.",
            )
        self._journal.add(who, section.title, saving.save(section, shop, filled.values, self._vet))

    def _vet(self, shop: Shop) -> None:
        """Refuse what would keep the service from starting."""
        whatsapp = shop.settings.whatsapp
        if whatsapp.half_configured:
            reason = "O WhatsApp só liga com este dado também."
            missing = (key for key in CREDENTIALS if not getattr(whatsapp, key))
            raise FieldsError({f"{SETTINGS_FILE}/whatsapp/{key}": reason for key in missing})
        try:
            speaker_for(shop.settings.voice, shop.settings.model, self._keeper.latest.folder)
        except VoiceSetupError:
            raise FieldsError({f"{SETTINGS_FILE}/voice/replies": NO_VOICE}) from None
        is_exposed = whatsapp.configured or not is_loopback(self._keeper.serve_settings(shop).host)
        if is_exposed and not self._login.required:
            raise RefusalError(409, "Antes de ligar isto, crie a sua senha em Equipe.")


def _section(asked: Asked) -> Section:
    if asked.section not in _SECTIONS:
        raise RefusalError(404, "Esta parte dos ajustes não existe.")
    return _SECTIONS[asked.section]


def _codes(fields: Fields, values: Values) -> Iterator[str]:
    for field in fields:
        if isinstance(field, Repeated):
            for row in values[field.key]:
                yield from _codes(field.fields, row)
        elif field.kind.control == "product":
            yield values[field.key]


def _change_json(change: SavedChange) -> Values:
    return dict(change) | {"edits": [edit._asdict() for edit in change.edits]}


def _failure(error: Exception, shop: Shop) -> str:
    if isinstance(error, CatalogError):
        return error.for_owner
    if isinstance(error, ServeError):
        return (
            "O Balcão não pôde ligar com os novos ajustes: falta um dado do WhatsApp, ou outro "
            "programa já usa a porta dele neste computador."
        )
    try:
        saving.write(shop, {})  # tries each file, and so names the faulty one
    except RefusalError as refusal:
        return str(refusal)
    return "Os novos ajustes não puderam ser usados. O motivo está no log do Balcão."
