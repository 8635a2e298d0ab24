"""The `[catalog]` section of balcao.toml."""

from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator

DecimalMark = Literal["comma", "point"]
BLING = "bling"


def is_web_address(text: str) -> bool:
    parts = urlsplit(text)
    return parts.scheme in ("http", "https") and bool(parts.hostname)


class ColumnNames(BaseModel):
    """Headings in the export, or column letters. Unset: found by name. Empty: not loaded."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    sku: str | None = Field(default=None, description="The product's code.")
    description: str | None = Field(default=None, description="The product's name.")
    unit: str | None = Field(default=None, description="The unit that the price buys.")
    price: str | None = Field(default=None, description="The sale price.")
    stock: str | None = Field(default=None, description="The quantity in stock.")
    brand: str | None = Field(default=None, description="The brand.")
    category: str | None = Field(default=None, description="The category.")
    barcode: str | None = Field(default=None, description="The barcode.")
    sales: str | None = Field(
        default=None, description="The quantity sold, or the ABC class. Never shown."
    )
    active: str | None = Field(default=None, description="Whether the product is on sale.")
    inactive: str | None = Field(default=None, description="Whether the product is withdrawn.")
    published: str | None = Field(default=None, description="Whether a web shop has published it.")
    parent: str | None = Field(default=None, description="The code of a variation's parent.")


class CatalogSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    file: str = Field(default="", description="The ERP export, relative to the shop's folder.")
    source: str = Field(
        default="", description='Where to fetch the catalogue instead: "bling", or a URL.'
    )
    sync_minutes: float = Field(
        default=15, gt=0, description="How often `balcao serve` fetches from that source."
    )
    sheet: str | None = Field(
        default=None, description="The only sheet to load. Unset: all that list products."
    )
    encoding: str | None = Field(
        default=None, description='A text file\'s encoding, such as "cp850". Unset: detected.'
    )
    decimal: DecimalMark | None = Field(
        default=None,
        description='The decimal mark of prices, "comma" or "point". Unset: the column decides.',
    )
    stock_decimal: DecimalMark | None = Field(
        default=None, description="The decimal mark of stock, if it differs from that of prices."
    )
    blocked: tuple[str, ...] = Field(default=(), description="Codes that are never offered.")
    columns: ColumnNames = ColumnNames()

    @field_validator("source")
    @classmethod
    def _known_source(cls, source: str) -> str:
        if (source := source.strip()).lower() in ("", BLING):
            return source.lower()
        if not is_web_address(source):
            raise ValueError('must be "bling", or an address that starts with https:// or http://')
        return source

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except LookupError:
            raise ValueError(f"{name!r} is not a known text encoding") from None
        return name
