"""Which line of the quote, or which saved alert, a customer's words name."""

from collections.abc import Sequence

from agent.context import Context
from catalog.lexicon import stem
from index.engine import Index
from units.scanner import tokenize
from units.tokens import Word

LINE_NUMBER = "#"


def terms(text: str) -> list[str]:
    """Return a phrase's stems and figures, without its shortest links."""
    return [
        stem(token.text) if isinstance(token, Word) else token.figure
        for token in tokenize(text, spoken=True)
        if not isinstance(token, Word) or token.text not in ("de", "da", "do", "para", "pra")
    ]


def best_named(words: str, named: Sequence[tuple[str, str]], index: Index) -> list[int]:
    """Return the places of the (phrase, code) pairs that the words fit best."""
    wanted = terms(words)
    if not wanted:
        return []
    found = {product.sku for product in index.search(words).hits}
    scores = []
    for phrase, code in named:
        product = index.product(code) if code else None
        said = terms(phrase)
        known = {*said, *(terms(product.name) if product else ())}
        shared = len(known.intersection(wanted)) if wanted[0] in known else 0
        own_noun = wanted[0] in (*said[:1], product.noun if product else "")
        scores.append(2 * shared + 2 * own_noun + (code in found))
    best = max(scores, default=0)
    return [place for place, score in enumerate(scores) if score == best > 0]


def lines_named(words: str, index: Index, context: Context) -> list[int]:
    return best_named(words, [(line.phrase, line.sku) for line in context.lines], index)


def line_named(target: str, index: Index, context: Context) -> int | None:
    """Return the one line that is meant: by its words, by "#3", or the one under discussion."""
    count = len(context.lines)
    if not target:
        return 0 if count == 1 else context.cursor
    if target.startswith(LINE_NUMBER) and target[1:].lstrip("-").isdecimal():
        number = int(target[1:])
        return (number - 1 if number > 0 else count + number) if 0 < abs(number) <= count else None
    places = lines_named(target, index, context)
    if context.cursor in places:
        return context.cursor
    return places[0] if len(places) == 1 else None
