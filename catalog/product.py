"""The catalogue's types: a row as exported, and a product as understood."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum
from typing import NamedTuple

from units.tokens import Measure

CENTAVO = Decimal("0.01")


def to_centavos(amount: Decimal) -> Decimal:
    return amount.quantize(CENTAVO, ROUND_HALF_UP)


def stock_json(stock: Decimal | None) -> int | float | None:
    if stock is None:
        return None
    return int(stock) if stock % 1 == 0 else float(stock)


class Row(NamedTuple):
    """The only columns that are ever loaded, so cost and supplier are out of reach."""

    sku: str
    description: str
    unit: str = ""
    price: Decimal | None = None
    stock: Decimal | None = None
    brand: str = ""
    category: str = ""
    barcode: str = ""
    sales: Decimal | None = None  # higher sells more


class Kind(StrEnum):
    """What an attribute says about its product."""

    STAGES = "stages"
    POWER = "power"
    VOLTAGE = "voltage"
    PHASES = "phases"
    CURRENT = "current"
    POLES = "poles"
    DIAMETER = "diameter"
    LENGTH = "length"
    WIDTH = "width"
    HEIGHT = "height"
    SECTION = "section"
    THICKNESS = "thickness"
    VOLUME = "volume"
    MASS = "mass"
    FLOW = "flow"
    ANGLE = "angle"
    AREA = "area"
    COOLING = "cooling"
    PRESSURE = "pressure"
    COLOUR = "colour"
    COLOUR_TEMPERATURE = "colour_temperature"
    PACK_COUNT = "pack_count"
    GRADE = "grade"
    GRIT = "grit"
    MATERIAL = "material"
    BRAND = "brand"
    VARIETY = "variety"  # only ever a facet: esgoto, soldável, jardim
    COUNT = "count"  # steps, teeth, holes, outlets
    SIZE = "size"  # a figure whose role the name does not settle
    OTHER = "other"  # lumens, hertz, breaking capacity


class Attribute(NamedTuple):
    """One thing that the name states. `text` is safe to show: "40 mm", "40", "branco"."""

    kind: Kind
    text: str
    measure: Measure | None = None  # as written; its span is within its own run of figures
    reading: Measure | None = None  # what the family takes a bare number to be; for sorting only


class SearchTerms(NamedTuple):
    """What search may find a product by. Some of it is a guess, so none of it is evidence."""

    heads: tuple[str, ...] = ()  # the words that may be asked for as the product itself
    is_apart: bool = False  # it only borrows its noun, as PORTA CADEADO does
    variety: str = ""  # the first qualifier, as it is shown
    words: tuple[str, ...] = ()
    sizes: tuple[str, ...] = ()


class Product(NamedTuple):
    sku: str
    description: str
    name: str
    unit: str
    price: Decimal | None  # exact; None unless it rounds to a centavo or more
    stock: Decimal | None  # never negative; None when unknown
    brand: str
    category: str
    barcode: str
    attributes: tuple[Attribute, ...]
    noun: str  # stem of the row's own noun: "tampa" for TAMPA P/CAIXA D AGUA
    words: tuple[str, ...]  # stems, with abbreviations spelled out, in the name's order
    terms: SearchTerms = SearchTerms()
    sales: Decimal | None = None  # higher sells more; only for choosing, and never shown

    @property
    def listed_price(self) -> Decimal | None:
        return None if self.price is None else to_centavos(self.price)

    @property
    def in_stock(self) -> bool:
        return self.stock is not None and self.stock > 0

    def stated(self, kind: Kind) -> tuple[Attribute, ...]:
        return tuple([attribute for attribute in self.attributes if attribute.kind is kind])

    @property
    def attribute_texts(self) -> dict[str, str]:
        """What the name states, as one text for each kind."""
        texts: dict[str, list[str]] = {}
        for attribute in self.attributes:
            texts.setdefault(attribute.kind.value, []).append(attribute.text)
        return {kind: " / ".join(each) for kind, each in texts.items()}

    def as_json(self) -> dict[str, object]:
        return {
            "sku": self.sku,
            "description": self.description,
            "name": self.name,
            "unit": self.unit,
            "price": None if self.price is None else format(self.price, "f"),
            "stock": stock_json(self.stock),
            "attributes": self.attribute_texts,
        }


@dataclass(frozen=True, slots=True)
class Catalog:
    """An immutable set of products. `version` changes whenever a loaded value does."""

    products: tuple[Product, ...]
    version: str = ""
    exported_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    vouched: frozenset[str] = frozenset()  # codes whose price the owner has set or confirmed
