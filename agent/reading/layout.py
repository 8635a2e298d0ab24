"""A message's lines, without their decoration, and each list line's own quantity."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, Protocol

from agent.reading import closed
from agent.reading.columns import table_rows
from agent.reading.decoration import plain_text, undecorated
from agent.reading.pieces import spellings
from sales.terms import method_named
from units.registry import SPELLINGS
from units.text import fold

_TIGHT_COMMA = re.compile(r"^\d+ [^,]*(?:,\d+ [^,]+)*[^\W\d],\d+ [^\W\d]")
_BEFORE_A_COUNT = re.compile(r"(?:(?<=\D)|(?<=\d\d)),(?=\d+ [^\W\d]{3})")
_SEPARATOR = re.compile(r"; | [|/] (?=\d+ [^\W\d]|\d+(?:m|mts?|kg|sc) [^\W\d]{3})")
_BULLET = re.compile(r"^(?:\[ ?x?\]|\( ?x?\)|[a-zA-Z]\)|[^\w(\"'½¼¾?|])+")
_INDEX = re.compile(
    r"(?:item ?)?\(?(\d{1,3}(?:\.\d{1,2}(?= [-–] ))?) ?([.)º°ª:–—-]+)(?!\d) *", re.I
)
_TIGHT_INDEX = re.compile(r"(\d{1,3})([)-])(?=\d)")

_NUMBER = r"(?:\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+ 1/2(?= m)|\d+(?:[.,]\d+)?|1/2)"
_GROUP = r"(?: ?(?:mil|[mb]ilh(?:ao|oes)|duzias?|dz|centos?)\b(?: e mei[oa])?)?"
_AMOUNT = rf"(?:\d{{1,3}} \d00(?= [a-z]{{2}})|\d+ (?:a|ou) \d+|{_NUMBER}){_GROUP}"
_POWER = r"(?: (?:quadrad|cubic|corrid|linear)[a-z]*)?"
_COUNTER = rf"(?P<counter>m[23]|metros?{_POWER}|[a-z]+)\.?"
_GAP = r"(?:[:=|;>\t]|-+>?|(?<= )/(?= )|\.{2,}|_{2,})"
_LABEL = r"(?:qtde?|qt|quant|quantidade)\b[.:]* ?"
_FIRST = re.compile(
    rf"(?:{_LABEL})?\(?(?P<amount>\d+ ?x ?\d+(?= ?(?:m|mts?|metros?|kg) )|{_AMOUNT})\)?"
    rf"(?! ?x ?\d|[\d/\"'%°]|[.,:]\d)(?: ?x\b)?"
)
_AFTER_AMOUNT = re.compile(rf"(?: *{_GAP})? *{_COUNTER}(?![a-z\d])")
_LONE_QUANTITY = re.compile(rf"(?P<label>{_LABEL})?{_AMOUNT}(?: ?{_COUNTER})?")
_LEAD_IN = re.compile(rf"(?:[ .)]|{_GAP})*")
_LAST = re.compile(
    rf"(?P<mark>(?: ?{_GAP} ?)*(?:(?<=\D){_GAP}|{_GAP}(?= )|[:=|;>\t]|\.\.) *(?:{_LABEL}|x ?)?"
    rf"|,? \(?{_LABEL}| x(?=\d)|(?<=\D) x | ?\(|, | {{2,}}| )"
    rf"(?P<amount>{_AMOUNT})(?P<times> ?x)?(?: ?{_COUNTER})?\)?[ .;,]*$"
)
# "Cabo 3x1,5 x 50m" is so many metres of it, unless it comes in that length.
_CUT_TO_LENGTH = re.compile(r"(.*\dx[\d,.]+(?:mm)?) x ?(\d{2,}) ?(m|mts?|metros)", re.IGNORECASE)
_SPACED_THOUSANDS = re.compile(r"\d+ [1-9]00")
_BARE_FRACTION = re.compile(r"\d[.,]\d$")
_COUNTED_LATER = re.compile(r"(\D+ )\d+ (\w+)")
_TWO_FIGURES = re.compile(r"(\d+) (\d[\d,./]*)")
_DIGIT = re.compile(r"\d")
_TOUCHING_LETTER = re.compile(r"[a-z]\b")
_INSTALMENTS = re.compile(r"\d+ ?x (?:n[oa]|sem|com|de) ", re.IGNORECASE)  # "3x no cartão"
_ENDS_IN_A_LINK = re.compile(r"\b(?:d[eao]|n[º°]?|x|por|pra|uma?|dois|duas)$", re.IGNORECASE)
_ENDS_IN_A_TIME = re.compile(r"\b(?:[àa]s|cheg\w+|umas|até)(?: \D+)? \d\d?:[0-5]\d\W*$", re.I)
_GRAMS = ("g", "gr", "grama", "gramas")
_MANY_INDEXES = 3


class Lexicon(Protocol):
    """What layout needs to know of the shop's words."""

    def is_counter(self, word: str) -> bool: ...

    def takes_counter(self, word: str, following: str) -> bool:
        """Whether `word` counts what follows, as "rolo" does wire, and is not the product."""

    def is_code(self, words: str) -> bool: ...

    def has_noun(self, words: str) -> bool: ...

    def finds(self, words: str, *, whole: bool = False) -> bool: ...


