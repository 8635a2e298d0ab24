"""Folding that keeps every character's position, so that spans stay true."""

import unicodedata

from unidecode import unidecode

# Symbols that carry a measure's meaning. unidecode would turn 90º into 90o and Ø25 into O25.
_KEPT = {
    **dict.fromkeys("°º˚", "°"),
    **dict.fromkeys("”“″„¨", '"'),
    **dict.fromkeys("’‘′´`", "'"),
    **dict.fromkeys("Øø⌀", " "),
    **{glyph: glyph for glyph in "½¼¾⅛⅜⅝⅞"},
    "×": "x",
    **dict.fromkeys("⁄\\", "/"),
}
_REMEMBERED_BELOW = 0x3000


class _Folding(dict[int, str]):
    def __missing__(self, point: int) -> str:
        character = chr(point)
        if unicodedata.category(character) in ("Cs", "Co", "Cn", "So"):
            return " "
        plain = unidecode(character).lower()
        folded = plain if len(plain) == 1 else "-" if plain.startswith("-") else " "
        if unicodedata.combining(character):
            folded = COMBINING
        if point < _REMEMBERED_BELOW:
            self[point] = folded
        return folded


# Stands in for an accent typed as a character of its own; words drop it.
COMBINING = "\u0301"
_FOLDING = _Folding({ord(symbol): kept for symbol, kept in _KEPT.items()})


def fold(text: str) -> str:
    """Return the text in lower case and without accents, at the same length."""
    if text.isascii():
        return text.lower().replace("`", "'").replace("\\", "/")
    return text.translate(_FOLDING)
