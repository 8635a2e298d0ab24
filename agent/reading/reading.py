"""What the reader made of a message."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from agent.reading import closed
from agent.reading.labels import Intent, Span, Tag
from agent.reading.mentions import Mention, group

UNSURE = 0.5
_FAIR_PART = 0.15

_DENIES = re.compile(
    r"\b(?:nao(?: (?:eh|sao|era|eram|quero|preciso|de|o|a))*|d[oa]s|(?:vez|inves|lugar) de)$"
)
_THE_ONE_OF = re.compile(r"\b(?:(?:[oa]|d[oae]|pel[oa]|eh|eram?|ser) d[eoa]|medida (?:eh|para))$")
_REFUSED = re.compile(r" (?:n[aã]o (?:entra|cabe|serve|d[aá])|(?:é|eh) (?:pouco|pequen|grande))")


class Scored(NamedTuple):
    intent: Intent
    confidence: float


@dataclass(frozen=True, slots=True)
class Reading:
    scores: tuple[Scored, ...]  # the likeliest first
    sides: tuple[Intent, ...] = ()  # what else the message asks
    mentions: tuple[Mention, ...] = ()
    spans: tuple[Span, ...] = ()
    text: str = ""  # as laid out; spans count in it
    leftovers: tuple[str, ...] = ()  # a list's lines that are no item
    greeting: str = ""
    loose: tuple[Span, ...] = ()  # words of the trade that no span holds
    removes: bool = False  # the message takes a line out, whichever that is
    figures: tuple[Span, ...] = ()  # numbers that no span holds, each with its unit

    @property
    def intent(self) -> Intent:
        return self.scores[0].intent

    @property
    def confidence(self) -> float:
        return self.scores[0].confidence

    @property
    def rival(self) -> Intent | None:
        """The next likeliest intent, where it has a fair part of the first one's confidence."""
        near = (s for s in self.scores[1:2] if s.confidence > self.confidence * _FAIR_PART)
        return next((score.intent for score in near), None)

    def tagged(self, *tags: Tag) -> list[Span]:
        return [span for span in self.spans if span.tag in tags]

    def before(self, span: Span) -> list[str]:
        """Return the words of the span's clause that come before it."""
        return closed.standard(closed.last_clause(self.text[: span.start])).split()

    def stated_figures(self) -> list[Span]:
        """Return the figures that no span holds, without those of "não são 4" and "das duas"."""
        return [each for each in self.figures if not self.denies(each)]

    def denies(self, span: Span) -> bool:
        is_refused = _REFUSED.match(self.text, span.end)
        return bool(is_refused or _DENIES.search(" ".join(self.before(span))))

    def sizes(self, figure: Span) -> bool:
        """Whether the words before a figure make it a size: "o de 30", "a medida é 30"."""
        return bool(_THE_ONE_OF.search(" ".join(self.before(figure))))

    def meaning(self, intent: Intent, confidence: float = 1) -> "Reading":
        return (
            self if intent is self.intent else replace(self, scores=(Scored(intent, confidence),))
        )

    def with_spans(self, spans: Iterable[Span]) -> "Reading":
        ordered = tuple(sorted(spans, key=lambda span: span.start))
        if ordered == self.spans:
            return self
        return replace(self, spans=ordered, mentions=tuple(group(ordered, self.text)))

    def retagged(self, span: Span, tag: Tag) -> "Reading":
        """Return the reading with this span, or these untagged words, under the tag."""
        return self.with_spans([*(s for s in self.spans if s != span), span._replace(tag=tag)])

    def as_json(self) -> dict[str, object]:
        return {
            "intents": [f"{intent} {confidence:.2f}" for intent, confidence in self.scores],
            "also": list(self.sides),
            "spans": [f"{span.tag}: {span.text}" for span in self.spans],
            "leftovers": list(self.leftovers),
        }
