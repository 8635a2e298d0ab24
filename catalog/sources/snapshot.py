"""An export kept on disk. It holds loaded fields only, so no cost is ever stored."""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from catalog.bulk import without_collections
from catalog.product import Row
from catalog.reading.faults import CatalogError, Note
from catalog.reading.load import Export
from catalog.sources.files import write_whole
from catalog.sources.memory import Memory


@dataclass(frozen=True, slots=True)
class Snapshot:
    export: Export
    memory: Memory = field(default_factory=Memory)


@cache
def _head() -> TypeAdapter[Snapshot]:
    return TypeAdapter(Snapshot)


@cache
def _body() -> TypeAdapter[tuple[tuple[Row, ...], tuple[Note, ...]]]:
    return TypeAdapter(tuple[tuple[Row, ...], tuple[Note, ...]])


def write_snapshot(path: Path, snapshot: Snapshot) -> None:
    """The rows go on a line of their own, which a start with an unchanged export never reads."""
    export = snapshot.export
    head = _head().dump_json(replace(snapshot, export=replace(export, rows=(), notes=())))
    write_whole(path, b"\n".join([head, _body().dump_json((export.rows, export.notes)), b""]))


@without_collections()
def read_snapshot(path: Path, same_as: Export | None = None) -> Snapshot | None:
    """Return None if there is none. `same_as` lends its rows when they are the same."""
    try:
        with path.open("rb") as file:
            snapshot = _head().validate_json(file.readline())
            if same_as and same_as.version == snapshot.export.version:
                rows, notes = same_as.rows, same_as.notes
            else:
                rows, notes = _body().validate_json(file.readline())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValidationError:
        error = CatalogError(
            "this copy of the catalogue is damaged, so no export can be checked against it; "
            "check the export yourself, and run `balcao sync --accept`",
            "a cópia do último catálogo bom está danificada; confira a exportação e aceite-a",
        )
        error.path = path
        raise error from None
    return replace(snapshot, export=replace(snapshot.export, rows=rows, notes=notes))
