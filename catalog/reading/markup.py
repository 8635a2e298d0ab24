"""Takes out the HTML that web shops leave in names. "VAZAO <5L" and "B&D" are not HTML."""

import html
import re
from html.entities import html5

_ATTRIBUTES = r"(?:\s+[\w:-]+=[^<>]{0,500})?\s*/?>"
_INLINE = re.compile(
    rf"</?(?:a|b|i|u|em|strong|span|font|small|big|su[bp]|mark){_ATTRIBUTES}", re.I
)
_BLOCK = re.compile(rf"</?(?:p|br|hr|div|h[1-6]|[uo]l|li|table|t[rdh]|center){_ATTRIBUTES}", re.I)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,9});", re.I)


def without_markup(text: str) -> str:
    plain = _BLOCK.sub(" ", _INLINE.sub("", _ENTITY.sub(_character, text)))
    return text if plain == text else " ".join(plain.split())


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    if name.startswith("#"):
        return html.unescape(f"&{name};")
    # An ERP that capitalises names makes &CCEDIL; of &ccedil;.
    spellings = (f"{spelling};" for spelling in (name, name.capitalize(), name.lower()))
    return next((html5[spelling] for spelling in spellings if spelling in html5), entity[0])
