"""The written grammar of measures and codes, built from named pieces over folded text."""

import re
from collections.abc import Iterable

from units.registry import SPELLINGS, TOUCHING_ONLY
from units.text import COMBINING


def _either(spellings: Iterable[str]) -> str:
    """Group alternatives by first letter: `re` tries a flat list one by one."""
    tails: dict[str, list[str]] = {}
    for spelling in sorted(spellings, key=lambda spelling: (-len(spelling), spelling)):
        tails.setdefault(spelling[0], []).append(re.escape(spelling[1:]))
    groups = (f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in tails.items())
    return f"(?:{'|'.join(groups)})"


GLYPH = "[½¼¾⅛⅜⅝⅞]"
# Inch fractions have an odd top and a power of two below; thirds appear on motors.
_BELOW = r"(?:16|32|64|[2348])(?!\d|[.,]\d)"
_PROPER = r"(?:1/[23]|[13]/4|[1357]/8|1?[13579]/16|[123]?[13579]/(?:32|64))(?!\d|[.,]\d)"
# A gap joins only what the trade really writes as mixed: "25 3/4" is two sizes.
_GAPPED = r"\d{1,2}[.,]|(?:1[0-2]|\d)(?:[-+_]| {1,2}| e | [.])"
# The inch mark may follow the whole part: 1"1/2. But 1" 3/4" lists the bores that a box takes,
# and the 1/4 of 1" 1/4 VOLTA is a turn.
INCH_MARK = r"(?:\"|''?| ?pol(?:egadas?)?)"
_MARKED = (
    rf"(?:1[0-2]|\d){INCH_MARK}(?!(?<=[\"']) 3/4[\"'])(?:[-.]| {{0,2}}|(?<=[a-z]) e )"
    r"(?!1/[24] ?(?:v\b|(?:de )?volta|cv|hp))"
)
MIXED = rf"(?:{_GAPPED}|{_MARKED}){_PROPER}|(?:{_MARKED}|\d{{0,2}} ?){GLYPH}"
# On a row, "1. 1/2" is one size. In a message, the full stop ends a sentence or numbers a list.
GAPPED_DOT = re.compile(rf"(?<=\d)\.(?= {_PROPER})")
FRACTION = rf"\d{{0,2}}[13579]/{_BELOW}"
# 1.000 is a thousand; 0.810 and 1.10 are decimals.
THOUSANDS = r"[1-9]\d{0,2}(?:\.\d{3}){1,3}(?:,\d{1,6})?(?!\d)"
LONGEST_NUMBER = 12
DECIMAL = rf"\d{{1,{LONGEST_NUMBER}}}(?:[.,]\d{{1,6}})?(?!\d)"
NUMBER = rf"(?:{MIXED}|{FRACTION}|{THOUSANDS}|{DECIMAL})"

# A unit ends at a non-letter, or at the x that carries on a chain: 20CMX10M.
_UNIT_END = rf"(?:(?![a-z{COMBINING}])|(?<![a-z])|(?=x ?\d))(?!(?<=[a-z][23])\d)"
# After a gap, "a" is amperes only where it cannot begin a range or a phrase.
_LOOSE_AMPERE = r"a(?= *(?:$|[,;/()?!.])| (?:ate|e|ou|por|com|para|pra|em|custa|sai|esta|fica)\b)"
# The labels of "100 L=300", "7 FURO 15MM" and "M12 GRAU 8", and the M of "5 M8", are the next
# number's.
_LOOSE_END = r"(?! ?=)(?!(?<= [a-z])[\d/'])(?!(?:(?<=[2-9] furo)|(?<= grau)) ?\d)"
# A fraction counts no pieces: 1/2 PC is half an inch, sold by the piece.
_NO_COUNT = r"(?!(?<=/[248]) {1,2}(?:p[ce]|un|tom))"


def _unit(after_gap: Iterable[str]) -> str:
    return (
        rf"(?:[*,]?{_either(SPELLINGS)}{_UNIT_END}"
        rf"|{_NO_COUNT}\*? {{1,2}}(?:{_either(after_gap)}{_UNIT_END}{_LOOSE_END}|{_LOOSE_AMPERE})"
        r"|(?:mm|ml|kg|cm)(?=[a-z]{3}))"  # run into the next word: 1,5MMPRETO
    )


_LOOSE = set(SPELLINGS) - TOUCHING_ONLY
UNIT = _unit(_LOOSE)
# A chain does not end in a count: 4X2 TOM is a socket of size 4x2, and not two sockets.
_CHAIN_UNIT = _unit(spelling for spelling in _LOOSE if not SPELLINGS[spelling].singular)
TIMES = r"\*? {0,2}x {0,2}\*?"
# 127/220V and 12/16 DISJ name both values; 8 A 12 MM and 17-25 name all between them.
BOTH = "/"
THROUGH = r"(?: (?:a|ate) |-)"
JOINT = rf"(?:{TIMES}|{BOTH}|{THROUGH})"
_LONGEST_CHAIN = 6
_LINK = rf"{TIMES}{NUMBER}{_CHAIN_UNIT}?|(?:{BOTH}|{THROUGH}){NUMBER}{UNIT}?"
FIGURES = rf"{NUMBER}{UNIT}?(?:{_LINK}){{0,{_LONGEST_CHAIN}}}"

