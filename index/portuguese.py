"""Tells a real Portuguese word from a slip of the finger."""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# The list gives this count to the forms that nobody was seen to use.
_UNSEEN = 50
_ENDINGS = (("ao", "ão"), ("oes", "ões"), ("cao", "ção"), ("a", "ã"), ("a", "á"), ("e", "ê"))


@cache
def _word_list() -> bytes:
    """Return pyspellchecker's sorted list as it is: parsing it would cost a second and 50 MB."""
    package = find_spec("spellchecker")
    assert package and package.origin
    path = Path(package.origin).parent / "resources" / "pt.json.gz"
    return gzip.decompress(path.read_bytes())


def load() -> None:
    _word_list()


def _count(word: str) -> int:
    lines, wanted = _word_list(), word.encode("utf-8", "replace")
    low, high = lines.index(b"\n") + 1, lines.rindex(b"\n}")
    while low < high:
        start = lines.rfind(b"\n", 0, (low + high) // 2) + 1
        end = lines.index(b"\n", start)
        _, found, count = lines[start:end].split(b'"')
        if found == wanted:
            return int(count.strip(b":, \r"))
        low, high = (end + 1, high) if found < wanted else (low, start - 1)
    return 0


def is_real_word(typed: str) -> bool:
    """Say whether people use this lower-case word, perhaps with its last accent left off."""
    forms = [typed, *(typed[: -len(bare)] + end for bare, end in _ENDINGS if typed.endswith(bare))]
    return any(_count(form) > _UNSEEN for form in forms)
