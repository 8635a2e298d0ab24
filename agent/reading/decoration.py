"""What apps and forms put around a message's words: marks, chat headers and labels."""

import re
import unicodedata

from units.amounts import Quantity, read_quantity

_DATE, _TIME = r"\d{1,2}/\d{1,2}(?:/\d{2,4})?", r"\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?"
_STAMP = rf"(?:{_DATE},? {_TIME}|{_TIME},? {_DATE}|{_TIME})"
# Copied from another chat, on a phone and from an export.
_CHAT_HEADER = re.compile(rf"^(?:\[{_STAMP}\]|{_DATE},? {_TIME} -) ?(?:[^:\n]{{1,40}}: ?)?")
_FIELD = re.compile(r"^(?:produto|item|descri[cç][aã]o|material) ?: ?(?=[^\W\d])", re.IGNORECASE)
_STRUCK = re.compile(r"(?<!\S)~+(?=\S)[^~\n]*(?<=\S)~+(?!\w)")
_EMPHASIS = re.compile(r"(?<!\w)([*_]+|`+)(?=\S)([^*_`\n]+)(?<=\S)\1(?!\w)")
# Around a copied list, the closing quotation mark is no inch.
_QUOTED = re.compile(r'(?:^|(?<=: ))["“](\w[^"“”]*)["”](?=$|\. )', re.MULTILINE)
# Formal buyers write a quantity twice, "03 (três)", or its unit in brackets.
_BRACKETED = re.compile(r"(?<=\d) \(([^\W\d]+(?: [^\W\d]+){0,4})\)(?= [^\W\d])")
_KEYCAP = re.compile("(\\d)\ufe0f?\u20e3")


def plain_text(message: str) -> str:
    return _QUOTED.sub(r"\1", _visible(message))


def _visible(message: str) -> str:
    text = unicodedata.normalize("NFC", _KEYCAP.sub(r"\1) ", message))
    if text.isascii():
        return text
    kinds = {mark: unicodedata.category(mark) for mark in set(text)}
    hidden = {ord(mark): "" for mark, kind in kinds.items() if kind == "Cf" or mark == "\ufe0f"}
    spaces = {ord(mark): " " for mark, kind in kinds.items() if kind == "Zs"}
    return text.translate(hidden | spaces | {ord("…"): "...", ord("→"): "->", ord("➡"): "->"})


def undecorated(line: str) -> str:
    line = _STRUCK.sub("", _FIELD.sub("", _CHAT_HEADER.sub("", line.strip(" "))))
    line = _BRACKETED.sub(_unbracketed, line)
    return _EMPHASIS.sub(r"\2", line).strip(" ") if line.strip() else ""


def _unbracketed(found: re.Match[str]) -> str:
    if isinstance(read_quantity(found[1]), Quantity):
        return ""
    return f" {found[1]}" if found[1].lower().startswith("unid") else found[0]
