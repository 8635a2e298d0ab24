"""Every sentence that a customer reads, from one file that a shop can override."""

import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from string import Formatter

from agent.languages.language import Language
from catalog.handwritten import HandwritingError, toml_text
from catalog.tables import DATA

# Placeholders that a shop may use although the shipped sentence does without them.
_ALSO_OFFERED = {"quote.equivalent": {"number"}}


class WordingError(ValueError):
    """A wording file cannot be used. The message names the file and the sentence."""


class Wording:
    def __init__(self, sentences: Mapping[str, str]) -> None:
        self.sentences = dict(sentences)
        self.language = Language.PORTUGUESE
        self.portuguese = self  # what the reader knows, whatever the customer reads

    def in_language(self, language: Language) -> "Wording":
        """A shop's own sentences are Portuguese, and so is any that a translation lacks."""
        if language is Language.PORTUGUESE:
            return self.portuguese
        other = Wording(self.portuguese.sentences | translation(language))
        other.language, other.portuguese = language, self.portuguese
        return other

    @classmethod
    def load(cls, override: Path | None = None) -> "Wording":
        """Return the shipped sentences, replaced by those in `override` if that file exists."""
        sentences = _read(DATA / "wording.toml")
        if override is not None and override.exists():
            for key, text in _read(override).items():
                _check_override(override, key, text, sentences)
                sentences[key] = text
        return cls(sentences)

    def say(self, key: str, /, **fields: object) -> str:
        """Return the sentence `section.name` with its placeholders filled."""
        return self.sentences[key].format(**fields)


@cache
def translation(language: Language) -> dict[str, str]:
    return _read(DATA / "languages" / f"wording-{language}.toml")


def _read(path: Path) -> dict[str, str]:
    try:
        sections = tomllib.loads(toml_text(path))
    except (OSError, HandwritingError, tomllib.TOMLDecodeError) as error:
        raise WordingError(f"{path}: {error}") from error
    sentences = {}
    for section, entries in sections.items():
        if not isinstance(entries, dict):
            raise WordingError(f"{path}: {section} must be inside a [section]")
        for name, text in entries.items():
            if not isinstance(text, str) or not text.strip():
                raise WordingError(f"{path}: {section}.{name} must be a text in quotes")
            sentences[f"{section}.{name}"] = text
    return sentences


def _placeholders(text: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def _check_override(path: Path, key: str, text: str, shipped: Mapping[str, str]) -> None:
    if key not in shipped:
        hint = "".join(f"; did you mean {near}?" for near in get_close_matches(key, shipped, n=1))
        raise WordingError(f"{path}: there is no sentence called {key}{hint}")
    allowed = _placeholders(shipped[key]) | _ALSO_OFFERED.get(key, set())
    try:
        unknown = _placeholders(text) - allowed
        if not unknown:
            text.format(**dict.fromkeys(allowed, ""))
    except (ValueError, LookupError) as error:
        raise WordingError(f"{path}: {key} has a malformed placeholder: {error}") from error
    if unknown:
        offered = ", ".join(f"{{{name}}}" for name in sorted(allowed)) or "none"
        raise WordingError(
            f"{path}: {key} uses {{{min(unknown)}}}; its placeholders are: {offered}"
        )
