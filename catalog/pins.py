"""The pins of a plug or socket, as one word: 3P+T does not fit 3P+N+T."""

import re

PINS = re.compile(
    r"(?<!\d)(?<!\d[.,])([1-4]) ?p(?:olos?)?"
    r"( ?\+ ?n)?(?: ?\+ ?| mais )t(?:erra|u)?( ?\+ ?n)?(?![a-z])"
)
LAYOUTS = frozenset(f"{poles}p+{rest}" for poles in "123" for rest in ("t", "n+t"))


def layout(pins: re.Match[str]) -> str:
    """Return the one spelling of a match of `PINS`. The fourth pole is the neutral."""
    poles, *neutral = pins.groups()
    return "3p+n+t" if poles == "4" else f"{poles}p+n+t" if any(neutral) else f"{poles}p+t"
