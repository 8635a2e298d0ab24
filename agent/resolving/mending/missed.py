"""An edit names a line and changes it. Where the tagger found only one half, here is the other."""

import re
from collections.abc import Iterator
from itertools import pairwise

from agent.conversation.context import Context
from agent.reading.labels import LINE_NAMES, QUANTITIES, Intent, Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.reading.senses import senses_in
from agent.resolving.phrases import confirms
from agent.resolving.targets import holds, line_nouns, lines_named, terms
from index.changing import TIN
from units.amounts import Quantity, read_quantity

_COUNT = re.compile(r"[\d.,]+|\D+")  # with no unit
_BEFORE_A_PRICE = (["ta"], ["custa"], ["sai"], ["paguei"], ["por"], ["cobra"], ["tava"])
_DOUBLES = re.compile(r"\b(dobr(?:ar?|e)) (?:[oa]s? |tudo)")
_WANTS = re.compile(
    r"(?<!n[aã]o )\b(?:prefiro|prefere|(?:pode|que|vai|vão) ser|v(?:ai|ou) de|v[eê]|quero|manda"
    r"|p[oõ]e|bota|melhor|é|(?:tro[cq]|mud)\w+ (?:pa?ra|por|pel[oa]))"
    r"(?: (?:d[eoa]s?|[oa]s?|d?aquel[ea]s?|uma?))* ((?:[^\W\d]+ ?){1,3})",
    re.IGNORECASE,
)
_SOME_ARE = re.compile(
    r"(?:^|, )(\w+) (?:(?:d[oa]s )?[^\W\d]+ )?(?:é|eh|(?:vai|v[aã]o) ser) (?:de )?$", re.IGNORECASE
)
_THE_OTHER = re.compile(r"\b[oa] (outr[oa]) (?:pra|para|é|são|fica) \d", re.IGNORECASE)
_CLAUSE = re.compile(r"(?:(?! e |[,.;!?](?!\d)).)+")


def with_what_was_missed(reading: Reading, lexicon: ShopLexicon, context: Context) -> Reading:
    reading = _with_wanted_kinds(reading, lexicon, context)
    for missed in (_figures, _sizes, _names):
        reading = reading.with_spans([*reading.spans, *missed(reading, context)])
    return with_a_part(reading)


def _with_wanted_kinds(reading: Reading, lexicon: ShopLexicon, context: Context) -> Reading:
    """ "As lâmpadas eu prefiro de luz amarela" changes them, though the tagger saw only a name."""
    names = reading.tagged(Tag.TARGET, Tag.REMOVE)
    if len(names) != 1 or reading.tagged(Tag.VARIANT, Tag.PRODUCT, Tag.SORT, Tag.EXCLUDED):
        return reading
    places = lines_named(names[0].text, lexicon.index, context)
    if not places or senses_in(reading.text) & {"removal", "owned"}:
        return reading
    phrase = context.lines[places[0]].phrase
    for wanted in _WANTS.finditer(reading.text, names[0].end):
        said, start = wanted[1].split(), wanted.start(1)
        for kind in (" ".join(said[:length]) for length in range(len(said), 0, -1)):
            is_free = all(s.end <= start or s.start >= start + len(kind) for s in reading.spans)
            if is_free and _is_another_kind(kind, phrase, lexicon):
                change = Span(Tag.VARIANT, kind, start, start + len(kind))
                named = reading.retagged(names[0], Tag.TARGET)
                return named.with_spans([*named.spans, change])
    return reading


def _is_another_kind(kind: str, phrase: str, lexicon: ShopLexicon) -> bool:
    if len(terms(kind)) != len(kind.split()) or holds(phrase, kind):
        return False
    return bool(TIN.fullmatch(kind)) or confirms(kind, kind, phrase.split()[0], lexicon)


def _sizes(reading: Reading, _: Context) -> Iterator[Span]:
    """In "20 de 25" the second figure is a size."""
    for count in reading.tagged(Tag.QUANTITY):
        sizes = (s for s in reading.figures if reading.text[count.end : s.start] == " de ")
        yield from (size for size in sizes if size not in reading.spans)


def _names(reading: Reading, context: Context) -> Iterator[Span]:
    """Beside other lines' changes, a clause with a quantity and no name has a line's noun."""
    nouns, names = line_nouns(context), reading.tagged(*LINE_NAMES, Tag.PRODUCT)
    if not names and context.line and (other := _THE_OTHER.search(reading.text)):
        yield Span(Tag.TARGET, other[1], *other.span(1))
    free = [s for s in reading.loose if terms(s.text) in nouns - {terms(n.text)[:1] for n in names}]
    for clause in _CLAUSE.finditer(reading.text) if names and free else ():
        tags = {span.tag for span in reading.spans if clause.start() <= span.start < clause.end()}
        own = [span for span in free if clause.start() <= span.start < clause.end()]
        if len(own) == 1 and tags - {Tag.COUNTER} in ({tag} for tag in QUANTITIES):
            yield own[0]._replace(tag=Tag.TARGET)


def with_a_part(reading: Reading) -> Reading:
    """In "das 8 tomadas, duas vão ser duplas" and "uma é de jardim" so many leave their line."""
    kinds, counts = reading.tagged(Tag.VARIANT), reading.tagged(*QUANTITIES)
    some = _SOME_ARE.search(reading.text, 0, kinds[0].start) if len(kinds) == 1 else None
    if not (some and some[1].isalpha() and isinstance(read_quantity(some[1]), Quantity)):
        return reading
    if any(count.start != some.start(1) for count in counts):
        return reading
    others = (span for span in reading.spans if span.start != some.start(1))
    part = Span(Tag.MINUS, some[1], *some.span(1))
    return reading.with_spans([*others, part]).meaning(Intent.EDIT)


def _figures(reading: Reading, context: Context) -> Iterator[Span]:
    """An edit changes something. For a name with nothing after it, the next figure says how."""
    had = {(str(line.quantity),) for line in context.lines}
    if not reading.tagged(Tag.TIMES) and (verb := _DOUBLES.search(reading.text)):
        yield Span(Tag.TIMES, verb[1], *verb.span(1))
        return
    for start, end in _after_bare_names(reading):
        figures = [figure for figure in reading.stated_figures() if start <= figure.start < end]
        for figure in ([f for f in figures if terms(f.text) not in had] or figures)[-1:]:
            lead = reading.before(figure)[-1:]
            if lead not in _BEFORE_A_PRICE:  # "no outro depósito tá 31"
                is_size = lead in (["de"], ["o"], ["a"]) or not _COUNT.fullmatch(figure.text)
                yield figure if is_size else figure._replace(tag=Tag.QUANTITY)


def _after_bare_names(reading: Reading) -> Iterator[tuple[int, int]]:
    """Yield where each change may stand. In a message with one name or none, that is anywhere."""
    mentions, whole = reading.mentions, len(reading.text)
    if len(reading.spans) == len(reading.tagged(Tag.TARGET, Tag.PRODUCT)) < 2:
        yield 0, whole
        return
    for name, after in pairwise([*mentions, Mention(Tag.TARGET, start=whole)]):
        is_bare = not name.has_change and name.words in [span.text for span in reading.spans]
        is_changed = any(m.tag is Tag.VARIANT and m.start < name.start for m in mentions[:1])
        if name.tag is Tag.TARGET and is_bare and not is_changed and after.tag in LINE_NAMES:
            yield name.end, after.start
