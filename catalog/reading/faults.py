"""What can be wrong with an export: errors refuse the file, notes concern one row."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class CatalogError(Exception):
    """The file cannot be loaded. `setting` is the line of balcao.toml that would resolve it."""

    def __init__(self, cause: str, *, place: str = "", setting: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.place = place
        self.setting = setting
        self.path: Path | None = None  # filled in by whoever opened the file

    def __str__(self) -> str:
        return self.fault + (f" In balcao.toml, set {self.setting}." if self.setting else "")

    @property
    def fault(self) -> str:
        """The file, the place and the cause, without the remedy."""
        where = ", ".join(str(part) for part in (self.path, self.place) if part)
        return f"{where}: {self.cause}."


class IncompleteFileError(CatalogError):
    """The file is empty, cut short or still being written. A later try may succeed."""


class NoteKind(StrEnum):
    INACTIVE = "inactive"
    UNKNOWN_STATUS = "unknown_status"
    BLOCKED = "blocked"
    NOT_A_PRODUCT = "not_a_product"
    NO_CODE = "no_code"
    NO_DESCRIPTION = "no_description"
    TOO_LONG = "too_long"
    MISALIGNED = "misaligned"
    REPEATED_CODE = "repeated_code"
    DAMAGED_CODE = "damaged_code"
    DAMAGED_BARCODE = "damaged_barcode"
    SAME_NAME = "same_name"
    BAD_PRICE = "bad_price"
    TINY_PRICE = "tiny_price"
    BAD_STOCK = "bad_stock"
    NEGATIVE_STOCK = "negative_stock"


@dataclass(frozen=True, slots=True)
class Note:
    """One row that was skipped or looks wrong. `text` never quotes a column that is not loaded."""

    line: int
    kind: NoteKind
    sku: str
    text: str
    skipped: bool = False
