"""What goods take from those before them: "da mesma bitola", "a mesma quantidade"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, takewhile

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.mentions import Count, Mention
from agent.reading.reading import Reading
from agent.reading.senses import senses_in
from agent.resolving.targets import lines_named, terms
from agent.turns.scene import Scene
from sales.lines import Line, LineStatus
from units.amounts import Quantity
from units.scanner import measures_in

_CUE = re.compile(r"\bmesm[oa]s?\b|\bcada (?:medida|bitola|tamanho)", re.IGNORECASE)
_THE_SAME = (" mesmo ", " mesma ")


def with_the_same(reading: Reading, scene: Scene, context: Context) -> Reading:
    mentions = _with_shared_size(reading, scene)
    if same := closed.value_in("same", reading.text):
        cue = _CUE.search(reading.text)
        start = cue.start() if cue else len(reading.text)
        if same == "size":
            mentions = _with_same_size(mentions, start, reading, context)
        elif same == "count" and "swap" not in senses_in(reading.text):
            in_view = context.subject if context.is_browsing and not mentions else None
            mentions = [Mention(Tag.PRODUCT, in_view.phrase)] if in_view else mentions
            mentions = _with_same_count(mentions, start, scene, context)
            is_new = all(mention.tag is Tag.PRODUCT for mention in mentions)
            reading = reading.meaning(Intent.ORDER) if mentions and is_new else reading
    return replace(reading, mentions=tuple(_with_same_goods(mentions, reading.text, scene)))


def _size_in(words: str) -> str:
    sizes = measures_in(words)
    return words[sizes[0].start : sizes[-1].end] if sizes else ""


def _with_shared_size(reading: Reading, scene: Scene) -> list[Mention]:
    """In "porca e arruela 3/8, 40 de cada" the size is of both, if the first one needs it."""
    mentions = list(reading.mentions)
    for at, (bare, sized) in reversed(list(enumerate(pairwise(mentions)))):
        is_pair = bare.tag is sized.tag is Tag.PRODUCT and bare.count and bare.count == sized.count
        if is_pair and not _size_in(bare.words) and (size := _size_in(mentions[at + 1].words)):
            waits = scene.fill([Line(bare.words, Decimal(1))])[0].status is LineStatus.CHOICE
            if waits and scene.reader.lexicon.finds(words := f"{bare.words} {size}"):
                mentions[at] = replace(bare, words=words)
    return mentions


def _with_same_size(
    mentions: list[Mention], cue: int, reading: Reading, context: Context
) -> list[Mention]:
    """The goods before the cue take the size of those before them, or else of those in view."""
    named = [
        m
        for m in mentions
        if m.start < cue and (m.tag in (Tag.PRODUCT, Tag.VARIANT) or (m.tag and m.count))
    ]
    takers = list(takewhile(lambda m: not _size_in(m.words), reversed(named)))
    takers = takers if len(takers) < len(named) else takers[:1]
    earlier = named[: len(named) - len(takers)]
    series = list(takewhile(lambda m: m.tag is Tag.VARIANT, reversed(earlier)))
    givers = earlier[-len(series) - 1 :] if "cada" in reading.text.lower() else earlier[-1:]
    last = context.subject if context.is_browsing else context.line
    in_view = [each.phrase for each in (*context.lines[-1:], last) if each]
    phrases = [giver.words for giver in givers] or in_view[-1:]
    sizes = list(filter(None, map(_size_in, phrases)))
    sized: list[Mention] = []
    for mention in mentions:
        if sizes and mention in takers:
            name = closed.without("same", mention.words)
            sized += (replace(mention, words=f"{name} de {size}") for size in sizes)
        else:
            sized.append(mention)
    return sized


def _with_same_count(
    mentions: list[Mention], cue: int, scene: Scene, context: Context
) -> list[Mention]:
    """Uncounted goods take the count of the line that is named, or else the last one given."""
    lines, count = list(context.lines), None
    for mention in (m for m in mentions if m.start > cue and not m.count and mentions[1:]):
        if places := lines_named(mention.words, scene.index, context):
            lines, mentions = [context.lines[places[0]]], [m for m in mentions if m is not mention]
    if lines and lines[-1].quantity:
        count = Count(str(lines[-1].quantity), Quantity(lines[-1].quantity))
    counted = []
    for mention in mentions:
        count = mention.count or count
        is_open = mention.tag is Tag.PRODUCT and not mention.count and count
        counted.append(replace(mention, count=count) if is_open else mention)
    return counted


def _with_same_goods(mentions: Sequence[Mention], text: str, scene: Scene) -> list[Mention]:
    """After "fio 4mm azul", "o mesmo fio em verde" is of 4 mm too."""
    whole = list(mentions[:1])
    for mention in mentions[1:]:
        noun, _, rest = mention.words.partition(" ")
        is_meant = any(f"{same}{noun}" in text[mention.start - 7 :] for same in _THE_SAME)
        akin = [m.words for m in whole if is_meant and terms(m.words)[:1] == terms(noun)]
        words = scene.index.changed(akin[-1], rest) if akin and rest else mention.words
        whole.append(replace(mention, words=words))
    return whole
