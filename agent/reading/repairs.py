"""Where layout and the catalogue overrule the CRF that cuts a line into spans."""

from agent.reading import closed
from agent.reading.cuts import Cut
from agent.reading.features import COUNT, GOODS, Run
from agent.reading.joining import joined
from agent.reading.labels import Intent, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.parting import (
    parted,
    with_counted_kinds,
    with_last_quantities,
    with_shared_quantity,
)
from agent.reading.pieces import CODE, MARK, UNIT, Bit
from agent.reading.senses import sense_of
from agent.reading.series import with_series
from agent.reading.strays import with_figures, with_strays
from units.scanner import measures_in

_LINKS = ("de", "da", "do", "x", "com", "para", "sem", "/", "-", "numero", "nao")
_SIZE_LINKS = ("de", "x", "nao", "por")  # the last only between figures
_ASIDES = ("(", ",", ";", "?", "!")
_EDGES = (
    *("de", "da", "do", "os", "as", "mas", "com", "para", "que"),
    *("tambem", "junto", "fecha", "vai", "vao"),
)
_OPENERS = (
    *("de", "da", "do", "o", "a", "os", "as", "um", "uma"),
    *("meu", "ele", "esse", "desse", "daquele", "aquele"),
)
_BAGS = ("saco", "pacote")
_SIZE_WORDS = ("pequeno", "pequena", "grande")
_LONGEST_BRAND = 3
_DESCRIBING = ("wordqualifier", "wordbrand")


def repaired(line: Cut, lexicon: ShopLexicon, intent: Intent, *, in_list: bool) -> Cut:
    is_only_a_name = len(line.runs) == 1 and not line.free
    if intent is Intent.EDIT and not (in_list or is_only_a_name):
        # A line's name and its change stand side by side, and must not become one name.
        line = _with_counters(with_figures(line, lexicon), lexicon)
        return _with_size_words(_trimmed(line, lexicon))
    may_order = intent is not Intent.PICK  # "12 m gerdau" answers a question about size
    is_laid = bool(line.laid.amount) and (in_list or (may_order and _opens_with_an_item(line)))
    if is_laid:
        line = _with_laid_quantity(line, in_list=in_list)
    if in_list and line.has(COUNT) and not line.has(GOODS) and line.free_nouns[:1] == [0]:
        line = line.overlaid([Run(GOODS, 0, 1)])  # or the line would vanish
    line = with_strays(with_figures(with_series(line, lexicon), lexicon), lexicon)
    line = _with_counters(_with_article(parted(line, lexicon), lexicon), lexicon)
    line = _with_sizes(line, lexicon, is_listed=is_laid and in_list)
    line = _extended(with_shared_quantity(line), lexicon)
    line = with_last_quantities(with_counted_kinds(joined(line, lexicon)), lexicon)
    return _with_size_words(_with_brackets(_trimmed(line, lexicon), lexicon))


def as_goods(line: Cut, first: int = 0) -> Cut:
    """Take the line as one product, from that piece up to any aside."""
    texts = [piece.text for piece in line.pieces]
    first += first < len(texts) - 1 and texts[first] in _LINKS
    after = next((at for at in range(first + 1, len(texts)) if texts[at] in _ASIDES), len(texts))
    kept = [run for run in line.runs if run.after <= first or run.first >= after]
    return line.recut([*kept, Run(GOODS, first, after)])


def _opens_with_an_item(line: Cut) -> bool:
    """Alone, "2 dias de atraso" is no order, and "25 soldável" answers a question about size."""
    first = line.first_word
    if first == len(line.pieces):
        return False
    counted = bool(line.runs) and line.runs[0][:2] == (COUNT, 0)
    is_named = line.kinds[first].endswith("noun") or bool(line.laid.counter)
    return line.has(GOODS) and (counted or is_named)


def _with_laid_quantity(line: Cut, *, in_list: bool) -> Cut:
    first = line.first_word
    runs = line.laid_quantity()
    rest = [run._replace(first=max(run.first, first)) for run in line.runs if run.after > first]
    line = line.recut(runs + rest)
    goods = next((run for run in rest if run.label == GOODS), None)
    if first == len(line.pieces) or line.has(Tag.EACH):
        return line
    if goods is None:
        return as_goods(line, first)
    if in_list:
        # What stands between the quantity and the product belongs to the product.
        start = first + (line.pieces[first].text in _LINKS and first < goods.first)
        start += start == goods.first < goods.after - 1 and line.pieces[start].text == "de"
        later = [run for run in rest if run.first >= goods.after]
        return line.recut([*runs, goods._replace(first=start), *later])
    return line


