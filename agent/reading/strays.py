"""What the CRF left untagged although its form or place says what it is."""

import re
from collections.abc import Iterator
from itertools import pairwise

from agent.reading import closed
from agent.reading.cuts import Cut
from agent.reading.features import COUNT, GOODS, MONEY, Run
from agent.reading.labels import Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.pieces import UNIT
from units.registry import Dimension
from units.scanner import tokenize
from units.tokens import Measure

_CODE_WORDS = ("codigo", "cod", "sku", "ref", "ean")
_JOINTS = ([","], ["e"], *(["e", word] for word in ("o", "a", "os", "as", "de", "do", "da")))
_FURTHEST_NOUN = 4  # pieces before the size or brand that it heads
_PHONE = re.compile(r"\d{4,5}-\d{4}")
_MONEY = re.compile(r"[$%]|rea(?:l|is)|cento", re.IGNORECASE)
_PER_CENT = re.compile(r" por ?cento", re.IGNORECASE)
_AMOUNTS = (Dimension.MONEY, Dimension.PERCENT)
# Metres, litres and kilos are as often the job's. These are always a product's.
_SIZE_UNITS = ("mm", "mm2", "pol", "polegada", "polegadas", "w", "cv", "v")


def with_strays(line: Cut, lexicon: ShopLexicon) -> Cut:
    runs = [
        run
        for run in line.runs
        if not _PHONE.match(words := line.words(run.first, run.after)) or lexicon.is_code(words)
    ]
    line = line.recut(runs)
    for run in (*_money(line), *_codes(line, lexicon)):
        line = _with(line, run)
    for find in (_counters, _sizes, _goods, _spoken_sizes, _heads):
        for run in list(find(line, lexicon)):
            line = _with(line, run)
    return line


def _with(line: Cut, new: Run) -> Cut:
    others = [run for run in line.runs if run.after <= new.first or run.first >= new.after]
    return line.recut([*others, new])


def _over(label: str, start: int, end: int, line: Cut) -> Run:
    first = sum(piece.end <= start for piece in line.pieces)
    return Run(label, first, sum(piece.start < end for piece in line.pieces))


def _money(line: Cut) -> Iterator[Run]:
    """What is written as money or as a percentage is never a count."""
    text = line.laid.text
    for token in tokenize(text, spoken=True) if _MONEY.search(text) else ():
        percent = _PER_CENT.match(text, token.end)
        if isinstance(token, Measure) and (
            percent or (token.unit and token.unit.dimension in _AMOUNTS)
        ):
            money = _over(MONEY, token.start, percent.end() if percent else token.end, line)
            held = (r for r in line.runs if r.first < money.after and r.after > money.first)
            if all(run.label in (COUNT, Tag.COUNTER) for run in held):
                yield money


def _codes(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    text = line.laid.text
    for piece in line.pieces[:-1]:
        if piece.text in _CODE_WORDS:
            code = text[piece.end :].lstrip(" .:").partition(" ")[0].rstrip("?,.")
            if code and lexicon.finds(f"cod {code}"):
                yield _over(GOODS, piece.start, text.index(code, piece.end) + len(code), line)


def _counters(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    counts = {run.after for run in line.runs if run.label == COUNT}
    for at in line.free:
        word = line.pieces[at].text
        if word == "duzia" and not counts:
            yield Run(COUNT, at - (line.pieces[at - 1].text in ("uma", "meia")), at + 1)
        elif at in counts and lexicon.is_counter(word) and not line.kinds[at].endswith("noun"):
            yield Run(Tag.COUNTER, at, at + 1)
    for run, following in zip(line.runs, [*line.runs[1:], None], strict=False):
        if run.label != Tag.COUNTER or not lexicon.has_noun(word := line.words(*run[1:])):
            continue
        # In "7 automático de caixa d'água" nothing counts: the word is the product's own noun.
        is_counter = lexicon.is_counter(line.pieces[run.first].text)
        if following and following.label == GOODS:
            if not is_counter and lexicon.finds(line.words(run.first, following.after), whole=True):
                yield Run(GOODS, run.first, following.after)
        elif not line.has(GOODS) and lexicon.finds(word) and run.after < len(line.pieces):
            yield Run(GOODS, run.first, run.after)


def _sizes(line: Cut, _: ShopLexicon) -> Iterator[Run]:
    """A measure is never dropped: "tem cadeado? preciso de um de 37mm"."""
    free = line.free
    for at in free:
        unit = line.pieces[at + 1] if at + 1 in free else None
        goods = [run for run in line.runs if run.label == GOODS and run.after <= at]
        if not (goods and unit and unit.shape == UNIT):
            continue
        gap = [piece.text for piece in line.pieces[goods[-1].after : at]]
        is_described = gap[1:] == ["de"] and closed.value_of("sort", gap[0])  # "grande de 25m"
        has_noun = any(kind.endswith("noun") for kind in line.kinds[goods[-1].after : at])
        if (unit.text in _SIZE_UNITS or is_described) and not has_noun:
            yield Run(GOODS, at, at + 2)


def _goods(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """A noun after a count, or in a series with other goods, is goods if the shop has it."""
    texts = [piece.text for piece in line.pieces]
    counted = {run.after for run in line.runs if run.label in (COUNT, Tag.COUNTER)}
    named = {run.first for run in line.runs if run.label == GOODS}
    for at in line.free:
        is_counted = not named and at - (texts[at - 1] == "de") in counted
        in_series = not counted and any(texts[at + 1 : first] in _JOINTS for first in named)
        is_noun = line.kinds[at].endswith("noun")
        if (is_counted or in_series) and is_noun and lexicon.finds(texts[at]):
            yield Run(GOODS, at, at + 1)


def _heads(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """The 23 of "rolo de lã de 23" is no count, and "passa fio" is no wire."""
    for place, run in enumerate(line.runs):
        is_size = run.label == COUNT and run.first > 0 and line.pieces[run.first - 1].text == "de"
        is_headless = not any(kind.endswith("noun") for kind in line.kinds[run.first : run.after])
        free_from = max(line.runs[place - 1].after if place else 0, run.first - _FURTHEST_NOUN)
        for at in range(free_from, run.first) if is_size or run.label == GOODS else ():
            words = line.words(at, run.after)
            is_noun = is_headless and line.kinds[at].endswith("noun")
            if lexicon.finds(words, whole=True) if is_noun else lexicon.opens_a_name(words):
                yield Run(GOODS, at, run.after)
                break


def _spoken_sizes(line: Cut, _: ShopLexicon) -> Iterator[Run]:
    """In "esmalte de novecentos e cinco lixas" the "e" parts a size from a count."""
    for goods, count in pairwise(line.runs):
        texts = [piece.text for piece in line.pieces[count.first : count.after]]
        is_pair = (goods.label, count.label) == (GOODS, COUNT)
        if is_pair and line.between(goods, count) == ["de"] and "e" in texts[1:-1]:
            joint = count.after - 1 - texts[::-1].index("e")
            yield Run(GOODS, goods.first, joint)
            yield Run(COUNT, joint + 1, count.after)