class LaidLine(NamedTuple):
    said: str  # as typed, without decoration
    words: str  # without the quantity
    amount: str = ""
    counter: str = ""
    listed: bool = False  # it had a bullet or an index

    @property
    def text(self) -> str:
        """The line with its quantity first, which is the shape that the tagger knows best."""
        link = "de" if self.amount and self.words[:1].isdigit() else ""  # or "1 1/2" would be one
        return " ".join(filter(None, (self.amount, self.counter, link, self.words)))


def lay_out(message: str, lexicon: Lexicon) -> list[LaidLine]:
    typed = [line for raw in _lines_of(plain_text(message)) if (line := undecorated(raw))]
    table = table_rows(typed, lexicon.is_counter)
    lines = []
    for at, text in enumerate(typed):
        if at not in table:
            bare = _BULLET.sub("", text)
            if bare or len(typed) == 1:
                lines.append(LaidLine(bare or text, bare or text, listed=bare != text))
        elif row := table[at]:
            lines.append(LaidLine(" ".join(text.split()), *row, listed=True))
    lines = _with_lone_quantities(_without_indexes(lines), lexicon)
    return [_alone(lines[0], lexicon)] if len(lines) == 1 else _with_quantities(lines, lexicon)


def _lines_of(text: str) -> list[str]:
    """A list may be typed on one line, with semicolons or with commas that no space follows."""
    if "\n" not in text and _TIGHT_COMMA.search(text):
        return _BEFORE_A_COUNT.split(text)
    parts = _SEPARATOR.split(text)
    is_a_list = "\n" not in text and parts[1:] and all(map(_has_quantity, map(fold, parts)))
    return parts if is_a_list else text.splitlines()


def _without_indexes(lines: list[LaidLine]) -> list[LaidLine]:
    """Numbers that count up from line to line are indexes; "10. cimento, 5. cal" are not."""
    marked = [
        (at, found)
        for at, line in enumerate(lines)
        if not line.amount
        and (found := _INDEX.match(line.words) or _TIGHT_INDEX.match(line.words))
        and any(map(str.isalpha, line.words[found.end() :]))
    ]
    numbers = [float(found[1]) for _, found in marked]
    steps = [later - number for number, later in pairwise(numbers)]
    # A heading may start the count again, and a struck line leaves a gap in it.
    counts_up = all(0 < step <= 2 or n == 1 for step, n in zip(steps, numbers[1:], strict=True))
    in_a_row = steps.count(1) >= max(len(steps) - 1, 1) and numbers[0] == 1 and counts_up
    rests = [lines[at].words[found.end() :] for at, found in marked]
    twice = sum(_has_quantity(fold(rest)) for rest in rests) * 2 > len(rests)
    is_sure = all(found[2][0] in ")º°ª" or found[0][0].isalpha() for _, found in marked)
    is_plain = in_a_row and (len(marked) >= _MANY_INDEXES or marked[0][1][2] == ".")
    if not ((is_sure and counts_up) or is_plain or (twice and (steps or marked[0][1][2] == "."))):
        return lines
    for (at, _), rest in zip(marked, rests, strict=True):
        rest = _BULLET.sub("", rest)
        lines[at] = LaidLine(rest, rest, listed=True)
    return lines


