"""Chooses, among a header's columns, the few that are loaded."""

import json
import re
from collections.abc import Iterator, Sequence

from catalog.reading.faults import CatalogError, all_at_once
from catalog.reading.headings import (
    PriceHeading,
    heading_key,
    is_secret,
    known_headings,
    may_describe,
    price_heading,
)
from catalog.reading.settings import ColumnNames
from catalog.reading.sheet import WIDEST_HEADER, Cell, column_letter, column_position

REQUIRED = ("description", "sku")
_LETTERS = re.compile(r"[A-Za-z]{1,2}")
_FOR_OWNER = {
    "sku": "do código",
    "description": "da descrição",
    "price": "do preço",
    "stock": "do estoque",
}


def count_headings(cells: Sequence[Cell], names: ColumnNames) -> int:
    """Return how many fields these cells would name if they were the header."""
    keys = {heading_key(cell) for cell in cells[:WIDEST_HEADER] if isinstance(cell, str)}
    mapped = {heading_key(name) for _, name in names if name}
    groups = (group for groups in known_headings().values() for group in groups)
    return len(keys & mapped.union(*groups) - {""})


def is_header(headings: Sequence[str], names: ColumnNames) -> bool:
    """Whether these cells head a description and a code. A letter fits any line: it is no sign."""
    by_heading = names.model_copy(update=dict.fromkeys(lettered(headings, names)))
    return bool(_description(headings, by_heading, []))


def lettered(headings: Sequence[str], names: ColumnNames) -> dict[str, int]:
    """Return the position of each field that is chosen by its letter. A heading comes first."""
    return {
        field: column_position(name)
        for field, name in names
        if name
        and _LETTERS.fullmatch(name)
        and column_position(name) < len(headings)
        and not _headed(name, headings)
    }


def find_positions(headings: Sequence[str], names: ColumnNames) -> dict[str, int]:
    """Return each loaded field's column. One error names all that the owner must decide."""
    positions: dict[str, int] = {}
    errors = []
    # The owner's choices first, so that no guess takes a column that they gave to another field.
    for field in dict.fromkeys([*(f for f, name in names if name), *REQUIRED, *dict(names)]):
        taken = [*positions.values()]
        found = _description(headings, names, taken) if field == "description" else []
        found = found or matches(field, headings, names, taken)
        try:
            if (at := _choose(field, found, headings, getattr(names, field))) is not None:
                positions[field] = at
        except CatalogError as error:
            errors.append(error)
    if errors:
        raise all_at_once(errors)
    return {field: positions[field] for field, _ in names if field in positions}


def matches(field: str, headings: Sequence[str], names: ColumnNames, taken: list[int]) -> list[int]:
    return next(_candidates(field, headings, names, taken), [])


def _description(headings: Sequence[str], names: ColumnNames, taken: list[int]) -> list[int]:
    """Return the best description that leaves a column for the code: "Produto" may be either."""
    for found in _candidates("description", headings, names, taken):
        if matches("sku", headings, names, found[:1]):
            return found
    return []


def _candidates(
    field: str, headings: Sequence[str], names: ColumnNames, taken: list[int]
) -> Iterator[list[int]]:
    """Yield the groups of columns that may be the field's, the likeliest first."""
    free = [(at, heading) for at, heading in enumerate(headings) if at not in taken]
    if (name := getattr(names, field)) is not None:
        letter = lettered(headings, names).get(field)
        groups = [_headed(name, headings) if letter is None else [letter]] if name else []
    elif field == "price":
        groups = [[at for at, heading in free if price_heading(heading)]]
    else:
        keys = [(at, heading_key(heading)) for at, heading in free]
        groups = [[at for at, key in keys if key in group] for group in known_headings()[field]]
        if field == "description":
            groups.append([at for at, heading in free if may_describe(heading)])
        if field == "description" and names.sku:  # in an export without codes, the name is the code
            known = frozenset().union(*known_headings()[field])
            groups.append([at for at in taken if heading_key(headings[at]) in known])
    return filter(None, groups)


def _headed(name: str, headings: Sequence[str]) -> list[int]:
    exact = [at for at, heading in enumerate(headings) if heading.strip() == name.strip()]
    return exact or [
        at for at, heading in enumerate(headings) if heading_key(heading) == heading_key(name) != ""
    ]


def _choose(field: str, found: list[int], headings: Sequence[str], name: str | None) -> int | None:
    """Return the field's column, or None if it may be absent. Raise where the owner must decide."""
    if not found:
        if not name and field not in REQUIRED:
            return None
        raise _missing(field, headings, name)
    key, titles = f"catalog.columns.{field}", [headings[at] for at in found]
    if secret := next(filter(is_secret, titles), None):
        raise secret_column(field, secret)
    if len(set(titles)) < len(titles) and field in ("price", "stock"):
        twice = max(titles, key=titles.count)
        raise CatalogError(
            f"two columns are headed {twice!r}",
            f"duas colunas têm o título “{twice}”; escolha a {_FOR_OWNER[field]} pela letra",
            setting=f"{key} to the right one's letter, {listed([*map(column_letter, found)])}",
        )
    if len(titles) > 1 and field in ("price", "stock"):
        raise CatalogError(
            f"more than one column may be the {field}",
            f"mais de uma coluna pode ser a {_FOR_OWNER[field]} ({', '.join(titles)}); escolha uma",
            setting=f"{key} to {listed(titles)}",
        )
    if field == "price" and not name and price_heading(titles[0]) is not PriceHeading.PLAIN:
        raise CatalogError(
            f"cannot tell whether {titles[0]!r} is the sale price",
            f"não dá para saber se “{titles[0]}” é o preço de venda; escolha a coluna do preço",
            setting=f'{key} to {listed(titles)} if it is, or to "" to load no prices',
        )
    return found[0]


def secret_column(field: str, heading: str) -> CatalogError:
    return CatalogError(
        f"{heading!r} is a cost, margin or supplier column, and those are never loaded",
        f"“{heading}” é custo, margem ou fornecedor, que nunca se carregam; escolha outra coluna",
        setting=f"catalog.columns.{field} to another heading",
    )


def _missing(field: str, headings: Sequence[str], name: str | None) -> CatalogError:
    offered = listed([heading for heading in headings if heading and not is_secret(heading)])
    remedy = f"catalog.columns.{field} to its heading or its column's letter"
    if name:
        cause, portuguese = f"no column is headed {name!r}", f"não há coluna “{name}”"
    else:
        cause = f"found no heading for the {'code' if field == 'sku' else field}"
        portuguese = f"não foi achada a coluna {_FOR_OWNER[field]}"
    if field == "sku":
        remedy += " (the description's, if the export has no codes)"
    return CatalogError(
        f"{cause} (this line has {offered})" if offered else cause,
        f"{portuguese}; escolha-a pela letra",
        setting=remedy,
    )


def listed(names: Sequence[str]) -> str:
    quoted = [json.dumps(name[:60], ensure_ascii=False) for name in names[:20]]
    return " or ".join(quoted) if len(quoted) <= 3 else ", ".join(quoted)
