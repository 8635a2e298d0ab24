"""Finds a shop's files and wires its parts. Each part is imported and built on first use."""

from __future__ import annotations

import hashlib
import logging
import os
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from balcao.settings import SETTINGS_FILE, Settings, SettingsError, read_settings
from catalog.bulk import without_collections
from catalog.corrections import Corrections
from catalog.reading.load import Loaded
from catalog.reading.settings import BLING
from catalog.sources.feed import Feed, Review
from catalog.tables import DATA, SHIPPED_SYNONYMS
from index.synonym_file import Synonym, read_synonyms

if TYPE_CHECKING:
    from agent.assistant import Assistant
    from agent.model.facts import PastTurn
    from agent.model.interpreter import ModelInterpreter
    from agent.replies.wording import Wording
    from agent.rules.loading import ShopRules
    from catalog.sources.live import LiveSource
    from channels.files.opener import Opener
    from index.engine import Index
    from records.store import Records

log = logging.getLogger(__name__)

DEMO = DATA / "demo"
SYNONYMS_FILE = "synonyms.tsv"
WORDING_FILE = "wording.toml"
# What a running service follows, besides the catalogue and the synonyms.
SHOP_FILES = (
    *(SETTINGS_FILE, WORDING_FILE, "policies.md", "limits.toml", "terms.toml"),
    *("sizing.toml", "estimates.toml", "usual.tsv", "holds.tsv"),
)


