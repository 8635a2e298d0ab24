"""What the CRF left untagged although its form or place says what it is."""

import re
from collections.abc import Iterator
from itertools import pairwise

from agent.reading import closed
from agent.reading.cuts import Cut
from agent.reading.features import COUNT, GOODS, MONEY, Run
from agent.reading.joining import says_nothing_else
from agent.reading.labels import Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.pieces import CODE, MARK, SPOKEN, UNIT, WORD
from agent.reading.senses import sense_of
from agent.reading.series import OF
from units.registry import Dimension
from units.scanner import tokenize
from units.tokens import Measure

_POWERS = ("quadrado", "cubico", "corrido", "linear")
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
    codes = (_over(GOODS, *place, line) for place in lexicon.codes_in(line.laid.text))
    for run in (*_money(line), *codes):
        line = line.overlaid([run])
    for find in (
        _whole_numbers,
        _missed_items,
        _amounts_of,
        _counters,
        _sizes,
        _kinds,
        _corrections,
        _heads,
    ):
        for run in list(find(line, lexicon)):
            line = line.overlaid([run])
    return line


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
            for name in (run for run in line.runs if run.label == GOODS and not percent):
                is_price = token.unit and token.unit.dimension is Dimension.MONEY
                if is_price and name.first < money.first and name.after == money.after:
                    yield from (name._replace(after=money.first), money)


def _whole_numbers(line: Cut, _: ShopLexicon) -> Iterator[Run]:
    """A quantity is never a part of its number: not the 200 of "mil e duzentos"."""
    free, pieces = line.free, line.pieces
    for run in (run for run in line.runs if run.label == COUNT):
        first, after = run.first, run.after
        while pieces[first].goes_on and first - 1 in free:
            first -= 1
        while after in free and pieces[after].goes_on:
            after += 1
        if not pieces[first].goes_on and (first, after) != run[1:]:
            yield Run(COUNT, first, after)
    for name, count in pairwise(line.runs):  # "rg seis duas tomadas" has two numbers
        is_pair = (name.label, count.label, name.after) == (GOODS, COUNT, count.first)
        own = pieces[count.first : count.after] if is_pair else []
        if len(own) == 2 and own[0].shape == own[1].shape == SPOKEN and not own[1].goes_on:
            yield from (name._replace(after=count.first + 1), count._replace(first=count.first + 1))
    for asked, rest in pairwise(line.runs):  # "é cento e dez?"
        is_pair = (asked.label, rest.label, asked.after) == (Tag.ASKED, COUNT, rest.first)
        if is_pair and pieces[rest.first].goes_on:
            yield asked._replace(after=rest.after)
    for run in (run for run in line.runs if run.label == Tag.COUNTER):
        following = pieces[run.after : run.after + 1]
        is_alone = run.after in free or Run(GOODS, run.after, run.after + 1) in line.runs
        if following and is_alone and following[0].text.startswith(_POWERS):
            yield run._replace(after=run.after + 1)


