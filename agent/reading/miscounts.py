"""Quantities that the CRF missed or cut short, and figures that it took for quantities."""

import re
from collections.abc import Iterator
from itertools import pairwise

from agent.reading.cuts import Cut
from agent.reading.features import COUNT, GOODS, Run
from agent.reading.labels import Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.pieces import SPOKEN
from agent.reading.series import OF

_POWERS = ("quadrado", "cubico", "corrido", "linear")
_LINKED = re.compile(r"(?:\b[pc]/ ?|\bn[uú]mero |\d/|\dx)$", re.IGNORECASE)
_CHAIN = re.compile(r"\d+x\d", re.IGNORECASE)
_LONGEST_LINK = 4  # pieces between a noun and its figure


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
    for name, count in pairwise(line.runs):  # nor of "1,00 x 1,00"
        is_pair = (name.label, count.label) == (GOODS, COUNT) and line.between(name, count) == ["x"]
        if is_pair and pieces[name.after - 1].is_figure and "," in pieces[count.first].text:
            yield name._replace(after=count.after)
    for unit in (run for run in line.runs if run.label == Tag.COUNTER and run.after < len(pieces)):
        if pieces[unit.after].text.startswith(_POWERS):  # "metro quadrado"
            yield unit._replace(after=unit.after + 1)
            goods = (run for run in line.runs if run.first == unit.after < run.after - 1)
            yield from (run._replace(first=run.first + 1) for run in goods)


def _leading_counts(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """No name opens with a whole number and a noun."""
    for place, run in enumerate(line.runs):
        is_counted = place and line.runs[place - 1].label in (COUNT, Tag.COUNTER)
        if run.label != GOODS or is_counted or run.after - run.first < 2:
            continue
        figure, word = line.pieces[run.first], line.kinds[run.first + 1]
        may_count = figure.text.isdecimal() and word in ("wordnoun", "wordqualifier")
        is_named = may_count and lexicon.names_a_product(line.words(run.first + 1, run.after))
        if is_named and not lexicon.finds(line.words(run.first, run.after)):
            yield from (run._replace(first=run.first + 1), Run(COUNT, run.first, run.first + 1))


def _trailing_counts(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """In "1 enxada com cabo 1 picareta" the figure that ends a name counts the next one."""
    for name, following in pairwise(line.runs if line.has(COUNT) else ()):
        last = name.after - 1
        touch = name.label == following.label == GOODS and name.after == following.first
        may_count = last > name.first and line.pieces[last].text.isdecimal()
        is_open = touch and may_count and line.kinds[following.first] == "wordnoun"
        if is_open and not lexicon.finds(line.words(name.first, name.after)):
            yield from (name._replace(after=last), Run(COUNT, last, name.after))


def _linked_figures(line: Cut, _: ShopLexicon) -> Iterator[Run]:
    """No figure of "piso 57x57", "quadro 12/16" or "quadro p/ 8 disjuntores" is a count."""
    text = line.laid.text
    for place, run in enumerate(line.runs):
        if run.label != COUNT:
            continue
        start = line.pieces[run.first].start
        lead = text[max(start - len(" número "), 0) : start]
        is_linked = _LINKED.search(lead) or _CHAIN.match(text, start)
        reach = range(run.first - 1, max(run.first - _LONGEST_LINK, 0) - 1, -1)
        nouns = [at for at in reach if line.kinds[at].endswith("noun")]
        if is_linked and nouns:
            first = next((r.first for r in line.runs if r.first <= nouns[0] < r.after), nouns[0])
            rest = (r for r in line.runs[place + 1 :][:1] if r[:2] == (GOODS, run.after))
            yield Run(GOODS, first, next(rest, run).after)


def _amounts_of(line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """ "25 metros da corda" is a quantity, whether it went untagged or for a size."""
    free = set(line.free)
    for run in line.runs:
        link = run.first - 1
        if link < 2 or run.label != GOODS or not line.kinds[run.first].endswith("noun"):
            continue
        at = max(link - 2 - line.pieces[link - 1].text.startswith(_POWERS), 0)
        is_open = free.issuperset(range(at, link)) or Run(GOODS, at, link) in line.runs
        is_whole = line.pieces[at].text.isdecimal() or line.pieces[at].shape == SPOKEN
        is_amount = is_whole and not line.pieces[at].goes_on and "counter" in line.kinds[at + 1]
        if is_open and is_amount and line.pieces[link].text in OF:
            lead = (piece.text for piece in line.pieces[max(at - 2, 0) : at])
            if not any(map(lexicon.is_counter, lead)):  # as in "a lata de 18 litros da tinta"
                yield from (Run(COUNT, at, at + 1), Run(Tag.COUNTER, at + 1, link))


def _dozens(line: Cut, _: ShopLexicon) -> Iterator[Run]:
    for at in () if line.has(COUNT) else line.free:
        if line.pieces[at].text == "duzia":
            yield Run(COUNT, at - (line.pieces[at - 1].text in ("uma", "meia")), at + 1)


COUNT_MENDERS = (
    _whole_numbers,
    _linked_figures,
    _leading_counts,
    _trailing_counts,
    _amounts_of,
    _dozens,
)
