"""What the tagger and the classifier see. Training and reading share every line of it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from agent.reading.labels import After
from agent.reading.pieces import CODE, MARK, SPOKEN, UNIT, WORD, Piece

OUTSIDE, BEGINS = "-", "^"
Roles = Callable[[str], str]

_EDGE = Piece("|", MARK, 0, 0)
_WINDOW = 3
_CUE_REACH = 6
_CLAUSE_ENDS = frozenset(",.;?!")
_GRAMS = (3, 4, 5)
# The classifier sees these spans by their tag, so that it carries over to other goods.
_HIDDEN = frozenset(
    ["p", "m", "v", "q", "q+", "q-", "u", "t", "r", "k", "x", "b", "o", "place", "address", "name"]
)


def kinds_of(pieces: Sequence[Piece], roles: Roles) -> list[str]:
    """Return each piece's shape or, for a word, its role in the shop's catalogue."""
    return [
        piece.text
        if piece.shape == MARK
        else f"{piece.shape}{roles(piece.text)}"
        if piece.shape in (WORD, UNIT)
        else piece.shape
        for piece in pieces
    ]


def tagging_features(
    pieces: Sequence[Piece], kinds: Sequence[str], after: After, in_list: bool
) -> list[list[str]]:
    padding = [_EDGE] * _WINDOW
    padded = [*padding, *pieces, *padding]
    words = [piece.text for piece in padded]
    plain = [piece.shape if piece.is_figure else piece.text for piece in padded]
    kind = [*"|" * _WINDOW, *kinds, *"|" * _WINDOW]
    state = f"{after}{'+list' if in_list else ''}"
    asks = "?" in words
    features, noun_seen, clause_start = [], False, _WINDOW
    for at in range(_WINDOW, len(padded) - _WINDOW):
        word, own = words[at], kind[at]
        before, behind = plain[at - 1], plain[at + 1]
        touches = padded[at - 1].end == padded[at].start, padded[at].end == padded[at + 1].start
        row = [
            *(f"w={word}", f"k={own}", f"s={state}", f"sk={state} {own} {noun_seen}"),
            *(f"w-1={before}", f"w+1={behind}", f"w-2={plain[at - 2]}", f"w+2={plain[at + 2]}"),
            *(f"k-1={kind[at - 1]}", f"k+1={kind[at + 1]}", f"k+2={kind[at + 2]}"),
            *(f"ww-={before} {plain[at]}", f"ww+={plain[at]} {behind}"),
            *(f"wk-={before} {own}", f"kw+={own} {behind}", f"wk+={plain[at]} {kind[at + 1]}"),
            f"kw-={kind[at - 1]} {plain[at]}",
            f"kkk={kind[at - 1]} {own} {kind[at + 1]}",
            f"kk--={kind[at - 2]} {kind[at - 1]} {own}",
            f"kk++={own} {kind[at + 1]} {kind[at + 2]}",
            f"ww--={plain[at - 2]} {before}",
            f"ww++={behind} {plain[at + 2]}",
            f"kwk-={kind[at - 2]} {before} {own}",
            f"kwk+={own} {behind} {kind[at + 2]}",
            f"t={own} {touches} {asks}",
            f"first={plain[clause_start]}",
        ]
        if padded[at].shape in (WORD, CODE) and len(word) > 3:
            row += (f"head={word[:4]}", f"tail={word[-3:]}")
        if own.endswith("noun") or padded[at].shape == SPOKEN or padded[at].is_figure:
            # Whether a product is added, changed or removed is often said several words away.
            row += (f"<{cue}" for cue in plain[max(at - _CUE_REACH, clause_start) : at - 1])
            row += (f">{cue}" for cue in plain[at + 2 : at + _CUE_REACH])
        features.append(row)
        noun_seen = noun_seen or own.endswith("noun")
        if word in _CLAUSE_ENDS:
            clause_start = at + 1
    return features


def intent_features(
    pieces: Sequence[Piece], kinds: Sequence[str], tags: Sequence[str], after: After
) -> set[str]:
    words = [piece.shape if piece.is_figure else piece.text for piece in pieces]
    outline = ["|"]
    for word, tag in zip(words, (tag.lstrip(BEGINS) for tag in tags), strict=True):
        shown = f"<{tag}>" if tag in _HIDDEN else word
        if shown != outline[-1]:
            outline.append(shown)
    outline.append("|")
    present = sorted({tag.lstrip(BEGINS) for tag in tags} - {OUTSIDE})
    features = {f"s={after}", f"n={len(pieces).bit_length()}", f"tags={after} {present}"}
    features.update(f"w={word}" for word in words)
    features.update(f"k={after} {kind}" for kind in kinds)
    features.update(f"tag={tag}" for tag in present)
    features.update(f"tag={after} {tag}" for tag in present)
    features.update(f"o={word}" for word in outline)
    features.update(f"so={after} {word}" for word in outline)
    features.update(f"oo={one} {other}" for one, other in pairwise(outline))
    features.update(f"ooo={' '.join(outline[at : at + 3])}" for at in range(len(outline) - 2))
    for word in outline:
        if word.isalpha():
            features.update(_grams(word))
    return features


@lru_cache(maxsize=8192)
def _grams(word: str) -> tuple[str, ...]:
    edged = f" {word} "
    return tuple(edged[at : at + size] for size in _GRAMS for at in range(len(edged) - size + 1))
