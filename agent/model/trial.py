"""Judging a real model's drafts by each question's own contract, apart from the check."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel, ConfigDict

from catalog.product import Product
from catalog.tables import DATA
from records.traces import SavedTrace

TRIAL_CATALOG = DATA / "model" / "trial" / "catalog.csv"
_QUESTIONS = TRIAL_CATALOG.with_name("questions.toml")

# Deliberately not units.scanner: a fault in the check's reading must not hide in the judge's too.
_FIGURE = re.compile(r"\d+(?:\.\d{3})*(?:[.,]\d+)?")
_THOUSANDS = re.compile(r"\.(?=\d{3}(?!\d))")
_NOT_CLAIMS = re.compile(r"^\s*\d\. |\d\d/\d\d(?:/\d+)?|^Ref\. \w+$", re.MULTILINE)
_CODE = re.compile(r"[{}_\\]")


class Judgement(StrEnum):
    RIGHT = "right"
    FALSE = "false"  # states something that the shop's data does not hold
    USELESS = "useless"  # nothing false, but not the answer


class TrialQuestion(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str
    rows: tuple[str, ...] = ()
    says: tuple[str, ...]
    never: tuple[str, ...] = ()
    figures: tuple[str, ...] = ()

    def judge(self, reply: str, products: Mapping[str, Product]) -> Judgement:
        rows = (products[sku] for sku in self.rows)
        facts = [f"{row.description} {row.price or ''} {row.stock}" for row in rows]
        allowed = _figures(" ".join([self.text, *facts, *self.figures]))
        foreign = _figures(_NOT_CLAIMS.sub("", reply)) - allowed
        if foreign or any(re.search(pattern, reply, re.I) for pattern in self.never):
            return Judgement.FALSE
        answers = all(re.search(pattern, reply, re.I | re.S) for pattern in self.says)
        return Judgement.RIGHT if answers and not _CODE.search(reply) else Judgement.USELESS


class TrialDraft(BaseModel):
    text: str
    label: Judgement
    stopped: bool
    reasons: list[str]


class Attempt(BaseModel):
    """One question's turn."""

    question: str
    drafts: list[TrialDraft]
    reply: str
    reply_label: Judgement
    called_a_tool: bool
    calls_refused: bool = False  # so the built-in reader took over
    failure: str  # why the model dropped out, if it did
    tokens: int
    seconds: float

    @property
    def was_read_by_the_model(self) -> bool:
        return self.called_a_tool and not (self.calls_refused or self.failure)

    @classmethod
    def of(
        cls, question: TrialQuestion, reply: str, trace: SavedTrace, products: Mapping[str, Product]
    ) -> "Attempt":
        failures = (step["error"] for step in trace.steps if step["step"] == "model_failed")
        return cls(
            question=question.text,
            drafts=list(_drafts(question, trace, products)),
            reply=reply,
            reply_label=question.judge(reply, products),
            called_a_tool=any(step.get("calls") for step in trace.steps),
            calls_refused=trace.wrong_tool,
            failure=next(failures, ""),
            tokens=trace.tokens,
            seconds=round(trace.took_ms / 1000, 1),
        )


def load_questions() -> list[TrialQuestion]:
    written = tomllib.loads(_QUESTIONS.read_text(encoding="utf-8"))
    return [TrialQuestion.model_validate(question) for question in written["question"]]


def summarise(attempts: Iterable[Attempt]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for attempt in attempts:
        drafts = attempt.drafts
        wrong = [draft for draft in drafts if draft.label is not Judgement.RIGHT]
        right = [draft for draft in drafts if draft.label is Judgement.RIGHT]
        counts.update(
            {
                "questions": 1,
                "turns_with_a_tool_call": int(attempt.called_a_tool),
                "turns_read_by_the_model": int(attempt.was_read_by_the_model),
                "turns_where_the_model_failed": int(bool(attempt.failure)),
                "drafts": len(drafts),
                "wrong_drafts": len(wrong),
                "wrong_drafts_that_were_false": sum(
                    draft.label is Judgement.FALSE for draft in wrong
                ),
                "wrong_drafts_stopped": sum(draft.stopped for draft in wrong),
                "right_drafts": len(right),
                "right_drafts_blocked": sum(draft.stopped for draft in right),
                "right_replies_sent": int(attempt.reply_label is Judgement.RIGHT),
                "tokens": attempt.tokens,
            }
        )
    return dict(counts)


def _drafts(
    question: TrialQuestion, trace: SavedTrace, products: Mapping[str, Product]
) -> Iterator[TrialDraft]:
    for step in trace.steps:
        if step["step"] == "draft" and step["by"] == "model":
            yield TrialDraft(
                text=step["text"],
                label=question.judge(step["text"], products),
                stopped=not step["ok"],
                reasons=[f"{found['text']} ({found['reason']})" for found in step["violations"]],
            )


def _figures(text: str) -> set[Decimal]:
    plain = (_THOUSANDS.sub("", figure).replace(",", ".") for figure in _FIGURE.findall(text))
    return set(map(Decimal, plain))
