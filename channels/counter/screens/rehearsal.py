"""The test chat: staff play the customer, and see what each reply rests on."""

from dataclasses import replace

from aiohttp import web
from pydantic import Field

from agent.assistant import Assistant
from agent.replies.page import PageRenderer
from agent.turns.scene import Scene
from agent.turns.turn import Turn
from channels.counter.exchange import RefusalError, RequestForm
from channels.counter.routing import action
from channels.counter.shapes import JsonObject, product_json
from channels.staff.desk import Desk
from guardrails.verdict import Verdict
from records.gaps import TEST_CHANNEL


class TrialMessage(RequestForm):
    conversation: str = Field(pattern=r"^[a-z0-9]{1,40}$")
    text: str = Field(min_length=1)


class Understudy(Assistant):
    """The shop's assistant over a throwaway record, so that a test can reach nobody."""

    def __init__(self, real: Assistant) -> None:
        super().__init__(real.index, real.records.rehearsal, wording=real.wording)
        self._real = real

    def scene_for(self, conversation: str) -> Scene:
        scene = self._real.scene_for(conversation)
        alerts = tuple(alert.sku for alert in self.records.alerts.waiting(conversation))
        habits = replace(scene.habits, past=tuple(self.records.orders.past(conversation)))
        return replace(scene, alerts=alerts, habits=habits)

    def rehearse(self, conversation: str, text: str) -> Turn:
        real = self._real
        self.settings, self.interpreter = real.settings, real.interpreter
        turn = self.reply(conversation, text, channel=TEST_CHANNEL)
        trace = self.records.traces.get(turn.ref)
        if trace and trace.tokens:  # the model charges for tests too
            real.records.tokens.add(real.phrasing.now.date(), trace.tokens)
        return turn


class Rehearsal:
    def __init__(self, desk: Desk, *, demo: bool) -> None:
        self._desk = desk
        self._assistant = desk.assistant
        self._understudy = Understudy(desk.assistant)
        self._demo = demo

    def routes(self) -> list[web.RouteDef]:
        return [
            action("/api/try", TrialMessage, self._reply),
            action("/api/simulate", TrialMessage, self._simulate),
        ]

    def _reply(self, message: TrialMessage) -> JsonObject:
        turn = self._understudy.rehearse(f"{TEST_CHANNEL}:{message.conversation}", message.text)
        codes = dict.fromkeys([*turn.shown, *turn.suggested, *(line.sku for line in turn.quote)])
        rows = map(self._assistant.index.product, codes)
        wording = self._assistant.wording.in_language(turn.language)
        phrasing = replace(self._assistant.phrasing, wording=wording)
        return turn.as_json() | {
            "blocks": PageRenderer(phrasing).render(turn.blocks),
            "rows": [product_json(product) for product in rows if product],
            "verdict": Verdict(ok=True).as_json(),  # only a reply that passed is ever recorded
            "blocked": self._blocked(turn.ref),
        }

    def _simulate(self, message: TrialMessage) -> JsonObject:
        """A made-up customer who does count, to fill the demo's screens."""
        if not self._demo:
            raise RefusalError(409, "Só a loja de demonstração tem clientes simulados.")
        self._assistant.reply(f"demo:{message.conversation}", message.text, channel="demo")
        self._desk.changed()
        return {}

    def _blocked(self, ref: str) -> list[object]:
        """What the check found in the drafts that never went out."""
        trace = self._understudy.records.traces.get(ref)
        steps = trace.steps if trace else ()
        return [violation for step in steps for violation in step.get("violations", ())]
