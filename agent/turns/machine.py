"""The turn as a state machine with no I/O. Each state offers only the moves that may follow it.

    Heard -> Understood -> Grounded -> Checked
                      \\-> Stopped  -/

Only `Grounded` accepts a draft, so nothing is claimed before the tools have run. `Stopped` takes
none, so nothing is improvised after a failure. Only `Checked` can be recorded, and only the record
makes a `Turn`.
"""

from dataclasses import dataclass, replace

from agent.conversation.context import Awaiting, Context
from agent.languages.gloss import Gloss
from agent.languages.language import Language
from agent.replies.blocks import Block, Echo, ListRows, Prose, Reference, Say
from agent.replies.chat import ChatRenderer
from agent.replies.structure import UnfoundedReplyError, check_structure
from agent.requests import Details, Request, Understanding
from agent.tools.findings import Finding
from agent.tools.toolbox import run_tools
from agent.turns.scene import Scene
from agent.turns.trace import Trace
from agent.turns.turn import Act, Outcome
from guardrails.evidence import Evidence
from guardrails.omissions import omissions
from guardrails.verdict import Verdict

_PROMISE = Say("alert.offer")  # no row supports it, so it is never a model's to word


@dataclass(frozen=True, slots=True)
class Heard:
    message: str
    scene: Scene
    context: Context
    ref: str
    trace: Trace
    transcript: str = ""  # the part of the message that was spoken
    prefaces: tuple[Say, ...] = ()  # what a channel wants said first
    gloss: Gloss | None = None  # of a message that is not in Portuguese

    @property
    def language(self) -> Language:
        return self.scene.wording.language

    @property
    def words(self) -> str:
        """The message as it is read. `message` is as it was written, and is what is recorded."""
        return self.gloss.text if self.gloss else self.message

    def understood_as(self, understanding: Understanding) -> "Understood":
        if self.gloss is None:
            return Understood(self, understanding)
        requests = tuple(map(self._in_own_words, understanding.requests))
        return Understood(self, replace(understanding, requests=requests))

    def _in_own_words(self, request: Request) -> Request:
        """A name, an address or a note is kept as the customer wrote it."""
        if not (self.gloss and isinstance(request, Details)):
            return request
        own = self.gloss.own_words
        said = (request.name, request.place, request.address, request.note)
        name, place, address, note = map(own, said)
        return replace(request, name=name, place=place, address=address, note=note)


@dataclass(frozen=True, slots=True)
class Understood:
    heard: Heard
    understanding: Understanding

    def run_tools(self) -> "Grounded | Stopped":
        heard, requests, act = self.heard, self.understanding.requests, self.understanding.act
        tools = tuple(dict.fromkeys(request.tool for request in requests if request.tool))
        try:
            found = run_tools(requests, heard.words, heard.scene, heard.context, heard.trace)
        except Exception as error:  # whatever a tool raises, the customer gets the fixed sentence
            heard.trace.note("tool_failed", error=repr(error))
            return Stopped(heard, tools, act)
        return Grounded(heard, found, tools, act, self.understanding.greeting)


@dataclass(frozen=True, slots=True)
class Checked:
    heard: Heard
    finding: Finding
    tools: tuple[str, ...]
    act: Act | None
    blocks: tuple[Block, ...]
    text: str


@dataclass(frozen=True, slots=True)
class Grounded:
    heard: Heard
    finding: Finding
    tools: tuple[str, ...] = ()
    act: Act | None = None
    greeting: str = ""

    @property
    def rows(self) -> Evidence | None:
        """What a model may word: the rows of a lookup that has nothing else beside it."""
        found, scene = self.finding, self.heard.scene
        if self.heard.language is not Language.PORTUGUESE:  # the check reads no other
            return None
        lists = [block for block in found.blocks if isinstance(block, ListRows)]
        if self.tools != ("search",) or len(lists) != 1 or len(found.evidence.searches) != 1:
            return None
        return Evidence(
            searches=found.evidence.searches,
            hide_stock_counts=not scene.settings.show_stock_counts,
            stale_prices=scene.prices_stale,
        )

    @property
    def plain(self) -> str:
        """What a draft is to say again in its own words, as chat text."""
        blocks = [block for block in self.finding.blocks if block != _PROMISE]
        return ChatRenderer(self.heard.scene.phrasing).render(blocks)

    def check_draft(self, draft: str) -> Checked | Verdict:
        """A model's draft must stay within the rows, and keep what the blocks tell."""
        from guardrails.check import check  # slow to load, and only a model's turn needs it

        rows = self.rows
        if rows is None:
            raise UnfoundedReplyError("a model words only the answer around a lookup's rows")
        faults = check(draft, self.heard.message, rows).violations + omissions(draft, self.plain)
        verdict = Verdict(not faults, faults)
        self.heard.trace.note("draft", by="model", text=draft, **verdict.as_json())
        if verdict.ok:
            return self._checked((Prose(draft), *(b for b in self.finding.blocks if b == _PROMISE)))
        self.heard.trace.blocked_drafts += 1
        return verdict

    def check_blocks(self) -> Checked:
        blocks = self.finding.blocks
        hello = (Say(f"greeting.{self.greeting}"),) if self.greeting and blocks else ()
        checked = self._checked((*hello, *blocks))
        self.heard.trace.note("draft", by="built-in", text=checked.text, ok=True, violations=[])
        return checked

    def _checked(self, body: tuple[Block, ...]) -> Checked:
        heard, found = self.heard, self.finding
        try:
            check_structure(body, found.evidence, heard.scene.index)
        except UnfoundedReplyError as error:
            heard.trace.note("tool_failed", error=repr(error))
            return Stopped(heard, self.tools, self.act).apologise()
        spoken = Say("reply.heard", {"text": Echo(heard.transcript, whole=True)})
        offers = found.shown or found.suggested or found.evidence.quote or found.evidence.policies
        blocks = (
            *heard.prefaces,
            *([spoken] if heard.transcript else []),
            *body,
            *([Reference(heard.ref)] if offers else []),
        )
        text = ChatRenderer(heard.scene.phrasing).render(blocks if body else ())
        return Checked(heard, found, self.tools, self.act, blocks, text)


@dataclass(frozen=True, slots=True)
class Stopped:
    heard: Heard
    tools: tuple[str, ...] = ()
    act: Act | None = None

    def apologise(self) -> Checked:
        """The fixed sentence that offers a person."""
        context = replace(self.heard.context, awaiting=Awaiting.PERSON)
        found = Finding(Outcome.NO_DATA, context, (Say("person.failure"),))
        return Grounded(self.heard, found, self.tools, self.act).check_blocks()