def _amounts_of(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """ "25 metros da corda" is a quantity, whether it went untagged or for a size."""
    free = set(line.free)
    for run in line.runs:
        link = run.first - 1
        if link < 2 or run.label != GOODS or not line.kinds[run.first].endswith("noun"):
            continue
        at = max(link - 2 - line.pieces[link - 1].text.startswith(_POWERS), 0)
        is_open = free.issuperset(range(at, link)) or Run(GOODS, at, link) in line.runs
        is_amount = line.pieces[at].text.isdecimal() and "counter" in line.kinds[at + 1]
        if is_open and is_amount and line.pieces[link].text in OF:
            lead = (piece.text for piece in line.pieces[max(at - 2, 0) : at])
            if not any(map(lexicon.is_counter, lead)):  # as in "a lata de 18 litros da tinta"
                yield from (Run(COUNT, at, at + 1), Run(Tag.COUNTER, at + 1, link))


def _missed_items(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """Between two items of an order, words that a row states whole are one too."""
    goods = [run for run in line.runs if run.label == GOODS]
    if len(goods) < 2 or not line.has(COUNT):
        return
    free = set(line.free)
    joints = [
        at for at in range(goods[0].after, goods[-1].first) if line.pieces[at].text in (",", "e")
    ]
    for joint, after in pairwise(joints):
        opening = line.pieces[joint + 1].text
        is_counted = opening.isdecimal() or opening in ("um", "uma")
        first = joint + 1 + (is_counted or opening in ("o", "a"))
        is_open = first < after and free.issuperset(range(joint, after + 1))
        if is_open and line.kinds[first] != WORD and says_nothing_else(first, after, line):
            is_goods = is_counted or line.kinds[first].endswith("noun")
            if is_goods and lexicon.finds(line.words(first, after), whole=True):
                yield from [Run(COUNT, joint + 1, first)] * is_counted
                yield Run(GOODS, first, after)


def _counters(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    counts = {run.after for run in line.runs if run.label == COUNT}
    for at in line.free:
        word = line.pieces[at].text
        if word == "duzia" and not counts:
            yield Run(COUNT, at - (line.pieces[at - 1].text in ("uma", "meia")), at + 1)
        elif at in counts and lexicon.is_counter(word) and not line.kinds[at].endswith("noun"):
            yield Run(Tag.COUNTER, at, at + 1)
    for run, following in zip(line.runs, [*line.runs[1:], None], strict=False):
        word = line.words(*run[1:]) if run.label == Tag.COUNTER else ""
        if not word or not (line.pieces[run.first].shape == CODE or lexicon.has_noun(word)):
            continue
        # In "7 automático de caixa d'água" nothing counts: the word is the product's own noun.
        is_counter = lexicon.is_counter(line.pieces[run.first].text)
        if following and following.label == GOODS:
            if not is_counter and lexicon.finds(line.words(run.first, following.after), whole=True):
                yield Run(GOODS, run.first, following.after)
        elif not line.has(GOODS) and lexicon.finds(word) and run.after < len(line.pieces):
            yield Run(GOODS, run.first, run.after)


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
        gap = [piece.text for piece in line.pieces[goods[-1].after : at]]
        is_described = gap[1:] == ["de"] and closed.value_of("sort", gap[0])  # "grande de 25m"
        has_noun = any(kind.endswith("noun") for kind in line.kinds[goods[-1].after : at])
        if (unit.text in _SIZE_UNITS or is_described) and not has_noun:
            yield Run(GOODS, at, at + 2)


def _is_its_size(name: Run, figure: Run, line: Cut, lexicon: ShopLexicon) -> bool:
    """ "Gesso de 1 quilo" asks no detail, and "correia A 45" offers no price."""
    gap, words = line.between(name, figure), line.words(name.first, figure.after)
    if figure.label == Tag.ASKED:
        return gap == ["de"] and line.pieces[figure.first].is_figure
    if figure.label == MONEY and gap == ["por"] and line.pieces[name.after - 1].is_figure:
        return not (_MONEY.search(words) or lexicon.has_noun(words))  # "a de 1 por 1,50"
    if (
        figure.label == MONEY
        and "de" in gap[-1:]
        and not gap[2:]
        and figure.after - figure.first == 1
    ):
        has_price = any(run.label == MONEY and run.first > figure.first for run in line.runs)
        return not _MONEY.search(words) and (has_price or lexicon.finds(words))
    is_bare = figure.label == MONEY and line.words(*figure[1:]).isdecimal() and gap in ([], ["a"])
    return is_bare and ((" A " in words and not words.isupper()) or lexicon.finds(words))


def _kinds(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """ "Lixa de ferro" and "lixa 80 da Norton" are each one product, where a row states it all."""
    for name, kind in pairwise(line.runs):
        gap = line.between(name, kind) if name.label == kind.label == GOODS else []
        is_bare = name.after - name.first == 1 and line.kinds[kind.first].endswith("noun")
        is_pair = (gap == ["de"] and is_bare) or (
            gap == ["da"] and line.kinds[kind.first] == "wordbrand"
        )
        if is_pair and lexicon.finds(line.words(name.first, kind.after), whole=True):
            yield name._replace(after=kind.after)


def _corrections(line: Cut, _: ShopLexicon) -> Iterator[Run]:
    """The figure that ends "dez corantes, não, peraí, doze" is the quantity."""
    words = [at for at in line.free if line.pieces[at].shape != MARK][-2:]
    if len(words) == 2 and words[1] == len(line.pieces) - 1 and line.has(COUNT):
        cue, figure = (line.pieces[at] for at in words)
        if sense_of(cue.text) == "mistake" and figure.is_figure:
            yield Run(COUNT, words[1], words[1] + 1)


def _heads(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """The 23 of "rolo de lã de 23" is no count, and "passa fio" is no wire."""
    for place, run in enumerate(line.runs):
        is_size = run.label == COUNT and run.first > 0 and line.pieces[run.first - 1].text == "de"
        is_headless = not any(kind.endswith("noun") for kind in line.kinds[run.first : run.after])
        free_from = max(line.runs[place - 1].after if place else 0, run.first - _FURTHEST_NOUN)
        for at in range(free_from, run.first) if is_size or run.label == GOODS else ():
            words = line.words(at, run.after)
            is_noun = is_headless and line.kinds[at].endswith("noun")
            is_loose = not says_nothing_else(at, run.first, line) or is_size
            if lexicon.finds(words, whole=is_loose) if is_noun else lexicon.opens_a_name(words):
                yield Run(GOODS, at, run.after)
                break
