"""A form over a file's values: what the page draws, and what typing into it changes. No I/O."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from balcao.office.kinds import FieldKind, TypedError, cleaned
from balcao.shop import Shop

Values = dict[str, Any]
ORIGIN = "_at"  # in a row: where it stood in the file, so that its comments and other keys stay
MOST_ROWS = 1000
_TOLD_OF_A_ROW = 4
REQUIRED = "Preencha este campo."


class Doubtful(str):
    """A number such as 1.000 in a file. It is shown as written, and saving the form settles it."""


class Edit(NamedTuple):
    label: str
    before: str
    after: str


@dataclass(slots=True)
class FormResult:
    faults: dict[str, str] = field(default_factory=dict)  # by place, as in "terms.toml/pix/key"
    edits: list[Edit] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Field:
    key: str  # a path in the file, as in "pix/key"
    label: str
    kind: FieldKind
    hint: str = ""
    example: str = ""
    default: object = None  # what applies while the file says nothing
    required: bool = False
    rare: bool = False  # folded away under "Mais opções"
    wide: bool = False

    def describe(self) -> Values:
        kind = self.kind
        own = ("key", "label", "hint", "example", "rare", "wide")
        return {name: getattr(self, name) for name in own} | {
            name: getattr(kind, name) for name in ("control", "before", "after", "options")
        }

    def show(self, stored: object) -> object:
        value = self.default if stored is None else stored
        if self.kind.control == "secret":
            return bool(value)  # only whether there is one
        if value is None:
            return False if self.kind.is_switch else ""
        return self.kind.show(value)

    def take(
        self, stored: object, typed: object, place: str, within: str, out: FormResult
    ) -> object:
        shown = self.show(stored)
        try:
            is_kept = typed == shown and not _is_doubtful(stored)
            value = stored if is_kept else self._read(typed)
            if self.required and value is None:
                raise TypedError(REQUIRED)
        except TypedError as error:
            out.faults[place] = str(error)
            return stored
        if value != stored and (self.kind.control == "secret" or self.show(value) != shown):
            out.edits.append(Edit(within + self.label, *self._told(stored, value)))
        return None if stored is None and value == self.default else value

    def _read(self, typed: object) -> object:
        if self.kind.is_switch and isinstance(typed, bool):
            return self.kind.read(typed)
        if self.kind.is_switch or not isinstance(typed, str):
            raise TypedError("Este campo veio em um formato errado. Recarregue a página.")
        if len(typed) > self.kind.longest:
            raise TypedError(f"Use no máximo {self.kind.longest} caracteres.")
        text = cleaned(typed)
        return self.kind.read(text) if text else None

    def _told(self, *values: object) -> Iterator[str]:
        kind = self.kind
        for value in values:
            shown = self.show(value)
            if kind.control == "secret":
                yield "(segredo)" if value else ""
            elif kind.is_switch:
                yield "sim" if shown else "não"
            else:
                text = dict(kind.options).get(str(shown), shown)
                yield f"{kind.before} {text} {kind.after}".strip() if shown else ""


@dataclass(frozen=True, slots=True)
class Repeated:
    """A list of like things. With `keyed`, the file holds a table of first field = second field."""

    key: str
    label: str  # of one row
    fields: Sequence["Field | Repeated"]
    add: str
    layout: str = "cards"  # or "compact", or "folded"
    hint: str = ""
    keyed: bool = False
    rare: bool = False
    presets: Callable[[], Mapping[str, Values]] = dict  # rows to start from, by name

    def describe(self) -> Values:
        own = ("key", "label", "add", "layout", "hint", "rare")
        return {name: getattr(self, name) for name in own} | {
            "control": "rows",
            "fields": [inner.describe() for inner in self.fields],
            "blank": show(self.fields, {}),
            "presets": {
                name: without_origins(self.show([row])[0]) for name, row in self.presets().items()
            },
        }

    def show(self, stored: Any) -> list[Values]:
        return [show(self.fields, row) | {ORIGIN: at} for at, row in enumerate(self._rows(stored))]

    def take(self, stored: Any, typed: object, place: str, within: str, out: FormResult) -> object:
        if not isinstance(typed, list) or len(typed) > MOST_ROWS:
            out.faults[place] = f"A lista aceita até {MOST_ROWS} itens."
            return stored
        earlier, rows = dict(enumerate(self._rows(stored))), []
        for at, row in enumerate(row if isinstance(row, dict) else {} for row in typed):
            origin = row.get(ORIGIN)
            old = earlier.pop(origin, None) if isinstance(origin, int) else None
            title = f"{within}{self.label} “{row.get(self.fields[0].key, '')}” › "
            first_edit = len(out.edits)
            new = take(self.fields, old or {}, row, f"{place}/{at}", title, out)
            if old is None:  # one line of history, and not one for each of its fields
                told = " · ".join(edit.after for edit in out.edits[first_edit:][:_TOLD_OF_A_ROW])
                out.edits[first_edit:] = [Edit(within + self.label, "", told)]
            rows.append(new if old is None else new | {ORIGIN: origin})
        for gone in earlier.values():
            name = show(self.fields, gone)[self.fields[0].key]
            out.edits.append(Edit(within + self.label, str(name), ""))
        if rows == [row | {ORIGIN: at} for at, row in enumerate(self._rows(stored))]:
            return stored
        if not rows:
            return None
        return self._table(rows, place, out) if self.keyed else rows

    def _rows(self, stored: Any) -> list[Values]:
        if self.keyed and isinstance(stored, dict):
            names = [inner.key for inner in self.fields]
            return [dict(zip(names, pair, strict=True)) for pair in stored.items()]
        return [row for row in stored if isinstance(row, dict)] if isinstance(stored, list) else []

    def _table(self, rows: list[Values], place: str, out: FormResult) -> Values:
        left, right = (inner.key for inner in self.fields)
        table: Values = {}
        for at, row in enumerate(rows):
            key = row.get(left, "")
            if key and key.casefold() in map(str.casefold, table):
                out.faults[f"{place}/{at}/{left}"] = "Já está na lista."
            table[key] = row.get(right)
        return table


Fields = Sequence[Field | Repeated]


@dataclass(frozen=True, slots=True)
class Card:
    title: str
    file: str
    fields: Fields
    hint: str = ""
    layout: str = ""  # a name that the page's script knows, for the few cards with extras


class Remark(NamedTuple):
    tone: str  # good, warn, bad or plain; "said" is something that a customer would read
    text: str


@dataclass(frozen=True, slots=True)
class Section:
    key: str
    title: str
    purpose: str
    symbol: str
    cards: Sequence[Card]
    is_filled: Callable[[Shop], bool] = lambda shop: True
    notes: Callable[[Shop], Iterable[Remark]] = lambda shop: ()

    @property
    def files(self) -> dict[str, list[Field | Repeated]]:
        files: dict[str, list[Field | Repeated]] = {}
        for card in self.cards:
            files.setdefault(card.file, []).extend(card.fields)
        return files


def show(fields: Fields, values: Values) -> Values:
    return {each.key: each.show(_at(values, each.key.split("/"))) for each in fields}


def take(
    fields: Fields, values: Values, typed: Values, place: str, within: str, out: FormResult
) -> Values:
    """Return the values with what was typed. A field that was not sent stays as it is."""
    for each in fields:
        path = each.key.split("/")
        stored = _at(values, path)
        sent = typed.get(each.key, each.show(stored))
        value = each.take(stored, sent, f"{place}/{each.key}", within, out)
        if value != stored:
            values = _with(values, path, value)
    return values


def _at(values: Any, path: Sequence[str]) -> object:
    for step in path:
        values = values.get(step) if isinstance(values, dict) else None
    return values


def _with(values: object, path: Sequence[str], value: object) -> Values:
    """A table that loses its last value goes too: an empty [discount] would not be valid."""
    table = dict(values) if isinstance(values, dict) else {}
    first, *rest = path
    table[first] = (_with(table.get(first), rest, value) or None) if rest else value
    return {key: kept for key, kept in table.items() if kept is not None}


def _is_doubtful(stored: object) -> bool:
    if isinstance(stored, dict | list):
        return any(map(_is_doubtful, stored.values() if isinstance(stored, dict) else stored))
    return isinstance(stored, Doubtful)


def without_origins(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_origins(inner) for key, inner in value.items() if key != ORIGIN}
    return [*map(without_origins, value)] if isinstance(value, list) else value
