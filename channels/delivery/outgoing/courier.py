"""Empties the outbox: in order for each customer, at a bounded rate, at most once."""

import asyncio
import logging
from dataclasses import dataclass
from functools import partial

from channels.delivery.dispatch import CallReason
from channels.delivery.outgoing.fates import Fates
from channels.delivery.outgoing.holding import Holding
from channels.delivery.pacing.allowance import Allowance
from channels.delivery.pacing.committer import Committer
from channels.delivery.pacing.lanes import Lanes
from channels.delivery.remedies import UNREACHABLE, WINDOW_CLOSED
from channels.delivery.transport import RefusedError, Transport, TransportError, UnreachableError
from channels.health.board import Board
from channels.health.metrics import Metrics
from records.database import RecordsError
from records.inbox import WINDOW
from records.outbox import Outbound, Purpose, State
from records.store import Records

log = logging.getLogger(__name__)

# Meta allows one message every 6 s to the same person, after a burst of up to 45.
PAIR_BURST, PAIR_SECONDS = 40, 6.0
MAX_SENDS_AT_ONCE = 64


@dataclass(frozen=True, slots=True)
class Parcel:
    message: Outbound  # with this attempt counted
    address: str
    more: bool


class Courier:
    def __init__(
        self,
        records: Records,
        committer: Committer,
        transport: Transport,
        fates: Fates,
        board: Board,
        metrics: Metrics,
    ) -> None:
        self.lanes = Lanes(self._step)
        self.allowance = Allowance(PAIR_BURST, PAIR_SECONDS)
        self._records = records
        self._committer = committer
        self._transport = transport
        self._fates = fates
        self._board = board
        self._metrics = metrics
        self._slots = asyncio.Semaphore(MAX_SENDS_AT_ONCE)
        self._holding = Holding(records.path.parent)
        self._recover()

    async def stop(self, grace: float) -> None:
        await self.lanes.stop(grace)
        self._holding.close()

    async def _step(self, conversation: str) -> bool:
        claim: Parcel | float | None = self.allowance.wait(conversation)
        if not claim:
            async with self._slots:
                claim = await self._committer.run(partial(self._claim, conversation))
                if isinstance(claim, Parcel):
                    self.allowance.spend(conversation)
                    accepted = await self._send(claim)
                    self._board.changed()
                    return claim.more or not accepted
        if not isinstance(claim, float) or self.lanes.stopping:
            return False
        await self.lanes.rest(conversation, claim)
        return True

    def _claim(self, conversation: str) -> Parcel | float | None:
        """Return the message to send now, or the seconds until there is one, or None."""
        outbox = self._records.outbox
        queued = [message for message in outbox.queued(conversation) if self._stands(message)]
        if not queued:
            return None
        # Templates queue apart, so that one which is always refused holds up no reply.
        firsts = {message.is_template: message for message in reversed(queued)}.values()
        message: Outbound = min(firsts, key=lambda first: (first.due_at, first.queued_at))
        if (wait := message.due_at - self._records.db.now()) > 0:
            return wait
        address = self._address(message)
        if address is None:
            self._metrics.sends.labels("expired").inc()
            self._fates.give_up(message, None if message.is_template else WINDOW_CLOSED)
            return 0.0
        message = message._replace(attempts=message.attempts + 1)
        self._holding.hold(message.label)
        outbox.start_sending(message.tag)
        return Parcel(message, address, len(queued) > 1)

    def _stands(self, message: Outbound) -> bool:
        """Withdraw the assistant's message if a person has stepped in since it was written."""
        records, conversation = self._records, message.conversation
        if message.purpose not in (Purpose.REPLY, Purpose.STOCK):
            return True
        standing = records.standing(conversation)
        if not standing.taken_by and not standing.paused:
            return True
        records.outbox.set_state(message.tag, State.DISCARDED)
        if message.sku:
            self._fates.restore_alert(message)
        elif not standing.taken_by:
            records.inbox.flag(conversation, CallReason.PAUSED)
        return False

    def _address(self, message: Outbound) -> str | None:
        """Return None if the message may no longer be sent."""
        inbox = self._records.inbox
        if self._records.db.now() - message.queued_at > WINDOW.total_seconds():
            return None
        if message.purpose is Purpose.ALERT:
            return message.conversation
        window = inbox.window(message.conversation)
        return window.address if window and (message.is_template or inbox.is_open(window)) else None

    async def _send(self, claim: Parcel) -> bool:
        message, code = claim.message, None
        let_go = partial(self._holding.let_go, message.label)
        try:
            sent_id = await self._transport.send(claim.address, message, let_go)
        except RefusedError as error:
            remedy, code = error.remedy, error.code
        except TransportError as error:
            remedy = UNREACHABLE if isinstance(error, UnreachableError) else None
        else:
            # If a power cut loses this, the send stands as unconfirmed until its status comes.
            accept = partial(self._records.outbox.accept, message.tag, sent_id)
            await self._committer.run(accept, synced=False)
            self._metrics.sends.labels("accepted").inc()
            self._fates.health.accepted(message)
            return True
        self._metrics.sends.labels(remedy.name if remedy else "unknown").inc()
        if remedy:
            await self._committer.run(partial(self._fates.refused, message.tag, remedy, code))
            let_go()
        else:
            log.warning("Send %s got no clear answer, and waits for a status", message.tag)
            self._fates.health.failed(message, None, None)
        return False

    def _recover(self) -> None:
        """Run before any send, so that what is held can only be an earlier process's."""
        try:
            if labels := self._holding.take_left_over():
                with self._records.transaction():
                    self._fates.never_left(labels)
        except (OSError, RecordsError) as error:
            log.warning("Sends that were cut off are left to staff: %s", error)
