"""What can be wrong with an export: errors refuse the file, notes concern one row."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

UNFINISHED = "o arquivo está incompleto; espere a exportação terminar, ou exporte de novo"


class Place(NamedTuple):
    sheet: str = ""
    line: int = 0
    column: str = ""

    def __str__(self) -> str:
        return self._worded("sheet {!r}", "line {}", "column {!r}")

    @property
    def portuguese(self) -> str:
        return self._worded("aba “{}”", "linha {}", "coluna “{}”")

    def _worded(self, *forms: str) -> str:
        return ", ".join(form.format(part) for form, part in zip(forms, self, strict=True) if part)


class CatalogError(Exception):
    """The export cannot be loaded. `setting` is the line of balcao.toml that would resolve it.

    `portuguese` is the cause and its remedy for the owner, who sees a page and no settings file.
    """

    def __init__(
        self, cause: str, portuguese: str, *, place: Place | None = None, setting: str = ""
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.portuguese = portuguese
        self.where = place or Place()
        self.setting = setting
        self.path: Path | str | None = None  # filled in by whoever opened the file

    def __str__(self) -> str:
        return self.fault + (f" In balcao.toml, set {self.setting}." if self.setting else "")

    @property
    def place(self) -> str:
        return str(self.where)

    @property
    def fault(self) -> str:
        """The file, the place and the cause, without the remedy."""
        where = ", ".join(str(part) for part in (self.path, self.place) if part)
        return f"{where}: {self.cause}." if where else f"{self.cause}."

    @property
    def for_owner(self) -> str:
        """The whole message, in Portuguese."""
        text = ": ".join(filter(None, (self.where.portuguese, self.portuguese)))
        return f"{text[0].upper()}{text[1:]}."


def all_at_once(errors: Sequence[CatalogError]) -> CatalogError:
    """Return one error for several, so that the owner does not meet them one by one."""
    first, *others = errors
    if not others:
        return first
    return CatalogError(
        "; ".join([first.cause, *(f"{e.place}: {e.cause}".lstrip(": ") for e in others)]),
        " ".join([f"{first.portuguese}.", *(error.for_owner for error in others)]).rstrip("."),
        place=first.where,
        setting="; and ".join(error.setting for error in errors if error.setting),
    )


class IncompleteFileError(CatalogError):
    """The file is empty, cut short or still being written. A later try may succeed."""


class NoteKind(StrEnum):
    INACTIVE = "inactive"
    UNKNOWN_STATUS = "unknown_status"
    BLOCKED = "blocked"
    NOT_A_PRODUCT = "not_a_product"
    PARENT = "parent"
    NO_PARENT = "no_parent"
    OTHER_SHEET = "other_sheet"
    HIDDEN = "hidden"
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
    sheet: str = ""  # only when the workbook has several
