"""What the trained parts see. Training and reading share every line of it.

A classifier scores the message's intents from its words alone. Given the likeliest, one CRF cuts
each line into spans of a few kinds, so that all goods teach it where a name ends, and a second
gives each span its part in the message.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from agent.reading import quote_features
from agent.reading.labels import After, Intent, Tag
from agent.reading.pieces import CODE, LINE_END, MARK, SPOKEN, UNIT, WORD, Bit, plain_words
from agent.reading.quoted import Quoted
from agent.reading.senses import sense_of

OUTSIDE, BEGINS = "-", "^"
GOODS, COUNT, MONEY = "g", "c", "$"
KIND_OF: dict[str, str] = {
    **{tag: tag.value for tag in Tag},
    **dict.fromkeys(map(Tag, ("p", "m", "v", "t", "r", "k", "x", "n")), GOODS),
    **dict.fromkeys(map(Tag, ("q", "q+", "q-")), COUNT),
    **dict.fromkeys(map(Tag, ("b", "o")), MONEY),
}
Roles = Callable[[str], str]

_EDGE = Bit("|", MARK, 0, 0)
_WINDOW = 3
_BESIDE = (-2, -1, 0, 1)
_CUE_REACH = 5
_DENIALS = ("nao", "nem", "sem", "nunca")
_COUNTING = ("#1", "#2", "#3", "#4", "#0", SPOKEN)
_GRAMS = (3, 4, 5)
# The second CRF sees these spans by their kind, so that it carries over to other goods.
_HIDDEN = (GOODS, COUNT, MONEY, Tag.COUNTER, Tag.PLACE, Tag.ADDRESS, Tag.NAME)


class Setting(NamedTuple):
    """What the CRFs know of a message beside its words."""

    after: After
    intent: Intent
    quoted: Quoted = Quoted()


class Run(NamedTuple):
    """Pieces `first` to `after` of a message, with their kind or, later, their tag."""

    label: str
    first: int
    after: int


class Passage(NamedTuple):
    """A line, or a whole message."""

    pieces: list[Bit]
    kinds: list[str]
    runs: list[Run]


def as_one(lines: Iterable[Passage]) -> Passage:
    """Return the lines as one sequence, with a mark between them."""
    pieces, kinds, runs = whole = Passage([], [], [])
    for line in lines:
        done = len(pieces)
        runs += [Run(label, done + first, done + after) for label, first, after in line.runs]
        pieces += (*line.pieces, LINE_END)
        kinds += (*line.kinds, LINE_END.text)
    del pieces[-1:], kinds[-1:]
    return whole


def runs_of(labels: Sequence[str]) -> list[Run]:
    runs: list[Run] = []
    for at, label in enumerate(labels):
        if runs and runs[-1].after == at and label == runs[-1].label:
            runs[-1] = Run(label, runs[-1].first, at + 1)
        elif label != OUTSIDE:
            runs.append(Run(label.lstrip(BEGINS), at, at + 1))
    return runs


def with_evident_counts(
    pieces: Sequence[Bit], kinds: Sequence[str], runs: Sequence[Run]
) -> list[Run]:
    """Mark "3 metros de" before goods as a count, whether or not the message orders them.

    Left to the labels, the CRF would have to tell an order from a question about one, which is the
    classifier's job.
    """
    marked: list[Run] = []
    for run in runs:
        free, at = marked[-1].after if marked else 0, run.first - 1
        is_linked = at > free and pieces[at].text == "de"
        at -= is_linked
        is_counted = at > free and "counter" in kinds[at]
        first = at - is_counted
        is_goods = KIND_OF.get(run.label, run.label) == GOODS and kinds[run.first].endswith("noun")
        lead = pieces[max(first, 0)]
        is_figure = lead.shape in _COUNTING or (is_counted and lead.text in ("meio", "meia"))
        is_size = is_linked or (first > 0 and pieces[first - 1].text in ("de", "x", "numero"))
        is_count = first >= free and is_figure and not lead.goes_on
        if is_goods and is_count and (is_counted or not is_size):
            marked.append(Run(COUNT if run.label == GOODS else Tag.QUANTITY, first, first + 1))
            marked += [Run(Tag.COUNTER, at, at + 1)] * is_counted
        marked.append(run)
    return marked


def kinds_of(pieces: Sequence[Bit], roles: Roles) -> list[str]:
    """Return each piece's shape or, for a word, its role in the shop's catalogue."""
    kinds = [
        piece.text
        if piece.shape == MARK
        else f"{piece.shape}{roles(piece.text)}"
        if piece.shape in (WORD, UNIT)
        else piece.shape
        for piece in pieces
    ]
    for at, piece in enumerate(pieces[:-2]):
        # "Bota 5 cimento" asks for no boots, and "bota 42" does.
        counts = pieces[at + 1].is_figure and kinds[at + 2].endswith(("noun", "counter"))
        if sense_of(piece.text) == "write_down" and (counts or pieces[at + 1].text == "mais"):
            kinds[at] = WORD
    return kinds


def cutting_features(
    pieces: Sequence[Bit], kinds: Sequence[str], setting: Setting, in_list: bool
) -> list[list[str]]:
    padding = [_EDGE] * _WINDOW
    padded = [*padding, *pieces, *padding]
    plain, kind = plain_words(padded), [*"|" * _WINDOW, *kinds, *"|" * _WINDOW]
    broad = ["#" if piece.is_figure else own for piece, own in zip(padded, kind, strict=True)]
    state = f"{setting.after}{'+list' if in_list else ''}"
    intent, act = f"i={setting.intent}", f"a={setting.intent.act}"
    senses, shared = list(map(sense_of, plain)), "cada" in plain
    features, noun_seen = [], False
    for at in range(_WINDOW, len(padded) - _WINDOW):
        piece, own, word = padded[at], kind[at], plain[at]
        before, behind = plain[at - 1], plain[at + 1]
        touches = padded[at - 1].end == piece.start, piece.end == padded[at + 1].start
        row = [
            *(f"w={piece.text}", f"k={own}", f"sk={state} {own} {noun_seen}", f"t={own} {touches}"),
            *(f"w-1={before}", f"w+1={behind}", f"w-2={plain[at - 2]}", f"w+2={plain[at + 2]}"),
            *(f"k-1={kind[at - 1]}", f"k+1={kind[at + 1]}", f"k+2={kind[at + 2]}"),
            *(f"ww-={before} {word}", f"ww+={word} {behind}", f"wk+={word} {broad[at + 1]}"),
            *(f"wk-={before} {own}", f"kw+={own} {behind}", f"kw-={broad[at - 1]} {word}"),
            f"kwk={broad[at - 1]} {word} {broad[at + 1]}",
            f"kkk={broad[at - 1]} {broad[at]} {broad[at + 1]}",
            f"kk--={broad[at - 2]} {broad[at - 1]} {broad[at]}",
            f"kk++={broad[at]} {broad[at + 1]} {broad[at + 2]}",
            f"ww--={plain[at - 2]} {before}",
            f"kwk-={broad[at - 2]} {before} {broad[at]}",
            f"kwk+={broad[at]} {behind} {broad[at + 2]}",
            f"{intent} {broad[at]}",
            f"{act} {word}",
        ]
        row += (f"e{by}={senses[at + by]} {broad[at]}" for by in _BESIDE if senses[at + by])
        if piece.shape in (WORD, CODE) and len(word) > 3:
            row += (f"head={word[:4]}", f"tail={word[-3:]}")
        if piece.is_figure or piece.text in ("um", "uma", "meio", "meia"):
            row += _figure_features(at, padded, plain, broad, f"{state} {shared}")
        if piece.is_figure or own.endswith("noun"):
            # Whether goods are wanted or only part of a story is often said several words away.
            row += (f"<{broad[at]} {cue}" for cue in plain[max(at - _CUE_REACH, 0) : at - 1])
            row += (f">{broad[at]} {cue}" for cue in plain[at + 2 : at + _CUE_REACH])
            row += (f"<<{broad[at]} {cue}" for cue in dict.fromkeys(senses[:at]) if cue)
            row += (f">>{broad[at]} {cue}" for cue in dict.fromkeys(senses[at:]) if cue)
        features.append(row)
        noun_seen = noun_seen or own.endswith("noun")
    if setting.quoted:
        more = quote_features.of_pieces(pieces, kinds, setting.quoted, act)
        features = [row + own for row, own in zip(features, more, strict=True)]
    return features


def _figure_features(
    at: int, pieces: Sequence[Bit], plain: Sequence[str], broad: Sequence[str], state: str
) -> Iterator[str]:
    """What stands around the whole number, of which this piece may be only a word."""
    first = last = at
    while pieces[first].goes_on:
        first -= 1
    while pieces[last + 1].goes_on:
        last += 1
    left, right = plain[first - 1], broad[last + 1]
    further = last + 2 + (plain[last + 2] == "de")
    yield f"#on={pieces[at].goes_on}"
    yield f"#around={left} {right}"
    yield f"#kinds={state} {broad[first - 1]} {right}"
    yield f"#ahead={right} {plain[last + 1] == 'de'} {broad[further]}"
    yield f"#far={broad[first - 1]} {plain[last + 1]} {broad[further]}"


def role_features(
    pieces: Sequence[Bit], kinds: Sequence[str], runs: Sequence[Run], setting: Setting
) -> list[list[str]]:
    """`pieces` are the whole message's."""
    after, intent, quoted = setting
    outline, places = _outline(pieces, runs)
    outline = ["|", "|", "|", *outline, "|", "|", "|"]
    is_short = len(outline) < 2 * _CUE_REACH + 2 * _WINDOW
    senses = [sense_of(word) or word for word in outline]
    told = list(dict.fromkeys(filter(None, map(sense_of, outline))))
    features, nouns = [], 0
    for run, at in zip(runs, (place + _WINDOW for place in places), strict=True):
        own, words = kinds[run.first : run.after], plain_words(pieces[run.first : run.after])
        has_noun = any(kind.endswith("noun") for kind in own)
        shape = f"{run.label} {has_noun}"
        row = [f"is={run.label}", f"s={after} {shape} {min(nouns, 1)}"]
        row += (f"i={intent} {run.label}", f"i{row[1]} {intent}")
        if run.label in (GOODS, COUNT, MONEY):
            before, behind = outline[at - 1], outline[at + 1]
            row += (
                *(f"k={after} {own[0]}", f"kk={own[:2]}", f"f={words[0]}", f"l={words[-1]}"),
                *(f"-1={shape} {before}", f"-2={outline[at - 2 : at]}", f"s-1={after} {before}"),
                *(f"+1={shape} {behind}", f"+2={outline[at + 1 : at + 3]}", f"b={before} {behind}"),
                *(f"-3={outline[at - 3 : at]}", f"-2w={run.label} {outline[at - 2]}"),
                *(f"<{run.label} {cue}" for cue in outline[max(at - _CUE_REACH, 0) : at]),
                *(f">{run.label} {cue}" for cue in outline[at + 1 : at + _CUE_REACH]),
                *(f"*{after} {shape} {cue}" for cue in outline if is_short),
                *(f"e-={run.label} {senses[at - 2 : at]}", f"e+={shape} {senses[at + 1]}"),
                *(f"e<{shape} {cue}" for cue in senses[at - _WINDOW : at] if cue in told),
                *(f"e>{shape} {cue}" for cue in senses[at : at + _CUE_REACH] if cue in told),
                *(f"e*{after} {shape} {cue}" for cue in told),
            )
        features.append(row)
        nouns += has_noun and run.label == GOODS
    if quoted:
        beside = [(outline[at + _WINDOW - 1], outline[at + _WINDOW + 1]) for at in places]
        held = [_in_quote(run, pieces, kinds, quoted) for run in runs]
        more = quote_features.of_spans(held, beside, told, intent)
        features = [row + own for row, own in zip(features, more, strict=True)]
    return features