def _with_lone_quantities(lines: list[LaidLine], lexicon: Lexicon) -> list[LaidLine]:
    """In a burst of messages, "10 sacos" goes on from the goods above it."""
    joined = lines[:1]
    for line in lines[1:]:
        above, lone = joined[-1], _LONE_QUANTITY.fullmatch(fold(line.words))
        if (
            lone
            and (lone["label"] or lexicon.is_counter((lone["counter"] or "").partition(" ")[0]))
            and not (above.amount or line.listed or _has_quantity(fold(above.words)))
            and not above.words.endswith(":")
            and (lexicon.has_noun(above.words) or lexicon.finds(above.words, whole=True))
        ):
            words = f"{above.words.rstrip('?')}, {line.words}"
            joined[-1] = above._replace(said=words, words=words)
        else:
            joined.append(line)
    return joined


def _has_quantity(folded: str) -> bool:
    last = _LAST.search(folded)
    counted = last and last["counter"] and last["counter"] not in SPELLINGS
    return bool(_FIRST.match(folded) or (last and (last["mark"].strip(" ,") or counted)))


def _alone(line: LaidLine, lexicon: Lexicon) -> LaidLine:
    """Outside a list, a figure at the end counts only after a product's name and nothing else."""
    if line.amount or not _DIGIT.search(line.words):
        return line
    if not _INSTALMENTS.match(line.words) and (first := _quantity_first(line, lexicon)):
        return first
    last, is_sure = _quantity_last(line, lexicon) or (line, False)
    is_named = is_sure and lexicon.finds(last.words, whole=True)
    return last if is_named and not lexicon.finds(line.words) else line


def _with_quantities(lines: list[LaidLine], lexicon: Lexicon) -> list[LaidLine]:
    """A list's lines share one shape, which settles those that could be read both ways."""
    free = [line for line in lines if not line.amount and _DIGIT.search(line.words)]
    first = {line: found for line in free if (found := _quantity_first(line, lexicon))}
    last = {line: read for line in free if (read := _quantity_last(line, lexicon))}
    last = {line: read for line, read in last.items() if read[1] or not _is_counted(line, lexicon)}
    sure = {line: found for line, (found, is_sure) in last.items() if is_sure}
    shapes = first | sure if len(sure) > len(first) else sure | first
    if sure and not first:  # "thinner 5 litros", among lines that end in their quantity
        shapes |= {line: found for line, (found, _) in last.items() if found.counter}
    if any(" x " in line.words for line in sure) and not first:
        shapes |= {line: found for line in free if (found := _so_many_times(line, lexicon))}
    if len(last) > max(len(first), 1) and _end_in_quantities(last, lexicon):
        shapes |= {line: found for line, (found, _) in last.items() if line not in first}
    for line in free if first and not sure else ():  # "35 8", below "60 ferro 10"
        if figures := _TWO_FIGURES.fullmatch(line.words):
            shapes[line] = line._replace(amount=figures[1], words=figures[2])
    for line, (found, _) in last.items():
        if line in first and _opens_with_a_size(first[line], found, lexicon):
            shapes[line] = found
    return [shapes.get(line, line) for line in lines]


def _is_counted(line: LaidLine, lexicon: Lexicon) -> bool:
    """ "Me manda 5 cap 25" has its quantity before the goods, though not first."""
    found = _COUNTED_LATER.match(line.words)
    return bool(found and lexicon.has_noun(found[2]) and not lexicon.has_noun(found[1]))


def _opens_with_a_size(first: LaidLine, last: LaidLine, lexicon: Lexicon) -> bool:
    """In "2,5 azul, 50 m" the fraction has nothing to count."""
    is_bare = _BARE_FRACTION.match(first.amount) and not first.counter
    return bool(is_bare and last.counter) and not lexicon.has_noun(last.words)


