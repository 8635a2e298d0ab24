"""balcao.toml. Each section's fields live in the package that uses them."""

import difflib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from agent.model.settings import ModelSettings
from agent.rules.hours import OpeningHours
from agent.settings import AssistantSettings
from catalog.handwritten import HandwritingError, read_toml, validated
from catalog.reading.settings import CatalogSettings
from catalog.sources.bling.settings import VARIABLES, BlingSettings
from channels.counter.settings import CounterSettings
from channels.files.settings import FileSettings
from channels.settings import CREDENTIALS, ServeSettings, VoiceSettings, WhatsAppSettings
from records.settings import RecordsSettings

SETTINGS_FILE = "balcao.toml"

Location = tuple[str | int, ...]

# A variable overrides the file, so that secrets need not be written in it.
ENVIRONMENT = {
    "BALCAO_MODEL": ("model", "name"),
    "OPENAI_BASE_URL": ("model", "base_url"),
    "OPENAI_API_KEY": ("model", "api_key"),
    "BALCAO_VOICE_MODEL": ("voice", "model"),
    "WHATSAPP_API_URL": ("whatsapp", "api_url"),
    **{variable: ("whatsapp", key) for key, variable in CREDENTIALS.items()},
    **{variable: ("bling", key) for key, variable in VARIABLES.items()},
}

# Set while several shops share the environment, which then cannot say which shop one is.
SEVERAL_SHOPS = "BALCAO_SEVERAL_SHOPS"
ONE_SHOPS_VARIABLES = (CREDENTIALS["phone_id"], VARIABLES["refresh_token"])


class SettingsError(Exception):
    """The shop's settings cannot be used."""


class ShopSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(default="", description="The shop's name, as staff and quotes show it.")


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    shop: ShopSettings = ShopSettings()
    catalog: CatalogSettings = CatalogSettings()
    bling: BlingSettings = BlingSettings()
    hours: OpeningHours = OpeningHours()
    assistant: AssistantSettings = AssistantSettings()
    model: ModelSettings = ModelSettings()
    records: RecordsSettings = RecordsSettings()
    serve: ServeSettings = ServeSettings()
    counter: CounterSettings = CounterSettings()
    whatsapp: WhatsAppSettings = WhatsAppSettings()
    voice: VoiceSettings = VoiceSettings()
    files: FileSettings = FileSettings()


def read_settings(path: Path | None, environ: Mapping[str, str] = os.environ) -> Settings:
    """Return the settings of a file, or the defaults, overridden by the environment."""
    values = _read_toml(path) if path else {}
    return _validate(values, str(path or "environment"), with_environment(values, environ))


def with_environment(
    values: dict[str, Any], environ: Mapping[str, str] = os.environ
) -> dict[Location, str]:
    """Override a file's values, and return the variable behind each that was overridden."""
    origins: dict[Location, str] = {}
    for variable, (section, key) in ENVIRONMENT.items():
        value = environ.get(variable, "").strip()
        if not value or not isinstance(values.setdefault(section, {}), dict):
            continue
        if not environ.get(SEVERAL_SHOPS) or _may_be_shared(variable, values[section], key):
            values[section][key] = value
            origins[section, key] = variable
    return origins


def _may_be_shared(variable: str, own: Mapping[str, object], key: str) -> bool:
    """A variable fills only what a shop leaves out, as when a chain has one Meta app."""
    if variable in ONE_SHOPS_VARIABLES:
        return False
    if variable in CREDENTIALS.values() and not own.get("phone_id"):
        return False
    if variable == "OPENAI_API_KEY" and own.get("base_url"):
        return False  # an owner could otherwise have the key sent to a server of their own
    return not own.get(key)


def settings_from(values: Mapping[str, object], source: str) -> Settings:
    """Return the settings in which only `values`, given by dotted name, are set."""
    nested: dict[str, Any] = {}
    for name, value in values.items():
        *sections, key = name.split(".")
        table = nested
        for section in sections:
            if not isinstance(table.get(section), dict):
                table[section] = {}
            table = table[section]
        table[key] = value
    return _validate(nested, source, {})


def _validate(values: dict[str, Any], source: str, origins: Mapping[Location, str]) -> Settings:
    try:
        return validated(Settings, values)
    except ValidationError as error:
        # Pydantic's own text repeats the value, which may be a secret.
        faults = (
            f"{origins.get(fault['loc'], source)}: "
            f"{_describe(fault['loc'], fault['type'], fault['msg'])}"
            for fault in error.errors()
        )
        raise SettingsError("\n".join(faults)) from None


def setting_names(model: type[BaseModel] = Settings, prefix: str = "") -> list[str]:
    """Return every section and setting, as dotted names."""
    names = []
    for name, field in model.model_fields.items():
        names.append(prefix + name)
        if isinstance(field.default, BaseModel):
            names += setting_names(type(field.default), f"{prefix}{name}.")
    return names


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return read_toml(path)
    except HandwritingError as error:
        raise SettingsError(f"{path}: {error}.") from error


def _describe(location: Location, kind: str, message: str) -> str:
    name = ".".join(map(str, location))
    if kind != "extra_forbidden":
        wording = {
            "tuple_type": 'should be a list, such as ["a", "b"]',
            "model_type": "is a section",
        }
        return f"{name}: {wording.get(kind, message.removeprefix('Value error, '))}."
    known = setting_names()
    misplaced = [other for other in known if other.rpartition(".")[2] == location[-1]]
    meant = misplaced or difflib.get_close_matches(name, known, n=1, cutoff=0.75)
    return f"unknown setting {name}." + (f" Did you mean {' or '.join(meant)}?" if meant else "")
