"""The WhatsApp checklist. Each step is tested, and one that fails says what to do."""

import asyncio
from contextlib import aclosing
from typing import Literal, NamedTuple

import aiohttp
from aiohttp import web
from pydantic import Field
from yarl import URL

from balcao.keeper import Keeper
from channels.counter.exchange import RefusalError, RequestForm, answer, read_body
from channels.counter.login import Login
from channels.delivery.transport import TransportError
from channels.whatsapp.graph import Graph, MetaRefusedError
from channels.whatsapp.webhook import WRONG_VERIFY_TOKEN

_PATIENCE = aiohttp.ClientTimeout(total=10)
_EXPIRED_TOKEN = 190
_TITLES = (
    "A página tem senha",
    "Os dados da Meta estão salvos",
    "A Meta aceita o token e o número",
    "O aplicativo está inscrito na conta",
    "O endereço público chega ao Balcão",
    "Uma mensagem chegou",
    "Uma resposta saiu",
)


class StepResult(NamedTuple):
    state: Literal["done", "failed", "waiting"]
    text: str = ""
    can_subscribe: bool = False


class Trial(RequestForm):
    address: str = Field(default="", max_length=300)


class WhatsAppSteps:
    def __init__(self, keeper: Keeper, login: Login) -> None:
        self._keeper = keeper
        self._login = login
        self._settings = keeper.shop.settings.whatsapp

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/whatsapp/steps", self._test),
            web.post("/api/whatsapp/subscribe", self._subscribe),
        ]

    async def _test(self, request: web.Request) -> web.Response:
        trial = await read_body(request, Trial)
        has_login = self._login.required
        verdicts = [
            StepResult("done") if has_login else StepResult("failed", "Crie a sua em Equipe.")
        ]
        if self._settings.configured:
            async with aclosing(Graph(self._settings)) as graph:
                tests = self._number(graph), self._subscription(graph), self._address(trial.address)
                verdicts += [StepResult("done"), *await asyncio.gather(*tests)]
            verdicts += [self._received(), self._sent()]
        else:
            verdicts.append(StepResult("waiting", "Preencha os campos abaixo e salve."))
        verdicts += [StepResult("waiting")] * (len(_TITLES) - len(verdicts))
        steps = [{"title": t} | v._asdict() for t, v in zip(_TITLES, verdicts, strict=True)]
        return answer({"steps": steps, "configured": self._settings.configured})

    async def _number(self, graph: Graph) -> StepResult:
        try:
            return StepResult("done", await graph.describe_number())
        except TransportError as error:
            return _refused(error, "a identificação do número")

    async def _subscription(self, graph: Graph) -> StepResult:
        if not self._settings.account_id:
            return StepResult("waiting", "Para testar, preencha a identificação da conta.")
        try:
            found = await graph.subscription(self._settings.account_id)
        except TransportError as error:
            return _refused(error, "a identificação da conta")
        if found.apps and (not found.own_app or found.own_app in found.apps):
            return StepResult("done", ", ".join(found.apps.values()))
        return StepResult("failed", "Sem isso, nenhuma mensagem chega.", can_subscribe=True)

    async def _subscribe(self, _: web.Request) -> web.Response:
        if not (self._settings.configured and self._settings.account_id):
            raise RefusalError(409, "Salve antes os dados da Meta, com a identificação da conta.")
        async with aclosing(Graph(self._settings)) as graph:
            try:
                await graph.subscribe(self._settings.account_id)
            except TransportError as error:
                raise RefusalError(502, _refused(error, "a identificação da conta").text) from None
        return answer({})

    async def _address(self, typed: str) -> StepResult:
        """Knock with no token, so that a mistyped address learns no secret."""
        port = URL(self._keeper.service.webhook_url).port
        advice = f"Ele precisa ter HTTPS e levar à porta {port} deste computador."
        if not typed:
            if self._count("webhooks", status="200"):
                return StepResult("done")
            return StepResult("waiting", f"Informe-o abaixo para testar. {advice}")
        try:
            url = URL(typed if "://" in typed else f"https://{typed}")
            url = url if url.name == "webhook" else url / "webhook"
            async with (
                aiohttp.ClientSession(timeout=_PATIENCE) as session,
                session.get(url, allow_redirects=False) as response,
            ):
                is_ours = await response.content.read(100) == WRONG_VERIFY_TOKEN.encode()
        except (aiohttp.ClientError, TimeoutError, ValueError):
            return StepResult("failed", f"O endereço não respondeu. {advice}")
        if not is_ours:
            return StepResult("failed", f"Quem respondeu nesse endereço não foi o Balcão. {advice}")
        if url.scheme != "https":
            return StepResult("failed", "O Balcão respondeu, mas a Meta só aceita endereços HTTPS.")
        return StepResult("done", f"Na Meta, use {url} como URL de callback, e assine “messages”.")

    def _received(self) -> StepResult:
        if self._count("webhooks", status="200"):
            return StepResult("done")
        if self._count("webhooks", status="403"):
            return StepResult(
                "failed", "Algo chegou com a assinatura errada. Confira a chave secreta."
            )
        return StepResult(
            "waiting",
            "Nada desde que o Balcão foi ligado. Mande um “oi” do seu celular e teste de novo.",
        )

    def _sent(self) -> StepResult:
        alerts = self._keeper.service.board.alerts
        if faults := [alert.text for alert in alerts if alert.kind.startswith("whatsapp")]:
            return StepResult("failed", " ".join(faults))
        return StepResult("done" if self._count("sends", result="accepted") else "waiting")

    def _count(self, name: str, **labels: str) -> float:
        registry = self._keeper.service.metrics.registry
        return registry.get_sample_value(f"balcao_{name}_total", labels) or 0


def _refused(error: TransportError, what: str) -> StepResult:
    if not isinstance(error, MetaRefusedError):
        return StepResult("failed", "A Meta não respondeu. Confira a internet deste computador.")
    if error.code == _EXPIRED_TOKEN or error.status == 401:
        return StepResult("failed", "O token de acesso está errado ou venceu. Gere outro na Meta.")
    return StepResult("failed", f"A Meta recusou. Confira {what} e as permissões do token.")
