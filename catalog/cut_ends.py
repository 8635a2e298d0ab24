"""ERPs cut names at a fixed width. A row's siblings say what its last word was going to be."""

import re
from collections import Counter, defaultdict

from catalog.lexicon import ABBREVIATIONS, KNOWN_STEMS, stem
from catalog.product import Product

# A width is a length that many names reach and hardly any pass.
_FEWEST_CUT, _CLIFF = 10, 8
_LAST_WORD = re.compile(r" ([a-z]{2,})$")
_WHOLE = KNOWN_STEMS | {s for s, on in ABBREVIATIONS.items() if len(s) == 2 and "" in on}  # BR, PT


def complete_cut_ends(products: list[Product]) -> None:
    """Let search find a TOMADA 10A LI under liz, where other sockets spell that out."""
    lengths = Counter(len(product.description) for product in products)
    widths = {n for n, rows in lengths.items() if rows >= max(_FEWEST_CUT, _CLIFF * lengths[n + 1])}
    cut: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for at in (at for at, row in enumerate(products) if len(row.description) in widths):
        last = _LAST_WORD.search(products[at].description.lower())
        if last and stem(last[1]) not in _WHOLE:
            cut[products[at].noun].append((at, last[1]))
    spelled: dict[str, set[str]] = {noun: set() for noun in cut}
    for row in (row for row in products if row.noun in spelled):
        spelled[row.noun].update(row.words)
    for noun, ends in cut.items():
        for at, end in ends:
            words = sorted(word for word in spelled[noun] if word.startswith(end) and word != end)
            if words and all(map(words[-1].startswith, words)):  # STE and STEC, but not STAM too
                row = products[at]
                terms = row.terms._replace(words=(*row.terms.words, words[-1]))
                products[at] = row._replace(terms=terms)
