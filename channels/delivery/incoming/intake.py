"""Writes updates to the record. All of it happens before they are acknowledged."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from channels.delivery.dispatch import take_over
from channels.delivery.incoming.automatic import AutomaticMessages
from channels.delivery.outgoing.fates import Fates
from channels.delivery.updates import (
    AccountNews,
    Ignored,
    NumberChange,
    OptOut,
    Person,
    Received,
    StaffEcho,
    StatusReport,
    Tap,
    Update,
    stand_in_id,
)
from channels.health.board import Board, ServiceFault
from records.offers import Filter, Offer
from records.store import Records

BUSINESS_APP = "app"  # who has a conversation when staff wrote from the phone


@dataclass(slots=True)
class Taken:
    """What storing them left to do."""

    # Each conversation with news, and its latest message if the assistant is about to answer it.
    to_answer: dict[str, str] = field(default_factory=dict)
    to_send: set[str] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)


class Intake:
    def __init__(
        self,
        channel: str,
        records: Records,
        fates: Fates,
        board: Board,
        handoff_minutes: float,
        automatic: AutomaticMessages,
    ) -> None:
        self._channel = channel
        self._records = records
        self._fates = fates
        self._board = board
        self._automatic = automatic
        self._handoff = timedelta(minutes=handoff_minutes)

    def store(self, updates: Sequence[Update]) -> Taken:
        """Run inside a transaction, so that an id is never remembered without its message."""
        taken = Taken()
        for update in updates:
            taken.counts[self._store(update, taken)] += 1
        return taken

    def _store(self, update: Update, taken: Taken) -> str:
        inbox = self._records.inbox
        if isinstance(update, Received) and update.stands_for and inbox.has_seen(update.stands_for):
            return "duplicate"
        if isinstance(update, Received | StaffEcho | NumberChange) and not inbox.first_sight(
            update.id
        ):
            return "duplicate"
        match update:
            case Received():
                self._receive(update, taken)
                return "message"
            case StatusReport():
                if requeued := self._fates.reported(update):
                    taken.to_send.add(requeued)
                return "status"
            case StaffEcho():
                return self._echo(update)
            case NumberChange():
                self._change_number(update)
                return "number_change"
            case OptOut():
                self._records.alerts.remove(self._identify(update.customer))
                return "opt_out"
            case AccountNews(good=True):
                self._board.clear(ServiceFault.WHATSAPP_ACCOUNT)
                return "account"
            case AccountNews():
                self._board.report(ServiceFault.WHATSAPP_ACCOUNT, update.event)
                return "account"
            case Ignored():
                return f"ignored_{update.why}"

    def _receive(self, received: Received, taken: Taken) -> None:
        records, conversation = self._records, self._identify(received.sender)
        records.inbox.remove(conversation, [stand_in_id(received.id)])
        if received.withdraws:
            records.inbox.remove(conversation, [received.withdraws])
        else:  # whether an edit or a deletion opens the window is not documented
            records.inbox.open_window(conversation, received.sender.address, received.sent_at)
        if message := received.message:
            if received.tap and (words := self._restated(conversation, received.tap)):
                message = replace(message, text=words)
            records.inbox.add(conversation, message)
            standing = records.standing(conversation)
            unseen = standing.is_quiet or standing.pilot
            taken.to_answer[conversation] = "" if unseen or received.stands_for else received.id

    def _restated(self, conversation: str, tap: Tap) -> str:
        """Spell out a tap on an earlier list, where "opção 2" would pick from the latest one."""
        offers, sent = self._records.offers, self._records.outbox.find("", tap.on)
        offer = offers.get(sent.ref) if sent else None
        if offer is None or offer in offers.find(Filter(conversations=[conversation]), 1):
            return ""
        # A label such as "32 mm" needs the product that its list was about.
        nouns = {product.name.partition(" ")[0] for product in offer.products}
        noun = nouns.pop() if len(nouns) == 1 else ""
        return tap.label if tap.label.startswith(noun) else f"{noun} {tap.label}"

    def _echo(self, echo: StaffEcho) -> str:
        records, conversation = self._records, self._identify(echo.customer)
        records.offers.append(
            Offer(
                conversation=conversation,
                text=echo.text,
                outcome="handoff",
                channel=self._channel,
                author="staff",
            )
        )
        if self._automatic.includes(echo, conversation, records.inbox.window(conversation)):
            return "automatic_echo"
        remaining = self._handoff - timedelta(seconds=records.db.now() - echo.sent_at)
        if remaining > timedelta(0):
            take_over(records, conversation, remaining, BUSINESS_APP)
        return "echo"

    def _change_number(self, change: NumberChange) -> None:
        conversation, after = self._identify(change.before), change.after
        self._records.customers.link(conversation, phone=after.phone, bsuid=after.bsuid)
        self._records.inbox.move_window(conversation, after.address)

    def _identify(self, person: Person) -> str:
        customers = self._records.customers
        return customers.identify(
            phone=person.phone, bsuid=person.bsuid, name=person.name
        ).conversation
