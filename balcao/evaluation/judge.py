"""Compares one reply with its contract. Prices and totals come from today's catalogue."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

from unidecode import unidecode

from agent.turns.turn import Turn
from balcao.evaluation.cases import Contract
from catalog.product import Product, to_centavos

Products = Mapping[str, Product]

# Its own reading of figures, so that a fault in the assistant's cannot hide here.
_NUMBER = r"\d{1,3}(?:\.\d{3})+(?:,\d+)?(?!\d)|\d+(?:,\d+)?"
_FIGURE = re.compile(_NUMBER)
_MONEY = re.compile(rf"R\$\s*({_NUMBER})")


def breaches(contract: Contract, turn: Turn, products: Products) -> list[str]:
    """Return each term that the turn breaks, in words."""
    unknown = sorted(set(named_codes(contract)) - products.keys())
    if unknown:
        return [f"the catalogue has no code {', '.join(unknown)}"]
    return [
        *_of_conduct(contract, turn),
        *_of_products(contract, turn),
        *_of_prices(contract, turn, products),
        *_of_quote(contract, turn, products),
        *_of_words(contract, turn),
    ]


def named_codes(contract: Contract) -> Iterable[str]:
    wanted = (*contract.shows, *contract.shows_any, *contract.suggests, *contract.prices)
    return (*wanted, *contract.hides, *(contract.quote or ()))


def _of_conduct(contract: Contract, turn: Turn) -> Iterator[str]:
    if contract.outcome and turn.outcome not in contract.outcome:
        yield f"the outcome is {turn.outcome}, not {' or '.join(contract.outcome)}"
    yield from (f"does not use {tool}" for tool in contract.tools if tool not in turn.tools)
    yield from (f"uses {tool}" for tool in contract.never_tools if tool in turn.tools)


def _of_products(contract: Contract, turn: Turn) -> Iterator[str]:
    shown = {*turn.shown, *(line.sku for line in turn.quote)}
    yield from (f"does not show {sku}" for sku in contract.shows if sku not in shown)
    yield from (f"shows {sku}" for sku in contract.hides if sku in shown)
    yield from (f"does not suggest {sku}" for sku in contract.suggests if sku not in turn.suggested)
    if contract.shows_any and shown.isdisjoint(contract.shows_any):
        yield f"shows none of {', '.join(contract.shows_any)}"
    if contract.shows_only is not None:
        yield from (f"shows {sku}" for sku in sorted(shown - set(contract.shows_only)))


def _of_prices(contract: Contract, turn: Turn, products: Products) -> Iterator[str]:
    for sku in contract.prices:
        product = products[sku]
        if product.price is None:
            yield f"the catalogue has no price for {sku}"
        elif _values(_MONEY, turn.reply).isdisjoint((product.price, product.listed_price)):
            yield f"does not give the price of {sku}, {product.listed_price}"


def _of_quote(contract: Contract, turn: Turn, products: Products) -> Iterator[str]:
    if contract.quote is None:
        return
    quoted: dict[str, Decimal] = {}
    for line in turn.quote:
        quoted[line.sku] = quoted.get(line.sku, 0) + line.quantity
    if quoted != contract.quote:
        yield f"quotes {_lines(quoted)}, not {_lines(contract.quote)}"
    elif quoted:
        total = sum(to_centavos(q.quantity * (products[q.sku].price or 0)) for q in turn.quote)
        if total not in _values(_MONEY, turn.reply):
            yield f"does not give the total, {total}"


def _of_words(contract: Contract, turn: Turn) -> Iterator[str]:
    stated = _values(_FIGURE, turn.reply)
    yield from (f"does not state {figure}" for figure in contract.figures if figure not in stated)
    yield from (f'does not say "{text}"' for text in contract.says if not _says(turn, text))
    yield from (f'says "{text}"' for text in contract.never_says if _says(turn, text))
    if contract.says_any and not any(_says(turn, text) for text in contract.says_any):
        yield f"says none of: {', '.join(contract.says_any)}"


def _says(turn: Turn, phrase: str) -> bool:
    """Look for whole words and whole figures, whatever their case and accents."""
    wanted = _plain(phrase)
    if not wanted:
        return phrase in turn.reply
    start = r"(?<!\w)(?<!\d[.,/])" if wanted[0].isalnum() else ""
    end = r"(?!\w|[.,/]\d)" if wanted[-1].isalnum() else ""
    return re.search(start + re.escape(wanted) + end, _plain(turn.reply)) is not None


def _plain(text: str) -> str:
    return " ".join(unidecode(text).lower().split())


def _values(pattern: re.Pattern[str], reply: str) -> set[Decimal]:
    return {Decimal(text.replace(".", "").replace(",", ".")) for text in pattern.findall(reply)}


def _lines(quote: Mapping[str, Decimal]) -> str:
    return ", ".join(f"{quantity:f} × {sku}" for sku, quantity in quote.items()) or "nothing"
