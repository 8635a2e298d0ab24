"""What is wanted: each product that is asked for, with the scattered words that describe it."""

from dataclasses import dataclass, field

from agent.scene import Scene
from agent.targets import terms
from agent.understanding.amounts import Amount
from agent.understanding.message import Message
from agent.understanding.phrases import Phrase, PhraseReader, confirms
from agent.understanding.pieces import NAMING, Role
from agent.understanding.story import Story
from agent.understanding.vocabulary import words
from catalog.lexicon import stem
from index.engine import Index
from units.registry import Dimension
from units.text import fold

_MOST_HINTS = 6
# "Para o cano de 25" sizes the product; "para a caixa de 1000 litros" only describes the job.
_OF_THE_JOB = {Dimension.AREA, Dimension.VOLUME, Dimension.MASS, Dimension.COOLING}


@dataclass(slots=True)
class Want:
    """A product that is asked for. With no `name`, it is about the one under discussion."""

    name: str
    start: int
    end: int
    amount: Amount | None = None
    determiner: str = ""
    changes: list[str] = field(default_factory=list)  # must hold
    hints: list[str] = field(default_factory=list)  # kept only where the catalogue confirms them

    def change(self, base: str, index: Index) -> str:
        """Return the words that narrow or alter `base`."""
        kept = list(self.changes)
        for hint in self.hints[:_MOST_HINTS]:
            before = index.refine(base, " ".join(kept)) if kept else base
            after = index.refine(before, hint)
            if confirms(index, after, hint) and _matches(index, after) != _matches(index, before):
                kept.append(hint)
        return " ".join(kept)

    def phrase(self, index: Index) -> str:
        sized = " ".join([self.name, *self.changes])
        hints = Want("", self.start, self.end, hints=self.hints).change(sized, index)
        return f"{sized} {hints}".strip()


def _matches(index: Index, phrase: str) -> tuple[int, set[str]]:
    result = index.search(phrase)
    return result.total, {row.sku for row in result.hits}


