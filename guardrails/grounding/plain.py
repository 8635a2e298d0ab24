"""A draft as its reader sees it: no marks and no invisible characters."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from units.text import fold

LINE, PARAGRAPH = "\n", "\f"
EMOJI, NOD, UNREADABLE = "\x01", "\x02", "\x03"

_MARKS = "*_~`∗＊"
_SUBSTITUTES = {
    **dict.fromkeys("«»", '"'),
    **dict.fromkeys("µμ", "u"),
    **dict.fromkeys("•·▪◦‣●○■□►▶→➡➜➔", "-"),
    **dict.fromkeys("👍✅✔☑✓👌🆗🤝🎯", NOD),
    # These pictures state something: free, delivery, a figure.
    **dict.fromkeys("🆓🚚🚛🛵🔟💯🆕🔜🎁", UNREADABLE),
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", LINE),
    **dict.fromkeys((EMOJI, NOD, UNREADABLE), ""),
}
_MEASURE_SIGNS = "°º²³½¼¾⅛⅜⅝⅞″′´˚⌀⁄"
_ALREADY_PLAIN = re.compile(r'(?:[-0-9A-Za-zÀ-ÖØ-öø-ÿ.,:;!?/()$"+°²³×%=]++[ \n]?)*+')


class Plain(NamedTuple):
    accented: str  # lower case, at the same length as `text`
    text: str  # folded
    origins: list[int]  # where each character stands in the draft


@lru_cache(maxsize=4096)
def _seen_as(character: str) -> str:
    lower = character.lower()
    if lower in _SUBSTITUTES:
        return _SUBSTITUTES[lower]
    if lower in _MEASURE_SIGNS or lower == LINE:
        return lower
    if lower.isspace():
        return " "
    category = unicodedata.category(character)
    if character in _MARKS or category[0] in "CM" or category == "Sk":
        return ""
    simple = unicodedata.normalize("NFKC", character).lower()
    if simple != lower:
        return "".join(map(_seen_as, simple))
    if category == "So":
        return UNREADABLE if "LETTER" in unicodedata.name(character, "") else EMOJI
    foreign = category[0] in "LN" and not unicodedata.name(character, "").startswith("LATIN")
    return UNREADABLE if foreign and not character.isascii() else lower


def _characters(draft: str, position: int, seen: list[str]) -> str:
    character = draft[position]
    following = draft[position + 1 : position + 2]
    if character == "\r" and following == LINE:
        return ""
    if character == "*" and following == " " and (not seen or seen[-1] in (LINE, PARAGRAPH)):
        return "-"  # a Markdown bullet
    if character in _MARKS and following.isdigit() and seen and seen[-1].isdigit():
        return " "  # 2*3 is not 23
    if character == "\u20e3":
        return ")"  # a keycap numbers a list
    if unicodedata.combining(character) and seen and seen[-1].isalpha():
        seen[-1] = unicodedata.normalize("NFC", seen[-1] + character)[0]
    return _seen_as(character)


def plain(draft: str) -> Plain:
    if _ALREADY_PLAIN.fullmatch(draft):
        return Plain(draft.lower(), fold(draft.lower()), list(range(len(draft))))
    seen: list[str] = []
    origins: list[int] = []
    for position in range(len(draft)):
        for character in _characters(draft, position, seen):
            if character not in (" ", LINE) or (seen and seen[-1] not in (" ", LINE, PARAGRAPH)):
                seen.append(character)
                origins.append(position)
            elif seen and character == LINE:  # one character stands for a run of white space
                seen[-1] = LINE if seen[-1] == " " else PARAGRAPH
    accented = "".join(seen)
    return Plain(accented, fold(accented), origins)


@lru_cache(maxsize=8192)
def literal(text: str) -> str:
    """Return a piece of evidence as it would stand in a plain draft."""
    return " ".join(plain(text).text.split())