def _so_many_times(line: LaidLine, lexicon: Lexicon) -> LaidLine | None:
    """Among lines that end in "x 2", "lixa 400 x 6" does too, unless the shop has such a size."""
    words, _, amount = line.words.rpartition(" x ")
    is_counted = words[-1:].isdigit() and amount.isdecimal() and not lexicon.finds(line.words)
    return line._replace(words=words, amount=amount) if is_counted else None


def _end_in_quantities(last: dict[LaidLine, tuple[LaidLine, bool]], lexicon: Lexicon) -> bool:
    """Tell "cimento 10, cal 5" from "joelho 25, luva 25", by the catalogue."""
    doubtful = [found for found, is_sure in last.values() if not is_sure]
    if len(doubtful) * 2 <= len(last):
        return False
    sizes = sum(lexicon.finds(f"{line.words} {line.amount}{line.counter}") for line in doubtful)
    return sizes * 2 < len(doubtful)


def _quantity_first(line: LaidLine, lexicon: Lexicon) -> LaidLine | None:
    folded = fold(line.words)
    found = _FIRST.match(folded)
    if not found:
        return None
    end, counter = found.end(), ""
    if word := _AFTER_AMOUNT.match(folded, end):
        following = line.words[_skip(folded, word.end()) :]
        name = word["counter"].partition(" ")[0]
        if name in _GRAMS or lexicon.takes_counter(name, following):
            end, counter = word.end(), line.words[slice(*word.span("counter"))]
        elif _is_measure(name, lexicon.is_counter):
            return None  # "25mm joelho"
    words = line.words[_skip(folded, end) :]
    amount = line.words[slice(*found.span("amount"))]
    # In "25a 3" the figure is a size, with its unit.
    is_size = not counter and _TOUCHING_LETTER.match(folded, found.end())
    named = (any(map(str.isalpha, words)) and not is_size) or lexicon.is_code(words)
    return line._replace(words=words, amount=amount, counter=counter) if named else None


def _skip(folded: str, at: int) -> int:
    lead_in = _LEAD_IN.match(folded, at)
    return lead_in.end() if lead_in else at


def _is_measure(word: str, is_counter: Callable[[str], bool]) -> bool:
    unit = SPELLINGS.get(word)
    return bool(unit and not unit.singular and len(word) > 1 and not is_counter(word))


def ends_in_premises(text: str) -> bool:
    """The figure that ends "chuveiro apto 302" says where, and not how many."""
    *_, place, number = ["", "", *text.partition(" (")[0].rstrip(" .:").split()]
    return number.isdecimal() and bool(closed.value_of("premises", place))


def _quantity_last(line: LaidLine, lexicon: Lexicon) -> tuple[LaidLine, bool] | None:
    """Return the line read so, and whether a mark or a counting word makes that certain."""
    cut = _CUT_TO_LENGTH.fullmatch(line.words)
    if cut and not lexicon.finds(line.words):
        return line._replace(words=cut[1], amount=cut[2], counter=cut[3]), True
    found = _LAST.search(fold(line.words))
    if found and found["mark"] == " " and _SPACED_THOUSANDS.match(found["amount"]):
        found = _LAST.search(found.string, found.start() + 1)  # "bucha 6 100 unidades"
    if not found or not found.start() or _ENDS_IN_A_TIME.search(line.words):
        return None
    word = (found["counter"] or "").partition(" ")[0]
    if found["mark"] == " " and _ENDS_IN_A_LINK.search(line.words, 0, found.start()):
        return None  # "lixa 20 da 150"
    if found["mark"] == " " and not word and ends_in_premises(line.words):
        return None
    if found["times"] and method_named(line.words):  # "cartão 3x"
        return None
    if word and not lexicon.is_counter(spellings().get(word, word)):
        return None
    unit = SPELLINGS.get(word)
    counts_packs = bool(word) and (unit is None or bool(unit.singular) or word in ("m2", "m3"))
    is_marked = found["mark"] not in (" ", " (", "(", ", ") or bool(found["times"])
    laid = line._replace(
        words=line.words[: found.start()].strip(" -:=."),
        amount=line.words[slice(*found.span("amount"))],
        counter=line.words[slice(*found.span("counter"))] if word else "",
    )
    is_sure = is_marked or counts_packs or (found["mark"] != " " and not word)
    return (laid, is_sure) if laid.words else None
