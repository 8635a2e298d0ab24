"""How Portuguese words sound, so that a word spelled by ear finds its own."""

import re
from functools import lru_cache

_SPELLINGS = {
    "ch": "x", "sch": "x", "sh": "x", "ph": "f", "lh": "li", "ll": "l", "nh": "ni", "h": "",
    "sce": "se", "sci": "si", "ce": "se", "ci": "si", "que": "ke", "qui": "ki", "q": "k", "c": "k",
    "gue": "ge", "gui": "gi", "ge": "je", "gi": "ji", "w": "v", "y": "i", "sj": "j", "sge": "je",
    "xt": "st", "xp": "sp", "cao": "sao", "coes": "soes", "ç": "s", "z": "s",
}  # fmt: skip
_SPELLING = re.compile("|".join(sorted(_SPELLINGS, key=len, reverse=True)))
# Speech closes a syllable's l into u and its m into n, and drops the glide of ei and ou.
_SLURS = (
    (re.compile(r"l(?![aeiou])"), "u"),
    (re.compile(r"kam$"), "sao"),
    (re.compile(r"am$"), "ao"),
    (re.compile(r"m(?![aeiou])"), "n"),
    (re.compile(r"(?<=e)i(?=[rxj])|(?<=o)u(?=.)|(?<=a)i(?=x)|(.)(?=\1)"), ""),
)
_CLUSTER = re.compile(r"(?<=[pbkfg])l")
# Loanwords gain a first vowel and lose a last r: starter is said "estarte".
_UNHEARD = re.compile(r"^i(?=s[ptk])|(?<=i)r$")
_SHORTEST_WITH_UNHEARD_ENDS = 4
_VOWELS = str.maketrans("eo", "iu")


def close_sound(word: str) -> str:
    """Return a key shared by spellings that any speaker says alike: brocha and broxa."""
    key = _SPELLING.sub(lambda found: _SPELLINGS[found[0]], word)
    for pattern, replacement in _SLURS:
        key = pattern.sub(replacement, key)
    return key


def sound(word: str) -> str:
    """Return a looser key, for what many say alike: enxada and inchada, prumo and plumo."""
    key = _CLUSTER.sub("r", close_sound(word)).translate(_VOWELS)
    return _UNHEARD.sub("", key) if len(key) > _SHORTEST_WITH_UNHEARD_ENDS else key


# For the words of tables and catalogues, which every new index meets again.
remembered_sound = lru_cache(maxsize=65536)(sound)
