"""Which of a message's product phrases are asked for, and which only tell the story."""

import re

from agent.counting import Counting
from agent.understanding.message import Message
from agent.understanding.phrases import Phrase
from agent.understanding.pieces import NAMING, Role
from agent.understanding.vocabulary import words
from catalog.describe import describe
from catalog.lexicon import BRANDS, stem
from catalog.product import Row
from catalog.varieties import CONTRASTS

_OF = ("de", "do", "da", "dos", "das")
_JOINING = frozenset({"e", "ou", "mais", "tambem"})
_STRANGE = (Role.UNKNOWN, Role.QUALIFIER, Role.EVERYDAY)
_PARTICIPLE = re.compile(r"\w{4,}[ai]d[oa]s?")
_SHORT = 4  # pieces

Series = list[Phrase]  # "cimento, areia e brita"


class Story:
    def __init__(self, message: Message, counting: Counting, *, has_subject: bool) -> None:
        self._message, self._at = message, message.at
        self._counting, self._has_subject = counting, has_subject
        self._asking = message.ends("asking") - message.ends("lacking")
        self._past_asking = {span.start: span.stop for span in message.find("asking")}

    def asked(self, phrases: list[Phrase], *, edits: bool) -> set[Phrase]:
        """What stands beside a question or has a quantity; failing that, what was named last."""
        named = self._products(phrases, edits=edits)
        direct = [phrase for phrase in named if not self.is_told(phrase)]
        strange = [p for p in phrases if self._is_strange(p, phrases, among=bool(direct))]
        series = self._series(sorted([*direct, *strange], key=lambda phrase: phrase.start))
        if chosen := [each for each in series if edits or self._is_asked(each)]:
            # What follows a question is still part of it; only what leads up to it is not.
            return {p for each in series for p in each if p.start >= chosen[0][0].start}
        told = [phrase for phrase in named if not self.describes(phrase)]
        if not told and not series:
            return set() if self._has_subject else set(named[:1])
        last = max([*series, *([phrase] for phrase in told)], key=lambda each: each[-1].start)
        meant = not series or self._is_missed(last[0]) or self._is_asked(last)
        return set(last if meant else series[-1])

    def _products(self, phrases: list[Phrase], *, edits: bool) -> list[Phrase]:
        named = [phrase for phrase in phrases if self.is_named(phrase)]
        named = named[:1] + [p for p in named[1:] if not self._is_brand_of(p, named[0])]
        kept = 0 if self._has_subject and len(phrases) > 1 else 1
        named = named[:kept] + [phrase for phrase in named[kept:] if not self._is_packaging(phrase)]
        return [phrase for phrase in named if edits or not self._is_figure_of_speech(phrase)]

    def _is_brand_of(self, phrase: Phrase, first: Phrase) -> bool:
        """In "a porta tá rangendo, tem WD40?" the brand is the product."""
        asked = self.lead(phrase) + 1 in self._asking and self.is_told(first)
        return self.is_brand(phrase) and not asked

    def _series(self, phrases: list[Phrase]) -> list[Series]:
        found: list[Series] = []
        for phrase in phrases:
            if found and self._are_joined(found[-1][-1], phrase):
                found[-1].append(phrase)
            else:
                found.append([phrase])
        return found

    def _are_joined(self, first: Phrase, second: Phrase) -> bool:
        if self._message.starts_line(first.start) and self._message.starts_line(second.start):
            return True
        return all(
            piece.role not in (Role.PLAIN, Role.VERB)
            or piece.word in _JOINING
            or words().is_determiner(piece.word)
            for piece in self._message.pieces[first.span.stop : second.start]
        )

    def _is_asked(self, series: Series) -> bool:
        lead, end = self.lead(series[0]), series[-1].span.stop
        if lead + 1 in self._asking or any(phrase.counted for phrase in series):
            return True
        end += self._at(end).word == "|"
        after = self._past_asking.get(end)
        return self._at(end).word == "?!" or (after is not None and not self._names(after))

    def _names(self, place: int) -> bool:
        """Whether a product is named here, so that the "tem" before it is that product's."""
        return self._at(place + words().is_determiner(self._at(place).word)).role is Role.NOUN

    def _is_missed(self, phrase: Phrase) -> bool:
        """Whether the story says that it is lacking: "não tenho cavadeira", "tá sem broca"."""
        return self.lead(phrase) + 1 in self._message.ends("missing")

    def is_named(self, phrase: Phrase) -> bool:
        start = phrase.start
        if self._at(start).measure and self._at(start - 1).word == "de" and not phrase.amount:
            return False  # "de 4 tomadas"
        roles = (self._at(place).role for place in phrase.span)
        return next((role for role in roles if role in (Role.NOUN, Role.LINK)), None) is Role.NOUN

    def is_brand(self, phrase: Phrase) -> bool:
        """A brand that is also slang for a product, after another product, is that one's brand."""
        said = tuple(stem(self._at(place).word) for place in phrase.span)
        return said in BRANDS and not phrase.amount and self._at(self.lead(phrase)).word != "e"

    def is_variety(self, place: int) -> bool:
        """Whether the word is a colour, a brand, a material or the like."""
        piece = self._at(place)
        if piece.role not in NAMING or piece.measure:
            return False
        stated = describe(Row("", f"produto {piece.word}")).attributes
        return bool(stated) or stem(piece.word) in CONTRASTS

    def _is_figure_of_speech(self, phrase: Phrase) -> bool:
        """ "O contato" is no relay part in a message that shops for nothing."""
        lone = len(phrase.span) == 1 and self._at(phrase.span.start).word in words().doubtful
        chats = len(self._message.pieces) > _SHORT and not self._message.has("shopping")
        follows_up = self._has_subject and self.lead(phrase) == 0 and self._at(0).word == "e"
        return lone and chats and not (phrase.amount or follows_up)

    def _is_packaging(self, phrase: Phrase) -> bool:
        """The "a barra de 6 m" that follows a pipe."""
        rest = [self._at(place).role for place in phrase.span[1:]]
        sized = all(role in (Role.LINK, Role.MEASURE) for role in rest)
        sized = sized and bool(rest or self._at(phrase.start - 1).word in ("o", "a", "cada", "por"))
        joined = self._at(self.lead(phrase)).word == "e" or self._message.starts_line(phrase.start)
        holds = self._counting.is_counter(self._at(phrase.span.start).word)
        return sized and holds and not phrase.counted and not joined

    def _is_strange(self, phrase: Phrase, phrases: list[Phrase], *, among: bool) -> bool:
        """A name that is no noun of the trade, in a place where only a product can be."""
        head = self._at(phrase.span.start).role
        if not phrase.span or self.is_named(phrase) or head not in _STRANGE:
            return False
        qualifies = self._at(phrase.span.start - 1).word in ("valor", "preco", "ta")
        if qualifies and _PARTICIPLE.fullmatch(self._at(phrase.span.start).word):
            return False  # "valor aproximado", "tá empedrado"
        own_line = self._message.starts_line(phrase.start)
        alone = (phrase.counted and own_line) if among else not self._has_subject
        if self.is_variety(phrase.span.start) and not (alone and len(phrase.span) > 2):
            return False
        if among:
            sized = (
                own_line and len(phrases) > 2 and any(self._at(at).measure for at in phrase.span)
            )
            listed = phrase.counted and (own_line or sum(p.counted for p in phrases[:9]) > 1)
            return (listed and own_line) if head is Role.EVERYDAY else (listed or sized)
        place, after = self.lead(phrase), self._at(phrase.span.stop)
        lead = self._at(place).word
        if head is Role.EVERYDAY:
            bare = place + 1 == phrase.start and after.role is Role.BREAK and not self._has_subject
            return lead == "vende" or (lead == "tem" and bare)
        bought = not self._message.ends("buying").isdisjoint({place + 1, place + (lead not in _OF)})
        asked = phrase.counted or bought or after.word in ("tem", "quanto", "voces")
        return asked and not (self._has_subject and self.describes(phrase))

    def lead(self, phrase: Phrase) -> int:
        """The place of the word before the phrase and its determiners."""
        place = phrase.start - 1
        while words().is_determiner(self._at(place).word) and phrase.start - place < _SHORT:
            place -= 1
        return place

    def describes(self, phrase: Phrase) -> bool:
        """Whether it tells a use or a kind: "pra pia", "a de cano", "pra cortar piso"."""
        place, table = self.lead(phrase), words()
        lead, before = self._at(place), self._at(place - 1)
        if lead.word in ("de", "em") and place + 1 in self._asking:
            return False
        if lead.word in table.purpose or lead.word in ("com", "sem"):
            return not phrase.counted and not self._is_missed(phrase)
        if lead.role is Role.VERB or lead.word == "que":
            return before.word == "para" or (lead.word == "que" and before.role in NAMING)
        fronted = before.word == "e" or self._at(phrase.span.stop).word in ("tem", "quanto")
        if lead.word not in _OF or (fronted and lead.word != "de"):
            return False
        opens = before.role is not Role.PLAIN or before.word in ("e", "eh", "tem", "ser", "for")
        return opens or table.is_determiner(before.word)

    def is_told(self, phrase: Phrase) -> bool:
        """Whether it is something that broke, is owned, or is to be worked on."""
        place = self.lead(phrase)
        lead = self._at(place)
        if (
            phrase.counted
            and not phrase.span
            and place + 1 in self._message.ends("before_quantity")
        ):
            return False  # "levando 2"
        verb = place
        while self._at(verb).word in words().adverbs and place - verb < _SHORT:
            verb -= 1
        if self._at(verb).role is Role.VERB or lead.word == "tenho":
            return verb == place or self._at(verb).word in words().story
        edited = lead.word in ("pelo", "pela", "do", "da", "sem")
        if phrase.counted or (edited and self._message.has("correct", "remove")):
            return False
        if any(self._at(at).word in words().possessive for at in range(place + 1, phrase.start)):
            return True
        if self._at(place - 1).word == "voltando":
            return False
        after = phrase.span.stop + (self._at(phrase.span.stop).word in ("ta", "ja", "aqui"))
        acts = self._at(after).role is Role.VERB and place + 1 not in self._asking
        return self.describes(phrase) or (acts and self._at(phrase.start - 1).word in ("o", "a"))
