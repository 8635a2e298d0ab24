"""Whether a file's lines are a list of goods, and which of them are the list.

A letterhead must stay out: its address would be taken for the delivery, and "Página 1" for goods.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from agent.reading.columns import table_rows
from agent.reading.layout import LaidLine, lay_out
from agent.reading.lexicon import ShopLexicon
from catalog.tables import read_table, split_list
from channels.files.pages import Page, PageLine
from units.text import fold

_LEAST_SHARE = 0.6  # of a list's lines, that are goods
_LONGEST_NAME = 3  # words, of a last line that the catalogue does not know
_TITLE_LINES = 12
_FEWEST_NUMBERED = 3


@dataclass(frozen=True, slots=True)
class Listed:
    lines: tuple[str, ...] = ()  # each with its quantity first
    doubtful: tuple[str, ...] = ()  # to be asked about, and not priced

    def __bool__(self) -> bool:
        return bool(self.lines or self.doubtful)


@cache
def _phrases(kind: str) -> re.Pattern[str]:
    rows = read_table("channel/paperwork.tsv", 2)
    phrases = (fold(it) for role, words in rows if role == kind for it in split_list(words))
    return re.compile(rf"\W*\b(?:{'|'.join(map(re.escape, phrases))})\b")


def is_receipt(pages: Sequence[Page]) -> bool:
    return _is_titled("receipt", pages)


def _is_titled(kind: str, pages: Sequence[Page]) -> bool:
    top = (row for page in pages[:1] for row in page.rows[:_TITLE_LINES])
    return any(_phrases(kind).match(fold(cell)) for row in top for cell in row.text.split("\t"))


def list_in(pages: Sequence[Page], lexicon: ShopLexicon) -> Listed:
    """Return nothing for what is no list: a receipt, an invoice, a label, a letter."""
    if is_receipt(pages) or _is_titled("document", pages):
        return Listed()
    lines, doubtful, is_picture = [], [], any(page.is_picture for page in pages)
    for rows in _tables(pages):
        laid = _list_lines(rows, lexicon)
        if _are_goods(laid, lexicon, is_picture):
            is_shifted = is_picture and _counts_up(laid)
            unsure = [_packed(row.text) for row in rows if row.doubtful or is_shifted]
            for line in laid:
                if any(_packed(line.said) in row for row in unsure):
                    doubtful.append(" ".join(line.said.split()))
                else:
                    lines.append(line.text if line.amount else line.words)
    return Listed(tuple(lines), tuple(doubtful))


def _counts_up(laid: Sequence[LaidLine]) -> bool:
    """Whether the lines' numbers may have been read as their quantities."""
    numbered = sum(line.amount == str(number) for number, line in enumerate(laid, 1))
    return numbered >= max(_FEWEST_NUMBERED, len(laid) / 3)


def _packed(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _tables(pages: Sequence[Page]) -> Iterator[list[PageLine]]:
    """Join the pages that go on with one table, since only the first may have its headings."""
    joined: list[PageLine] = []
    last_width = None
    for page in pages:
        rows = [row for row in page.rows if row.text.strip()]
        widths = Counter(row.text.count("\t") for row in rows if "\t" in row.text.strip())
        width = widths.most_common(1)[0][0] if widths else 0
        if joined and width != last_width:
            yield joined
            joined = []
        joined, last_width = joined + rows, width
    yield joined


def _list_lines(rows: Sequence[PageLine], lexicon: ShopLexicon) -> list[LaidLine]:
    texts = [row.text for row in rows]
    table = table_rows(texts, lexicon.is_counter)
    heading = min((at for at, row in table.items() if row is None), default=None)
    texts = [text for text in texts[heading or 0 :] if not _is_paperwork(text, lexicon)]
    laid = lay_out("\n".join(texts), lexicon) if texts else []
    places = [at for at, line in enumerate(laid) if _is_item(line, lexicon)]
    if not places:
        return []
    first, last = places[0], places[-1]
    while not table and last + 1 < len(laid) and len(laid[last + 1].words.split()) <= _LONGEST_NAME:
        last += 1
    return laid[first : last + 1]


def _is_paperwork(text: str, lexicon: ShopLexicon) -> bool:
    """A word such as "telefone" opens a letterhead's line, and in some shops a product's."""
    if not _phrases("form").match(fold(text)):
        return False
    return not (lexicon.starts_with_noun(text) and lexicon.finds(text, whole=True))


def _is_item(line: LaidLine, lexicon: ShopLexicon) -> bool:
    is_counted = line.amount and any(map(str.isalpha, line.words))
    return bool(is_counted or lexicon.starts_with_noun(line.words) or lexicon.is_code(line.words))


def _are_goods(laid: Sequence[LaidLine], lexicon: ShopLexicon, is_picture: bool) -> bool:
    """A product's label names goods too, so a picture needs more to pass for a list."""
    items = [line for line in laid if _is_item(line, lexicon) or line.listed]
    known = [it for it in items if lexicon.has_noun(it.words) or lexicon.is_code(it.words)]
    if not known or len(items) < _LEAST_SHARE * len(laid):
        return False
    counted = sum(bool(line.amount) for line in items)
    return counted > is_picture or len(known) > 1 + is_picture
