"""A stand-in for Bling, as strict as its spec and its published limits. It is not the real one."""

import time
from base64 import b64encode
from collections import defaultdict, deque
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from aiohttp import web

from tests.sources.conftest import COST

CLIENT, SECRET, FIRST_TOKEN, CODE = "app", "segredo", "refresh-0", "codigo-de-um-minuto"
LISTED = ("id", "idProdutoPai", "nome", "codigo", "preco", "tipo", "situacao", "formato", "estoque")


def now():
    return datetime.now(ZoneInfo("America/Sao_Paulo")).replace(tzinfo=None)


def error(status, kind, **more):
    body = {"error": {"type": kind, "message": kind, "description": kind, **more}}
    return web.json_response(body, status=status)


class Bling:
    def __init__(self):
        self.products, self.changed_at = {}, {}
        self.refresh_token, self.access_token, self.code, self.grants = FIRST_TOKEN, "", CODE, 0
        self.calls, self.answers, self.times = [], [], []
        self.faults = defaultdict(deque)  # by path: answers to give first
        self.unlisted = set()
        self.before_call = lambda: None
        self.app = web.Application(middlewares=[self._guard])
        self.app.router.add_post("/oauth/token", self._token)
        self.app.router.add_get("/produtos", self._list)
        self.app.router.add_get("/produtos/{id}", self._detail)

    def add(self, key, nome, preco=10.5, saldo=4, **fields):
        usual = {"codigo": f"P{key}", "tipo": "P", "situacao": "A", "formato": "S", "unidade": "UN"}
        stock = {"saldoVirtualTotal": saldo}
        self.products[key] = usual | {"id": key, "nome": nome, "preco": preco, "estoque": stock}
        self.products[key] |= fields
        self.changed_at[key] = now() - timedelta(days=9)

    def edit(self, key, **fields):
        self.products[key] |= fields
        self.changed_at[key] = now()

    def detailed(self):
        return [int(path[10:]) for path, _ in self.calls if path.startswith("/produtos/")]

    @web.middleware
    async def _guard(self, request, handler):
        self.calls.append((request.path, dict(request.query)))
        self.times.append(time.monotonic())
        if self.faults[request.path]:
            return self.faults[request.path].popleft()
        if request.method == "GET":
            self.before_call()
            if request.headers["Authorization"] != f"Bearer {self.access_token}":
                return error(401, "invalid_token")
        return await handler(request)

    async def _token(self, request):
        basic = b64encode(f"{CLIENT}:{SECRET}".encode()).decode()
        if request.headers["Authorization"] != f"Basic {basic}":
            return error(401, "invalid_client")
        form = dict(await request.post())
        if form == {"grant_type": "authorization_code", "code": self.code}:
            self.code = None
        elif form != {"grant_type": "refresh_token", "refresh_token": self.refresh_token}:
            return error(400, "invalid_grant")
        self.grants += 1
        self.access_token, self.refresh_token = f"access-{self.grants}", f"refresh-{self.grants}"
        tokens = {"access_token": self.access_token, "refresh_token": self.refresh_token}
        return web.json_response(tokens | {"expires_in": 21600, "token_type": "Bearer"})

    def _answer(self, route, data):
        self.answers.append((route, {"data": data}))
        return web.json_response({"data": data})

    async def _list(self, request):
        query = request.query
        since = datetime.fromisoformat(query.get("dataAlteracaoInicial", "2000-01-01"))
        balance = int(query.get("filtroSaldoEstoque", 1))
        found = [
            {key: product[key] for key in LISTED if key in product} | {"precoCusto": float(COST)}
            for product in self.products.values()
            if (query["criterio"] == "5" or product["situacao"] == "A")
            and self.changed_at[product["id"]] >= since
            and product["id"] not in self.unlisted
            and balance == ((n := product["estoque"]["saldoVirtualTotal"]) > 0) + 2 * (n < 0)
        ]
        size = min(int(query["limite"]), 100)
        return self._answer("/produtos", found[(int(query["pagina"]) - 1) * size :][:size])

    async def _detail(self, request):
        key = int(request.match_info["id"])
        if key not in self.products:
            return error(404, "RESOURCE_NOT_FOUND")
        children = [p for p in self.products.values() if p.get("idProdutoPai") == key]
        data = self._whole(self.products[key]) | {"variacoes": [*map(self._whole, children)]}
        return self._answer("/produtos/{idProduto}", data)

    def _whole(self, product):
        whole = {key: value for key, value in product.items() if key != "idProdutoPai"}
        if "idProdutoPai" in product:
            parent = {"cloneInfo": True}
            whole["variacao"] = {"nome": product["nome"], "ordem": 1, "produtoPai": parent}
            whole["variacao"]["atributos"] = []  # the spec requires it, and never defines it
        supplier = {"contato": {"id": 1, "nome": "Sigiloso"}, "precoCusto": float(COST)}
        return whole | {"fornecedor": supplier}
