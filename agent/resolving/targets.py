"""Which line of the quote, or which saved alert, a customer's words name."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from agent.conversation.context import Context
from agent.reading import closed
from catalog.lexicon import FILLERS, stem
from catalog.product import Product
from catalog.varieties import COLOURS
from index.engine import Index
from sales.lines import Line
from units.amounts import read_money
from units.scanner import tokenize
from units.tokens import Word

_A_PRICE = re.compile(r"(?:de )?(?:R\$ ?)?[\d.]+(?:,\d\d)?(?: reais)?", re.IGNORECASE)
_SEVERAL = re.compile(r"(\w+) (primeir|ultim)[oa]s?(?: itens)?")


@lru_cache(maxsize=4096)
def terms(text: str) -> tuple[str, ...]:
    """Return a phrase's stems and figures, without its links."""
    return tuple(
        stem(token.text) if isinstance(token, Word) else token.figure
        for token in tokenize(text, spoken=True)
        if not isinstance(token, Word) or token.text not in FILLERS
    )


def holds(phrase: str, words: str) -> bool:
    """Whether the phrase has every term of the words, as often: "4x2" does not hold "4x4"."""
    return Counter(terms(words)) <= Counter(terms(phrase))


def line_nouns(context: Context) -> set[tuple[str, ...]]:
    """Return each line's first term, to compare with `terms(words)`."""
    return {terms(line.phrase)[:1] for line in context.lines}


def twins(context: Context) -> list[int]:
    """Return the lines that share their noun, and so are told apart by size or colour."""
    nouns = [terms(line.phrase)[:1] for line in context.lines]
    return [at for at, noun in enumerate(nouns) if nouns.count(noun) > 1]


def code_of(line: Line) -> str:
    return line.sku or line.assumed_sku


def fits(words: str, code: str, index: Index) -> bool:
    """Whether the row is all that the words say."""
    result = index.search(words)
    return not result.unconfirmed and any(row.sku == code for row in result.every_match())


def best_named(words: str, named: Sequence[tuple[str, str]], index: Index) -> list[int]:
    """Return the places of the (phrase, code) pairs that the words fit best."""
    wanted = terms(words)
    if not wanted:
        return []
    found = {product.sku for product in index.search(words).every_match()}
    # "Cano de 150" names the line of "tubo 100", in order to change it.
    names_a_product = index.word_role(words.split()[0]) == "noun"
    akin = {row.noun for row in index.search(words.split()[0]).hits if names_a_product}
    scores = []
    for phrase, code in named:
        product = index.product(code) if code else None
        said = terms(phrase)
        known = {*said, *(terms(product.name) if product else ())}
        own_noun = wanted[0] in said[:1] or bool(product and product.noun in (wanted[0], *akin))
        is_related = own_noun or code in found or wanted[0] in (said if names_a_product else known)
        shared = len(known.intersection(wanted))
        scores.append(
            is_related * (2 * shared + 3 * own_noun + 2 * (code in found) + (wanted[0] in said))
        )
    best = max(scores, default=0)
    return [place for place, score in enumerate(scores) if score == best > 0]


def lines_named(words: str, index: Index, context: Context) -> list[int]:
    """Return the lines that are meant: by name, by number, or the one under discussion."""
    count = len(context.lines)
    if own := [
        at for at, line in enumerate(context.lines) if line.phrase == words and " " in words
    ]:
        return own
    is_noun = terms(words) in line_nouns(context)  # "a linha"
    if not is_noun and not closed.without("pointer", words):
        place = 0 if count == 1 else context.cursor
        return [] if place is None else [place]
    if closed.without("pointer", words) == "outro" and context.cursor is not None:
        return [at for at in twins(context) or range(count) if at != context.cursor]
    number = closed.place_in(words)
    if number is not None and 0 < abs(number) <= count:
        return [number - 1 if number > 0 else count + number]
    if several := _SEVERAL.fullmatch(closed.standard(words)):
        many = closed.place_in(several[1]) or 0
        return list(range(count))[:many] if several[2] == "primeir" else list(range(count))[-many:]
    if counted := [at for at, line in enumerate(context.lines) if str(line.quantity) == words]:
        return counted  # "50 é muito, 15"
    named = best_named(words, [(line.phrase, code_of(line)) for line in context.lines], index)
    opening = re.compile(
        rf"{re.escape(words.partition(' ')[0])} ?\d", re.IGNORECASE
    )  # "pu 40" is read as one code
    return named or [at for at, line in enumerate(context.lines) if opening.match(line.phrase)]


def priced_at(words: str, rows: Sequence[Product]) -> Product | None:
    """Return the first row that costs "35,90", or the only one at "35" and some centavos."""
    money = read_money(words) if _A_PRICE.fullmatch(words) else None
    if money is None:
        return None
    exact = [row for row in rows if row.listed_price == money.value]
    near = [row for row in rows if row.listed_price and int(row.listed_price) == money.value]
    return exact[0] if exact else near[0] if len(near) == 1 else None


def is_a_colour(words: str) -> bool:
    return not COLOURS.isdisjoint(terms(words))
