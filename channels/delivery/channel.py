"""A whole channel over any transport: inbox, turn, pause, pilot, hand-off and outbox."""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial

from agent.assistant import Assistant
from channels.delivery.incoming.answers import Answers
from channels.delivery.incoming.attachments import Attachments
from channels.delivery.incoming.automatic import AutomaticMessages
from channels.delivery.incoming.intake import Intake
from channels.delivery.incoming.responder import Responder
from channels.delivery.outgoing.courier import Courier
from channels.delivery.outgoing.fates import Fates
from channels.delivery.outgoing.staff_alerts import StaffAlerts
from channels.delivery.outgoing.stock_alerts import AlertSender
from channels.delivery.outgoing.voice_replies import VoiceReplies
from channels.delivery.pacing.committer import Committer
from channels.delivery.pacing.turn_threads import TurnThreads
from channels.delivery.transport import Media, Transport, TransportError
from channels.delivery.updates import Update
from channels.files.opener import Opener
from channels.health.board import Board, ServiceFault
from channels.health.metrics import Metrics
from channels.settings import DeliverySettings, VoiceSettings
from channels.voice.listener import Listener
from channels.voice.speakers import Speaker
from channels.voice.transcribers import Transcriber
from records.database import RecordsError
from records.mishaps import Mishap

log = logging.getLogger(__name__)

TURN_GRACE_SECONDS = 10
STORE_SECONDS = 3  # then the service is asked to send its updates again
MAX_ATTACHMENT_BYTES = 100 * 2**20  # the most that WhatsApp carries


class Channel:
    """Create it inside the event loop, and call `tend` about twice a second."""

    def __init__(
        self,
        transport: Transport,
        assistant: Assistant,
        settings: DeliverySettings,
        voice: VoiceSettings,
        opener: Opener,
        board: Board,
        metrics: Metrics,
        *,
        transcriber: Transcriber | None = None,
        speaker: Speaker | None = None,
        uses_model: bool = False,
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._records = records = assistant.records
        self._settings = settings
        self._board = board
        self._metrics = metrics
        self._transport = transport
        self.format = form = transport.format
        self._committer = committer = Committer(records, board)
        self._fates = Fates(records, board, settings)
        self._intake = Intake(
            form.channel,
            records,
            self._fates,
            board,
            assistant.settings.handoff_minutes,
            AutomaticMessages(settings.automatic_messages),
        )
        self._staff_alerts = StaffAlerts(records, form, board, settings)
        self._stock_alerts = AlertSender(assistant, form, board, settings)
        self.courier = Courier(records, committer, transport, self._fates, board, metrics)
        wake, seconds = self.courier.lanes.wake, voice.speech_seconds
        spoken = (
            VoiceReplies(speaker, form, seconds, records, committer, metrics, wake)
            if speaker
            else None
        )
        self.responder = Responder(
            Answers(assistant, form, settings.late_minutes, speaks=speaker is not None),
            Listener(transport.download, transcriber, voice, board, metrics, self._note_unheard),
            Attachments(transport, opener),
            spoken,
            transport,
            board,
            metrics,
            settings,
            TurnThreads(committer.catch_up, records.db.batch, uses_model=uses_model),
            on_queued=wake,
        )

    async def store(self, updates: Sequence[Update]) -> None:
        """Acknowledge them only once this returns. It raises RecordsError if it cannot."""
        try:
            # If it is stored after all, `tend` finds it, and the second post is a duplicate.
            async with asyncio.timeout(STORE_SECONDS):
                taken = await self._committer.run(partial(self._intake.store, updates))
        except TimeoutError:
            cause = f"{self._records.path} is locked by another program, or its disk is too slow"
            self._board.report(ServiceFault.RECORDS, cause)
            raise RecordsError(cause) from None
        for kind, count in taken.counts.items():
            self._metrics.updates.labels(kind).inc(count)
        for conversation, unread_id in taken.to_answer.items():
            self.responder.arrived(conversation, unread_id)
        for conversation in taken.to_send:
            self.courier.lanes.wake(conversation)
        self._board.changed()

    def send_queued(self, conversation: str) -> None:
        """Any thread may call this."""
        self._loop.call_soon_threadsafe(self.courier.lanes.wake, conversation)

    async def download(self, media_id: str) -> Media | None:
        try:
            return await self._transport.download(media_id, MAX_ATTACHMENT_BYTES)
        except TransportError as error:
            log.warning("An attachment could not be fetched: %s", error)
            return None

    async def tend(self) -> None:
        """Do what is due, and pick up whatever an earlier run or another process left waiting."""
        to_answer, to_send = await self._committer.run(self._tend, synced=False)
        self.responder.lanes.resume(to_answer)
        self.courier.lanes.resume(to_send)
        self.responder.allowance.forget_idle()
        self.courier.allowance.forget_idle()

    async def tell_of_stock(self) -> None:
        await asyncio.to_thread(self._stock_alerts.queue)

    async def stop(self) -> None:
        await self.responder.stop(TURN_GRACE_SECONDS)
        await self.courier.stop(self._settings.timeout_seconds + 1)
        await self._committer.close()
        await self._transport.aclose()

    def _tend(self) -> tuple[list[str], list[str]]:
        self._fates.flag_unconfirmed()
        self._staff_alerts.queue()
        return self._records.inbox.conversations(), self._records.outbox.conversations()

    async def _note_unheard(self) -> None:
        await self._committer.run(partial(self._records.mishaps.add, Mishap.TRANSCRIPTION))
