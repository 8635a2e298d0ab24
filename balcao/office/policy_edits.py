"""policies.md as a list of titled texts. Comments, and sections left alone, stay as written."""

from pathlib import Path
from typing import NamedTuple

from agent.rules.policy import COMMENT, HEADING, TITLES, is_about
from balcao.office.forms import ORIGIN, Values
from catalog.reading.text import decode


class _Part(NamedTuple):
    marks: str
    title: str
    body: str
    source: str

    @property
    def text(self) -> str:
        return COMMENT.sub("", self.body).strip()

    def saying(self, title: str, text: str) -> str:
        """With no title, only the comments remain."""
        if (title, text) == (self.title, self.text):
            return self.source
        pieces = [title and f"{self.marks} {title}", *COMMENT.findall(self.body), text]
        return "".join(f"{piece}\n\n" for piece in pieces if piece)


class _Book(NamedTuple):
    preamble: str
    parts: list[_Part]
    hours: int | None  # which part is the owner's own text about the hours
    listed: list[int]  # the others, but for the file's title


def read_values(path: Path) -> Values:
    _, parts, hours, listed = _read(path)
    sections = [_row(parts[at]) for at in listed]
    text = "" if hours is None else parts[hours].text
    return {"section": sections} | ({"hours": text} if text else {})


def write_values(path: Path, values: Values) -> None:
    preamble, parts, hours, listed = _read(path)
    rows = values.get("section", [])
    if rows == read_values(path)["section"]:
        rows = [row | {ORIGIN: at} for at, row in enumerate(rows)]
    wanted = dict.fromkeys(listed, ("", ""))
    wanted |= {listed[row[ORIGIN]]: _said(row) for row in rows if ORIGIN in row}
    added = [_said(row) for row in rows if ORIGIN not in row]
    if hours is not None:
        wanted[hours] = (parts[hours].title, values.get("hours", ""))
    elif "hours" in values:
        added.append((TITLES["hours"], values["hours"]))
    kept = (
        part.saying(*wanted[at]) if at in wanted else part.source for at, part in enumerate(parts)
    )
    new = (_Part("##", "", "", "").saying(*said) for said in added)
    text = "".join([preamble, *kept]).rstrip("\n") + "\n\n" + "".join(new)
    path.write_text(text.strip("\n") + "\n", encoding="utf-8", newline="\n")


def _row(part: _Part) -> Values:
    return {"title": part.title} | ({"text": part.text} if part.text else {})


def _said(row: Values) -> tuple[str, str]:
    return row["title"], row.get("text", "")


def _read(path: Path) -> _Book:
    text = decode(path.read_bytes()) if path.exists() else ""
    masked = COMMENT.sub(lambda comment: " " * len(comment[0]), text)
    headings = list(HEADING.finditer(masked))
    bounds = [*(heading.start() for heading in headings), len(text)]
    parts = []
    for heading, end in zip(headings, bounds[1:], strict=True):
        body = text[heading.start(2) + len(heading[2].rstrip()) : end]
        title = heading[2].strip(" \t#*_")
        parts.append(_Part(heading[1], title, body, text[heading.start() : end]))
    hours = next((at for at, part in enumerate(parts) if is_about("hours", part.title)), None)
    listed = [at for at, p in enumerate(parts) if at != hours and (p.marks != "#" or p.text)]
    return _Book(text[: bounds[0]], parts, hours, listed)
