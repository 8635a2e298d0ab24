"""Joining what the CRF cut apart: a long name is one product, and none of its sizes is lost."""

import re
from dataclasses import replace

from agent.reading.cuts import Cut
from agent.reading.features import COUNT, GOODS, Run
from agent.reading.labels import Tag
from agent.reading.lexicon import ShopLexicon
from units.registry import SPELLINGS

_CODE_WORDS = ("codigo", "cod", "sku", "ref", "ean")
_CLAUSE_ENDS = frozenset([*",;?!(+", "e", "ou"])
_OF = (["de"], ["do"], ["da"], ["do", "meu"], ["da", "meu"], ["para", "/"])
_PARTS = (GOODS, COUNT, Tag.COUNTER)
_PHONE = re.compile(r"\d{4,5}-\d{4}")
_LONGEST_NAME = 20  # pieces


def joined(line: Cut, lexicon: ShopLexicon) -> Cut:
    line = _with_codes(line, lexicon)
    runs: list[Run] = []
    for run in line.runs:
        last = runs[-1] if runs else Run("", 0, 0)
        if run.first < last.after:
            continue
        if run.label == GOODS:
            run = _with_whole_name(_with_its_head(run, last.after, line, lexicon), line, lexicon)
        if run.label == last.label == GOODS and _goes_on(last, run, line, lexicon):
            run = run._replace(first=runs.pop().first)
        runs.append(run)
    return replace(line, runs=runs)


def _with_codes(line: Cut, lexicon: ShopLexicon) -> Cut:
    runs = [
        run
        for run in line.runs
        if not _PHONE.match(words := line.words(run.first, run.after)) or lexicon.is_code(words)
    ]
    for at, piece in enumerate(line.pieces[:-1]):
        code = line.laid.text[piece.end :].lstrip(" .:").partition(" ")[0].rstrip("?,.")
        if piece.text in _CODE_WORDS and code and lexicon.finds(f"cod {code}"):
            end = line.laid.text.index(code, piece.end) + len(code)
            after = sum(other.start < end for other in line.pieces)
            runs = [run for run in runs if run.after <= at or run.first >= after]
            runs.append(Run(GOODS, at, after))
    return replace(line, runs=sorted(runs, key=lambda run: run.first))


def _with_its_head(run: Run, free: int, line: Cut, lexicon: ShopLexicon) -> Run:
    """In "a câmara do meu carrinho" the product is the câmara."""
    texts = [piece.text for piece in line.pieces]
    start = run.first + (texts[run.first] == "meu")
    for link in _OF:
        head = start - len(link) - 1
        if head >= free and texts[head + 1 : start] == link and line.kinds[head].endswith("noun"):
            result = lexicon.index.search(line.words(head, run.after))
            if result.hits and not result.unconfirmed and not lexicon.is_counter(texts[head]):
                return run._replace(first=head)
            if result.hits and result.hits[0].noun.startswith(texts[head][:-1]):
                return run._replace(first=head)
    return run


def _with_whole_name(run: Run, line: Cut, lexicon: ShopLexicon) -> Run:
    """Take the rest of the clause too, if some row states all of it."""
    pieces = line.pieces
    rest = range(run.after, min(len(pieces), run.first + _LONGEST_NAME))
    end = next((at for at in rest if pieces[at].text in _CLAUSE_ENDS), rest.stop)
    later = [other for other in line.runs if run.after <= other.first < end]
    if any(other.label not in _PARTS for other in later):
        end = next(other.first for other in later if other.label not in _PARTS)
    while end > run.after and line.kinds[end - 1] in ("word", *".-/"):
        end -= 1
    if end <= run.after or any(other.after > end > other.first for other in later):
        return run
    counts = [other for other in line.runs if other.label == COUNT]
    if any(count in later and not _may_be_size(count, counts, line) for count in counts):
        return run
    is_one = lexicon.finds(line.words(run.first, end), whole=True)
    return run._replace(after=end) if is_one and _says_nothing_else(run.after, end, line) else run


def _may_be_size(count: Run, counts: list[Run], line: Cut) -> bool:
    """ "Betoneira 150 litros" has a size. "Broca 3 de 6, 2 de 8" and "cal 20 sacos" count."""
    word = "".join(piece.text for piece in line.pieces[count.after : count.after + 1])
    if len(counts) > 1 or word in ("", "de", "unidade", "peca"):
        return False
    return word in SPELLINGS or "counter" not in line.kinds[count.after]


def _says_nothing_else(first: int, after: int, line: Cut) -> bool:
    """Search skips words such as "não" and "pelo", which here part two things."""
    plain = (at for at in range(first, after) if line.kinds[at] == "word")
    return all(line.pieces[at].text in ("de", "com", "para", "x", "da", "do") for at in plain)


def _goes_on(name: Run, more: Run, line: Cut, lexicon: ShopLexicon) -> bool:
    """With nothing between them, the second is more of the name unless both are goods."""
    if line.between(name, more) not in ([], ["x"], ["-"]):
        return False
    if not lexicon.has_noun(line.words(name.first, name.after)) or line.has(Tag.EACH):
        return False
    words = line.words(more.first, more.after)
    return not (lexicon.starts_with_noun(words) and lexicon.finds(words))
