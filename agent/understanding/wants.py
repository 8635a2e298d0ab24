"""Finding what is asked for inside backstory: start from the noun, and keep what describes it."""

from dataclasses import dataclass, field

from agent.scene import Scene
from agent.targets import terms
from agent.understanding.message import NAMING, Message, Role
from agent.understanding.phrases import Amount, Phrase, PhraseReader, confirms
from agent.understanding.vocabulary import words
from catalog.describe import describe
from catalog.lexicon import BRANDS, stem
from catalog.product import Row
from catalog.varieties import CONTRASTS
from index.engine import Index
from units.registry import Dimension
from units.text import fold

_MOST_HINTS = 6
_SHORT = 4  # pieces
_OF = ("de", "do", "da", "dos", "das")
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
        self._edits = edits
        self._message, self._at, self._index = message, message.at, scene.index
        self._counting, self._has_subject = scene.counting, has_subject
        self._phrases = PhraseReader(message, scene).read()
        self._asking = (message.ends("want") | message.ends("price")) - message.ends("lacking")

    def read(self) -> list[Want]:
        asked = self._asked()
        wants: list[Want] = []
        early: list[Phrase] = []
        for phrase in self._phrases:
            if phrase in asked:
                wants.append(self._want(phrase))
            elif wants and self._is_another(phrase, wants[-1]):
                wants.append(self._variant(phrase, wants[-1]))
            elif wants:
                self._attach(phrase, wants[-1])
            elif asked:
                early.append(phrase)
            else:
                wants.append(self._attach(phrase, Want("", phrase.start, phrase.start)))
        for phrase in early:
            self._attach_earlier(phrase, wants[0])
        return _without_repeats(wants)

    def _asked(self) -> set[Phrase]:
        """The phrases that name a product: those outside any story, else the story's first."""
        named = [phrase for phrase in self._phrases if self._is_named(phrase)]
        named = named[:1] + [phrase for phrase in named[1:] if not self._is_brand(phrase)]
        kept = 0 if self._has_subject and len(self._phrases) > 1 else 1
        named = named[:kept] + [phrase for phrase in named[kept:] if not self._is_packaging(phrase)]
        named = [phrase for phrase in named if not self._is_figure_of_speech(phrase)]
        direct = [phrase for phrase in named if not self._in_story(phrase)]
        first = next((p.start for p in direct if self._lead(p) + 1 in self._asking), 0)
        direct = [p for p in direct if p.start >= first or not self._sets_the_scene(p)]
        strange = [phrase for phrase in self._phrases if self._is_strange(phrase, bool(direct))]
        if direct or strange:
            return {*direct, *strange}
        told = [phrase for phrase in named if not self._describes(phrase)]
        return set(told[:1] if told or self._has_subject else named[:1])

    def _sets_the_scene(self, phrase: Phrase) -> bool:
        """ "A descarga não para de correr" comes before the question, and is not part of it."""
        if phrase.amount and not phrase.amount.implied:
            return False
        introduced = phrase.amount or words().is_determiner(self._at(phrase.start - 1).word)
        following = self._at(phrase.span.stop).word
        asked = (
            following in ("e", "quanto", "voces", "?!") or self._at(self._lead(phrase)).word == "e"
        )
        return bool(introduced) and not asked and not self._edits

    def _is_named(self, phrase: Phrase) -> bool:
        if (
            self._at(phrase.start).measure
            and self._at(phrase.start - 1).word == "de"
            and not phrase.amount
        ):
            return False  # "de 4 tomadas"
        for place in phrase.span:
            if self._at(place).role in (Role.NOUN, Role.LINK):
                return self._at(place).role is Role.NOUN
        return False

    def _is_figure_of_speech(self, phrase: Phrase) -> bool:
        """ "O contato" is no relay part in a message that shops for nothing."""
        lone = len(phrase.span) == 1 and self._at(phrase.span.start).word in words().doubtful
        chats = len(self._message.pieces) > _SHORT and not self._message.has("shopping")
        return lone and chats and not (phrase.amount or self._edits)

    def _is_brand(self, phrase: Phrase) -> bool:
        """A brand that is also slang for a product, after another product, is that one's brand."""
        said = tuple(stem(self._at(place).word) for place in phrase.span)
        return said in BRANDS and not phrase.amount and self._at(self._lead(phrase)).word != "e"

    def _is_packaging(self, phrase: Phrase) -> bool:
        """The "a barra de 6 m" that follows a pipe."""
        rest = [self._at(place).role for place in phrase.span[1:]]
        sized = all(role in (Role.LINK, Role.MEASURE) for role in rest)
        sized = sized and bool(rest or self._at(phrase.start - 1).word in ("o", "a", "cada", "por"))
        counted = phrase.amount and not phrase.amount.implied
        joined = self._at(self._lead(phrase)).word == "e" or self._message.starts_line(phrase.start)
        return sized and self._is_counter(phrase.span.start) and not counted and not joined

    def _is_strange(self, phrase: Phrase, others: bool) -> bool:
        """A name that is no noun of the trade, in a place where only a product can be."""
        head = self._at(phrase.span.start)
        if not phrase.span or head.role not in (Role.UNKNOWN, Role.QUALIFIER, Role.EVERYDAY):
            return False
        counted = phrase.amount is not None and not phrase.amount.implied
        own_line = counted and self._message.starts_line(phrase.start)
        stands_alone = len(phrase.span) > 2 and (own_line if others else not self._has_subject)
        if self._is_named(phrase) or (self._is_variety(phrase.span.start) and not stands_alone):
            return False
        place = self._lead(phrase)
        if others:
            on_a_line = self._at(phrase.start - 1).role is Role.BREAK and len(self._phrases) > 2
            lined = on_a_line and any(self._at(at).measure for at in phrase.span)
            return head.role is not Role.EVERYDAY and (counted or lined)
        before = {place + 1, place} if self._at(place).word in _OF else {place + 1}
        followed = self._at(phrase.span.stop).word in ("tem", "quanto", "voces")
        asked = counted or followed or bool(before & self._message.ends("buying"))
        if head.role is Role.EVERYDAY:
            bare = place + 1 == phrase.start and self._at(phrase.span.stop).role is Role.BREAK
            return self._at(place).word == "vende" or (
                self._at(place).word == "tem" and bare and not self._has_subject
            )
        return asked and not (self._has_subject and self._describes(phrase))

    def _lead(self, phrase: Phrase) -> int:
        """The place of the word before the phrase and its determiners."""
        place = phrase.start - 1
        while words().is_determiner(self._at(place).word) and phrase.start - place < _MOST_HINTS:
            place -= 1
        return place

    def _describes(self, phrase: Phrase) -> bool:
        """Whether it tells a use or a kind: "pra pia", "a de cano", "pra cortar piso"."""
        place = self._lead(phrase)
        lead, before = self._at(place), self._at(place - 1)
        if lead.word in words().purpose or lead.word in ("com", "sem"):
            return not phrase.amount or phrase.amount.implied
        if lead.role is Role.VERB:
            return before.word == "para"
        fronted = before.word == "e" or self._at(phrase.span.stop).word in (
            "tem",
            "quanto",
            "quantos",
        )
        if lead.word not in _OF or (fronted and lead.word != "de"):
            return False
        table = words()
        opens = before.role is not Role.PLAIN or before.word in ("e", "eh", "tem", "ser", "for")
        return opens or table.is_determiner(before.word)

    def _in_story(self, phrase: Phrase) -> bool:
        place = self._lead(phrase)
        lead = self._at(place)
        if lead.role is Role.VERB or lead.word == "tenho":
            return True
        if phrase.amount and not phrase.amount.implied:
            return False
        if self._message.has("correct", "remove") and lead.word in (
            "pelo",
            "pela",
            "do",
            "da",
            "sem",
        ):
            return False
        if any(self._at(at).word in words().possessive for at in range(place + 1, phrase.start)):
            return True
        if self._at(place - 1).word == "voltando":
            return False
        after = phrase.span.stop + (self._at(phrase.span.stop).word in ("ta", "ja", "aqui"))
        told = self._at(after).role is Role.VERB and place + 1 not in self._asking
        return self._describes(phrase) or (told and self._at(phrase.start - 1).word in ("o", "a"))

    def _want(self, phrase: Phrase) -> Want:
        before = self._at(phrase.start - 1).word
        counted = self._at(phrase.span.start - 1).word
        determiner = next((w for w in (counted, before) if words().is_determiner(w)), "")
        if before in ("do", "da", "no", "na") and not determiner:
            determiner = "o"
        if self._at(phrase.span.stop).word in ("desse", "mesmo"):
            determiner = "desse"
        name = self._message.said(phrase.span)
        hints = [phrase.container] if phrase.container in words().sized_containers else []
        return Want(name, phrase.start, phrase.span.stop, phrase.amount, determiner, hints=hints)

    def _is_another(self, phrase: Phrase, last: Want) -> bool:
        """ "3 de 25 e 2 de 32" and "de 100 e de 50" name a second size of the same product."""
        if len(last.changes) > _MOST_HINTS or self._is_named(phrase) or not self._firm(phrase):
            return False
        if phrase.amount and last.amount and not phrase.amount.implied:
            return not self._message.has("correct")
        place = self._lead(phrase)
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
        if phrase.amount and not self._in_story(phrase):
            replaces = want.amount is None or want.amount.implied or self._message.has("correct")
            want.amount = phrase.amount if replaces and not self._is_named(phrase) else want.amount
        if not phrase.span:
            return want
        said = self._message.said
        describes = self._is_brand(phrase) or not self._is_named(phrase)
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
        if not self._is_named(phrase):
            if any(self._at(place).measure for place in phrase.span) or not phrase.span:
                self._attach(phrase, want)
        elif self._at(phrase.start - 1).word in words().possessive:
            want.hints.append(self._message.said(phrase.span))
        elif stem(self._at(phrase.span.start).word) == stem(fold(want.name).split()[0]):
            self._attach(phrase, want)

    def _is_purpose(self, phrase: Phrase) -> bool:
        lead = self._at(self._lead(phrase))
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
        own = any(self._at(at).measure for at in range(want.start, want.end)) and not want.amount
        unit = measure.unit
        of_the_job = unit is not None and (unit.dimension in _OF_THE_JOB or unit.symbol == "m")
        return not (own or of_the_job or measure.place or self._follows_everyday(phrase))

    def _is_counter(self, place: int) -> bool:
        return self._counting.is_counter(self._at(place).word)

    def _firm(self, phrase: Phrase) -> bool:
        """Whether it holds a measure, a colour, a brand or the like, which must not be dropped."""
        return any(self._at(place).measure or self._is_variety(place) for place in phrase.span)

    def _is_variety(self, place: int) -> bool:
        piece = self._at(place)
        if piece.role not in NAMING or piece.measure:
            return False
        stated = describe(Row("", f"produto {piece.word}")).attributes
        return bool(stated) or stem(piece.word) in CONTRASTS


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
