"""One batch of messages becomes at most one recorded, queued reply. All of it blocks."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from agent.assistant import Assistant
from agent.requests import Why
from agent.turns.turn import Turn
from channels.delivery.dispatch import CallReason, dispatch
from channels.delivery.incoming.batches import FLOOD, Batch, Plan, next_batch
from channels.delivery.transport import Format, Pdf
from channels.files.pages import FileFault, Opened
from channels.files.replies import reply_to_files
from channels.voice.listener import Transcription
from records.database import RecordsError
from records.inbox import Inbound, Medium
from records.offers import Offer
from records.switches import Switch

log = logging.getLogger(__name__)

SILENT = "received"  # the outcome of a message that is on record with no reply
UNAVAILABLE_SECONDS = 15  # the wait for a message's content, before asking for it again
# A new reply makes up for no message that went missing, unanswered or unseen, and approves none.
_STILL_FLAGGED = (
    *(CallReason.UNCONFIRMED, CallReason.UNDELIVERED, CallReason.PILOT, Why.ORDER),
    *(CallReason.UNANSWERED, CallReason.PAUSED, Why.FILE),
)
_FORMS = {Medium.LOCATION: Medium.ATTACHMENT}  # when it is no address


@dataclass(frozen=True, slots=True)
class Unheard:
    """The turn cannot be taken until these voice notes are transcribed, and these files opened."""

    notes: list[Inbound]
    files: list[Inbound]


@dataclass(frozen=True, slots=True)
class Answered:
    batch: Batch
    turn: Turn | None  # None if the assistant kept quiet


class Answers:
    def __init__(
        self, assistant: Assistant, form: Format, late_minutes: float, *, speaks: bool
    ) -> None:
        self._format = form
        self._channel = form.channel
        self._speaks = speaks
        self._assistant = assistant
        self._records = assistant.records
        self._late = late_minutes * 60

    def answer(
        self, conversation: str, heard: Mapping[str, Transcription], opened: Mapping[str, Opened]
    ) -> Answered | Unheard | None:
        """Take the next turn, if any. On RecordsError its messages stay in the inbox.

        The batch is chosen only now, so the longer a customer waited, the more is merged.
        """
        batch = self._plan(conversation)
        if batch is None:
            return None
        unheard = [note for note in batch.voice_notes if note.id not in heard]
        unopened = [file for file in batch.files if file.id not in opened]
        if unopened and self._records.standing(conversation).is_quiet:
            unopened = []  # a person will open them
        if unheard or unopened:
            return Unheard(unheard, unopened)
        files = [opened.get(file.id, FileFault.UNKNOWN) for file in batch.files]
        videos = (it for it in batch.messages if it.form is Medium.ATTACHMENT and it.media_id)
        files += [FileFault.UNKNOWN for _ in videos]
        transcripts = {note.id: heard[note.id] for note in batch.voice_notes}
        # Nothing leaves before the courier's own commit, whose sync covers these too.
        with self._records.db.unsynced():
            return Answered(batch, self._answer(conversation, batch, transcripts, files))

    def _plan(self, conversation: str) -> Batch | None:
        records = self._records
        given_up_before = records.db.now() - UNAVAILABLE_SECONDS
        pending = [
            message
            for message in records.inbox.pending(conversation, FLOOD)
            if message.form is not Medium.UNAVAILABLE or message.sent_at < given_up_before
        ]
        if not pending:
            return None
        # Messages that came after a crash must not pass for answered with the earlier ones.
        if offer := records.offers.answering([message.id for message in pending]):
            done = [it for it in pending if records.offers.answering([it.id]) == offer]
            return Batch(Plan.REPLAY, done, more=True)
        window = records.inbox.window(conversation)
        last_sent_at = window.last_sent_at if window else 0
        max_chars = self._assistant.settings.max_message_chars
        return next_batch(pending, records.db.now(), last_sent_at, self._late, max_chars)

    def _answer(
        self,
        conversation: str,
        batch: Batch,
        heard: Mapping[str, Transcription],
        files: Sequence[Opened],
    ) -> Turn | None:
        for message in batch.messages:
            if message.note:
                self._note(conversation, message)
        words = (heard[it.id].text if it.id in heard else it.text for it in batch.messages)
        text = "\n".join(filter(None, words))
        if batch.plan is Plan.TOO_OLD:
            self._keep_quiet(conversation, batch, text, CallReason.LATE)
            return None
        if batch.plan is not Plan.REPLAY and self._records.standing(conversation).is_quiet:
            self._keep_quiet(conversation, batch, text, CallReason.PAUSED)
            return None
        turn = self._turn(conversation, batch, text, heard, files)
        if turn is None:
            self._keep_quiet(conversation, batch, text, CallReason.FAILURE)
        else:
            is_unread = not turn.quote or any(isinstance(file, FileFault) for file in files)
            self._finish(conversation, batch, turn, for_staff=bool(files) and is_unread)
        return turn

    def _turn(
        self,
        conversation: str,
        batch: Batch,
        text: str,
        heard: Mapping[str, Transcription],
        files: Sequence[Opened],
    ) -> Turn | None:
        """A fault of ours never reaches the customer, and never blocks their later messages."""
        attempts: tuple[Callable[[], Turn], ...] = (
            lambda: self._ask(conversation, batch, text, heard, files),
            lambda: self._notice(conversation, batch, "channel.failure", offer_person=True),
        )
        for attempt in attempts:
            try:
                return attempt()
            except RecordsError:
                raise
            except Exception:
                log.exception("A turn failed")
        return None

    def _ask(
        self,
        conversation: str,
        batch: Batch,
        text: str,
        heard: Mapping[str, Transcription],
        files: Sequence[Opened],
    ) -> Turn:
        if batch.plan is Plan.REPLAY:
            return self._assistant.reply(conversation, text, message_ids=batch.ids)
        if batch.plan is Plan.FLOOD:
            return self._notice(conversation, batch, "channel.flood")
        location = self._location(conversation, batch, text)
        if location and not files:
            return self._assistant.reply(
                conversation, text, channel=self._channel, location=location, message_ids=batch.ids
            )
        forms = {_FORMS.get(message.form, message.form) for message in batch.messages}
        remarks = [f"channel.{note.problem}" for note in heard.values() if note.problem]
        if forms & {Medium.UNREADABLE, Medium.UNAVAILABLE}:
            remarks.append("channel.unreadable")
        if not (text or files) and Medium.ATTACHMENT in forms:
            return self._notice(conversation, batch, "channel.attachment", offer_person=True)
        if not (text or files) and remarks:
            return self._notice(conversation, batch, remarks[0])
        if Medium.ATTACHMENT in forms:
            remarks.append("channel.attachment_with_text")
        if batch.plan is Plan.ANSWER_LATE:
            remarks.insert(0, "channel.late")
        spoken = " ".join(note.text for note in heard.values() if note.text)
        answer = partial(reply_to_files, self._assistant, files=files) if files else None
        return (answer or self._assistant.reply)(
            conversation,
            text,
            channel=self._channel,
            speak=self._may_speak(batch),
            heard=spoken,
            prefaces=list(dict.fromkeys(remarks)),
            message_ids=batch.ids,
        )

    def _may_speak(self, batch: Batch) -> bool:
        """In pilot mode a person approves the text, and has not heard the voice."""
        is_wanted = self._speaks and bool(batch.voice_notes)
        return is_wanted and not self._records.switches.is_on(Switch.PILOT)

    def _location(self, conversation: str, batch: Batch, text: str) -> str:
        """A place shared over an open quote is its address, with any words that came with it."""
        places = [message.note for message in batch.messages if message.form is Medium.LOCATION]
        sale = self._records.orders.open(conversation) if places else None
        is_address = sale and sale.lines and self._assistant.rules.terms.are_set
        return f"{places[-1]}\n{text}".strip() if is_address else ""

    def _notice(
        self, conversation: str, batch: Batch, key: str, *, offer_person: bool = False
    ) -> Turn:
        return self._assistant.notice(
            conversation,
            key,
            channel=self._channel,
            message_ids=batch.ids,
            offer_person=offer_person,
            speak=self._may_speak(batch),
        )

    def _finish(self, conversation: str, batch: Batch, turn: Turn, *, for_staff: bool) -> None:
        records = self._records
        wording = self._assistant.wording.in_language(turn.language)
        parts = self._format.turn(turn, wording.say("channel.choose"))
        if turn.as_pdf and (sale := records.orders.get(turn.order)):
            from channels.files.quote_pdf import pdf_of

            parts += self._format.parts(Pdf(f"{sale.ref}.pdf", pdf_of(sale, self._assistant)))
        with records.transaction():
            records.inbox.remove(conversation, batch.ids)
            if parts:
                self._unflag(conversation)
                dispatch(records, conversation, turn.ref, turn.reply, parts)
            if for_staff and records.inbox.reason_flagged(conversation) in (None, CallReason.PILOT):
                records.inbox.flag(conversation, Why.FILE)

    def _unflag(self, conversation: str) -> None:
        """Take an answered customer off the staff's list, unless this turn handed them over."""
        records = self._records
        reason = records.inbox.reason_flagged(conversation)
        if reason and reason not in _STILL_FLAGGED and not records.handoffs.get(conversation):
            records.inbox.unflag(conversation)

    def _keep_quiet(self, conversation: str, batch: Batch, text: str, reason: str) -> None:
        records = self._records
        with records.transaction():
            records.inbox.remove(conversation, batch.ids)
            if text:
                records.offers.append(self._unanswered(conversation, text))
            if records.handoffs.get(conversation) is None:
                records.inbox.flag(conversation, reason)
            else:
                records.inbox.keep_listed(conversation, CallReason.UNANSWERED)

    def _note(self, conversation: str, message: Inbound) -> None:
        """Put what is not text in the history, where staff can see and fetch it."""
        offers, ids = self._records.offers, [f"note:{message.id}"]
        if offers.answering(ids) is None:
            offers.append(self._unanswered(conversation, message.note, message.media_id), ids)

    def _unanswered(self, conversation: str, question: str, media_id: str = "") -> Offer:
        return Offer(
            conversation=conversation,
            question=question,
            text="",
            outcome=SILENT,
            channel=self._channel,
            extra={"media_id": media_id} if media_id else {},
        )
