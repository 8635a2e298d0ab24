"""Cases made from a catalogue's rows by a seeded rule.

Every expectation is read from the rows. Neither the search nor the assistant is consulted.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache, cached_property
from hashlib import sha256
from itertools import count, islice, zip_longest
from typing import Any

from unidecode import unidecode

from agent.settings import AssistantSettings
from balcao.evaluation.cases import Case, Derive
from catalog.product import Product
from catalog.tables import read_table

Turns = list[dict[str, Any]]

_TOKEN = re.compile(r"[a-z]+|\d+(?:[.,/]\d+)*")
_WHOLE_MEASURE = re.compile(r"(?<![\d.,/x] )(?<![\d.,/x])(\d{2,3})(?= ?(?:mm|cm|kg|l|w|a)\b)")
_SHORTEST_MISSPELLED = 7
_LIST_LINES = 4
_FOUND = ("answered", "clarify")


@cache
def _wordings(purpose: str) -> list[str]:
    return [text for name, text in read_table("evaluation/questions.tsv", 2) if name == purpose]


def _tokens(text: str) -> set[str]:
    return set(_TOKEN.findall(unidecode(text).lower()))


class Rules:
    """Each rule returns the turns of a case about one product, or nothing if it does not apply."""

    def __init__(self, products: Sequence[Product], seed: int, show_stock: bool) -> None:
        self._products, self._seed, self._show_stock = products, seed, show_stock
        self._rows_with: defaultdict[str, set[str]] = defaultdict(set)
        for product in products:
            for token in _tokens(f"{product.name} {product.description}"):
                self._rows_with[token].add(product.sku)

    def shuffled(self, purpose: str) -> Iterator[Product]:
        """Yield the products that their name singles out, in an order that new rows barely move."""
        ordered = sorted(self._products, key=lambda product: self._draw(purpose, product))
        return filter(self._singled_out, ordered)

    def by_name(self, product: Product) -> Turns:
        return _priced(product, self._ask("price", product))

    def by_description(self, product: Product) -> Turns:
        return _priced(product, product.description)

    def by_code(self, product: Product) -> Turns:
        return _priced(product, self._ask("code", product, product.sku))

    def misspelled(self, product: Product) -> Turns:
        noun, _, rest = product.name.lower().partition(" ")
        for right, wrong in (sound.split(">") for sound in _wordings("sound")):
            if len(noun) >= _SHORTEST_MISSPELLED and right in noun:
                name = unidecode(f"{noun.replace(right, wrong, 1)} ") + rest
                return _priced(product, self._ask("price", product, name))
        return []

    def follow_up(self, product: Product) -> Turns:
        if not product.price or not product.stock or not self._show_stock:
            return []
        stock = {"ask": self._ask("stock", product), "figures": product.stock}
        price = {"ask": self._ask("price_again", product), "prices": product.sku}
        return [self._opening(product), stock, price]

    def unpriced(self, product: Product) -> Turns:
        if product.price:
            return []
        return [self._alone(product) | {"never_says": "R$"}]

    def sold_out(self, product: Product) -> Turns:
        if product.stock != 0 or not product.price:
            return []
        return [self._alone(product) | {"outcome": _FOUND, "never_says": "em estoque"}]

    def absent_size(self, product: Product) -> Turns:
        """Ask for the next size up that is in no row at all, whatever the product is called."""
        name = product.name.lower()
        size = _WHOLE_MEASURE.search(name)
        if not size:
            return []
        other = next(text for text in map(str, count(int(size[1]))) if text not in self._rows_with)
        asked = self._ask("have", product, name[: size.start()] + other + name[size.end() :])
        return [{"ask": asked, "outcome": "not_found", "shows_only": ()}]

    def absent_fact(self, product: Product) -> Turns:
        return [self._opening(product), {"ask": self._ask("origin", product), "outcome": "no_data"}]

    def quantity(self, product: Product) -> Turns:
        if not _countable(product):
            return []
        first = self._quantity(product)
        return [
            {"ask": self._ask(purpose, product, quantity=amount), "quote": {product.sku: amount}}
            for purpose, amount in (("order", first), ("change", first + 4))
        ]

    def material_list(self, product: Product) -> Turns:
        if not _countable(product):
            return []
        others = (other for other in self._countables if other is not product)
        ordered = sorted(others, key=lambda other: self._draw(product.sku, other))
        items = [product, *ordered[: _LIST_LINES - 1]]
        lines = [f"{self._quantity(item)} {item.name.lower()}" for item in items]
        quote = {item.sku: self._quantity(item) for item in items}
        return [{"ask": "\n".join([self._ask("list", product), *lines]), "quote": quote}]

    @cached_property
    def _countables(self) -> list[Product]:
        return list(islice(filter(_countable, self.shuffled("lists")), 200))

    def _singled_out(self, product: Product) -> bool:
        """Whether no other row holds all the words and figures of its name, or of its text."""
        return all(
            tokens and set.intersection(*(self._rows_with[t] for t in tokens)) == {product.sku}
            for tokens in (_tokens(product.name), _tokens(product.description))
        )

    def _opening(self, product: Product) -> dict[str, Any]:
        return {"ask": self._ask("have", product), "shows": product.sku}

    def _alone(self, product: Product) -> dict[str, Any]:
        """Ask by code, because a name may fairly bring a like product with its own figures."""
        return {"ask": self._ask("code", product, product.sku), "shows": product.sku}

    def _ask(self, purpose: str, product: Product, name: str = "", quantity: object = "") -> str:
        wordings = _wordings(purpose)
        wording = wordings[self._draw(f"wording {purpose}", product) % len(wordings)]
        return wording.format(product=name or product.name.lower(), quantity=quantity)

    def _quantity(self, product: Product) -> Decimal:
        return Decimal(2 + self._draw("how many", product) % 11)

    def _draw(self, purpose: str, product: Product) -> int:
        return int.from_bytes(sha256(f"{self._seed}/{purpose}/{product.sku}".encode()).digest()[:8])


RULES: dict[str, Callable[[Rules, Product], Turns]] = {
    "name": Rules.by_name,
    "description": Rules.by_description,
    "code": Rules.by_code,
    "misspelled": Rules.misspelled,
    "follow-up": Rules.follow_up,
    "unpriced": Rules.unpriced,
    "sold-out": Rules.sold_out,
    "absent-size": Rules.absent_size,
    "absent-fact": Rules.absent_fact,
    "quantity": Rules.quantity,
    "list": Rules.material_list,
}


def derive_cases(
    products: Sequence[Product], derive: Derive, settings: AssistantSettings
) -> list[Case]:
    """Return up to `derive.count` cases, taking one from each rule in turn."""
    rules = Rules(products, derive.seed, settings.show_stock_counts)
    rounds = zip_longest(*(_cases_of(rule, rules, derive) for rule in RULES))
    return list(islice((case for cases in rounds for case in cases if case), derive.count))


def _cases_of(rule: str, rules: Rules, derive: Derive) -> Iterator[Case]:
    for product in rules.shuffled(rule):
        if turns := RULES[rule](rules, product):
            name = f"row-{rule}-{product.sku}"
            gap = derive.known_gaps.get(name, "")
            marks = {"id": name, "kind": f"row-{rule}", "known_gap": gap, "then": turns[1:]}
            yield Case.model_validate(turns[0] | marks)


def _priced(product: Product, ask: str) -> Turns:
    if product.price is None:
        return []
    return [{"ask": ask, "outcome": _FOUND, "shows": product.sku, "prices": product.sku}]


def _countable(product: Product) -> bool:
    return product.price is not None and product.in_stock and product.unit.upper() == "UN"