class Shop:
    """One shop. `folder` is None for a bare catalogue, which has no policies, limits or rules."""

    def __init__(
        self, folder: Path | None, settings: Settings, catalog_path: Path, state_dir: Path
    ) -> None:
        self.folder = folder
        self.settings = settings
        self.catalog_path = catalog_path
        self.state_dir = state_dir
        self.is_only_looked_at = False  # by a command that keeps no records

    @classmethod
    def open(
        cls, folder: Path | None = None, *, catalog: Path | None = None, state: Path | None = None
    ) -> Shop:
        """Use `folder`, else the current folder's shop, else `catalog` alone, else the demo."""
        folder = _choose_folder(folder, catalog)
        settings = read_settings(folder / SETTINGS_FILE if folder else None)
        if catalog is None:
            assert folder is not None
            if not (settings.catalog.file or settings.catalog.source):
                raise SettingsError(
                    f"{folder / SETTINGS_FILE}: set catalog.file to the ERP export, "
                    "or catalog.source to where it is fetched from."
                )
            catalog = _own_export(folder, settings)
        return cls(folder, settings, catalog, state or _default_state(folder, catalog))

    def reopened(self) -> Shop:
        """Return this shop as its files now stand. A faulty file is an error here, not later."""
        catalog = None if self.uses_own_source else self.catalog_path
        return Shop.open(self.folder, catalog=catalog, state=self.state_dir).with_rules_read()

    def with_rules_read(self) -> Shop:
        _ = self.rules, self.wording
        return self

    def adopt(self, fresh: Shop) -> None:
        """Follow another reading's rules, hours and wording, from the assistant's next turn."""
        assistant, hours, own = self.assistant, fresh.settings.hours, fresh.settings.assistant
        self.settings = self.settings.model_copy(update={"hours": hours, "assistant": own})
        assistant.settings = own
        self.rules = assistant.rules = fresh.rules
        self.wording = assistant.wording = fresh.wording

    def moved(self, folder: Path, settings: Settings) -> Shop:
        """Return the shop that `folder` would be with these settings. --state goes with it."""
        catalog = _own_export(folder, settings)
        is_given = self.state_dir != _default_state(self.folder, self.catalog_path)
        state = self.state_dir if is_given else _default_state(folder, catalog)
        return Shop(folder, settings, catalog, state)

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

    @property
    def uses_own_source(self) -> bool:
        """False when --catalog names another file than the shop's settings do."""
        own = self.folder and _own_export(self.folder, self.settings)
        return own is not None and own.resolve() == self.catalog_path.resolve()

    @property
    def feed_dir(self) -> Path:
        """Where the last good catalogue is kept, with Bling's tokens.

        The shop has one, whichever source it moves to. Any other file has its own.
        """
        place = hashlib.sha256(os.fsencode(self.catalog_path.resolve())).hexdigest()[:12]
        return self.state_dir / "catalog" / ("shop" if self.uses_own_source else place)

    @cached_property
    def feed(self) -> Feed:
        options, path, is_own = self.settings.catalog, self.catalog_path, self.uses_own_source
        # The demo changes only with a release, and a pipe holds another export every time.
        has_no_past = (self.is_demo and is_own) or path.is_fifo()
        leaves_no_trace = self.is_only_looked_at and not (is_own or self.feed_dir.exists())
        return Feed(
            None if has_no_past or leaves_no_trace else self.feed_dir,
            None if is_own and not options.file else path,
            options,
            self.settings.serve.max_shrink,
            self._live_source() if is_own and options.source else None,
            Corrections(self.feed_dir),
        )

    def start_keeping(self) -> None:
        """End a mere look. The gate gets the export that it will compare later ones with."""
        if not self.is_only_looked_at:
            return
        self.is_only_looked_at = False
        if not self.feed_dir.exists() and self.catalog_path.is_file():
            seen = self.review.export
            del self.feed
            self.feed.review(export=seen)

    def _live_source(self) -> LiveSource:
        from catalog.sources.bling.source import BlingSource
        from catalog.sources.url import UrlSource

        options = self.settings.catalog
        if options.source == BLING:
            return BlingSource(self.settings.bling, options, self.feed_dir)
        return UrlSource(options)

    def load_synonyms(self) -> list[Synonym]:
        """Read the synonyms again, the shop's own before the shipped ones."""
        paths = dict.fromkeys([self.own_synonyms_path, self.file(SYNONYMS_FILE), SHIPPED_SYNONYMS])
        return [pair for path in paths if path and path.exists() for pair in read_synonyms(path)]

    @cached_property
    def review(self) -> Review:
        """What the gate first made of the source."""
        return self.feed.review()

    @cached_property
    def loaded(self) -> Loaded:
        """The catalogue as first served: the source's if it passes, else the last good one."""
        review = self.review
        if review.error:
            log.warning("%s The last good catalogue is used.", review.error)
        elif review.held:
            advice = "The last good catalogue is used; `balcao sync` shows what changed."
            log.warning("%s is held: %s. %s", self.feed.name, review.hold, advice)
        return Loaded.of(review.export)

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
        from agent.rules.loading import ShopRules, load_shop_rules
        from sales.picks import read_picks

        rules = load_shop_rules(self.folder, self.settings.hours) if self.folder else ShopRules()
        if (taught := self.own_synonyms_path.parent) == self.folder:
            return rules
        return replace(rules, picks=read_picks(taught))  # where "Usar sempre este" wrote them

    @cached_property
    def wording(self) -> Wording:
        from agent.replies.wording import Wording

        return Wording.load(self.file(WORDING_FILE))

    @cached_property
    def interpreter(self) -> ModelInterpreter | None:
        """The model, or None for the built-in understanding and writer."""
        if not self.settings.model.name:
            return None
        from agent.model.interpreter import ModelInterpreter

        return ModelInterpreter(self.settings.model, self._tokens_spent_today, self._recent_turns)

    @cached_property
    def assistant(self) -> Assistant:
        with without_collections():
            from agent.assistant import Assistant

        return Assistant(
            self.index,
            self.records,
            settings=self.settings.assistant,
            wording=self.wording,
            rules=self.rules,
            interpreter=self.interpreter,
            shop_name=self.name,
        )

    @cached_property
    def opener(self) -> Opener:
        from channels.files.opener import Opener

        files = self.settings.files
        if not files.vision_model:
            return Opener(files)
        from channels.files.vision import Vision

        model = self.settings.model.model_copy(update={"name": files.vision_model})
        return Opener(files, Vision(model, self._tokens_spent_today, self._spend_tokens))

    def _spend_tokens(self, tokens: int) -> None:
        with self.records.transaction():
            self.records.tokens.add(datetime.now(self.settings.hours.zone).date(), tokens)

    def _tokens_spent_today(self) -> int:
        return self.records.tokens.used(datetime.now(self.settings.hours.zone).date())

    def _recent_turns(self, conversation: str, since: datetime, most: int) -> list[PastTurn]:
        from agent.model.facts import PastTurn
        from records.gaps import TEST_CHANNEL
        from records.offers import Filter

        is_test = conversation.startswith(f"{TEST_CHANNEL}:")
        records = self.records.rehearsal if is_test else self.records
        offers = records.offers.find(Filter(conversations=[conversation], since=since), most)
        return [PastTurn(offer.question, offer.text) for offer in reversed(offers)]

    def close(self) -> None:
        if "records" in vars(self):
            self.records.close()


def first_folder() -> Path:
    """Where the page's first run makes a shop: the current folder, unless that is Balcão's code."""
    here = Path.cwd().resolve()
    return (_home() / "loja").resolve() if here == SHIPPED_SYNONYMS.parent else here


def _home() -> Path:
    return Path(os.environ.get("BALCAO_HOME") or user_data_path("balcao", appauthor=False))


def _own_export(folder: Path, settings: Settings) -> Path:
    return folder / Path(settings.catalog.file).expanduser()


def _choose_folder(folder: Path | None, catalog: Path | None) -> Path | None:
    if folder is not None:
        if not (folder / SETTINGS_FILE).exists():
            raise SettingsError(f"{folder} has no {SETTINGS_FILE}. Run `balcao init EXPORT` there.")
        return folder.resolve()
    if Path(SETTINGS_FILE).exists():
        return Path.cwd().resolve()
    if catalog:
        return None
    return first_folder() if (first_folder() / SETTINGS_FILE).exists() else DEMO


def _default_state(folder: Path | None, catalog: Path) -> Path:
    if folder and folder != DEMO:
        return folder / "state"
    if folder:
        return _home() / "demo"
    # A folder for each export, so that two shops never share records.
    place = hashlib.sha256(os.fsencode(catalog.resolve())).hexdigest()[:8]
    return _home() / f"{catalog.stem[:40]}-{place}"
