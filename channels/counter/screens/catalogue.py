"""What in the catalogue needs the owner's eye, and their corrections."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import groupby

from aiohttp import web
from pydantic import Field

from catalog.corrections import Action, Concern, Correction, Corrections
from catalog.reading.faults import CatalogError
from channels.counter.exchange import (
    RefusalError,
    RequestForm,
    SomeForm,
    answer,
    read_body,
    read_query,
)
from channels.counter.login import Login
from channels.counter.shapes import JsonObject, product_json
from channels.counter.site import Site
from channels.staff.desk import Desk
from records.activity import times_met
from sales.concerns import Worry, worries
from sales.counting import Counting
from sales.picks import Picks, PicksError, read_holds, remove_holds, set_holds
from units.text import fold

MET_WITHIN = timedelta(days=90)
_PRICE = re.compile(r"\d{1,7}(\.\d{1,4})?")
_LEAST_PRICE = Decimal("0.01")
_NOT_HERE = "Esta loja não pode ser alterada. Clique em “Usar a minha loja”."


class RowFilter(RequestForm):
    concern: Concern | None = None
    done: bool = False  # the decisions taken, instead of what is left
    q: str = Field(default="", max_length=200)
    limit: int = Field(default=25, ge=1, le=5000)

    def admits(self, text: str) -> bool:
        return all(word in fold(text) for word in fold(self.q).split())


class ExportDecision(RequestForm):
    action: Action
    concern: Concern
    skus: tuple[str, ...] = Field(min_length=1, max_length=500)
    value: str = Field(default="", max_length=40)


class Undoing(RequestForm):
    decision: str


class Catalogue:
    def __init__(self, desk: Desk, login: Login, site: Site) -> None:
        self._desk = desk
        self._assistant = desk.assistant
        self._login = login
        folder = site.synonyms_file.parent
        self._folder = None if folder == site.state_dir else folder  # the demo has none
        self._found: tuple[tuple[object, ...], list[Worry]] = ((), [])

    def routes(self) -> list[web.RouteDef]:
        return [
            self._route("GET", "/api/catalog/concerns", RowFilter, self._list),
            self._route("POST", "/api/catalog/correct", ExportDecision, self._correct),
            self._route("POST", "/api/catalog/undo", Undoing, self._undo),
        ]

    def open_worries(self) -> list[Worry]:
        assistant, (known, found) = self._assistant, self._found
        catalog, settings, picks = assistant.index.catalog, assistant.settings, self._picks
        if known != (key := (catalog.version, settings, picks)):
            counting = Counting(settings.counting_words, settings.unit_holds)
            found = list(worries(catalog, counting, picks))
            self._found = key, found
        dismissed = {
            (c.concern, c.sku) for c in self._history() if c.stands and c.action is Action.DISMISS
        }
        return [w for w in found if any((w.concern, p.sku) not in dismissed for p in w.products)]

    def _route(
        self, method: str, path: str, form: type[SomeForm], work: Callable[[SomeForm, str], object]
    ) -> web.RouteDef:
        async def handle(request: web.Request) -> web.Response:
            self._login.require_owner(request)
            asked = read_query(request, form) if method == "GET" else await read_body(request, form)
            try:
                return answer(await asyncio.to_thread(work, asked, self._login.clerk(request)))
            except CatalogError as error:
                raise RefusalError(409, error.for_owner) from None
            except PicksError as error:
                reason = "Não consegui alterar holds.tsv. Confira as embalagens em Ajustes."
                raise RefusalError(409, reason) from error
            except OSError as error:
                raise RefusalError(503, "Não consegui gravar. Tente de novo.") from error

        return web.route(method, path, handle)

    @property
    def _picks(self) -> Picks:
        return self._assistant.rules.picks

    @property
    def _corrections(self) -> Corrections | None:
        return self._desk.reloader.corrections if self._desk.reloader else None

    def _history(self) -> list[Correction]:
        return self._corrections.read() if self._corrections else []

    def _list(self, asked: RowFilter, _: str) -> JsonObject:
        found = self.open_worries()
        decisions = [list(g) for _, g in groupby(self._history(), lambda each: each.decision)]
        counts = Counter(worry.concern for worry in found)
        if asked.done:
            items = [
                {"corrections": made, "stands": any(each.stands for each in made)}
                for made in reversed(decisions)
                if asked.admits(" ".join(f"{each.sku} {each.description}" for each in made))
            ]
            total, items = len(items), items[: asked.limit]
        else:
            total, items = self._ranked(found, asked)
        return {
            "counts": {concern.value: counts[concern] for concern in Concern},
            "decisions": len(decisions),
            "total": total,
            "items": items,
        }

    def _ranked(self, found: list[Worry], asked: RowFilter) -> tuple[int, list[JsonObject]]:
        met = times_met(self._assistant.records, datetime.now(UTC) - MET_WITHIN)
        order = list(Concern)

        def times(worry: Worry) -> int:
            return max(met[product.sku] for product in worry.products)

        def urgency(worry: Worry) -> tuple[int, int, int, Decimal]:
            # With no customer to go by: what is on the shelf, and the widest spread of prices.
            prices = [product.price or Decimal(1) for product in worry.products]
            stocked = min(2, sum(product.in_stock for product in worry.products))
            return -times(worry), order.index(worry.concern), -stocked, min(prices) / max(prices)

        chosen = [
            worry
            for worry in found
            if asked.concern in (None, worry.concern)
            and asked.admits(" ".join(f"{p.sku} {p.description} {p.name}" for p in worry.products))
        ]
        return len(chosen), [
            {
                "concern": worry.concern,
                "met": times(worry),
                "products": [product_json(product) for product in worry.products],
                "beside": worry.beside and product_json(worry.beside),
            }
            for worry in sorted(chosen, key=urgency)[: asked.limit]
        ]

    def _correct(self, decision: ExportDecision, by: str) -> JsonObject:
        reloader, corrections = self._desk.reloader, self._corrections
        if reloader is None or corrections is None:
            raise RefusalError(409, _NOT_HERE)
        rows = [row for row in reloader.review.erp_rows if row.sku in decision.skus]
        if len(rows) != len(set(decision.skus)):
            raise RefusalError(409, "Esse produto saiu do catálogo.")
        value = ""
        if decision.action is Action.PRICE:
            if not _PRICE.fullmatch(value := decision.value) or Decimal(value) < _LEAST_PRICE:
                raise RefusalError(400, "Digite um preço entre 0,01 e 9.999.999, como 39,50.")
        elif decision.action is Action.HOLDS:
            value = self._declare(decision)
        made = corrections.add(decision.action, decision.concern, rows, value, by)
        reloader.reload()
        return {"decision": made}

    def _declare(self, decision: ExportDecision) -> str:
        if self._folder is None:
            raise RefusalError(409, _NOT_HERE)
        try:
            holds = read_holds(decision.value)
        except PicksError:
            raise RefusalError(400, "Digite quanto vem: 100, 100 m ou 2,32 m².") from None
        for sku in decision.skus:
            self._follow(set_holds(self._folder, sku, holds))
        return holds.text

    def _undo(self, undoing: Undoing, by: str) -> JsonObject:
        made = [c for c in self._history() if c.decision == undoing.decision and c.stands]
        if not (made and self._corrections and self._desk.reloader):
            raise RefusalError(409, "Essa decisão já não vale.")
        for each in made:
            now = self._picks.holds.get(each.sku)
            if self._folder and each.action is Action.HOLDS and now and now.text == each.value:
                self._follow(remove_holds(self._folder, each.sku))
        self._corrections.undo(undoing.decision, by)
        self._desk.reloader.reload()
        return {}

    def _follow(self, picks: Picks) -> None:
        self._assistant.rules = replace(self._assistant.rules, picks=picks)
