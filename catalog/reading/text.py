"""From a file's bytes to text, whichever encoding it was saved in."""

import codecs
import re
import unicodedata
from contextlib import suppress

from catalog.reading.faults import UNFINISHED, CatalogError, IncompleteFileError, Place

# UTF-32 first: its little-endian mark begins like UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Windows, DOS-era ERPs and Excel for Mac. The first wins a tie.
_LEGACY = ("cp1252", "cp850", "mac_roman")
_PORTUGUESE = frozenset("áàâãçéêíóôõúÁÀÂÃÇÉÊÍÓÔÕÚºª°²³½¼¾Øø×”“’–\xa0")
_ASCII = bytes(range(128))
# "çã" and "ÇÃ" after UTF-8 was opened as Windows-1252 and saved again.
_TWICE_ENCODED = ("Ã§Ã£", "Ã‡Ãƒ", "CÃ³d", "PreÃ§o")
_BINARY = re.compile(r"[\x01-\x06]")
_ACCENTED = re.compile(r".[^\x00-\u02ff]{1,32}")
_LONGEST_LABEL = 200
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")


def decode(data: bytes, encoding: str | None = None) -> str:
    """Return the text with composed accents, no byte-order mark and `\\n` line endings."""
    encoding = encoding or _wide_encoding(data)
    text = _decode_as(data, encoding) if encoding else _decode_narrow(data)
    if text.endswith("\0"):
        raise IncompleteFileError(
            "the file ends in empty bytes, so it was not written to its end", UNFINISHED
        )
    if _BINARY.search(text, 0, 4096):
        raise CatalogError(
            "this is not a text file or a workbook: export CSV, XLSX, XLS or ODS",
            "isto não é um arquivo de texto nem uma planilha; exporte em CSV, XLSX, XLS ou ODS",
        )
    if any(sign in text for sign in _TWICE_ENCODED):
        text = _NON_ASCII.sub(_undo_second_encoding, text)
    text = text.replace("\ufeff", "").rstrip("\x1a")  # DOS ends a file with Ctrl-Z
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if unicodedata.is_normalized("NFC", text):
        return text
    # In short pieces, because normalising a long run of accents takes quadratic time.
    return _ACCENTED.sub(lambda piece: unicodedata.normalize("NFC", piece[0]), text)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    head = data[:64]
    for encoding, high, low in (
        ("utf-16-le", head[1::2], head[::2]),
        ("utf-16-be", head[::2], head[1::2]),
    ):
        if high.count(0) > len(high) / 2 and 0 not in low:
            return encoding
    return None


def _decode_as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        if "truncated" in error.reason or "end of data" in error.reason:
            cause = "the file stops in the middle of a character"
            raise IncompleteFileError(cause, UNFINISHED, place=Place(line=line)) from None
        setting = "catalog.encoding to the file's encoding"
        raise CatalogError(
            f"not valid {encoding}",
            f"o texto não está em {encoding}; salve o arquivo como CSV UTF-8",
            place=Place(line=line),
            setting=setting,
        ) from None


def _decode_narrow(data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8")
    # Line by line, because a file that two programs wrote to can hold both.
    lines = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    texts = [_utf8_or_none(line) for line in lines]
    legacy = b"".join(line for line, text in zip(lines, texts, strict=True) if text is None)
    accents = legacy.translate(None, _ASCII)[:10_000]
    encoding = max(
        _LEGACY, key=lambda name: sum(c in _PORTUGUESE for c in accents.decode(name, "replace"))
    )
    return "".join(
        text or line.decode(encoding, "replace") for line, text in zip(lines, texts, strict=True)
    )


def _utf8_or_none(line: bytes) -> str | None:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return None


def _undo_second_encoding(run: re.Match[str]) -> str:
    try:
        raw = b"".join(c.encode("latin-1" if c <= "\xff" else "cp1252") for c in run[0])
        return raw.decode("utf-8")
    except UnicodeError:
        return run[0]


def plain_words(text: str) -> list[str]:
    """Return the lower-case words of a heading or a flag, without accents."""
    ascii_text = (
        unicodedata.normalize("NFKD", text[:_LONGEST_LABEL]).encode("ascii", "ignore").decode()
    )
    return re.findall(r"[a-z0-9]+", ascii_text.lower())
