"""What went unanswered in a period, and what the model cost."""

from dataclasses import dataclass
from datetime import date, datetime

from records.gaps import Gap, GapKind
from records.mishaps import Mishap
from records.store import Records
from records.traces import SavedTrace


@dataclass(frozen=True, slots=True)
class GapSummary:
    count: int
    top: list[Gap]


@dataclass(frozen=True, slots=True)
class SampleQuestion:
    ref: str
    question: str


@dataclass(frozen=True, slots=True)
class Tally:
    count: int
    latest: list[SampleQuestion]


@dataclass(frozen=True, slots=True)
class Report:
    since: datetime
    turns: int
    outcomes: dict[str, int]
    gaps: dict[GapKind, GapSummary]
    blocked_drafts: Tally
    wrong_tool: Tally
    model_failures: Tally
    failed_transcriptions: int
    unsent: int  # messages to customers that failed, or that Meta never confirmed
    tokens: int
    tokens_by_day: dict[date, int]


def build_report(records: Records, since: datetime, top: int) -> Report:
    outcomes = records.offers.outcomes(since)
    tokens = records.tokens.by_day(since.date())
    notable = list(records.traces.notable(since))
    return Report(
        since=since,
        turns=sum(outcomes.values()),
        outcomes=outcomes,
        gaps={
            kind: GapSummary(count, records.gaps.top(kind, since, top))
            for kind, count in records.gaps.counts(since).items()
        },
        blocked_drafts=_tally([(trace, trace.blocked_drafts) for trace in notable], top),
        wrong_tool=_tally([(trace, int(trace.wrong_tool)) for trace in notable], top),
        model_failures=_tally([(trace, int(trace.model_failed)) for trace in notable], top),
        failed_transcriptions=records.mishaps.count(Mishap.TRANSCRIPTION, since),
        unsent=records.outbox.count_unsent(since),
        tokens=sum(tokens.values()),
        tokens_by_day=tokens,
    )


def _tally(counted: list[tuple[SavedTrace, int]], top: int) -> Tally:
    examples = [SampleQuestion(trace.ref, trace.question) for trace, count in counted if count]
    return Tally(sum(count for _, count in counted), examples[:top])
