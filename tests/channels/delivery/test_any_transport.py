"""Pause, pilot mode, hand-off and the outbox hold for a transport that knows none of them."""

import time
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from agent.assistant import Assistant
from channels.delivery.channel import Channel
from channels.delivery.remedies import GIVE_UP, TEMPORARY
from channels.delivery.transport import Format, RefusedError, TransportError
from channels.delivery.updates import Person, Received, StatusReport
from channels.files.opener import Opener
from channels.files.settings import FileSettings
from channels.health.board import Board
from channels.health.metrics import Metrics
from channels.settings import DeliverySettings, VoiceSettings
from channels.staff.desk import Desk
from records.inbox import Inbound, Medium
from records.offers import Filter
from records.settings import RecordsSettings
from records.store import Records
from tests.agent.shop import build_index
from tests.channels.whatsapp.rig import until


class Pigeon:
    """`troubles` are raised by the next sends."""

    format = Format("pigeon", lambda outgoing: [{"note": outgoing.text}])

    def __init__(self):
        self.notes, self.labels, self.troubles = [], [], []

    async def send(self, address, message, leaving):
        leaving()
        self.labels.append(message.label)
        if self.troubles:
            raise self.troubles.pop(0)
        self.notes.append(message.content["note"])
        return f"note {len(self.notes)}"

    async def mark_read(self, message_id, *, typing):
        pass

    async def download(self, media_id, max_bytes):
        raise TransportError("a pigeon carries no files")

    async def aclose(self):
        pass


class Loft:
    def __init__(self, assistant):
        settings = DeliverySettings(burst_seconds=0, retry_seconds=0.001)
        self.pigeon, self.records, self._ids = Pigeon(), assistant.records, count()
        opener, board = Opener(FileSettings()), Board()
        self.channel = Channel(
            self.pigeon, assistant, settings, VoiceSettings(), opener, board, Metrics()
        )
        self.desk = Desk(assistant, board, link=self.channel)

    async def write(self, words, message_id=None):
        """Return the notes that left because of it."""
        message = Inbound(message_id or f"in {next(self._ids)}", time.time(), Medium.TEXT, words)
        await self.channel.store([Received(Person("", "ana"), message.id, time.time(), message)])
        return await self.flown()

    async def flown(self):
        await self.channel.tend()
        await until(lambda: not len(self.channel.responder.lanes) + len(self.channel.courier.lanes))
        notes, self.pigeon.notes = self.pigeon.notes, []
        return notes

    def reasons(self):
        return [conversation.reason for conversation in self.desk.waiting()]

    @property
    def key(self):
        return self.records.customers.conversations("ana")[0]


@pytest.fixture
async def loft(tmp_path):
    with Records(tmp_path, RecordsSettings(sync_to_disk=False)) as records:
        loft = Loft(Assistant(build_index(), records))
        yield loft
        await loft.channel.stop()


async def test_a_message_is_answered_once_with_what_is_on_record(loft):
    [note] = await loft.write("tem cimento?", "same")
    assert await loft.write("tem cimento?", "same") == []
    [offer] = loft.records.offers.find(Filter())
    assert (offer.text, offer.channel) == (note, "pigeon")
    await loft.channel.store([StatusReport("note 1", "", "delivered", time.time())])
    assert loft.desk.delivery(offer.ref) == "delivered"


async def test_the_pause_keeps_quiet_and_lists_who_wrote(loft):
    loft.desk.set_paused(True)
    assert (await loft.write("tem cimento?"), loft.reasons()) == ([], ["paused"])
    loft.desk.set_paused(False)
    assert len(await loft.write("tem cimento?")) == 1


async def test_in_pilot_mode_only_an_approved_reply_leaves_and_a_discarded_one_is_undone(loft):
    loft.desk.set_pilot(True)
    assert await loft.write("tem cimento?") == []
    [held] = loft.desk.conversation(loft.key).held
    loft.desk.decisions.approve(held.id)
    assert await loft.flown() == [held.text]

    assert await loft.write("10 sacos de cimento") == []
    assert loft.records.orders.open(loft.key).lines
    loft.desk.decisions.discard(loft.desk.conversation(loft.key).held[0].id)
    assert (await loft.flown(), loft.records.orders.open(loft.key)) == ([], None)


async def test_during_a_hand_off_only_a_person_speaks(loft):
    assert len(await loft.write("quero falar com um atendente")) == 1
    assert await loft.write("tem cimento?") == []
    loft.desk.reply(loft.key, "Tem, sim.")
    assert await loft.flown() == ["Tem, sim."]
    loft.desk.release(loft.key)
    assert len(await loft.write("tem cimento?")) == 1


@pytest.mark.parametrize(
    ("trouble", "attempts", "reasons"),
    [
        (RefusedError("rain", TEMPORARY), 2, []),
        (RefusedError("no such loft", GIVE_UP), 1, ["undelivered"]),
        (TransportError("not seen again"), 1, ["unconfirmed"]),
    ],
)
async def test_a_send_is_repeated_only_if_it_surely_failed(loft, trouble, attempts, reasons):
    loft.pigeon.troubles.append(trouble)
    notes = await loft.write("tem cimento?")
    loft.records.db.clock = lambda: datetime.now(UTC) + timedelta(minutes=3)
    notes += await loft.flown()
    assert (len(loft.pigeon.labels), len(notes)) == (attempts, attempts - 1)
    assert loft.reasons() == reasons
