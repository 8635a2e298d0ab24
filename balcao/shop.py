"""Finds a shop's files and wires its parts. Each part is imported and built on first use."""

from __future__ import annotations

import hashlib
import os
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from balcao.settings import SETTINGS_FILE, Settings, SettingsError, read_settings
from catalog.reading.load import Loaded, load_catalog
from catalog.tables import DATA, SHIPPED_SYNONYMS
from index.synonym_file import Synonym, read_synonyms

if TYPE_CHECKING:
    from agent.assistant import Assistant
    from agent.model.interpreter import ModelInterpreter
    from agent.shop_rules import ShopRules
    from agent.wording import Wording
    from index.engine import Index
    from records.store import Records

DEMO = DATA / "demo"
SYNONYMS_FILE = "synonyms.tsv"
WORDING_FILE = "wording.toml"


class Shop:
    """One shop. `folder` is None for a bare catalogue, which has no policies, limits or rules."""

    def __init__(
        self, folder: Path | None, settings: Settings, catalog_path: Path, state_dir: Path
    ) -> None:
        self.folder = folder
        self.settings = settings
        self.catalog_path = catalog_path
        self.state_dir = state_dir
        self._last_line_ended = False

    @classmethod
    def open(
        cls, folder: Path | None = None, *, catalog: Path | None = None, state: Path | None = None
    ) -> Shop:
        """Use `folder`, else the current folder's shop, else `catalog` alone, else the demo."""
        folder = _choose_folder(folder, catalog)
        settings = read_settings(folder / SETTINGS_FILE if folder else None)
        if catalog is None:
            assert folder is not None
            if not settings.catalog.file:
                raise SettingsError(
                    f"{folder / SETTINGS_FILE}: set catalog.file to the ERP export."
                )
            catalog = folder / Path(settings.catalog.file).expanduser()
        return cls(folder, settings, catalog, state or _default_state(folder, catalog))

    @property
    def is_demo(self) -> bool:
        return self.folder == DEMO

    @property
    def name(self) -> str:
        return self.settings.shop.name

    def file(self, name: str) -> Path | None:
        """Return one of the shop's optional files, if it exists."""
        return self.folder / name if self.folder and (self.folder / name).exists() else None

    @property
    def own_synonyms_path(self) -> Path:
        """Where taught synonyms are written: never inside the installed package."""
        return (self.folder if self.folder and not self.is_demo else self.state_dir) / SYNONYMS_FILE

    def load_catalog(self) -> Loaded:
        """Read the export again, as it is now."""
        loaded = load_catalog(
            self.catalog_path, self.settings.catalog, must_end_line=self._last_line_ended
        )
        self._last_line_ended = loaded.terminated
        return loaded

    def load_synonyms(self) -> list[Synonym]:
        """Read the synonyms again, the shop's own before the shipped ones."""
        paths = dict.fromkeys([self.own_synonyms_path, self.file(SYNONYMS_FILE), SHIPPED_SYNONYMS])
        return [pair for path in paths if path and path.exists() for pair in read_synonyms(path)]

    @cached_property
    def loaded(self) -> Loaded:
        """The export as first read."""
        return self.load_catalog()

    @cached_property
    def index(self) -> Index:
        """The index as first built. After a reload, the current one is `assistant.index`."""
        from index.engine import Index

        return Index(self.loaded.catalog, self.load_synonyms())

    @cached_property
    def records(self) -> Records:
        from records.store import Records

        return Records(self.state_dir, self.settings.records)

    @cached_property
    def rules(self) -> ShopRules:
        from agent.shop_rules import ShopRules, load_shop_rules

        return load_shop_rules(self.folder, self.settings.hours) if self.folder else ShopRules()

    @cached_property
    def wording(self) -> Wording:
        from agent.wording import Wording

        return Wording.load(self.file(WORDING_FILE))

    @cached_property
    def interpreter(self) -> ModelInterpreter | None:
        """The model, or None for the built-in understanding and writer."""
        if not self.settings.model.name:
            return None
        from agent.model.interpreter import ModelInterpreter

        return ModelInterpreter(self.settings.model, self._tokens_spent_today)

    @cached_property
    def assistant(self) -> Assistant:
        from agent.assistant import Assistant

        return Assistant(
            self.index,
            self.records,
            settings=self.settings.assistant,
            wording=self.wording,
            rules=self.rules,
            interpreter=self.interpreter,
        )

    def _tokens_spent_today(self) -> int:
        return self.records.tokens.used(datetime.now(self.settings.hours.zone).date())

    def close(self) -> None:
        if "records" in vars(self):
            self.records.close()


def _choose_folder(folder: Path | None, catalog: Path | None) -> Path | None:
    if folder is not None:
        if not (folder / SETTINGS_FILE).exists():
            raise SettingsError(f"{folder} has no {SETTINGS_FILE}. Run `balcao init EXPORT` there.")
        return folder.resolve()
    if Path(SETTINGS_FILE).exists():
        return Path.cwd().resolve()
    return None if catalog else DEMO


def _default_state(folder: Path | None, catalog: Path) -> Path:
    if folder and folder != DEMO:
        return folder / "state"
    home = Path(os.environ.get("BALCAO_HOME") or user_data_path("balcao", appauthor=False))
    if folder:
        return home / "demo"
    # A folder for each export, so that two shops never share records.
    place = hashlib.sha256(os.fsencode(catalog.resolve())).hexdigest()[:8]
    return home / f"{catalog.stem[:40]}-{place}"
