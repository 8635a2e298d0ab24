"""Reads and extends synonyms files, also after Excel or Notepad has saved them."""

import re
import threading
from dataclasses import dataclass
from pathlib import Path

from catalog.reading.delimited import SEPARATORS, Splitter
from catalog.reading.faults import CatalogError
from catalog.reading.text import decode
from units.text import fold

MAX_BYTES = 5_000_000
MAX_SIDE = 200

# What an editor leaves when it turns tabs into spaces.
_GAP = re.compile(r" {2,}")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_BEFORE_TEXT = f'"\xa0 {SEPARATORS}'
_writing = threading.RLock()


class SynonymError(ValueError):
    """A synonyms file, or a new synonym, cannot be used."""


@dataclass(frozen=True, slots=True)
class Synonym:
    said: str
    means: str
    source: str = ""
    line: int = 0


def read_synonyms(path: Path) -> list[Synonym]:
    """Return the file's pairs in order, in lower case."""
    synonyms, source = [], str(path)
    for number, line in enumerate(_read(path).split("\n"), 1):
        if sides := _sides(line):
            if len(sides) < 2 or (len(sides) > 2 and not _has_notes(line)):
                raise SynonymError(
                    f"{path}, line {number}: expected what customers say, a tab, and what the "
                    f"catalogue says, but found {len(sides)} cell(s): {line.strip()[:80]!r}. "
                    "Give each alternative its own line, and start a title or comment with #."
                )
            synonyms.append(Synonym(sides[0], sides[1], source, number))
    return synonyms


def add_synonym(path: Path, said: str, means: str) -> Synonym:
    """Add a pair unless the file has it. The file is created if missing, and replaced whole."""
    said, means = _tidy(said), _tidy(means)
    line = f"{said}\t{means}"
    if _sides(line) != [said, means] or not said or max(len(said), len(means)) > MAX_SIDE:
        raise SynonymError(
            f"each side of a synonym needs 1 to {MAX_SIDE} characters, "
            "and cannot start with # or a quotation mark"
        )
    with _writing:
        text, known = (_read(path), read_synonyms(path)) if path.exists() else ("", [])
        for synonym in known:
            if (synonym.said, synonym.means) == (said, means):
                return synonym
        if text and not text.endswith("\n"):
            text += "\n"
        _write(path, f"{text}{line}\n")
    return Synonym(said, means, str(path), text.count("\n") + 1)


def teach_synonym(path: Path, said: str, means: str) -> None:
    """Make this the only meaning that the file gives to these words."""
    with _writing:
        new = add_synonym(path, said, means)
        for old in read_synonyms(path):
            if fold(old.said) == fold(new.said) and old.means != new.means:
                forget_synonym(path, old.said, old.means)


def forget_synonym(path: Path, said: str, means: str) -> None:
    """Drop a pair, and keep the other lines and their notes."""
    with _writing:
        lines = _read(path).split("\n") if path.exists() else []
        kept = [line for line in lines if _sides(line)[:2] != [_tidy(said), _tidy(means)]]
        if kept != lines:
            _write(path, "\n".join(kept))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    draft.write_text(text, encoding="utf-8-sig")  # Excel needs the mark
    draft.replace(path)


def _has_notes(line: str) -> bool:
    """Columns after the second are notes. With commas, they could as well be alternatives."""
    return "\t" in line or ";" in line


def _read(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise SynonymError(f"{path}: larger than the limit of {MAX_BYTES // 1_000_000} MB.")
    try:
        return decode(path.read_bytes())
    except CatalogError as error:
        raise SynonymError(f"{path}: cannot be read as text. Save it as UTF-8 text.") from error


def _sides(line: str) -> list[str]:
    """Return a line's cells, or none for a blank line or a comment."""
    if line.lstrip(_BEFORE_TEXT).startswith(("#", "sep=")):
        return []
    if line.count("\t") == 1 and '"' not in line and "#" not in line:  # nearly every line
        return [side for side in map(_tidy, line.split("\t")) if side]
    without_decimals = _DECIMAL_COMMA.sub("", line)
    separator = next((mark for mark in SEPARATORS if mark in without_decimals), None)
    if separator:
        _, cells = next(Splitter(separator).records(line))
    else:
        cells = _GAP.split(line.strip())
    return [side for side in map(_tidy, cells) if side and not side.startswith("#")]


def _tidy(side: str) -> str:
    return " ".join(side.replace("\u200b", "").lower().split())
