"""The owner's routes. Each one passes the page's guards, and then needs an owner's login."""

from aiohttp import web

from balcao.keeper import Keeper
from balcao.office.adjusting import Adjusting
from balcao.office.saving import FieldsError
from balcao.office.sourcing import Sourcing
from balcao.office.staff import Staff
from balcao.office.whatsapp_steps import WhatsAppSteps
from catalog.reading.faults import CatalogError
from channels.counter.exchange import RefusalError, answer
from channels.counter.login import Login

_DEMO = "A loja de demonstração não pode ser alterada. Clique em “Usar a minha loja”."


def owners_routes(keeper: Keeper, login: Login) -> list[web.RouteDef]:
    def guarded(route: web.RouteDef, *, works_on_demo: bool) -> web.RouteDef:
        async def handle(request: web.Request) -> web.StreamResponse:
            login.require_owner(request)
            if keeper.shop.is_demo and not works_on_demo:
                raise RefusalError(409, _DEMO)
            try:
                return await route.handler(request)
            except FieldsError as error:
                refusal = {"error": "Confira os campos marcados.", "fields": error.faults}
                return answer(refusal, 400)
            except CatalogError as error:
                raise RefusalError(400, error.for_owner) from None

        return web.route(route.method, route.path, handle)

    parts = (Adjusting(keeper, login), Staff(keeper, login), WhatsAppSteps(keeper, login))
    return [
        *(guarded(r, works_on_demo=r.method == "GET") for part in parts for r in part.routes()),
        *(guarded(r, works_on_demo=True) for r in Sourcing(keeper, login).routes()),
    ]