_ROMAN = r"(?:iv|v|iii|ii|i|lll|ll|um)"  # elsewhere, "um" is taken for an article
_NUMBERED_GRADES = "pff|cat|ip|rj|pu|nh|pn|sch"
GRADE_START = f"ac|cp|ca|rgc?|{_NUMBERED_GRADES}"
# Grades are written with and without a gap, in Roman and in Arabic figures.
GRADE = (
    rf"cp[-. ]?{_ROMAN}(?=[efz]-?(?:32|40)\b|ari\b)"  # CPIIF32 is a CP II
    rf"|(?:(?:ac|cp)[-. ]?(?:{_ROMAN}|[1-5])|ca[-. ]?(?:25|50|60)|e-?(?:14|27|40)"
    r"|rgc?[-. ]?(?:0?6|11|58|59|213)"
    rf"|(?:{_NUMBERED_GRADES})[-. ]?\d{{1,2}}e?)(?![a-z\d]|[.,/]\d)"
)
# Letters that only introduce a number: N43, M8X30, DN50, G120.
_NUMBER_SIGN = r"(?:n[or°]?|dn|gr?|m|x)(?=\d{1,3}(?:[.,/]\d+)?(?:x|mm|(?![a-z\d-])))"
# A word that ran into a plain measure: P3.2L, LONA3X3, 2P+T10A, ROSCAVEL3/4, CX2,12.
_RUN_ON = (
    r"[a-z]{1,30}(?=-?(?:\d+(?:[.,]\d+)? ?(?:mm2?|cm|ml|kg|lts?|l|mts?|pcs?)(?:\b|x\d)"
    r"|\d+[.,]\d+(?:[a-z]\b|x\d))|\d\d+x\d\d+[a-z]{0,2}\b|(?<=\+t)\d|(?<=\bcx)\d,\d"
    r"|(?<=[a-z]{3})(?:\d+x\d|\d(?:\"|''|(?:[. ]\d)?/(?:[248]|16)(?:\b|x\d))))"
)
_CODE_TAIL = r"[a-z\d]{0,30}(?:[-./](?=[a-z]{0,3}\d)[a-z\d]{1,30}){0,4}"
CODE = rf"(?:[a-z]{{1,3}}-|[a-z]{{1,30}})\d{_CODE_TAIL}"
# Makers' references that begin with digits: 4100NB, 57106/026, 30101-37.
_NO_MEASURE = rf"(?!\d+(?:{UNIT}|x ?\d|x\b))"
REFERENCE = (
    rf"(?:{_NO_MEASURE}\d{{1,12}}(?:[a-z]{{1,2}}(?![a-z])|[a-z]{{3,6}}\d){_CODE_TAIL}"
    rf"|\d{{5,12}}[-/]\d{_CODE_TAIL}|\d{{3,4}}(?:/0\d|-\d{{1,3}}(?![\d.,]|{UNIT})){_CODE_TAIL}"
    r"|\d{13,})"
)
# No word is longer, and the bound keeps the caches of words small. B&D is one word.
WORD = rf"[a-z](?:&[a-z]\b|[a-z{COMBINING}]{{0,39}})"

PIECE_START = rf"[a-z\d{GLYPH[1:-1]}]"
PIECE = re.compile(
    # Most pieces are plain words, so they leave by the first door.
    rf"(?P<word>[a-z]{{4,40}}+(?![-\d{COMBINING}])(?<!\bacii)(?<!\baciii)(?<!\bcpii)"
    rf"(?<!\bcpiii)(?<!\bcpiv))"
    rf"|(?P<money>r\$ {{0,2}}(?:{THOUSANDS}|{DECIMAL}))"
    rf"|(?=[a-z])(?:(?P<grade>{GRADE})|(?P<sign>{_NUMBER_SIGN}|{_RUN_ON})|(?P<code>{CODE})"
    rf"|(?P<short>{WORD}))"
    rf"|(?=\d|{GLYPH})(?:(?P<reference>{REFERENCE})|(?P<figures>{FIGURES})|(?P<digits>\d+))",
    re.ASCII,
)
# The same pieces without their kinds, and with the plainest first: it is faster to split by.
_PLAINEST = rf"(?:[a-z]{{4,40}}+|(?!{GRADE_START})[a-z]{{1,3}}+)(?= |$)|\d++$|"
ANY_PIECE = _PLAINEST + re.sub(r"\(\?P<\w+>", "(?:", PIECE.pattern)
FIGURE = re.compile(rf"(?P<joint>{JOINT})?(?P<number>{NUMBER})(?P<unit>{UNIT})?", re.ASCII)
COAXIAL_GRADE = re.compile(r"rgc?0?(\d+)")
ROMAN_GRADE = re.compile(rf"(ac|cp)({_ROMAN})")
