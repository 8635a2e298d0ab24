"""A shop's record: one SQLite file, with one attribute a subject."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Self

from records import scrubbing
from records.alerts import StockAlerts
from records.approvals import Decision, HeldReplies, Proposals
from records.chain import Link
from records.contexts import Contexts
from records.customers import Customers
from records.database import Clock, Database, RecordsError, utc_now
from records.export import OfferStatement
from records.gaps import Gaps
from records.handoffs import Handoffs
from records.inbox import Inbox
from records.mishaps import Mishaps
from records.offers import Offer, Offers
from records.orders import Orders
from records.outbox import Outbox, State
from records.rewinds import Rewinds
from records.schema import prepare
from records.settings import RecordsSettings
from records.standing import Standing, standing
from records.subject import DataSubject
from records.switches import Switch, Switches
from records.tokens import Tokens
from records.traces import Traces
from records.verification import Verification, verify

FILE_NAME = "records.sqlite3"
QUICK_REWRITE_BYTES = 4 * 2**20
_WITHHELD = {Decision.PENDING: "held", Decision.REFUSED: State.DISCARDED.value}


@dataclass(frozen=True, slots=True)
class Removed:
    offers_erased: int = 0  # their words are gone; their products and prices stay
    offers_dropped: int = 0
    other_rows: int = 0

    def __bool__(self) -> bool:
        return bool(self.offers_erased or self.offers_dropped or self.other_rows)


class Records:
    """Synchronous and thread-safe. Several processes may open the same folder."""

    def __init__(
        self,
        state_dir: Path | str,
        settings: RecordsSettings | None = None,
        *,
        clock: Clock = utc_now,
    ) -> None:
        self.settings = settings or RecordsSettings()
        self.path = Path(state_dir) / FILE_NAME
        self.db = db = Database(self.path, clock=clock, sync_to_disk=self.settings.sync_to_disk)
        self.offers = Offers(db)
        self.chain = self.offers.chain
        self.orders = Orders(db, self.offers)
        self.rewinds = Rewinds(db)
        self.customers = Customers(db)
        self.contexts = Contexts(db)
        self.handoffs = Handoffs(db)
        self.switches = Switches(db)
        self.held = HeldReplies(db)
        self.proposals = Proposals(db)
        self.alerts = StockAlerts(db)
        self.traces = Traces(db)
        self.gaps = Gaps(db)
        self.tokens = Tokens(db)
        self.mishaps = Mishaps(db)
        self.inbox = Inbox(db)
        self.outbox = Outbox(db)
        self._subjects = [part for part in vars(self).values() if isinstance(part, DataSubject)]
        indexed = [
            (table, column)
            for subject in self._subjects
            for table, dated in subject.PERSONAL.items()
            for column in ("conversation", dated)
        ]
        try:
            prepare(db, "\n".join(subject.SCHEMA for subject in self._subjects), indexed=indexed)
        except RecordsError:
            db.close()
            raise

    def transaction(self) -> AbstractContextManager[None]:
        """Make every write inside the block one commit. Blocks nest."""
        return self.db.transaction()

    def standing(self, conversation: str) -> Standing:
        return standing(self.db, conversation)

    def statement(self, offer: Offer) -> OfferStatement:
        return OfferStatement(
            offer, self.customers.get(offer.conversation), self.delivery(offer.ref)
        )

    def delivery(self, ref: str) -> str:
        """Return how far a reply got, or nothing if it was neither queued nor held."""
        if state := self.outbox.status_of(ref):
            return state.value
        held = self.held.get(ref)
        return _WITHHELD.get(held.decision, "") if held else ""

    def verify(self, anchor: Link | None = None) -> Verification:
        with self.db.snapshot() as reader:
            return verify(reader, anchor)

    def erase(self, who: str) -> Removed:
        """Erase the identity and words of a phone number, user id or conversation."""
        offers = others = 0
        conversations = self.customers.conversations(who)
        # The identity goes last, so that an erasure which was cut short can be run again.
        subjects = [part for part in self._beside_offers() if part is not self.customers]
        for conversation in conversations:
            offers += self.db.paced(self.offers.erase(conversation))
            others += self.db.paced(
                chain.from_iterable(part.erase(conversation) for part in subjects)
            )
        with self.transaction():
            for conversation in conversations:  # again, for what they wrote meanwhile
                offers += sum(self.offers.erase(conversation))
                others += sum(sum(part.erase(conversation)) for part in self._beside_offers())
            removed = Removed(offers_erased=offers, other_rows=others)
            if removed:
                self.switches.set(Switch.REWRITE, True)
                # Alerts name customers, but are filed under the staff's own numbers.
                if self.outbox.drop_alerts_of_customers():
                    self.inbox.alert_again()
        self.scrub()
        return removed

    def apply_retention(
        self, settings: RecordsSettings | None = None, *, stop: Event | None = None
    ) -> Removed:
        """Delete what is older than the owner's periods, in steps between which others write."""
        periods, paced = settings or self.settings, partial(self.db.paced, stop=stop)
        days = [days for days in (periods.keep_words_days, periods.keep_offers_days) if days]
        erased = dropped = 0
        paced(self.inbox.forget_old_ids())
        others = paced(self.contexts.drop_expired())
        if periods.keep_offers_days:
            before = self._days_ago(periods.keep_offers_days)
            others += paced(self.orders.drop_before(before))
            dropped = paced(self.offers.drop_before(before))
        if days:
            before = self._days_ago(min(days))
            erased = paced(self.offers.expire(before))
            others += paced(
                chain.from_iterable(part.expire(before) for part in self._beside_offers())
            )
        return Removed(erased, dropped, others)

    @property
    def rewrite_owed(self) -> bool:
        return self.switches.is_on(Switch.REWRITE)

    def scrub(self) -> None:
        """Take deleted bytes off the disk. A large file's rewrite is left for a quiet time."""
        try:
            if self.rewrite_owed and self.db.size() <= QUICK_REWRITE_BYTES:
                self.rewrite()
            else:
                scrubbing.empty_log(self.db)
        except RecordsError as error:
            left = "The rows are deleted, but their bytes may remain until you run this again."
            raise RecordsError(f"{left} {error}") from error

    def rewrite(self) -> None:
        """Write the file anew, which holds up every other writer."""
        scrubbing.rewrite(self.db)
        self.switches.set(Switch.REWRITE, False)

    @cached_property
    def rehearsal(self) -> "Records":
        """A record for test chats, which nothing else reads and which goes when this one closes."""
        self._scratch = TemporaryDirectory(prefix="balcao-test-chat-", ignore_cleanup_errors=True)
        settings = self.settings.model_copy(update={"sync_to_disk": False})
        return Records(self._scratch.name, settings, clock=self.db.clock)

    def close(self) -> None:
        if "rehearsal" in vars(self):
            self.rehearsal.close()
            self._scratch.cleanup()
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _beside_offers(self) -> list[DataSubject]:
        return [subject for subject in self._subjects if subject is not self.offers]

    def _days_ago(self, days: int) -> float:
        return (self.db.clock() - timedelta(days=days)).timestamp()
