"""Joining what the CRF cut apart: a long name is one product, and none of its sizes is lost."""

from agent.reading.cuts import Cut
from agent.reading.features import COUNT, GOODS, Run
from agent.reading.labels import Tag
from agent.reading.lexicon import ShopLexicon
from units.registry import SPELLINGS

_CLAUSE_ENDS = frozenset([*",;?!(+", "e", "ou"])
_INSIDE_NAMES = (
    "de",
    "da",
    "do",
    "com",
    "para",
    "para o",
    "x",
    "numero",
    "tipo",
    "um",
    "uma",
    "meio",
)
_OF = (["de"], ["do"], ["da"], ["do", "meu"], ["da", "meu"], ["para", "/"])
_FOR = (["para"], ["para o"], ["para", "a"], ["para", "o"])
_SPANS = (["dias"], ["vezes"], ["horas"], ["meses"])  # of time
_PARTS = (GOODS, COUNT, Tag.COUNTER)
_LONGEST_NAME = 20  # pieces


def joined(line: Cut, lexicon: ShopLexicon) -> Cut:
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
    return line.recut(runs)


def says_nothing_else(first: int, after: int, line: Cut) -> bool:
    """Search skips words such as "não" and "pelo", which here part two things."""
    plain = (line.pieces[at] for at in range(first, after) if line.kinds[at] == "word")
    return all(piece.goes_on or piece.text in _INSIDE_NAMES for piece in plain)


def _with_its_head(run: Run, free: int, line: Cut, lexicon: ShopLexicon) -> Run:
    """In "a câmara do meu carrinho" the product is the câmara."""
    texts = [piece.text for piece in line.pieces]
    start = run.first + (texts[run.first] == "meu")
    for link in _OF:
        head = start - len(link) - 1
        if head < free or texts[head + 1 : start] != link or not line.kinds[head].endswith("noun"):
            continue
        result = lexicon.search(line.words(head, run.after))
        is_confirmed = not (result.unconfirmed or lexicon.is_counter(texts[head]))
        if result.hits and (is_confirmed or result.hits[0].noun.startswith(texts[head][:-1])):
            return run._replace(first=head)
    return run


def _with_whole_name(run: Run, line: Cut, lexicon: ShopLexicon) -> Run:
    """Take the rest of the clause too, if some row states all of it."""
    end = _clause_end(run, line)
    later = [other for other in line.runs if run.after <= other.first < end]
    if end <= run.after or any(other.after > end for other in later):
        return run
    counts = [other for other in line.runs if other.label == COUNT]
    if any(count in later and not _may_be_size(count, counts, line) for count in counts):
        return run
    if not says_nothing_else(run.after, end, line):
        return run
    is_one = lexicon.confirms(line.words(run.first, end), line.words(run.after, end))
    return run._replace(after=end) if is_one else run


def _clause_end(run: Run, line: Cut) -> int:
    """Return where the words of the trade end that follow the run in its clause."""
    pieces = line.pieces
    later = (each for each in line.runs if each.first > run.first)
    others = (each.first for each in later if each.label not in _PARTS)
    limit = min(next(others, len(pieces)), run.first + _LONGEST_NAME)
    end = run.after
    for at in range(run.after, limit):
        if pieces[at].text in _CLAUSE_ENDS and not pieces[at].goes_on:
            break
        if pieces[at].is_figure and [piece.text for piece in pieces[at + 1 : at + 2]] in _SPANS:
            break
        if pieces[at].goes_on or line.kinds[at] not in ("word", ".", "-", "/"):
            end = at + 1
    return end


def _may_be_size(count: Run, counts: list[Run], line: Cut) -> bool:
    """ "Betoneira 150 litros" has a size. "Broca 3 de 6, 2 de 8" and "cal 20 sacos" count."""
    word = "".join(piece.text for piece in line.pieces[count.after : count.after + 1])
    if len(counts) > 1 or line.has(Tag.EACH) or word in ("de", "unidade", "peca"):
        return False
    return not word or word in SPELLINGS or "counter" not in line.kinds[count.after]


def _goes_on(name: Run, more: Run, line: Cut, lexicon: ShopLexicon) -> bool:
    """With nothing between them, the second is more of the name unless both are goods."""
    gap = line.between(name, more)
    if gap in _FOR:  # "base pro ferro de soldar"
        return lexicon.finds(line.words(name.first, more.after), whole=True)
    if gap not in ([], ["x"], ["-"]):
        return False
    own = line.words(name.first, name.after)
    if lexicon.is_brand(own) and not gap:  # "suvinil piso"
        return lexicon.finds(line.words(name.first, more.after), whole=True)
    if not lexicon.has_noun(own) or line.has(Tag.EACH):
        return False
    words = line.words(more.first, more.after)
    if not (lexicon.starts_with_noun(words) and lexicon.finds(words)):
        return True
    return lexicon.confirms(line.words(name.first, more.after), words.split()[0])
