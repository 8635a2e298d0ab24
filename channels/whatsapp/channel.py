"""Wires the WhatsApp channel: webhook, inbox, turn, outbox."""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial

from agent.assistant import Assistant
from channels.delivery.committer import Committer
from channels.delivery.turn_threads import TurnThreads
from channels.files.opener import Opener
from channels.health.board import Board, ServiceFault
from channels.health.metrics import Metrics
from channels.settings import VoiceSettings, WhatsAppSettings
from channels.voice.listener import Listener
from channels.voice.speakers import Speaker
from channels.voice.transcribers import Transcriber
from channels.whatsapp.answers import Answers
from channels.whatsapp.attachments import Attachments
from channels.whatsapp.automatic import AutomaticMessages
from channels.whatsapp.courier import Courier
from channels.whatsapp.fates import Fates
from channels.whatsapp.graph import Graph, GraphError, Media
from channels.whatsapp.intake import Intake
from channels.whatsapp.responder import Responder
from channels.whatsapp.staff_alerts import StaffAlerts
from channels.whatsapp.stock_alerts import AlertSender
from channels.whatsapp.updates import Update
from channels.whatsapp.voice_replies import VoiceReplies
from channels.whatsapp.webhook import Webhook
from records.database import RecordsError
from records.mishaps import Mishap

log = logging.getLogger(__name__)

TURN_GRACE_SECONDS = 10
STORE_SECONDS = 3  # then Meta is asked to send the webhook again
MAX_ATTACHMENT_BYTES = 100 * 2**20  # the most that WhatsApp carries


class WhatsApp:
    """Create it inside the event loop."""

    def __init__(
        self,
        assistant: Assistant,
        settings: WhatsAppSettings,
        voice: VoiceSettings,
        transcriber: Transcriber | None,
        board: Board,
        metrics: Metrics,
        uses_model: bool,
        opener: Opener,
        speaker: Speaker | None,
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._records = records = assistant.records
        self._settings = settings
        self._board = board
        self._metrics = metrics
        self._graph = graph = Graph(settings)
        self._committer = committer = Committer(records, board)
        self._fates = Fates(records, board, settings)
        self._intake = Intake(
            records,
            self._fates,
            board,
            assistant.settings.handoff_minutes,
            AutomaticMessages(settings.automatic_messages),
        )
        self._staff_alerts = StaffAlerts(records, board, settings)
        self._stock_alerts = AlertSender(assistant, board, settings)
        self.courier = Courier(records, committer, graph, self._fates, board, metrics)
        wake, seconds = self.courier.lanes.wake, voice.speech_seconds
        spoken = (
            VoiceReplies(speaker, seconds, records, committer, metrics, wake) if speaker else None
        )
        self.responder = Responder(
            Answers(assistant, settings.late_minutes, speaks=speaker is not None),
            Listener(graph.download, transcriber, voice, board, metrics, self._note_unheard),
            Attachments(graph, opener),
            spoken,
            graph,
            board,
            metrics,
            settings,
            TurnThreads(committer.catch_up, uses_model=uses_model),
            on_queued=wake,
        )
        self.webhook = Webhook(settings, self._store, metrics)

    def send_queued(self, conversation: str) -> None:
        """Any thread may call this."""
        self._loop.call_soon_threadsafe(self.courier.lanes.wake, conversation)

    async def download(self, media_id: str) -> Media | None:
        try:
            return await self._graph.download(media_id, MAX_ATTACHMENT_BYTES)
        except GraphError as error:
            log.warning("An attachment could not be fetched: %s", error)
            return None

    async def tend(self) -> None:
        """Do what is due, and pick up whatever an earlier run or another process left waiting."""
        to_answer, to_send = await self._committer.run(self._tend)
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
        await self._graph.aclose()

    def _tend(self) -> tuple[list[str], list[str]]:
        self._fates.flag_unconfirmed()
        self._staff_alerts.queue()
        return self._records.inbox.conversations(), self._records.outbox.conversations()

    async def _note_unheard(self) -> None:
        await self._committer.run(partial(self._records.mishaps.add, Mishap.TRANSCRIPTION))

    async def _store(self, updates: Sequence[Update]) -> None:
        try:
            # If it is stored after all, `tend` finds it, and Meta's second post is a duplicate.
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
