"""After a lookup, which words are a size or kind of the product, whatever they were tagged."""

import re

from agent.conversation.context import Subject
from agent.reading import closed
from agent.reading.labels import Intent, Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.pieces import CODE, pieces_of
from agent.reading.reading import UNSURE, Reading
from agent.reading.senses import NEVER_GOODS, sense_of
from agent.resolving.mending.size_or_count import ASKS_FOR_ONE, count_as_size, is_a_near_size
from agent.resolving.phrases import confirms, is_variant
from agent.tools.details import topic_of
from agent.turns.scene import Scene
from agent.turns.turn import Act
from sales.meant import SIZE_WORDS
from units.scanner import measures_in

_CALLS_A_PERSON = (Act.DISCOUNT, Act.PERSON, Act.CLOSE)
_LEAD_INS = {"e", "o", "a", "eh"}
_THE_ONE = re.compile(r"\b[oa]s? d[eao]$")
_IS_OF = re.compile(r" (?:é|eh) de (.+)")


def as_its_kind(reading: Reading, subject: Subject, scene: Scene) -> list[Span]:
    """Return the spans as sizes or kinds of the product, where its rows show that they are."""
    lexicon, spans = scene.reader.lexicon, reading.spans
    if not spans:
        return _untagged_kind(reading, subject, lexicon)
    if [span.tag for span in spans] == [Tag.VARIANT, Tag.ASKED] and "?" not in reading.text:
        gives_a_reason = not {"que", "porque"}.isdisjoint(reading.before(spans[1]))
        return [spans[0]] if gives_a_reason else []
    are_kinds = all(span.tag in (Tag.VARIANT, Tag.ASKED) for span in spans[1:])
    if are_kinds and is_a_near_size(spans[0].text, reading, subject, lexicon):
        return [spans[0]._replace(tag=Tag.VARIANT), *spans[1:]]
    if next((span.tag for span in spans if span.tag is not Tag.VARIANT), None) is Tag.QUANTITY:
        return count_as_size(reading, subject, scene)
    kind = _LoneSpan(reading, subject, lexicon).retagged() if len(spans) == 1 else None
    return [kind] if kind else []


def _untagged_kind(reading: Reading, subject: Subject, lexicon: ShopLexicon) -> list[Span]:
    """As in "aqui a luz é 220". What "a da Crown" points to is a kind, with or without rows."""
    words = [s for s in reading.loose if s.tag is Tag.MORE_ABOUT and not lexicon.is_counter(s.text)]
    if reading.intent.act is Act.FOLLOW_UP:
        for span in words:
            if _THE_ONE.search(" ".join(reading.before(span))) and not topic_of(span.text):
                return [span._replace(tag=Tag.VARIANT)]
    names_one = reading.figures or any(lexicon.is_brand(span.text) for span in reading.loose)
    picks = reading.intent is Intent.PICK or (reading.intent is Intent.DETAIL and names_one)
    is_open = reading.confidence < UNSURE and reading.intent.act is not Act.POLICY
    for span in (*reading.stated_figures(), *words) if picks or is_open else ():
        if confirms(span.text, span.text, subject.phrase, lexicon):
            return [span._replace(tag=Tag.VARIANT)]
    return []


class _LoneSpan:
    """A message's only span. Each method returns it with its true tag, or None to leave it."""

    def __init__(self, reading: Reading, subject: Subject, lexicon: ShopLexicon) -> None:
        self._reading, self._subject, self._lexicon = reading, subject, lexicon
        self._span = span = reading.spans[0]
        self._words, self._lead = span.text, reading.before(span)

    def retagged(self) -> Span | None:
        tag = self._span.tag
        if tag in (Tag.VARIANT, Tag.PRODUCT) and (told := _IS_OF.search(self._words)):
            return self._kind(told[1])  # "meu cano é de 32"
        if tag in (Tag.VARIANT, Tag.OPTION):
            return self._variant()
        if tag is Tag.PRODUCT:
            return self._product()
        if tag in (Tag.EXCLUDED, Tag.REMOVE) and "sem" in self._lead[-2:]:
            return self._kind(f"sem {self._words}") or self._span._replace(tag=Tag.EXCLUDED)
        return self._question() if tag in (Tag.OFFER, Tag.ASKED) else None

    def _kind(self, words: str) -> Span | None:
        is_stated = words and confirms(words, words, self._subject.phrase, self._lexicon)
        return self._span._replace(tag=Tag.VARIANT, text=words) if is_stated else None

    def _variant(self) -> Span | None:
        words, span, intent = self._words, self._span, self._reading.intent
        if span.tag is Tag.VARIANT and closed.value_of("sort", words):  # "o pequeno"
            plain = SIZE_WORDS.get(closed.order_in(words), "")  # of "grandona"
            named = self._kind(plain) if words.startswith(plain[:4]) else None
            return None if self._kind(words) else named or span._replace(tag=Tag.SORT)
        if intent.act is Act.FOLLOW_UP and topic_of(words) and not measures_in(words):
            is_a_kind = any(map(self._lexicon.role, closed.standard(words).split())) and self._kind(
                words
            )
            return None if is_a_kind else span._replace(tag=Tag.ASKED)  # "e a grossura?"
        is_misread = self._reading.confidence < UNSURE and intent.act in _CALLS_A_PERSON
        return span if span.tag is Tag.VARIANT and is_misread else None

    def _product(self) -> Span | None:
        words, lead, lexicon = self._words, self._lead, self._lexicon
        if _THE_ONE.search(" ".join(lead)) and (kind := self._kind(words)):
            return kind
        if self._reading.intent is Intent.DETAIL and measures_in(words):
            pack, _, size = words.partition(" ")  # "esse preço é do pote de 5 kg?"
            is_asked = lexicon.is_counter(pack) and not (self._kind(size) or lexicon.finds(words))
            return self._span._replace(tag=Tag.ASKED, text=size) if is_asked else None
        if self._reading.intent not in (Intent.LOOKUP, Intent.ORDER):
            return None
        # After sandpaper, "e de ferro?" and "e a número 80?".
        is_elliptic = lead[-1:] in (["de"], ["para"]) and set(lead[:-1]) <= _LEAD_INS
        is_elliptic = is_elliptic or closed.standard(words).startswith("numero ")
        is_answer = len(self._subject.listed) > 1 and words == self._reading.text and " " in words
        return self._kind(words) if is_elliptic or is_answer else None

    def _question(self) -> Span | None:
        """ "150 tem?" and "vermelho?" ask for a kind, as does "prefiro a que vem com cabo"."""
        words, lead, text = self._words, self._lead, self._reading.text
        if lead[-1:] == ["com"] and "que" in lead and "?" not in text:
            return self._kind(words)
        said = closed.standard(text.replace(words, "")).split()
        others = {word for word in said if sense_of(word) not in NEVER_GOODS}
        answers = len(self._subject.listed) > 1 and "eh" in lead
        is_told = (answers and "?" not in text) or self._reading.confidence < UNSURE
        is_pointed_to = lead[-2:] in (["o", "de"], ["a", "de"])
        if topic_of(words) or not (others <= ASKS_FOR_ONE or is_told or is_pointed_to):
            return None
        is_grade = not said and [piece.shape for piece in pieces_of(words)] == [CODE]
        is_its_kind = is_grade or is_variant(words, self._subject.phrase, self._lexicon)
        return self._span._replace(tag=Tag.VARIANT) if is_its_kind else None
