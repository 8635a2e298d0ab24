"""Every line of a list ends as an item, a heading, a remark or a named leftover."""

from collections.abc import Callable, Sequence

from agent.reading import closed
from agent.reading.cuts import Cut
from agent.reading.features import COUNT, GOODS, Run
from agent.reading.labels import Tag
from agent.reading.layout import ends_in_premises
from agent.reading.lexicon import ShopLexicon
from agent.reading.pieces import MARK, SPOKEN
from agent.reading.repairs import as_goods

_LONGEST_NAME = 4  # words, of a product that the CRF did not see
_LONGEST_LEFTOVER = 6  # a longer line outside the list is a remark
_IN_A_NAME = ("de", "da", "do", "com", "para", "x", "numero", "/", "-", ".", '"', "'")
_NO_PART = ("word", "word-counter", "#price", SPOKEN)


def plain_item(line: Cut) -> Cut | None:
    """Most of a list's lines are a quantity and words of the trade, and need no trained reader."""
    first = line.first_word
    first += first < len(line.pieces) and line.pieces[first].text == "de"
    pieces, kinds = line.pieces[first:], line.kinds[first:]
    if not (line.laid.amount and kinds and kinds[0] == "wordnoun"):
        return None
    for before, piece, kind in zip(pieces, pieces[1:], kinds[1:], strict=False):
        is_foreign = kind in _NO_PART or piece.shape == MARK
        may_be_counted = before.is_figure and ("noun" in kind or piece.text in ("de", "da", "do"))
        if may_be_counted or (is_foreign and piece.text not in _IN_A_NAME):
            return None
    if kinds[-1] == "word" or (pieces[-1].shape == MARK and pieces[-1].text != '"'):
        return None
    runs = [*line.laid_quantity(), Run(GOODS, first, len(line.pieces))]
    return line._replace(runs=runs, is_plain=True)


def settle_list(
    lines: Sequence[Cut], lexicon: ShopLexicon, asks_nothing: Callable[[Cut], bool]
) -> tuple[list[Cut], tuple[str, ...]]:
    """Return the lines with only their items' goods marked, and the leftovers."""
    laid = [at for at, line in enumerate(lines) if line.laid.amount and line.is_item]
    places = laid or [at for at, line in enumerate(lines) if line.is_item]
    shouts = all(lines[at].laid.said.isupper() for at in places)
    kept, leftovers = [], []
    for at, line in enumerate(lines):
        if line.is_plain:
            kept.append(line)
            continue
        inside = places[0] < at < places[-1] or line.laid.listed
        is_title = at == 0 and not line.laid.amount and _opens_bullets(lines)
        names_a_site = at < places[0] and ends_in_premises(line.laid.said)
        is_heading = is_title or (at < places[-1] and _is_heading(line, lexicon, shouts=shouts))
        is_heading = is_heading or bool(closed.value_in("signature", line.laid.said))
        if (
            at in places
            or line.has(Tag.EACH)
            or (not (is_heading or names_a_site) and _is_wanted(line, lexicon, inside))
        ):
            is_one_name = sum(run.label == GOODS for run in line.runs) < 2 and inside
            is_cut = line.has(COUNT) or (line.has(GOODS) and not is_one_name)
            kept.append(line if is_cut else as_goods(line))
            continue
        runs = [run for run in line.runs if run.label not in (GOODS, COUNT, Tag.COUNTER)]
        kept.append(line.recut(runs))
        is_short = len(line.laid.words.split()) <= _LONGEST_LEFTOVER
        is_doubtful = (inside or line.has(GOODS)) and not is_heading and not runs
        is_lone_word = at > places[-1] and len(line.pieces) == 1
        is_named = is_lone_word or (is_doubtful and (is_short or line.has(GOODS)))
        if is_named and not asks_nothing(line):
            leftovers.append(line.laid.said)
    return kept, tuple(leftovers)


def _opens_bullets(lines: Sequence[Cut]) -> bool:
    """Whether the first line is a few words with no bullet, above goods that each have one."""
    first, *rest = lines
    is_bare = not (first.laid.listed or first.has(COUNT)) and len(first.pieces) <= _LONGEST_NAME
    if not (is_bare and len(rest) > 1 and all(line.laid.listed for line in rest)):
        return False
    return rest[0].is_plain or 2 * sum(line.is_plain for line in rest) > len(rest)


def _is_heading(line: Cut, lexicon: ShopLexicon, *, shouts: bool) -> bool:
    said = line.laid.said
    if any(piece.is_figure for piece in line.pieces) or line.laid.listed:
        return False
    if not closed.without("section", said):
        return True
    # "JOELHO:" above sizes is their product. Capitals above other goods are a heading.
    stands_out = said.endswith(":") or (said.isupper() and not shouts)
    return stands_out and not (lexicon.starts_with_noun(said) and lexicon.finds(said, whole=True))


def _is_wanted(line: Cut, lexicon: ShopLexicon, inside: bool) -> bool:
    """Whether a line with no laid-out quantity names goods."""
    named = [line.words(run.first, run.after) for run in line.runs if run.label == GOODS]
    if any(map(lexicon.has_noun, named)):
        return inside or line.has(COUNT) or any(map(lexicon.finds, named))
    if line.is_item and (inside or any(map(lexicon.finds, named))):
        return True
    words = line.laid.words
    return len(words.split()) <= _LONGEST_NAME and lexicon.finds(words, whole=True)
