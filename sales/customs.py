"""The trade's customs: what a clerk takes each product to be when the customer says no more."""

import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

from catalog.lexicon import stem, stem_set, stems_of
from catalog.product import Kind, Product
from catalog.tables import DATA, split_list
from sales.counting import word_key
from sales.marks import Mark, any_mark, read_mark, read_marks
from units.text import fold

# What a question may be about, where rows write it under more than one kind of attribute.
TOPICS = {
    "size": (Kind.DIAMETER, Kind.SIZE, Kind.SECTION, Kind.WIDTH),
    "length": (Kind.LENGTH, Kind.SIZE),
    "content": (Kind.VOLUME, Kind.MASS),
}
_ADDED_UP = ("never", "rare", "understood", "idle", "must", "strict")
_EVERY = "any"

Topic = tuple[Kind, ...]
_Read = TypeVar("_Read")


class Unasked:
    """Marks that count against a row, each unless the customer has asked for it."""

    def __init__(self, cell: str) -> None:
        self._marks = read_marks(cell)
        self._all = any_mark(self._marks)
        self.words = self._all.words.union(self._all.sizes, *self._all.joint)
        self._given = lru_cache(maxsize=256)(lambda asked: any_mark(self.unasked(asked)))

    def unasked(self, asked: frozenset[str]) -> list[Mark]:
        return [mark for mark in self._marks if not mark.among(asked)]

    def asked(self, asked: frozenset[str]) -> list[Mark]:
        return [mark for mark in self._marks if mark.among(asked)] if self._all.among(asked) else []

    def given(self, asked: frozenset[str]) -> Mark:
        """Return one mark for all those that were not asked for."""
        if not self._all.among(asked):
            return self._all
        return self._given(asked & self.words)


def _field(name: str, read: Callable[[str], _Read]) -> "cached_property[_Read]":
    return cached_property(lambda custom: read(custom._cell(name)))


class Custom:
    """One entry of data/sales/usual.toml, which explains the fields. Each is read when needed."""

    never = _field("never", Unasked)
    never_equivalent = _field("never_equivalent", Unasked)
    rare = _field("rare", Unasked)
    usual = _field("usual", read_marks)
    prefer = _field("prefer", read_marks)
    common = _field("common", read_marks)
    idle = _field("idle", stem_set)
    must = _field("must", stem_set)
    strict = _field("strict", stem_set)

    def __init__(self, name: str, entry: dict[str, Any]) -> None:
        self.name, self._entry = name, entry
        self.is_listed = name != _EVERY
        self.has_equal_ends: bool = entry.get("equal_ends", False)
        self.is_piped: bool = entry.get("piped", False)
        self.comes_in_pairs: bool = entry.get("pairs", False)
        self.beside: dict[str, str] = entry.get("beside", {})
        self.standard: dict[str, str] = entry.get("standard", {})
        self.else_try: str = entry.get("else_try", "")
        self.system: str = entry.get("system", "")
        self.dearest_piece = Decimal(str(entry["loose"])) if entry.get("loose") else None

    def _cell(self, field: str) -> str:
        return str(self._entry.get(field, ""))

    @cached_property
    def ask(self) -> tuple[Topic, ...]:
        return tuple(TOPICS.get(name) or (Kind(name),) for name in split_list(self._cell("ask")))

    @cached_property
    def understood(self) -> frozenset[str]:
        words = map(word_key, split_list(self._cell("understood")))  # 2p+t is one word
        return self.idle.union(words) - self.must

    @cached_property
    def means(self) -> dict[str, Mark]:
        return {
            word_key(word): read_mark(text)
            for words, text in self._entry.get("means", {}).items()
            for word in split_list(words)
        }


class _Table:
    def __init__(self) -> None:
        written = tomllib.loads((DATA / "sales/usual.toml").read_text(encoding="utf-8"))
        entries: dict[str, dict[str, Any]] = {}
        self.customs: dict[str, Custom] = {}
        self.by_noun: dict[str, list[tuple[frozenset[str], Custom]]] = defaultdict(list)
        for name, own in written.items():
            base = entries[own.get("like", _EVERY)] if entries else {}
            added = {f: f"{base[f]}, {own[f]}" for f in _ADDED_UP if f in base and f in own}
            entries[name] = base | own | added
            custom = self.customs[name] = Custom(name, entries[name])
            for phrase in split_list(own.get("nouns", "")):
                noun, *others = stems_of(phrase) or (stem(fold(phrase)),)
                self.by_noun[noun].append((frozenset(others), custom))


@cache
def _table() -> _Table:
    return _Table()


def every_custom() -> Iterable[Custom]:
    return _table().customs.values()


def custom_of(nouns: Iterable[str], words: frozenset[str]) -> Custom:
    """Return the entry with most of these words. Among equals, the earlier noun's."""
    table = _table()
    best, most = table.customs[_EVERY], -1
    for noun in nouns:
        for others, custom in table.by_noun.get(noun, ()):
            if len(others) > most and others <= words:
                best, most = custom, len(others)
    return best


def custom_for(product: Product) -> Custom:
    return custom_of((product.noun, *product.terms.heads), frozenset(product.terms.words))
