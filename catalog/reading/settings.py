"""The `[catalog]` section of balcao.toml."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

DecimalMark = Literal["comma", "point"]


class ColumnNames(BaseModel):
    """Headings in the export. Unset: found by name. Empty: not loaded."""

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


class CatalogSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    file: str = Field(default="", description="The ERP export, relative to the shop's folder.")
    sheet: str | None = Field(
        default=None, description="The workbook's sheet, when more than one lists products."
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

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except LookupError:
            raise ValueError(f"{name!r} is not a known text encoding") from None
        return name
