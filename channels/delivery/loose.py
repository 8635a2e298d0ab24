"""Reads JSON whose shape may change: whatever is missing or of another type is empty."""

import json
from typing import Self

import orjson

from records.database import storable


class Loose:
    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value

    @classmethod
    def parse(cls, raw: bytes) -> Self:
        """Return an empty value for what is not JSON."""
        try:
            return cls(orjson.loads(raw))
        except orjson.JSONDecodeError:
            # orjson refuses half an emoji, which must not cost the rest of a batch.
            try:
                return cls(json.loads(raw.decode("utf-8", "replace"), strict=False))
            except (ValueError, RecursionError):
                return cls(None)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __getitem__(self, key: str) -> "Loose":
        if isinstance(self.value, dict) and key in self.value:
            return Loose(self.value[key])
        return _NOTHING

    @property
    def each(self) -> list["Loose"]:
        return [Loose(item) for item in self.value] if isinstance(self.value, list) else []

    @property
    def first(self) -> "Loose":
        return Loose(self.value[0] if isinstance(self.value, list) and self.value else None)

    @property
    def text(self) -> str:
        if isinstance(self.value, str):
            return storable(self.value).strip()
        return str(self.value) if type(self.value) in (int, float) else ""

    @property
    def whole(self) -> int | None:
        digits = self.text
        return int(digits) if digits.isdecimal() and len(digits) < 16 else None


_NOTHING = Loose(None)
