"""What the CRF left untagged although its form or place says what it is."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from agent.reading.cuts import Cut
from agent.reading.features import COUNT, GOODS, MONEY, Run
from agent.reading.joining import says_nothing_else
from agent.reading.labels import Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.miscounts import COUNT_MENDERS
from agent.reading.pieces import MARK, UNIT
from agent.reading.senses import sense_of
from agent.reading.series import OF
from units.registry import Dimension
from units.scanner import tokenize
from units.tokens import Measure

_Finder = Callable[[Cut, ShopLexicon], Iterator[Run]]

_FURTHEST_NOUN = 4  # pieces before the size or brand that it heads
_DATE = re.compile(r"\d\d?/\d\d")
_PHONE = re.compile(r"\d{4,5}-\d{4}")
_MONEY = re.compile(r"[$%]|rea(?:l|is)|cento", re.IGNORECASE)
_PER_CENT = re.compile(r" por ?cento", re.IGNORECASE)
_AMOUNTS = (Dimension.MONEY, Dimension.PERCENT)
# Metres, litres and kilos are as often the job's. These are always a product's.
_SIZE_UNITS = ("mm", "mm2", "pol", "polegada", "polegadas", "w", "cv", "v")


def with_figures(line: Cut, lexicon: ShopLexicon) -> Cut:
    """Set right the phones, dates, money, codes and counts."""
    runs = [
        run
        for run in line.runs
        if not _PHONE.match(words := line.words(run.first, run.after)) or lexicon.is_code(words)
    ]
    line = line.recut([run for run in runs if not _is_a_date(run, line)])
    codes = (_over(GOODS, *place, line) for place in lexicon.codes_in(line.laid.text))
    for run in (*_money(line), *codes):
        line = line.overlaid([run])
    return _overlaid(line, lexicon, COUNT_MENDERS)


def with_strays(line: Cut, lexicon: ShopLexicon) -> Cut:
    """Give names the sizes, kinds and first words that belong to them."""
    return _overlaid(line, lexicon, (_prices, _sizes, _kinds, _corrections, _heads))


def _overlaid(line: Cut, lexicon: ShopLexicon, finders: Iterable[_Finder]) -> Cut:
    for find in finders:
        for run in list(find(line, lexicon)):
            line = line.overlaid([run])
    return line


def _is_a_date(run: Run, line: Cut) -> bool:
    """ "Responder até 18/08" sets no budget, and "vem dia 9" no quantity."""
    if run.label == COUNT:
        lead = [piece.text for piece in line.pieces[max(run.first - 2, 0) : run.first]]
        return lead[1:] == ["dia"] and lead[0] not in ("bom", "por", "buen")
    return run.label == MONEY and bool(_DATE.match(line.laid.text, line.pieces[run.first].start))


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
            if all(run.label in (COUNT, Tag.COUNTER, MONEY) for run in held):
                yield money
            for name in (run for run in line.runs if run.label == GOODS and not percent):
                is_price = token.unit and token.unit.dimension is Dimension.MONEY
                if is_price and name.first < money.first and name.after == money.after:
                    yield from (name._replace(after=money.first), money)


def _prices(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """ "Pia de 1,20 por 149,90" ends in a price, unless the shop has such a size."""
    for run in (run for run in line.runs if run.label == GOODS and run.after - run.first > 2):
        link, figure = line.pieces[run.after - 2 : run.after]
        may_be_price = link.text == "por" and figure.shape == "#price"
        if may_be_price and not lexicon.finds(line.words(run.first, run.after)):
            yield from (run._replace(after=run.after - 2), Run(MONEY, run.after - 1, run.after))


def _sizes(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """A measure is never dropped: "tem cadeado? preciso de um de 37mm"."""
    for name, figure in pairwise(line.runs):
        if name.label == GOODS and _is_its_size(name, figure, line, lexicon):
            yield name._replace(after=figure.after)
    free = line.free
    for at in free:
        unit = line.pieces[at + 1] if at + 1 in free else None
        goods = [run for run in line.runs if run.label == GOODS and run.after <= at]
        if not (goods and unit and unit.shape == UNIT):
            continue
        has_noun = any(kind.endswith("noun") for kind in line.kinds[goods[-1].after : at])
        if unit.text in _SIZE_UNITS and not has_noun:
            yield Run(GOODS, at, at + 2)


def _is_its_size(name: Run, figure: Run, line: Cut, lexicon: ShopLexicon) -> bool:
    """ "Placa de 2,40" offers no price, where the shop has such a size."""
    gap, words = line.between(name, figure), line.words(name.first, figure.after)
    is_counted = any(run[:2] == (Tag.COUNTER, figure.after) for run in line.runs)
    if figure.label == COUNT and gap == ["de"] and not is_counted:  # "rolo de lã de 23 bandeja"
        return lexicon.finds(words)
    if figure.label != MONEY or _MONEY.search(words):
        return False
    if gap == ["por"] and line.pieces[name.after - 1].is_figure and not lexicon.has_noun(words):
        return True  # "a de 1 por 1,50"
    is_bare = line.words(*figure[1:]).isdecimal() and gap in ([], ["a"])
    return (is_bare or ("de" in gap[-1:] and not gap[2:])) and lexicon.finds(words)


def _kinds(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """ "Lixa 80 da Norton" is one product, where it has rows."""
    for name, kind in pairwise(() if line.has(Tag.EACH) else line.runs):
        gap = line.between(name, kind) if name.label == kind.label == GOODS else []
        words = line.words(name.first, kind.after)
        is_maker = gap == ["da"] and kind.after - kind.first == 1 and kind is line.runs[-1]
        if gap in (["da"], ["de"], ["do"]) and lexicon.finds(words, whole=not is_maker):
            yield name._replace(after=kind.after)


def _corrections(line: Cut, _: ShopLexicon) -> Iterator[Run]:
    """After "peraí", a last figure is the quantity, and one behind "de" is the size."""
    pieces = line.pieces
    words = [at for at in line.free if pieces[at].shape != MARK] if line.has(COUNT) else []
    for cue, at in pairwise(words):
        if sense_of(pieces[cue].text) != "mistake":
            continue
        if pieces[at].is_figure and at == len(pieces) - 1:
            yield Run(COUNT, at, at + 1)
        elif pieces[at].text in OF and at + 1 in words and pieces[at + 1].is_figure:
            yield Run(GOODS, at + 1, at + 2)


def _heads(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """The 23 of "rolo de lã de 23" is no count, and "passa fio" is no wire."""
    for place, run in enumerate(line.runs):
        is_size = run.label == COUNT and run.first > 0 and line.pieces[run.first - 1].text == "de"
        is_headless = not any(kind.endswith("noun") for kind in line.kinds[run.first : run.after])
        free_from = max(line.runs[place - 1].after if place else 0, run.first - _FURTHEST_NOUN)
        for at in range(free_from, run.first) if is_size or run.label == GOODS else ():
            words = line.words(at, run.after)
            if line.pieces[at + 1].text in ("o", "a", "os", "as"):  # a verb: "tira a cola"
                continue
            is_noun = is_headless and line.kinds[at].endswith("noun")
            is_loose = not says_nothing_else(at, run.first, line) or is_size
            if lexicon.finds(words, whole=is_loose) if is_noun else lexicon.opens_a_name(words):
                yield Run(GOODS, at, run.after)
                break
