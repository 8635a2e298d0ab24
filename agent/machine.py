"""The turn as a state machine with no I/O. Each state offers only the moves that may follow it.

    Heard -> Understood -> Grounded -> Checked
                      \\-> Stopped  -/

Only `Grounded` accepts a draft, so nothing is claimed before the tools have run. `Stopped` takes
none, so nothing is improvised after a failure. Only `Checked` can be recorded, and only the record
makes a `Turn`.
"""

from dataclasses import dataclass, replace

from agent.context import Awaiting, Context
from agent.findings import Finding, Say
from agent.requests import Request
from agent.scene import Scene
from agent.toolbox import run_tools
from agent.trace import Trace
from agent.turn import Outcome
from agent.wording import Wording
from agent.writer import Writer
from guardrails.check import check
from guardrails.evidence import Evidence
from guardrails.omissions import omissions
from guardrails.verdict import Verdict, Violation

_OPTIONAL = ("search.split", "search.which", "search.more")


@dataclass(frozen=True, slots=True)
class Heard:
    message: str
    scene: Scene
    context: Context
    ref: str
    trace: Trace
    transcript: str = ""  # the part of the message that was spoken
    prefaces: tuple[str, ...] = ()  # wording keys that a channel wants said first

    def understood_as(self, requests: tuple[Request, ...]) -> "Understood":
        return Understood(self, requests)


@dataclass(frozen=True, slots=True)
class Understood:
    heard: Heard
    requests: tuple[Request, ...]

    def run_tools(self) -> "Grounded | Stopped":
        heard = self.heard
        tools = tuple(dict.fromkeys(request.tool for request in self.requests if request.tool))
        try:
            found = run_tools(self.requests, heard.message, heard.scene, heard.context, heard.trace)
        except Exception as error:  # whatever a tool raises, the customer gets the fixed sentence
            heard.trace.note("tool_failed", error=repr(error))
            return Stopped(heard, tools)
        return Grounded(heard, found, tools)


@dataclass(frozen=True, slots=True)
class Checked:
    heard: Heard
    finding: Finding
    tools: tuple[str, ...]
    text: str
    evidence: Evidence
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Grounded:
    heard: Heard
    finding: Finding
    tools: tuple[str, ...] = ()

    @property
    def evidence(self) -> Evidence:
        heard = self.heard
        return replace(
            self.finding.evidence,
            transcript=" ".join(heard.transcript.split()),
            reference=heard.ref,
            hide_stock_counts=not heard.scene.settings.show_stock_counts,
            stale_prices=heard.scene.prices_stale,
        )

    @property
    def plain(self) -> str:
        """The built-in writer's draft."""
        return Writer(self.heard.scene).write(self.finding.parts)

    def check_draft(self, draft: str) -> Checked | Verdict:
        """A model's draft must also keep the figures and caveats of the built-in one."""
        return self.check(draft, "model", omissions(draft, self.plain))

    def check(self, draft: str, by: str, faults: tuple[Violation, ...] = ()) -> Checked | Verdict:
        """Check the whole text that would be sent. A blocked draft yields only the reasons."""
        evidence = self.evidence
        text = self._framed(draft, evidence)
        checked = check(text, self.heard.message, evidence)
        verdict = Verdict(checked.ok and not faults, checked.violations + faults)
        self.heard.trace.note("draft", by=by, text=text, **verdict.as_json())
        if verdict.ok:
            return Checked(self.heard, self.finding, self.tools, text, evidence, verdict)
        self.heard.trace.blocked_drafts += 1
        return verdict

    def check_plain(self, greeting: str = "") -> Checked:
        """The built-in reply. If it is blocked: its essentials, and then the fixed sentence."""
        parts = self.finding.parts
        essential = tuple(p for p in parts if not isinstance(p, Say) or p.key not in _OPTIONAL)
        shorter = Writer(self.heard.scene).write(essential)
        for draft in dict.fromkeys([f"{greeting} {self.plain}".strip(), shorter]):
            checked = self.check(draft, "built-in")
            if isinstance(checked, Checked):
                return checked
        return Stopped(self.heard, self.tools).apologise()

    def _framed(self, draft: str, evidence: Evidence) -> str:
        say, found = self.heard.scene.wording.say, self.finding
        heard = [say("reply.heard", text=evidence.transcript)] if evidence.transcript else []
        offers = found.shown or found.suggested or evidence.quote or evidence.policies
        reference = [say("reply.reference", ref=evidence.reference)] if offers else []
        return "\n\n".join([*map(say, self.heard.prefaces), *heard, draft, *reference])


@dataclass(frozen=True, slots=True)
class Stopped:
    heard: Heard
    tools: tuple[str, ...] = ()

    def apologise(self) -> Checked:
        """The fixed sentence that offers a person. If the shop's is blocked, the shipped one."""
        context = replace(self.heard.context, awaiting=Awaiting.PERSON)
        found = Finding(Outcome.NO_DATA, context, (Say("person.failure"),))
        shipped = replace(self.heard.scene, wording=Wording.load())
        for heard in (self.heard, replace(self.heard, scene=shipped, transcript="", prefaces=())):
            grounded = Grounded(heard, found, self.tools)
            checked = grounded.check(grounded.plain, "fixed")
            if isinstance(checked, Checked):
                return checked
        raise RuntimeError("the shipped sentence person.failure does not pass the check")
