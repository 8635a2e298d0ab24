"""The public Python API. Its types are its own, so that the packages beneath are free to change."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Self

from balcao.errors import BalcaoError, explain, is_expected
from catalog.bulk import without_collections

if TYPE_CHECKING:
    from catalog.product import Product


@dataclass(frozen=True, slots=True)
class Item:
    """A product. `price` is exact, and `None` means no price or unknown stock."""

    sku: str
    name: str
    description: str
    unit: str
    price: Decimal | None
    stock: Decimal | None


@dataclass(frozen=True, slots=True)
class Matches:
    """At most eight products in all. Suggestions are near the query without matching it."""

    total: int
    hits: tuple[Item, ...]
    suggestions: tuple[Item, ...]


@dataclass(frozen=True, slots=True)
class Answer:
    """A checked and recorded reply. It is empty while a person has the conversation."""

    reply: str
    outcome: str
    ref: str
    shown: tuple[str, ...]
    suggested: tuple[str, ...]
    quote: tuple[tuple[str, Decimal], ...]
    # "goods", "discount", "freight" and "payable", each None while unknown. Empty with no total.
    amounts: Mapping[str, Decimal | None] = field(default_factory=dict, hash=False)
    language: str = "pt"  # or "es" or "en"


class Balcao:
    """One shop, chosen as the command line chooses it. Threads may share it."""

    def __init__(
        self,
        catalog: str | Path | None = None,
        *,
        shop: str | Path | None = None,
        state: str | Path | None = None,
    ) -> None:
        # Imported here because every command imports this module, --help included.
        with without_collections():
            from balcao.shop import Shop

        self._wiring = Lock()
        with _public_errors():
            self._shop = Shop.open(_path(shop), catalog=_path(catalog), state=_path(state))
            self._shop.is_only_looked_at = True
            self._index = self._shop.index

    def search(self, query: str) -> Matches:
        """Look a product up. Nothing is recorded."""
        with _public_errors():
            result = self._index.search(query)
        near = tuple(_item(suggestion.product) for suggestion in result.suggestions)
        return Matches(result.total, tuple(map(_item, result.hits)), near)

    def ask(self, text: str, *, conversation: str) -> Answer:
        """Answer one message. Follow-ups use what was said under the same `conversation`."""
        with _public_errors():
            with self._wiring:
                self._shop.start_keeping()
                assistant = self._shop.assistant
            turn = assistant.reply(conversation, text, channel="api")
        quote = tuple((line.sku, line.quantity) for line in turn.quote)
        amounts = turn.amounts.figures if turn.amounts else {}
        told = (turn.reply, turn.outcome.value, turn.ref, turn.shown, turn.suggested)
        return Answer(*told, quote, amounts, turn.language.value)

    def close(self) -> None:
        self._shop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def _public_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if is_expected(error):
            raise BalcaoError(explain(error)) from error
        raise


def _path(path: str | Path | None) -> Path | None:
    return None if path is None else Path(path)


def _item(product: Product) -> Item:
    return Item(
        product.sku, product.name, product.description, product.unit, product.price, product.stock
    )
