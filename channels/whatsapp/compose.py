"""Turns plain text and choices into message bodies that fit WhatsApp's limits."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import assert_never

from agent.turns.turn import Choice
from channels.delivery.transport import (
    Content,
    Format,
    Outgoing,
    Pdf,
    Reply,
    Template,
    Verbatim,
    VoiceNote,
)

MAX_TEXT = 4096
MAX_INTERACTIVE_BODY = 1024
MAX_BUTTONS, MAX_BUTTON_TITLE = 3, 20
MAX_ROWS, MAX_ROW_TITLE, MAX_ROW_DESCRIPTION = 10, 24, 72
MAX_CHOICE_ID = 200
MAX_PARAMETER = 700  # leaves room for the template's own text in a body of 1,024

# WhatsApp has no escape character, so a marker that could format gives way to a look-alike.
_LOOKALIKES = {"*": "∗", "_": "ˍ", "~": "∼", "`": "ˋ"}
_ADDRESS = re.compile(r"://|www\.|\w@\w")
_BULLET = re.compile(r"^[ \t]*\* ", re.MULTILINE)
_BOLD_LINE = re.compile(r"^(\*[^\s*_~`][^\n*_~`]*(?<=\S)\*)$", re.MULTILINE)
_CHOICE_ID = re.compile(r"say\d+:(.+)", re.DOTALL)


def _parts(outgoing: Outgoing) -> list[Content]:
    match outgoing:
        case Reply():
            return reply(*outgoing)
        case Verbatim(text):
            return _as_typed(text)
        case Pdf():
            return [_document(*outgoing)]
        case VoiceNote(ogg):
            return [_voice_note(ogg)]
        case Template():
            return [template(*outgoing)]
    assert_never(outgoing)


WHATSAPP = Format("whatsapp", _parts)


def reply(text: str, choices: Sequence[Choice] = (), opener: str = "") -> list[Content]:
    """Return the assistant's words as one message, or as several only if they are too long."""
    text = literal(text)
    offerable = 0 < len(choices) <= MAX_ROWS and all(
        length(_choice_id(MAX_ROWS, choice)) <= MAX_CHOICE_ID for choice in choices
    )
    if offerable and length(text) <= MAX_INTERACTIVE_BODY:
        kind, action = _buttons(choices) or _list(choices, opener)
        interactive = {"type": kind, "body": {"text": text}, "action": action}
        return [{"type": "interactive", "interactive": interactive}]
    return _as_typed(text)


def _document(filename: str, pdf: bytes) -> Content:
    """The file waits in the outbox, and is uploaded when its turn comes."""
    upload = {"type": "application/pdf", "filename": filename, "data": b64encode(pdf).decode()}
    return {"type": "document", "document": {"filename": filename}, "upload": upload}


def _voice_note(ogg: bytes) -> Content:
    """Without `voice`, it would arrive as a file to download."""
    upload = {"type": "audio/ogg", "filename": "resposta.ogg", "data": b64encode(ogg).decode()}
    return {"type": "audio", "audio": {"voice": True}, "upload": upload}


def _as_typed(text: str) -> list[Content]:
    """Return a person's words, with whatever formatting they typed."""
    return [{"type": "text", "text": {"body": part}} for part in _split(text)]


def template(name: str, language: str, parameter: str) -> Content:
    # Meta refuses a parameter that holds a line break, a tab or a run of spaces.
    text = _shorten(literal(parameter), MAX_PARAMETER)
    body = {"type": "body", "parameters": [{"type": "text", "text": text}]}
    return {
        "type": "template",
        "template": {"name": name, "language": {"code": language}, "components": [body]},
    }


def said_by(choice_id: str) -> str:
    """Return what a tap on one of our choices says, or nothing for anyone else's id."""
    match = _CHOICE_ID.fullmatch(choice_id)
    return match[1] if match else ""


def literal(text: str) -> str:
    """Keep WhatsApp from reading text as formatting, but for a whole line in bold: a total."""
    parts = _BOLD_LINE.split(text)
    return "".join(part if at % 2 else _unformatted(part) for at, part in enumerate(parts))


def _unformatted(text: str) -> str:
    """Addresses stay usable."""
    active = [marker for marker in _LOOKALIKES if text.count(marker) > 1]
    if _BULLET.search(text):
        active.append("*")
    if not active:
        return text
    table = str.maketrans({marker: _LOOKALIKES[marker] for marker in active})
    return re.sub(
        r"\S+", lambda word: word[0] if _ADDRESS.search(word[0]) else word[0].translate(table), text
    )


def length(text: str) -> int:
    """Count UTF-16 units, the stricter of the two ways in which Meta may count."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _choice_id(number: int, choice: Choice) -> str:
    return f"say{number}:{choice.says}"


def _buttons(choices: Sequence[Choice]) -> tuple[str, Content] | None:
    labels = {choice.label for choice in choices}
    if len(labels) != len(choices) or len(labels) > MAX_BUTTONS:
        return None
    if any(length(label) > MAX_BUTTON_TITLE for label in labels):
        return None
    buttons = [
        {"type": "reply", "reply": {"id": _choice_id(number, choice), "title": choice.label}}
        for number, choice in enumerate(choices, 1)
    ]
    return "button", {"buttons": buttons}


def _list(choices: Sequence[Choice], opener: str) -> tuple[str, Content]:
    rows = []
    for number, choice in enumerate(choices, 1):
        row = {"id": _choice_id(number, choice), "title": _shorten(choice.label, MAX_ROW_TITLE)}
        if row["title"] != choice.label:
            row["description"] = _shorten(choice.label, MAX_ROW_DESCRIPTION)
        rows.append(row)
    return "list", {"button": _shorten(opener, MAX_BUTTON_TITLE), "sections": [{"rows": rows}]}


def _shorten(text: str, limit: int) -> str:
    """Cut between words, because half of "250" is another size."""
    text = " ".join(text.split())
    if length(text) <= limit:
        return text
    return _head(text, limit - 1, (" ",)).rstrip() + "…"


def _split(text: str) -> Iterator[str]:
    while text := text.strip():
        part = text if length(text) <= MAX_TEXT else _head(text, MAX_TEXT, ("\n", " "))
        yield part.rstrip()
        text = text[len(part) :]


def _head(text: str, limit: int, breaks: Sequence[str]) -> str:
    """Return the longest start that fits, ending at the best kind of break that it holds."""
    units = text[:limit].encode("utf-16-le", "replace")[: limit * 2]
    head = units.decode("utf-16-le", "ignore")
    for mark in breaks:
        if (end := text.rfind(mark, 0, len(head) + 1)) > 0:
            return text[:end]
    return head
