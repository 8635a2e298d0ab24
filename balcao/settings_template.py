"""Writes a commented balcao.toml from the settings' own defaults and descriptions."""

import json
import textwrap
from collections.abc import Iterator, Mapping

from pydantic import BaseModel, SecretStr

from balcao.settings import ENVIRONMENT, Settings

_PREAMBLE = """\
# This shop's settings. A line that starts with # is off, and shows the default:
# remove the # to change it. A running `balcao serve` follows, and `balcao doctor` checks."""
_VARIABLES = {".".join(place): variable for variable, place in ENVIRONMENT.items()}


def render_settings(values: Mapping[str, object]) -> str:
    """Return a settings file in which only `values`, given by dotted name, are in force."""
    lines = [_PREAMBLE]
    for section, defaults in Settings():
        lines += _section(section, defaults, values)
    return "\n".join(lines) + "\n"


def _section(section: str, defaults: BaseModel, values: Mapping[str, object]) -> Iterator[str]:
    yield f"\n[{section}]"
    inner = {key: default for key, default in defaults if isinstance(default, BaseModel)}
    for key, field in type(defaults).model_fields.items():
        if key in inner:
            continue
        name = f"{section}.{key}"
        variable = f" Or set {_VARIABLES[name]}." if name in _VARIABLES else ""
        for line in textwrap.wrap((field.description or "") + variable, 96):
            yield f"## {line}"
        if name in values:
            yield f"{key} = {as_toml(values[name])}"
        else:
            yield f"# {key} = {as_toml(getattr(defaults, key))}".rstrip()
    for key, default in inner.items():
        yield from _section(f"{section}.{key}", default, values)


def as_toml(value: object) -> str:
    """Return a value as TOML writes it, or nothing for one that is unset."""
    if isinstance(value, SecretStr):
        return '""'
    if isinstance(value, Mapping):
        pairs = (f"{as_toml(key)} = {as_toml(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    return "" if value is None else json.dumps(value, ensure_ascii=False)
