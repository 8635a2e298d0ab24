"""Tells a real Portuguese word from a slip of the finger."""

import gzip
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# The list gives this count to the forms that nobody was seen to use.
_UNSEEN = 50
_BLOCK = 1024
_ENTRY = re.compile(rb'\n"([^"]+)": (\d+)')
_ACCENTS = {"a": "áãâ", "e": "éê", "i": "í", "o": "óô", "u": "ú", "c": "ç"}
_ENDINGS = {"cao": "ção", "coes": "ções", "oes": "ões"}


def _accented(typed: str) -> Iterator[str]:
    yield typed
    if typed.isascii():
        for at, letter in enumerate(typed):
            for accented in _ACCENTS.get(letter, ""):
                yield typed[:at] + accented + typed[at + 1 :]
        yield from (
            typed.removesuffix(bare) + end for bare, end in _ENDINGS.items() if typed.endswith(bare)
        )


class WordList:
    """pyspellchecker's sorted list, searched as it is: parsing it costs a second and 50 MB."""

    def __init__(self, language: str = "pt") -> None:
        package = find_spec("spellchecker")
        assert package and package.origin
        path = Path(package.origin).parent / "resources" / f"{language}.json.gz"
        self._text = gzip.decompress(path.read_bytes())
        firsts = (_ENTRY.search(self._text, at) for at in range(0, len(self._text), _BLOCK))
        self._block_starts = [entry[1] for entry in firsts if entry]

    def _count(self, word: str) -> int:
        wanted = word.encode("utf-8", "replace")
        start = max(0, bisect_right(self._block_starts, wanted) - 1) * _BLOCK
        at = self._text.find(b'\n"' + wanted + b'"', start, start + 2 * _BLOCK)
        entry = _ENTRY.match(self._text, at) if at >= 0 else None
        return int(entry[2]) if entry else 0

    def __contains__(self, typed: str) -> bool:
        """Say whether people use this lower-case word, perhaps with its accent left off."""
        return any(self._count(form) > _UNSEEN for form in _accented(typed))


real_words = cache(WordList)
