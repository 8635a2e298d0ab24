"""Products and quotes as a customer saw them. Nothing here may hold a customer's words."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import Self

from catalog.product import Product


class ShownAs(StrEnum):
    SHOWN = "shown"
    SUGGESTED = "suggested"
    QUOTED = "quoted"


@dataclass(frozen=True, slots=True)
class ShownProduct:
    sku: str
    name: str
    description: str = ""
    unit: str = ""
    price: Decimal | None = None
    stock: Decimal | None = None
    attributes: dict[str, str] = field(default_factory=dict)
    role: ShownAs = ShownAs.SHOWN

    @classmethod
    def of(cls, product: Product, role: ShownAs = ShownAs.SHOWN) -> Self:
        return cls(
            product.sku,
            product.name,
            product.description,
            product.unit,
            product.price,
            None if product.stock is None else Decimal(format(product.stock.normalize(), "f")),
            product.attribute_texts,
            role,
        )


@dataclass(frozen=True, slots=True)
class QuotedLine:
    sku: str
    name: str
    quantity: Decimal
    unit: str
    price: Decimal
    total: Decimal


@dataclass(frozen=True, slots=True)
class QuoteRecord:
    lines: tuple[QuotedLine, ...]
    total: Decimal
    partial: bool = False
    valid_until: str = ""  # an ISO date or time
