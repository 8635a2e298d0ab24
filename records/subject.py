"""What every subject of the record shares: its tables, and how they are erased and aged."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from functools import cache
from typing import Any, ClassVar, TypeVar

import orjson
from pydantic import TypeAdapter

from records.database import Database, storable

T = TypeVar("T")

STEP_ROWS = 16  # deleted in one transaction, for which a webhook may have to wait


class DataSubject:
    """Erasure and expiry yield a count of rows after each step, to be run by `Database.paced`."""

    SCHEMA: ClassVar[str] = ""
    # Tables that hold a customer's identity or words, each with the column that dates a row.
    # They all have a `conversation` column. A table listed here is indexed, erased and aged.
    PERSONAL: ClassVar[Mapping[str, str]] = {}

    def __init__(self, db: Database) -> None:
        self.db = db

    def erase(self, conversation: str) -> Iterator[int]:
        """Delete what this subject holds of one conversation."""
        for table in self.PERSONAL:
            yield from self._delete(table, "conversation = ?", conversation)

    def expire(self, before: float) -> Iterator[int]:
        """Delete the personal rows that are older than `before`."""
        for table, dated in self.PERSONAL.items():
            yield from self._delete_older(table, dated, before)

    def _delete_older(self, table: str, dated: str, before: float) -> Iterator[int]:
        return self._delete(table, f"{dated} < ?", before)

    def _delete(self, table: str, where: str, value: object) -> Iterator[int]:
        # DELETE takes no LIMIT in most builds of SQLite, and not every table has a rowid.
        columns = self.db.rows(
            "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", (table,)
        )
        key = ", ".join(name for (name,) in columns) or "rowid"
        chosen = f"SELECT {key} FROM {table} WHERE {where} LIMIT {STEP_ROWS}"
        while count := self.db.execute(
            f"DELETE FROM {table} WHERE ({key}) IN ({chosen})", (value,)
        ):
            yield count


def encode(value: object) -> str:
    """Return dataclasses and plain values as JSON. Decimals become exact strings."""
    try:
        return orjson.dumps(value, default=_plain, option=orjson.OPT_NON_STR_KEYS).decode()
    except TypeError:
        # The slow road, for lone surrogates and integers beyond 64 bits.
        text = json.dumps(value, default=_plain, ensure_ascii=False, separators=(",", ":"))
        return storable(text)


def decode(kind: type[T], text: str) -> T:
    value: T = _adapter(kind).validate_json(text)  # type: ignore[arg-type]
    return value


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, tuple | set | frozenset):
        return list(value)
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return str(value)


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