def _with_article(line: Cut, lexicon: ShopLexicon) -> Cut:
    """In an order, the "um" of "um rolo de fio" counts rolls."""
    ones = [
        Run(COUNT, run.first - 1, run.first)
        for run in line.runs
        if run.label == GOODS and lexicon.is_counter(line.pieces[run.first].text)
        if line.pieces[run.first - 1].text in ("um", "uma") and run.first - 1 in line.free
    ]
    return line.recut([*line.runs, *ones]) if ones and line.has(COUNT) else line


def _with_counters(line: Cut, lexicon: ShopLexicon) -> Cut:
    """Only the catalogue can tell "2 rolos de fio" from "2 rolos de lã"."""
    runs = list(line.runs)
    for at, run in enumerate(line.runs):
        if not at or line.runs[at - 1].label != COUNT or line.runs[at - 1].after != run.first:
            continue
        word = line.pieces[run.first].text
        goods = run if run.label == GOODS else next(iter(line.runs[at + 1 :]), None)
        if not goods or goods.label != GOODS or goods.after <= run.first + 1:
            continue
        is_phrase = run.label == Tag.COUNTER and run.after - run.first > 1  # "metros quadrados"
        whole = line.words(run.first, goods.after)
        is_known = lexicon.is_counter(word) or lexicon.opens_a_name(whole)
        if is_phrase or not is_known or set(line.between(run, goods)) - {"de"}:
            continue
        counts_the_last = line.counts_last and run.label == Tag.COUNTER  # "mdf 4 chapas de 15"
        if counts_the_last or lexicon.takes_counter(word, line.words(run.first + 1, goods.after)):
            start = max(goods.first, run.first + 1)
            start += line.pieces[start].text == "de" and start < goods.after - 1
            new = [Run(Tag.COUNTER, run.first, run.first + 1), goods._replace(first=start)]
        else:
            new = [goods._replace(first=run.first)]
        runs = [each for each in runs if each not in (run, goods)] + new
    return line.recut(runs)


def _with_sizes(line: Cut, lexicon: ShopLexicon, *, is_listed: bool) -> Cut:
    """A figure after a product that is counted already may be its size: "2 plugue 3 pinos"."""
    runs: list[Run] = []
    pending = list(line.runs)
    while pending:
        run = pending.pop(0)
        is_counted = len(runs) > 1 and runs[-2].label in (COUNT, Tag.COUNTER)
        taken = []
        if (
            is_counted
            and not line.counts_last
            and runs[-1].label == GOODS
            and run.label in (COUNT, GOODS)
        ):
            taken = _part_of(runs[-1], run, pending, line, lexicon, is_listed=is_listed)
        if taken:
            del pending[: len(taken) - 1]
            runs[-1] = runs[-1]._replace(after=taken[-1].after)
        else:
            runs.append(run)
    return line.recut(runs)


def _part_of(
    goods: Run, run: Run, later: list[Run], line: Cut, lexicon: ShopLexicon, *, is_listed: bool
) -> list[Run]:
    """Return the runs, from this one on, that belong to the product before them."""
    gap = line.between(goods, run)
    is_tail = is_listed and gap == ["+"] and all(each.label != GOODS for each in later)  # "33+ 20m"
    if not is_tail and (set(gap) - set(_LINKS) or gap[:1] in (["/"], ["-"])):
        return []
    if line.has(Tag.EACH):
        return []
    taken = [run]
    for label in (Tag.COUNTER, GOODS) if run.label == COUNT else ():
        following = later[len(taken) - 1 :][:1]
        if following and following[0].label == label:
            taken += following * (
                not set(line.between(taken[-1], following[0])) - {"de", "da", "do"}
            )
    if run.label == GOODS or taken[-1].label != GOODS:
        return taken if is_listed or run.label == COUNT else []
    is_elliptic = "de" in line.between(run, taken[-1]) or "da" in line.between(run, taken[-1])
    figure, total = (line.pieces[at].text for at in (run.first, max(goods.first - 1, 0)))
    if figure.isdecimal() and total.isdecimal() and line.kinds[taken[-1].first] == "wordqualifier":
        is_elliptic = is_elliptic and int(figure) <= int(total)  # "1 engate 40 de pvc"
    fits = not is_elliptic and lexicon.finds(line.words(goods.first, taken[-1].after), whole=True)
    return taken if fits else []