def _in_quote(run: Run, pieces: Sequence[Bit], kinds: Sequence[str], quoted: Quoted) -> str:
    if run.label not in (GOODS, COUNT):
        return run.label
    own = slice(run.first, run.after)
    return f"{run.label} {quote_features.of_name(pieces[own], kinds[own], quoted)}"


def _outline(pieces: Sequence[Bit], runs: Sequence[Run]) -> tuple[list[str], list[int]]:
    """Return the words with goods and figures shown by their label, and where each run is."""
    words, outline, places, done = plain_words(pieces), [], [], 0
    for run in runs:
        outline += words[done : run.first]
        places.append(len(outline))
        is_hidden = run.label in _HIDDEN or KIND_OF[run.label] in _HIDDEN
        outline += [f"<{run.label}>"] if is_hidden else words[run.first : run.after]
        done = run.after
    return outline + words[done:], places


def intent_features(
    pieces: Sequence[Bit], kinds: Sequence[str], after: After, quoted: Quoted
) -> set[str]:
    """`pieces` are the whole message's. No span is known yet, as the spans' slips would mislead."""
    words, frame = ["|", *plain_words(pieces), "|"], ["|", *_frame(pieces, kinds), "|"]
    features = {f"s={after}", f"n={len(pieces).bit_length()}"}
    features.update(f"k={after} {kind}" for kind in kinds)
    features.update(f"ww={one} {other}" for one, other in pairwise(words))
    features.update(f"www={' '.join(words[at : at + 3])}" for at in range(len(words) - 2))
    features.update(f"fff={' '.join(frame[at : at + 3])}" for at in range(len(frame) - 2))
    for one, other in pairwise(frame):
        features.update((f"ff={one} {other}", f"sff={after} {one} {other}"))
    features.update(_sense_features(words, after, "#" in frame))
    features.update(quote_features.of_message(pieces, kinds, quoted) if quoted else ())
    for at, word in enumerate(words):
        features.update((f"w={word}", f"sw={after} {word}"))
        if word in _DENIALS:
            features.update(f"not={denied}" for denied in words[at + 1 : at + 1 + _CUE_REACH])
        if word.isalpha():
            features.update(_grams(word))
    return features


