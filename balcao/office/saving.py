"""Saves a form. It is tried on a copy of the shop's files, so a refused one changes nothing."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import orjson
from pydantic import BaseModel, ValidationError

from agent.rules.loading import ESTIMATES_FILE, LIMITS_FILE, POLICY_FILE, SIZING_FILE, TERMS_FILE
from balcao.errors import is_expected
from balcao.office import policy_edits, toml_edits
from balcao.office.forms import Edit, FormResult, Section, Values, show, take
from balcao.office.reasons import in_portuguese
from balcao.settings import SETTINGS_FILE, Settings, with_environment
from balcao.shop import SHOP_FILES, Shop
from catalog.handwritten import HandwritingError, read_toml, validated
from catalog.sources.files import write_whole
from channels.counter.exchange import RefusalError
from guardrails.estimate_rules import EstimateRules
from guardrails.proposals import Limits
from guardrails.sizing_rules import SizingRules
from sales import picks
from sales.terms import Terms

_SHAPES: dict[str, type[BaseModel]] = {
    SETTINGS_FILE: Settings,
    LIMITS_FILE: Limits,
    SIZING_FILE: SizingRules,
    ESTIMATES_FILE: EstimateRules,
    TERMS_FILE: Terms,
}


class FieldsError(Exception):
    """Some fields were refused, each with a sentence for the owner."""

    def __init__(self, faults: dict[str, str]) -> None:
        super().__init__(faults)
        self.faults = faults


class _Store(NamedTuple):
    read: Callable[[Path], Values]
    write: Callable[[Path, Values], None]


def _read_picks(path: Path) -> Values:
    found = picks.read_picks(path.parent)
    holds = {sku: held.text for sku, held in found.holds.items()}
    return {"rows": holds if path.name == picks.HOLDS_FILE else dict(found.usual)}


def _write_picks(path: Path, values: Values) -> None:
    old, new, folder = _read_picks(path)["rows"], values.get("rows", {}), path.parent
    is_holds = path.name == picks.HOLDS_FILE
    for key in old.keys() - new.keys():
        (picks.remove_holds if is_holds else picks.remove_usual)(folder, key)
    for key, value in new.items() - old.items():
        if is_holds:
            picks.set_holds(folder, key, picks.read_holds(value))
        else:
            picks.set_usual(folder, key, value)


def _store(name: str) -> _Store:
    if name == POLICY_FILE:
        return _Store(policy_edits.read_values, policy_edits.write_values)
    if name in (picks.USUAL_FILE, picks.HOLDS_FILE):
        return _Store(_read_picks, _write_picks)
    return _Store(toml_edits.read_values, toml_edits.write_values)


def shown(section: Section, folder: Path) -> Values:
    """Return the form's values, by file."""
    values = {}
    for name, fields in section.files.items():
        with _explained(name):
            values[name] = show(fields, _store(name).read(folder / name))
    return values


def version_of(values: Values) -> str:
    return hashlib.sha256(orjson.dumps(values)).hexdigest()[:16]


def save(
    section: Section, shop: Shop, typed: dict[str, Values], vet: Callable[[Shop], None]
) -> list[Edit]:
    """Write what was typed, once `vet` has seen the shop that it would make."""
    assert shop.folder
    out, changes = FormResult(), {}
    for name, fields in section.files.items():
        old = _store(name).read(shop.folder / name)
        if (new := take(fields, old, typed.get(name, {}), name, "", out)) != old:
            changes[name] = new
    if out.faults:
        raise FieldsError(out.faults)
    write(shop, changes, vet)
    return out.edits


def write(
    shop: Shop, changes: dict[str, Values], vet: Callable[[Shop], None] = lambda shop: None
) -> None:
    """Give some files new values."""
    assert shop.folder
    with TemporaryDirectory() as place:
        stage = Path(place)
        for name in SHOP_FILES:
            if path := shop.file(name):
                shutil.copy(path, stage)
        for name, values in changes.items():
            with _explained(name):
                _store(name).write(stage / name, values)
                _validate(stage / name)
        for name in sorted(_SHAPES.keys() - changes.keys()):
            with _explained(name):
                _validate(stage / name, is_edited=False)
        with _explained(""):
            vet(Shop.open(stage).with_rules_read())
        with _explained(""):
            for name in changes:
                _replace(shop.folder / name, (stage / name).read_bytes())


def _validate(path: Path, *, is_edited: bool = True) -> None:
    if path.name not in _SHAPES:
        return
    values = read_toml(path)
    if path.name == SETTINGS_FILE:
        with_environment(values)
    try:
        validated(_SHAPES[path.name], values)
    except ValidationError as error:
        faults = {
            "/".join(map(str, (path.name, *fault["loc"]))): in_portuguese(fault)
            for fault in reversed(error.errors())
            if fault["type"] != "too_short" or not fault["input"]  # else an item's own fault
        }
        if is_edited:
            raise FieldsError(faults) from None
        place, reason = faults.popitem()
        raise RefusalError(409, f"Antes, corrija “{place}”, mudado à mão. {reason}") from None


def _replace(path: Path, content: bytes) -> None:
    """Keep the file's permissions, and the link if it is one. Only the settings hold secrets."""
    path = path.resolve()
    mode = path.stat().st_mode if path.exists() else 0o644
    write_whole(path, content)
    if path.name != SETTINGS_FILE:
        path.chmod(mode)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    which = f"O arquivo {name}" if name else "Um arquivo da loja"
    try:
        yield
    except (FieldsError, RefusalError):
        raise
    except HandwritingError as error:
        raise RefusalError(409, f"{which} {error.portuguese}. Corrija-o e volte aqui.") from None
    except OSError:
        raise RefusalError(
            409, f"{which} não pôde ser aberto ou gravado. Veja se há espaço e permissão."
        ) from None
    except Exception as error:
        if not is_expected(error):
            raise
        raise RefusalError(409, f"{which} tem ou ficaria com um valor que não serve.") from error