class WantReader:
    def __init__(self, message: Message, scene: Scene, *, has_subject: bool, edits: bool) -> None:
        self._edits, self._has_subject = edits, has_subject
        self._message, self._at, self._index = message, message.at, scene.index
        self._counting = scene.counting
        self._phrases = PhraseReader(message, scene).read()
        self._story = Story(message, scene.counting, has_subject=has_subject)

    def read(self) -> list[Want]:
        asked = self._story.asked(self._phrases, edits=self._edits)
        wants: list[Want] = []
        early: list[Phrase] = []
        for phrase in self._phrases:
            if phrase in asked:
                wants.append(self._want(phrase))
            elif wants and self._is_another(phrase, wants[-1]):
                wants.append(self._variant(phrase, wants[-1]))
            elif wants and self._is_off_the_list(phrase, wants):
                continue
            elif wants:
                self._attach(phrase, wants[-1])
            elif asked:
                early.append(phrase)
            else:
                wants.append(self._attach(phrase, Want("", phrase.start, phrase.start)))
        for phrase in early:
            first = next(want for want in wants if want.name)
            if self._has_subject and phrase.counted and first.amount and not phrase.span:
                wants.insert(0, self._want(phrase))  # "dois sacos e uma colher"
            else:
                self._attach_earlier(phrase, first)
        return _without_repeats(wants)

    def _is_off_the_list(self, phrase: Phrase, wants: list[Want]) -> bool:
        """A heading or an address on a line of its own says nothing of the item above it."""
        last = wants[-1]
        if not (last.amount and self._message.starts_line(last.start)) or len(wants) < 2:
            return False
        return "\n" in self._message.text[self._at(last.end - 1).end : self._at(phrase.start).start]

    def _want(self, phrase: Phrase) -> Want:
        before = self._at(phrase.start - 1).word
        counted = self._at(phrase.span.start - 1).word
        determiner = next((w for w in (counted, before) if words().is_determiner(w)), "")
        if (before in ("do", "da", "no", "na") or counted in ("do", "da")) and not determiner:
            determiner = "o"
        if self._at(phrase.span.stop).word in ("desse", "mesmo"):
            determiner = "desse"
        span = phrase.span
        if self._at(span.start).role is Role.EVERYDAY and self._message.starts_line(phrase.start):
            span = range(
                span.start, self._message.clause_end(span.start)
            )  # "1 trem de bater prego"
        name = self._message.said(span)
        hints = [phrase.container] if phrase.container in words().sized_containers else []
        return Want(name, phrase.start, phrase.span.stop, phrase.amount, determiner, hints=hints)

    def _is_another(self, phrase: Phrase, last: Want) -> bool:
        """ "3 de 25 e 2 de 32" and "de 100 e de 50" name a second size of the same product."""
        if (
            len(last.changes) > _MOST_HINTS
            or self._story.is_named(phrase)
            or not self._firm(phrase)
        ):
            return False
        if phrase.amount and last.amount and not phrase.amount.implied:
            return not self._message.has("correct")
        place = self._story.lead(phrase)
        while self._at(place).role is Role.LINK or words().is_determiner(self._at(place).word):
            place -= 1
        joined = self._at(place).word in ("e", "ou") and place == last.end
        change, base = self._message.said(phrase.span), " ".join([last.name, *last.changes])
        if not joined or not base.strip() or self._message.has("correct"):
            return False
        base = base if last.name else f"produto {base}"
        return not set(terms(base)) <= set(terms(self._index.refine(base, change)))

    def _variant(self, phrase: Phrase, last: Want) -> Want:
        change = self._message.said(phrase.span)
        if not last.name:
            return Want("", phrase.start, phrase.span.stop, phrase.amount, changes=[change])
        name = self._index.refine(" ".join([last.name, *last.changes]), change)
        return Want(name, phrase.start, phrase.span.stop, phrase.amount or last.amount)

    def _attach(self, phrase: Phrase, want: Want) -> Want:
        if phrase.amount and not self._story.is_told(phrase):
            replaces = want.amount is None or want.amount.implied or self._message.has("correct")
            want.amount = (
                phrase.amount if replaces and not self._story.is_named(phrase) else want.amount
            )
        if not phrase.span:
            return want
        said = self._message.said
        describes = self._story.is_brand(phrase) or not self._story.is_named(phrase)
        if self._firm(phrase) and describes and not self._is_purpose(phrase):
            lead = self._at(phrase.span.start - 1).word
            want.changes.append(
                f"{lead} {said(phrase.span)}" if lead in ("de", "com", "sem") else said(phrase.span)
            )
            want.end = phrase.span.stop
            return want
        for place in phrase.span:
            piece = self._at(place)
            if piece.role in NAMING or piece.role is Role.EVERYDAY:
                firm = piece.measure is not None and self._sizes_the_product(place, phrase, want)
                (want.changes if firm else want.hints).append(said(range(place, place + 1)))
        return want

    def _attach_earlier(self, phrase: Phrase, want: Want) -> None:
        """Of what precedes the product, only a stray size and the thing that it is for count."""
        if not self._story.is_named(phrase):
            linked = self._at(phrase.start - 1).word == "de"
            measures = [m for place in phrase.span if (m := self._at(place).measure)]
            if not phrase.span or any(linked or measure.unit for measure in measures):
                self._attach(phrase, want)
        elif self._at(phrase.start - 1).word in words().possessive:
            want.hints.append(self._message.said(phrase.span))
        elif stem(self._at(phrase.span.start).word) == stem(fold(want.name).split()[0]):
            self._attach(phrase, want)

    def _is_purpose(self, phrase: Phrase) -> bool:
        lead = self._at(self._story.lead(phrase))
        if self._message.has("correct") or self._at(phrase.span.start).role is Role.MEASURE:
            return lead.role is Role.VERB or self._follows_everyday(phrase)
        return lead.role is Role.VERB or lead.word in words().purpose

    def _follows_everyday(self, phrase: Phrase) -> bool:
        """The "4x5" of "um quarto de 4x5" measures the room."""
        link, owner = self._at(phrase.start - 1), self._at(phrase.start - 2)
        return link.word == "de" and owner.role is Role.EVERYDAY

    def _sizes_the_product(self, place: int, phrase: Phrase, want: Want) -> bool:
        measure = self._at(place).measure
        assert measure
        if self._is_counter(phrase.span.start):
            return True  # "a barra de 6 m"
        before = self._at(place - 1)
        if measure.unit is None and (before.role is Role.VERB or before.word == "tenho"):
            return False  # "sobraram 2"
        own = any(self._at(at).measure for at in range(want.start, want.end)) and not want.amount
        unit = measure.unit
        of_the_job = unit is not None and (unit.dimension in _OF_THE_JOB or unit.symbol == "m")
        return not (own or of_the_job or measure.place or self._follows_everyday(phrase))

    def _is_counter(self, place: int) -> bool:
        return self._counting.is_counter(self._at(place).word)

    def _firm(self, phrase: Phrase) -> bool:
        """Whether it holds a measure, a colour, a brand or the like, which must not be dropped."""
        return any(
            self._at(place).measure or self._story.is_variety(place) for place in phrase.span
        )


def _without_repeats(wants: list[Want]) -> list[Want]:
    """ "Tem joelho? O joelho de 25" asks for one thing."""
    kept: list[Want] = []
    for want in wants:
        last = kept[-1] if kept else None
        if last and last.name and want.name and not (last.amount and want.amount):
            short, long = sorted((last, want), key=lambda other: len(other.name))
            if f"{fold(long.name)} ".startswith(f"{fold(short.name)} "):
                last.name, last.amount = long.name, last.amount or want.amount
                last.changes += want.changes
                last.hints += want.hints
                continue
        kept.append(want)
    return kept