def _frame(pieces: Sequence[Bit], kinds: Sequence[str]) -> list[str]:
    """Return the words with each product's name as one mark, which carries over to other goods."""
    frame = [""]
    for piece, kind in zip(pieces, kinds, strict=True):
        if piece.is_figure:
            frame.append("#")
        elif "counter" in kind or kind.startswith(UNIT):
            frame.append("<unit>")
        elif not kind.endswith(("noun", "qualifier", "brand", CODE)):
            frame.append(piece.text)
        elif frame[-1] not in ("<noun>", "<kind>"):
            frame.append("<noun>" if kind.endswith("noun") else "<kind>")
    return frame[1:]


def _sense_features(words: Sequence[str], after: After, is_counted: bool) -> Iterator[str]:
    """Goods with a quantity look like an order, unless they arrived, and broken."""
    senses = list(map(sense_of, words))
    told = sorted(set(senses) - {""})
    for sense in told:
        yield from (f"e={sense}", f"se={after} {sense}", f"qe={is_counted} {sense}")
    yield from (f"ee={one} {other}" for one, other in combinations(told, 2))
    for at, sense in enumerate(senses):
        if sense:
            yield f"eo={sense} {senses[at + 1] or words[at + 1]}"
            yield f"oe={senses[at - 1] or words[at - 1]} {sense}"


@lru_cache(maxsize=8192)
def _grams(word: str) -> tuple[str, ...]:
    edged = f" {word} "
    return tuple(edged[at : at + size] for size in _GRAMS for at in range(len(edged) - size + 1))
