"""The reader: layout, then pieces, then tags and intents, then mentions. It knows no quote."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from agent.reading import closed
from agent.reading.features import BEGINS, OUTSIDE, intent_features, kinds_of, tagging_features
from agent.reading.labels import After, Intent, Span, Tag
from agent.reading.layout import LaidLine, lay_out
from agent.reading.learned import shipped
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Mention, group
from agent.reading.pieces import MARK, Piece, pieces_of
from agent.reading.repairs import Tagged, as_item, repaired

_SCORES_KEPT = 4
_SIDE_MARGIN = -0.25
_OPENING_PIECES = 8
_LONGEST_LEFTOVER = 6  # words; a longer line is a remark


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

    @property
    def intent(self) -> Intent:
        return self.scores[0].intent

    @property
    def confidence(self) -> float:
        return self.scores[0].confidence

    def tagged(self, *tags: Tag) -> list[Span]:
        return [span for span in self.spans if span.tag in tags]

    def as_json(self) -> dict[str, object]:
        return {
            "intents": [f"{intent} {confidence:.2f}" for intent, confidence in self.scores],
            "also": list(self.sides),
            "spans": [f"{span.tag}: {span.text}" for span in self.spans],
            "leftovers": list(self.leftovers),
        }


class Reader:
    def __init__(self, lexicon: ShopLexicon) -> None:
        self.lexicon = lexicon
        self._learned = shipped()

    def read(self, message: str, after: After = After.NEW) -> Reading:
        if after is After.YES_OR_NO and (answer := closed.value_of("answer", message)):
            return Reading((Scored(Intent(answer), 1),), text=message)
        laid = lay_out(message, self.lexicon)
        lines = [self._tag(line, after, in_list=len(laid) > 1) for line in laid]
        if not any(piece.shape != MARK for line in lines for piece in line.pieces):
            is_emoji = not message.isascii()
            return Reading((Scored(Intent.REMARK if is_emoji else Intent.UNCLEAR, 1),))
        scores, sides = self._intents(lines, after)
        items = [line for line in lines if line.is_item]
        leftovers: tuple[str, ...] = ()
        if len(items) > 1 and scores[0].intent is not Intent.EDIT:
            if all(line.laid.amount for line in items) or scores[0].intent is Intent.ORDER:
                scores = (Scored(Intent.ORDER, 1),)
                lines, leftovers = self._whole_list(lines)
        text, spans = _spans(lines)
        opening = " ".join(piece.text for piece in lines[0].pieces[:_OPENING_PIECES])
        return Reading(
            scores,
            tuple(side for side in sides if side is not scores[0].intent),
            tuple(group(spans, text)),
            tuple(spans),
            text,
            leftovers,
            closed.value_in("greeting", opening),
        )

    def _tag(self, laid: LaidLine, after: After, *, in_list: bool) -> Tagged:
        pieces = pieces_of(laid.text)
        kinds = kinds_of(pieces, self.lexicon.role)
        tags = self._learned.tag(tagging_features(pieces, kinds, after, in_list))
        return repaired(Tagged(laid, pieces, kinds, tags), in_list=in_list)

    def _intents(
        self, lines: Sequence[Tagged], after: After
    ) -> tuple[tuple[Scored, ...], list[Intent]]:
        # A list's fourth item says nothing new, and would drown a question beside it.
        items = [line for line in lines if line.laid.amount]
        lines = [line for line in lines if not any(line is item for item in items[3:])]
        pieces: list[Piece] = [piece for line in lines for piece in line.pieces]
        kinds = [kind for line in lines for kind in line.kinds]
        tags = [tag for line in lines for tag in line.tags]
        main, present = self._learned.score(intent_features(pieces, kinds, tags, after))
        likeliest = sorted(main, key=main.__getitem__, reverse=True)[:_SCORES_KEPT]
        sides = [intent for intent, margin in present.items() if margin > _SIDE_MARGIN]
        return tuple(Scored(intent, main[intent]) for intent in likeliest), sides

    def _whole_list(self, lines: Sequence[Tagged]) -> tuple[list[Tagged], tuple[str, ...]]:
        """Every line of a list ends as an item, a heading, a remark or a named leftover."""
        places = [at for at, line in enumerate(lines) if line.is_item]
        kept, leftovers = [], []
        for at, line in enumerate(lines):
            inside = places[0] < at < places[-1] or line.laid.listed
            if line.is_item:
                kept.append(line)
            elif self._is_heading(line, lines[at + 1 : at + 2]):
                kept.append(line.untagged())
            elif self._names_goods(line, inside=inside):
                kept.append(line if line.has(Tag.PRODUCT, Tag.VARIANT) else as_item(line))
            else:
                kept.append(line)
                if self._may_be_goods(line, inside=inside):
                    leftovers.append(line.laid.said)
        return kept, tuple(leftovers)

    def _is_heading(self, line: Tagged, following: Sequence[Tagged]) -> bool:
        said = line.laid.said
        if not following or any(piece.is_figure for piece in line.pieces):
            return False
        return said.endswith(":") or not closed.without("section", said)

    def _names_goods(self, line: Tagged, *, inside: bool) -> bool:
        if line.has(Tag.PRODUCT, Tag.VARIANT):
            return True
        is_short = len(line.laid.words.split()) <= _LONGEST_LEFTOVER // 2
        return is_short and self.lexicon.finds(line.laid.words, whole=not inside)

    def _may_be_goods(self, line: Tagged, *, inside: bool) -> bool:
        if len(line.laid.words.split()) > _LONGEST_LEFTOVER or set(line.tags) != {OUTSIDE}:
            return False
        intent = self._intents([line], After.QUOTE)[0][0].intent
        return inside or intent in (Intent.UNCLEAR, Intent.LOOKUP, Intent.ORDER, Intent.EDIT)


def _spans(lines: Sequence[Tagged]) -> tuple[str, list[Span]]:
    spans, offset = [], 0
    for line in lines:
        text, number, numbered = line.laid.text, 0, []
        for tag in line.tags:
            number += tag.startswith(BEGINS)
            numbered.append((tag.lstrip(BEGINS), number))
        runs = groupby(zip(numbered, line.pieces, strict=True), key=lambda pair: pair[0])
        for (tag, _), run in runs:
            pieces = [piece for _, piece in run]
            solid = [piece for piece in pieces if piece.shape != MARK or piece.text in "\"%'"]
            if tag != OUTSIDE and solid:
                start, end = solid[0].start, solid[-1].end
                spans.append(Span(Tag(tag), text[start:end], offset + start, offset + end))
        offset += len(text) + 1
    return "\n".join(line.laid.text for line in lines), spans
