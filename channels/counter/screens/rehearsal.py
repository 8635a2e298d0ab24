"""The test chat: staff play the customer, and see what each reply rests on."""

from aiohttp import web
from pydantic import Field

from agent.recording import Envelope, record_silence
from agent.replies.page import PageRenderer
from agent.turn import Turn
from channels.counter.exchange import Form
from channels.counter.routing import action
from channels.counter.shapes import JsonObject, product_json
from channels.desk import Desk
from channels.dispatch import Reason
from guardrails.verdict import Verdict

CHANNEL = "try"


class Message(Form):
    conversation: str = Field(pattern=r"^[a-z0-9]{1,40}$")
    text: str = Field(min_length=1)


class Rehearsal:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._assistant = desk.assistant

    def routes(self) -> list[web.RouteDef]:
        return [action("/api/try", Message, self._reply)]

    def _reply(self, message: Message) -> JsonObject:
        # The prefix keeps a test out of any real customer's conversation.
        conversation = f"{CHANNEL}:{message.conversation}"
        turn = self._take_turn(conversation, message.text)
        self._desk.changed()
        codes = dict.fromkeys([*turn.shown, *turn.suggested, *(line.sku for line in turn.quote)])
        rows = map(self._assistant.index.product, codes)
        return turn.as_json() | {
            "blocks": PageRenderer(self._assistant.phrasing).render(turn.blocks),
            "rows": [product_json(product) for product in rows if product],
            "verdict": Verdict(ok=True).as_json(),  # only a reply that passed is ever recorded
            "blocked": self._blocked(turn.ref),
        }

    def _take_turn(self, conversation: str, text: str) -> Turn:
        """Pause and pilot apply as on WhatsApp, so that staff can practise them here."""
        records = self._assistant.records
        if self._desk.paused:
            records.inbox.flag(conversation, Reason.PAUSED)
            return record_silence(text, Envelope(conversation, CHANNEL), records)
        turn = self._assistant.reply(conversation, text, channel=CHANNEL)
        if turn.reply and self._desk.pilot:
            records.held.add(turn.ref, conversation, turn.reply)
        return turn

    def _blocked(self, ref: str) -> list[object]:
        """What the check found in the drafts that never went out."""
        trace = self._assistant.records.traces.get(ref)
        steps = trace.steps if trace else ()
        return [violation for step in steps for violation in step.get("violations", ())]
