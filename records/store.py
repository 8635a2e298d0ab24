"""A shop's record: one SQLite file, with one attribute a subject."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Self

from records.alerts import StockAlerts
from records.approvals import Decision, HeldReplies, Proposals
from records.chain import Link
from records.contexts import Contexts
from records.customers import Customers
from records.database import Clock, Database, RecordsError, utc_now
from records.export import Statement
from records.gaps import Gaps
from records.handoffs import Handoffs
from records.inbox import Inbox
from records.offers import Offer, Offers
from records.outbox import Outbox, State
from records.schema import prepare
from records.settings import RecordsSettings
from records.subject import Subject
from records.switches import Switches
from records.tokens import Tokens
from records.traces import Traces
from records.verification import Verification, verify

FILE_NAME = "records.sqlite3"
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
        self.inbox = Inbox(db)
        self.outbox = Outbox(db)
        self._subjects = [part for part in vars(self).values() if isinstance(part, Subject)]
        try:
            prepare(db, "\n".join(subject.SCHEMA for subject in self._subjects))
        except RecordsError:
            db.close()
            raise

    def transaction(self) -> AbstractContextManager[None]:
        """Make every write inside the block one commit. Blocks nest."""
        return self.db.transaction()

    def statement(self, offer: Offer) -> Statement:
        return Statement(offer, self.customers.get(offer.conversation), self.delivery(offer.ref))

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
        with self.transaction():
            for conversation in self.customers.conversations(who):
                offers += self.offers.erase(conversation)
                others += sum(subject.erase(conversation) for subject in self._beside_offers())
            # Alerts sent to staff name customers, but are filed under the staff's own numbers.
            self.outbox.drop_alerts(0)
        self.db.scrub()
        return Removed(offers_erased=offers, other_rows=others)

    def apply_retention(
        self, settings: RecordsSettings | None = None, *, scrub: bool = True
    ) -> Removed:
        """Delete what is older than the owner's periods. Scrubbing rewrites the whole file."""
        periods = settings or self.settings
        days = [days for days in (periods.keep_words_days, periods.keep_offers_days) if days]
        erased = dropped = 0
        with self.transaction():
            others = self.contexts.drop_expired()
            if periods.keep_offers_days:
                dropped = self.offers.drop_before(self._days_ago(periods.keep_offers_days))
            if days:
                before = self._days_ago(min(days))
                erased = self.offers.expire(before)
                others += sum(subject.expire(before) for subject in self._beside_offers())
        if scrub and days:
            self.db.scrub()
        return Removed(erased, dropped, others)

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _beside_offers(self) -> list[Subject]:
        return [subject for subject in self._subjects if subject is not self.offers]

    def _days_ago(self, days: int) -> float:
        return (self.db.clock() - timedelta(days=days)).timestamp()
