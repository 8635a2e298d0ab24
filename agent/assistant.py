"""The assistant as channels see it: a message goes in, and a checked, recorded reply comes out."""

import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from weakref import WeakValueDictionary

from agent.conversation import memory
from agent.conversation.context import CLOSING, Awaiting, Context
from agent.languages.hearing import in_its_language
from agent.languages.language import Language
from agent.reading.lexicon import ShopLexicon
from agent.reading.reader import Reader
from agent.replies.blocks import Say
from agent.replies.phrasing import Phrasing
from agent.replies.wording import Wording
from agent.requests import CloseQuote, Details, Request, Understanding
from agent.resolving.changes.orders import lines_in
from agent.rules.loading import ShopRules
from agent.settings import AssistantSettings
from agent.tools.findings import Finding
from agent.turns import notices
from agent.turns.conduct import conduct
from agent.turns.interpreter import Interpreter
from agent.turns.machine import Checked, Grounded, Heard, Stopped
from agent.turns.recording import Envelope, record, record_silence, replay
from agent.turns.scene import Scene
from agent.turns.trace import Trace
from agent.turns.turn import Act, Turn
from catalog.product import Product
from guardrails.evidence import Proposal, ProposalKind, ProposalStatus
from index.engine import Index
from records.store import Records
from sales.choosing import Chooser
from sales.counting import Counting
from sales.habits import Habits, learn_picks
from sales.life import SOLD, Move
from sales.lines import FilledLine
from sales.marks import Words
from sales.quote import Quote
from sales.sale import COUNTER, Sale

_UNWRITABLE = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]")  # controls and lone surrogates
_ORDERS_LEARNT_FROM = 300
# A lookup, a list, a word that no catalogue has, and the other languages.
_REHEARSED = ("tem {}?", "2 {0}\n3 {0}", "tem girafa?", "hola, necesito {}", "do you have {}?")

Counted = Sequence[tuple[str, Decimal]]  # codes, each with a quantity in its ERP unit


