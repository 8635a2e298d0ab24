"""Telling a question about a product's detail from a question for a product."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from agent.reading import closed
from agent.reading.labels import Intent, Span, Tag
from agent.reading.mentions import Mention
from agent.reading.reading import Reading, Scored
from agent.reading.senses import sense_of
from agent.resolving.targets import terms
from agent.tools.details import PRICE, STOCK, topic_of
from agent.turns.scene import Scene

_HOW_MUCH = re.compile(r"\w+ quando$|\b(?:quantos?|qual)(?: (?!(?:ta|eh|sai|custa)\b)\w+){1,2}")
_SO_MUCH = ("yields", "quanto")  # "pesa quanto?"


def with_its_question(reading: Reading, scene: Scene) -> Reading:
    """ "Quanto rende a tinta?" asks a detail of one product."""
    first, last = reading.mentions[0], reading.mentions[-1]
    if reading.intent is not Intent.LOOKUP or reading.tagged(Tag.ASKED):
        return reading
    rest = f"{reading.text[: first.start]} {reading.text[last.end :]}"
    if not (detail := _detail_in(rest, scene.reader.lexicon.is_counter)):
        return reading
    asked = Span(Tag.ASKED, detail, last.end, last.end)
    scores = (Scored(Intent.DETAIL, reading.confidence),)
    return replace(reading, scores=scores, spans=(*reading.spans, asked))


def _detail_in(rest: str, is_counter: Callable[[str], bool]) -> str:
    """Return the attribute beside a question's word: "quanto de diâmetro", "vence quando"."""
    said = closed.standard(rest)
    words = " ".join(_HOW_MUCH.findall(said)).split()
    words += (word for word, then in pairwise(said.split()) if (sense_of(word), then) == _SO_MUCH)
    details = (word for word in words if topic_of(word) not in ([], [PRICE], [STOCK]))
    # "Quanto o metro?" asks the price, and "quantos metros?" the length.
    return next((word for word in details if "quantos" in words or not is_counter(word)), "")


def asks_for_goods(reading: Reading, scene: Scene) -> Reading:
    """ "Tem furadeira?" asks for a product, where "tem garantia?" asks about the last one."""
    lexicon, words = scene.reader.lexicon, reading.tagged(Tag.ASKED)[0].text
    is_named = len(terms(words)) == 1 or lexicon.finds(words, whole=True)
    is_goods = lexicon.starts_with_noun(words) and is_named and not topic_of(words)
    lead = reading.before(reading.tagged(Tag.ASKED)[0])
    is_its_part = "com" in lead[-2:] or lead[-1:] in (["de"], ["na"], ["no"])
    is_its_part |= closed.value_in("same", reading.text) == "owner" and "tem" not in lead
    if not is_goods or reading.mentions or is_its_part:
        return reading
    mentions = (Mention(Tag.PRODUCT, words),)
    return replace(reading, scores=(Scored(Intent.LOOKUP, 1),), mentions=mentions, spans=())