def _extended(line: Cut, lexicon: ShopLexicon) -> Cut:
    """A figure just after a product is part of it, and so is a word that its rows state."""
    runs, pieces = list(line.runs), line.pieces
    for place, run in enumerate(runs):
        if run.label != GOODS:
            continue
        limit, after = runs[place + 1].first if runs[place + 1 :] else len(pieces), run.after
        limit -= limit < len(pieces) and pieces[limit - 1].text == "e"
        while after < limit and pieces[after - 1].shape != MARK:
            links = _SIZE_LINKS if pieces[after - 1].is_figure else _SIZE_LINKS[:-1]
            denies = line.words(after, after + 1).lower() in ("nao", "não")  # "nº" reads alike
            at = after + (pieces[after].text in links and after + 1 < limit and not denies)
            is_size = pieces[at].is_figure or pieces[at].shape in (UNIT, CODE) or pieces[at].goes_on
            word = pieces[at].text  # a way to call someone may be a maker too: "campeão"
            is_maker = sense_of(word) == "filler" and lexicon.is_of_lists(word)
            describes = line.kinds[at] in _DESCRIBING or is_maker
            if not (
                is_size or (describes and lexicon.finds(line.words(run.first, at + 1), whole=True))
            ):
                break
            after = at + 1
        after = _with_its_brand(after, limit, line, lexicon)
        first, free_from = run.first, runs[place - 1].after if place else 0
        if first > free_from and _names_its_range(first - 1, after, line, lexicon):
            first -= 1
        runs[place] = Run(GOODS, first, after)
    return line.recut(runs)


def _names_its_range(at: int, after: int, line: Cut, lexicon: ShopLexicon) -> bool:
    """The "bella" of "bella ducha" is no word of the trade, but its rows have it."""
    word = line.pieces[at].text
    may_name = line.kinds[at] in _DESCRIBING and len(word) > 3 and not sense_of(word)
    return (
        may_name and lexicon.is_of_lists(word) and lexicon.finds(line.words(at, after), whole=True)
    )


def _with_its_brand(after: int, limit: int, line: Cut, lexicon: ShopLexicon) -> int:
    """A brand is never dropped, nor the range and size that follow it."""
    if after + 1 >= limit or line.pieces[after].text not in ("da", "marca"):
        return after
    ends = range(min(after + 1 + _LONGEST_BRAND, limit), after + 1, -1)
    end = next((end for end in ends if lexicon.is_brand(line.words(after + 1, end))), after)
    while after < end < limit and line.kinds[end] != "word" and line.pieces[end].shape != MARK:
        end += 1
    return end


def _with_brackets(line: Cut, lexicon: ShopLexicon) -> Cut:
    """ "(preto)" after goods says which, where "(urgente)" and "(sala)" are asides."""
    texts = [piece.text for piece in line.pieces]
    if "(" not in texts:
        return line
    runs, free = [], set(line.free)
    for run in line.runs:
        is_open = run.label == GOODS and texts[run.after : run.after + 1] == ["("]
        end = texts.index(")", run.after) if is_open and ")" in texts[run.after :] else run.after
        inside = range(run.after + 1, end)
        describes = all(line.kinds[at] in _DESCRIBING and not sense_of(texts[at]) for at in inside)
        is_free = bool(inside) and free.issuperset(inside)
        is_kind = is_free and (describes or lexicon.finds(line.words(run.first, end), whole=True))
        runs.append(run._replace(after=end + 1) if is_kind else run)
    return line.recut(runs)


def _with_size_words(line: Cut) -> Cut:
    """ "Silicone pequeno" chooses among the sizes, where no row is called so."""
    ends = (run.after for run in line.runs if run.label == GOODS)
    words = [at for at in ends if at < len(line.pieces) and line.pieces[at].text in _SIZE_WORDS]
    sorts = [Run(Tag.SORT, at, at + 1) for at in words if at in line.free]
    return line.recut([*line.runs, *sorts]) if sorts else line


def _trimmed(line: Cut, lexicon: ShopLexicon) -> Cut:
    runs = []
    for label, first, after in line.runs:
        if label == GOODS and after - first > 2 and line.pieces[first].text in _BAGS:
            is_bagged = lexicon.opens_a_name(line.words(first + 2, after))  # "saco de milho"
            first += 2 * (is_bagged and not lexicon.finds(line.words(first, after)))
        while label == GOODS and first < after - 1 and _only_opens(first, after, line):
            first += 1
        while label == GOODS and first < after - 1 and _dangles(line.pieces, after - 1):
            after -= 1
        if label != GOODS or after - first > 1 or line.pieces[first].text not in _LINKS[:3]:
            runs.append(Run(label, first, after))
    return line.recut(runs)


def _only_opens(first: int, after: int, line: Cut) -> bool:
    is_a_place = closed.value_of("place", line.words(first, after))  # "de cima"
    is_a_size = any(
        size.start == 0 for size in measures_in(line.words(first, after))
    )  # "um cavalo"
    return line.pieces[first].text in _OPENERS and not (is_a_place or is_a_size)


def _dangles(pieces: list[Bit], at: int) -> bool:
    """A link at a name's end is no part of it. The "a" of "20 a" and "tipo c" are."""
    is_paired = pieces[at - 1].text == "e"  # "abre e fecha"
    return not is_paired and pieces[at].text in _EDGES and pieces[at].end - pieces[at].start > 1
