"""What every subject of the record shares: its tables, and how they are erased and aged."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from functools import cache
from typing import Any, ClassVar, TypeVar

import orjson
from pydantic import TypeAdapter

from records.database import Database, storable

T = TypeVar("T")


class Subject:
    SCHEMA: ClassVar[str] = ""
    # Tables that hold a customer's identity or words, each with the column that dates a row.
    # They all have a `conversation` column.
    PERSONAL: ClassVar[Mapping[str, str]] = {}

    def __init__(self, db: Database) -> None:
        self.db = db

    def erase(self, conversation: str) -> int:
        """Delete what this subject holds of one conversation, and return the count of rows."""
        return sum(
            self.db.execute(f"DELETE FROM {table} WHERE conversation = ?", (conversation,))
            for table in self.PERSONAL
        )

    def expire(self, before: float) -> int:
        """Delete the personal rows that are older than `before`, and return their count."""
        return sum(
            self.db.execute(f"DELETE FROM {table} WHERE {column} < ?", (before,))
            for table, column in self.PERSONAL.items()
        )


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