class Assistant:
    """Synchronous and thread-safe. The turns of one conversation run one at a time."""

    def __init__(
        self,
        index: Index,
        records: Records,
        *,
        settings: AssistantSettings | None = None,
        wording: Wording | None = None,
        rules: ShopRules | None = None,
        interpreter: Interpreter | None = None,
        shop_name: str = "",
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self.index = index
        self.records = records
        self.settings = settings or AssistantSettings()
        self.wording = wording or Wording.load()
        self.rules = rules or ShopRules()
        self.interpreter = interpreter
        self.shop_name = shop_name
        self._clock = clock
        self._learnt: tuple[int, Mapping[Words, str]] = (0, {})
        self._built: Scene | None = None
        self._locks: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()
        self._locks_guard = threading.Lock()

    def swap_index(self, index: Index) -> None:
        """Serve another catalogue. A turn under way finishes with the one that it began with."""
        self.index, self._built = index, None

    def warm_up(self) -> None:
        """Load now what the first customers would wait for. Nothing is recorded."""
        for product in self.index.catalog.products[:1]:
            for message in _REHEARSED:
                heard = Heard(message.format(product.name), self._scene(), Context(), "", Trace())
                conduct(in_its_language(heard), None, "")

    @property
    def prices_stale(self) -> bool:
        return self._scene().prices_stale

    @property
    def phrasing(self) -> Phrasing:
        return self._scene().phrasing

    @property
    def lexicon(self) -> ShopLexicon:
        return self._scene().reader.lexicon

    def reply(
        self,
        conversation: str,
        text: str,
        *,
        channel: str = "cli",
        transcript: bool = False,
        heard: str = "",
        location: str = "",
        prefaces: Sequence[str | Say] = (),
        message_ids: Sequence[str] = (),
        speak: bool = False,
    ) -> Turn:
        """Answer one message. The same message ids get the same reply, and change nothing.

        The reply shows what was spoken: all the text if `transcript`, or the part in `heard`.
        `prefaces` are sentences to say first, or their keys. A shared `location` is the address.
        With `speak`, the turn also has the words of a voice reply.
        """
        envelope = Envelope(conversation, channel, message_ids, speak)
        limit = self.settings.max_message_chars
        text, heard = (_UNWRITABLE.sub(" ", said[: limit + 1]) for said in (text, heard))
        with self._lock(conversation):
            if answered := replay(envelope, self.records):
                return answered
            if self.records.handoffs.get(conversation):
                return record_silence(text, envelope, self.records)
            spoken = (heard or (text if transcript else "")) if len(text) <= limit else ""
            state = self._heard(envelope, text, prefaces, spoken)
            if location:
                return record(_at(location, state), envelope, self.records)
            return record(conduct(state, self.interpreter, conversation), envelope, self.records)

    def notice(
        self,
        conversation: str,
        key: str,
        *,
        channel: str = "cli",
        heard: str = "",
        message_ids: Sequence[str] = (),
        offer_person: bool = False,
        prefaces: Sequence[Say] = (),
        speak: bool = False,
    ) -> Turn:
        """Say one sentence of the wording file, in answer to what a channel could not pass on."""
        envelope = Envelope(conversation, channel, message_ids, speak)
        heard = _UNWRITABLE.sub(" ", heard[: self.settings.max_message_chars])
        if self.records.handoffs.get(conversation):
            return record_silence(heard, envelope, self.records)
        return self._tell(envelope, partial(notices.fixed, key, offer_person), heard, prefaces)

    def back_in_stock(
        self, conversation: str, sku: str, *, channel: str = "cli", message_ids: Sequence[str] = ()
    ) -> Turn:
        envelope = Envelope(conversation, channel, message_ids)
        return self._tell(envelope, partial(notices.back_in_stock, sku))

    def announce_decision(
        self,
        conversation: str,
        kind: ProposalKind,
        approved: bool,
        *,
        percent: Decimal | None = None,
        amount: Decimal | None = None,
        free_freight: bool = False,
        channel: str = "cli",
        message_ids: Sequence[str] = (),
    ) -> Turn:
        """Tell the customer what a person decided about their proposal."""
        status = ProposalStatus.APPROVED if approved else ProposalStatus.DECLINED
        envelope = Envelope(conversation, channel, message_ids)
        proposal = Proposal(kind, status, percent, amount)
        return self._tell(envelope, partial(notices.decision, proposal, free_freight))

    @contextmanager
    def attending(self, conversation: str) -> Iterator[Scene]:
        """Let a person change this customer's quote between two turns, in one commit."""
        with self._lock(conversation):
            self.forget_unsent(conversation)
            scene = self.scene_for(conversation)
            with self.records.transaction():
                yield scene

    def tell_of(self, sale: Sale, move: Move) -> Turn:
        """Record the reply that says what a person did with a quote or an order."""
        envelope = Envelope(sale.conversation, sale.channel)
        return self._tell(envelope, partial(notices.news, sale, move))

    def forget_unsent(self, conversation: str) -> None:
        """Undo what discarded replies did to the conversation and its quote.

        Every turn begins with this. Call it after a discard, so that staff see it at once.
        """
        memory.forget_unsent(self.records, conversation, self._lifetime)

    def phrasing_for(self, conversation: str) -> Phrasing:
        """Return the shop's phrasing in this customer's language."""
        language = memory.last_language(self.records, conversation) or Language.PORTUGUESE
        return replace(self.phrasing, wording=self.wording.in_language(language))

    def scene_for(self, conversation: str) -> Scene:
        """Return the shop as it is now, with what it knows of this customer."""
        records, orders = self.records, self.records.orders
        if (last := orders.last_sold()) != self._learnt[0]:
            self._learnt = (last, learn_picks(orders.listed(SOLD, _ORDERS_LEARNT_FROM)))
        past = orders.past(conversation) if conversation != COUNTER else ()
        alerts = tuple(alert.sku for alert in records.alerts.waiting(conversation))
        return self._scene(alerts, Habits(tuple(past), self._learnt[1]))

    def read_list(self, text: str) -> tuple[FilledLine, ...]:
        """Price a pasted list for a clerk to settle. Nothing is recorded."""
        scene, settings = self._scene(), self.settings
        if len(text) > settings.max_message_chars:
            raise notices.ListTooLong(f"a list may have {settings.max_message_chars} characters")
        lines = lines_in(text, scene)
        if len(lines) > settings.max_list_lines:
            raise notices.ListTooLong(f"a list may have {settings.max_list_lines} lines")
        return scene.quote(lines).lines

    def counts(self, counted_in: str, product: Product) -> bool:
        """Whether a customer's word, or "" for a bare number, counts the product's ERP unit."""
        return self._scene().counting.counts(counted_in, product.unit)

    def is_absurd(self, product: Product) -> bool:
        """Whether its price is too far from its siblings' to be stated."""
        return self._scene().chooser.absurd(product)

    def price_lines(self, lines: Counted, unresolved: Sequence[str] = ()) -> Quote:
        """Total the lines that a clerk settled. Nothing is recorded."""
        return notices.clerks_quote(lines, unresolved, self._scene())

    def record_quote(
        self, lines: Counted, unresolved: Sequence[str] = (), *, conversation: str = "counter"
    ) -> Turn:
        """Write, check and record a clerk's quote like any other offer."""
        plan = partial(notices.told_by_clerk, lines, unresolved)
        return self._tell(Envelope(conversation, "counter"), plan)

    def _tell(
        self,
        envelope: Envelope,
        plan: Callable[[Scene, Context], Finding],
        message: str = "",
        prefaces: Sequence[Say] = (),
    ) -> Turn:
        with self._lock(envelope.conversation):
            heard = self._heard(envelope, message, prefaces)
            grounded = Grounded(heard, plan(heard.scene, heard.context))
            return record(grounded.check_blocks(), envelope, self.records)

    def _scene(self, alerts: tuple[str, ...] = (), habits: Habits | None = None) -> Scene:
        """Return the shop as it is now. What is costly is built again only after a change."""
        index, rules, settings = self.index.remembering, self.rules, self.settings
        built = self._built
        now, hours = rules.hours.local(self._clock()), settings.max_price_age_hours
        age = now - index.catalog.exported_at
        stale = hours is not None and age.total_seconds() > hours * 3600
        is_same = built and built.index is index and built.rules is rules
        if built and is_same and built.settings is settings and built.prices_stale == stale:
            tools = built.counting, built.chooser, built.reader
        else:
            counting = Counting(settings.counting_words, settings.unit_holds)
            chooser = Chooser(index, counting, rules.picks, stale)
            tools = counting, chooser, Reader(ShopLexicon(index, counting))
            self._built = Scene(index, rules, settings, *tools, self.wording, now, stale)
        habits = habits or Habits()
        return Scene(index, rules, settings, *tools, self.wording, now, stale, alerts, habits)

    def _heard(
        self, envelope: Envelope, text: str, prefaces: Sequence[str | Say] = (), spoken: str = ""
    ) -> Heard:
        conversation, trace, ref = envelope.conversation, Trace(), self.records.offers.new_ref()
        # A new quote takes the reference of the reply that first shows it.
        blank = Sale(ref, conversation, envelope.channel)
        context = memory.recall(self.records, conversation, blank, self._lifetime)
        first = tuple(Say(it) if isinstance(it, str) else it for it in prefaces)
        scene = self.scene_for(conversation)
        return in_its_language(Heard(text, scene, context, ref, trace, spoken, first))

    @property
    def _lifetime(self) -> timedelta:
        return timedelta(minutes=self.settings.context_minutes)

    def _lock(self, conversation: str) -> threading.RLock:
        with self._locks_guard:
            return self._locks.setdefault(conversation, threading.RLock())


def _at(location: str, heard: Heard) -> Checked:
    is_closing = heard.context.awaiting in (*CLOSING, Awaiting.ORDER)
    details = Details(address=location, quiet=is_closing)
    requests: tuple[Request, ...] = (details, CloseQuote()) if is_closing else (details,)
    state = heard.understood_as(Understanding(requests, Act.CLOSE)).run_tools()
    return state.apologise() if isinstance(state, Stopped) else state.check_blocks()
