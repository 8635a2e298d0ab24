"""Judging an answer's calls together: nothing of the message is added, moved or lost.

A true reply to another question misleads as much as a false one. The built-in reader's opinion
plays no part here.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from agent.model.grounding.claims import (
    Claim,
    added_words,
    figures_in,
    key,
    lost_words,
    may_name,
    stems_in,
    words_in,
)
from agent.model.grounding.grounds import Grounds
from agent.model.grounding.message import Extract, shows
from agent.reading import closed
from agent.reading.layout import LaidLine, lay_out
from catalog.lexicon import stem
from units.tokens import Token

_LONGEST_ITEM = 6  # words; a longer line with no quantity is a remark


class Audit:
    def __init__(self, grounds: Grounds) -> None:
        self._grounds, self._message, self._claims = grounds, grounds.message, grounds.claims
        self._laid = lay_out(grounds.message.text, grounds.lexicon)
        self._elsewhere = [*grounds.asides, *grounds.answered]

    def faults(self) -> list[str]:
        if not self._claims:
            return []
        found = [*self._quantities(), *self._figures(), *self._words(), *self._lines()]
        return list(dict.fromkeys(found))

    def leftovers(self) -> tuple[str, ...]:
        """The lines that were set aside and look like goods. The customer is told of them."""
        return tuple(
            line.said
            for line, spans in self._unclaimed_lines()
            if not (_is_heading(line) or _is_talk(line)) and self._may_be_goods(line, spans[0])
        )

    def _may_be_goods(self, line: LaidLine, span: Extract) -> bool:
        starts = [claim.passage.start for claim in self._claims]
        is_in_list = min(starts) < span.start < max(starts) or line.listed or bool(line.amount)
        return is_in_list or self._grounds.lexicon.finds(line.words, whole=True)

    def ignored_product(self) -> str:
        """Return a product that the shop has, and that the message seems to ask for."""
        lexicon, held = self._grounds.lexicon, stems_in(self._grounds.remembered)
        text = self._blanked(self._elsewhere)
        if not (shows(text, "wanting") or lexicon.finds(text, whole=True)):
            return ""
        words = (word for word in words_in(text) if word[2:])  # "te" is mostly a pronoun
        nouns = (word for word in words if lexicon.has_noun(word) and stem(word) not in held)
        return next(filter(lexicon.finds, nouns), "")

    def _blanked(self, spans: Iterable[Extract]) -> str:
        letters = list(self._message.text)
        for start, end in spans:
            letters[start:end] = "|" * (end - start)
        return "".join(letters)

    def _quantities(self) -> Iterator[str]:
        message = self._message
        for claim, other in permutations(self._claims, 2):
            said, counted = message[claim.passage], claim.quantity
            if not counted or counted == other.quantity:
                continue
            if other.quantity and claim.passage.meets(other.quantity):
                yield f'"{said}" holds another item\'s quantity: quote each item alone'
            elif "\n" in said and message.lines_around(claim.passage).meets(other.passage):
                yield f'"{said}" takes part of another item\'s line'

    def _figures(self) -> Iterator[str]:
        """A call may borrow a size, as in "joelho e luva de 25", but must use its own."""
        said = figures_in(self._blanked(self._grounds.amounts))
        known = set(map(key, (*said, *figures_in(self._grounds.remembered))))
        used: set[Token] = set()
        borrowed: set[object] = set()
        for claim in self._claims:
            own = [figure for figure in said if claim.passage.meets(figure)]
            carried = {key(figure): figure.text for figure in figures_in(claim.words)}
            shown = figures_in(claim.points_to)
            for invented in carried.keys() - known:
                yield f'the customer did not give "{carried[invented]}" as a size or a code'
            borrowed |= carried.keys() - set(map(key, own))
            used.update(f for f in own if key(f) in carried or any(may_name(f, s) for s in shown))
        decoration = self._decoration()
        for figure in said:
            is_free = not any(claim.passage.meets(figure) for claim in self._claims)
            if figure in used or (is_free and key(figure) in borrowed):
                continue
            if any(span.meets(figure) for span in self._elsewhere):
                continue
            decoration[key(figure)] -= 1
            if decoration[key(figure)] < 0:
                line = self._message[self._message.lines_around(Extract(figure.start, figure.end))]
                yield f'"{figure.text}" in "{line[:80]}" is unused: use it, or quote it in aside'

    def _decoration(self) -> Counter[object]:
        """The figures that layout strips: indexes, chat headers, struck text, other columns."""
        laid = "\n".join(f"{line.amount} {line.counter} | {line.words}" for line in self._laid)
        typed, kept = (Counter(map(key, figures_in(text))) for text in (self._message.text, laid))
        return typed - kept

    def _words(self) -> Iterator[str]:
        grounds, text = self._grounds, self._blanked(self._elsewhere)
        stems = [stems_in(f"{claim.words} | {claim.points_to}") for claim in self._claims]
        for claim in self._claims:
            pairs = zip(self._claims, stems, strict=True)
            kept = {
                word for other, own in pairs if other.passage.meets(claim.passage) for word in own
            }
            said = text[claim.passage.start : claim.passage.end]
            yield from added_words(claim, grounds.known_stems, grounds.lexicon)
            yield from lost_words(claim, said, kept, grounds.known_stems, grounds.lexicon)

    def _lines(self) -> Iterator[str]:
        for claim in self._claims:
            parts = list(filter(str.strip, self._message[claim.passage].splitlines()))
            own = stems_in(f"{claim.words} | {claim.points_to}")
            for part in parts if claim.quantity and len(parts) > 1 else ():
                if not figures_in(part) and own.isdisjoint(stems_in(part)):
                    yield f'the line "{part}" is no part of "{claim.product}"'
        for line, spans in self._unclaimed_lines():
            if not (_is_heading(line) or _is_talk(line) or _meet(spans, self._elsewhere)):
                yield f'the line "{line.said}" is in no call: make it an item, or quote it in aside'

    def _unclaimed_lines(self) -> Iterator[tuple[LaidLine, list[Extract]]]:
        passages = [claim.passage for claim in self._claims]
        if not (len(self._laid) > 1 and any(map(_is_an_item, self._claims))):
            return
        for line in self._laid:
            spans = self._message.find(line.said)
            whole = [span for span in spans if self._ends_a_line(span)] or spans
            if whole and not _meet(whole, [*passages, *self._grounds.answered]):
                yield line, whole

    def _ends_a_line(self, span: Extract) -> bool:
        rest = self._message.text[span.end : self._message.lines_around(span).end]
        return not any(map(str.isalnum, rest))


def _is_an_item(claim: Claim) -> bool:
    return bool(claim.product or claim.quantity)


def _meet(spans: Sequence[Extract], others: Sequence[Extract]) -> bool:
    return any(span.meets(other) for span in spans for other in others)


def _is_heading(line: LaidLine) -> bool:
    return line.said.endswith(":") or not closed.without("section", line.said)


def _is_talk(line: LaidLine) -> bool:
    is_long = len(line.said.split()) > _LONGEST_ITEM
    is_marked = bool(line.amount) or line.listed
    return not is_marked and (is_long or bool(closed.value_in("greeting", line.said)))
