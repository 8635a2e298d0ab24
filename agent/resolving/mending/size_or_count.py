"""After a lookup, whether a figure is another size of the product or how many are wanted."""

import re
from dataclasses import replace

from agent.conversation.context import Awaiting, Subject
from agent.reading import closed
from agent.reading.labels import Intent, Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Count, Mention
from agent.reading.reading import Reading, Scored
from agent.reading.senses import NEVER_GOODS, sense_of, senses_in
from agent.resolving.phrases import confirms, is_variant
from agent.resolving.targets import fits, holds, terms
from agent.tools.details import MAINS_VOLTAGES
from agent.turns.scene import Scene
from agent.turns.turn import Act
from catalog.product import Kind
from sales.counting import measure_named
from units.amounts import read_quantity
from units.registry import SPELLINGS

ASKS_FOR_ONE = {"e", "tem", "o", "a", "de"}
_BESIDE_IT = ("nao", "ne", "ai", "tambem", "no", "em", "estoque")
_A_COUNT = re.compile(r"\d{1,5}(?: [^\W\d]+)?")
_THEN_SO_MANY = re.compile(r", (\d{1,5})(?: ([^\W\d]+))?$")
_PICKING = (Act.FOLLOW_UP, Act.ORDER, Act.LOOKUP)
_ALSO_SO_MANY = re.compile(r"(?:\d{1,5}|mei[oa]) (?:tamb[eé]m|tbm?)", re.IGNORECASE)
_NEAR = 4  # within a quarter


def count_as_size(reading: Reading, subject: Subject, scene: Scene) -> list[Span]:
    """After tapes, "50 metros" is no quantity, and after boots neither is the 42 of "42 café"."""
    first = reading.tagged(Tag.QUANTITY)[0]
    earlier = reading.spans[: reading.spans.index(first)]
    others = reading.spans[len(earlier) + 1 :]
    lexicon, words = scene.reader.lexicon, reading.text[first.start : reading.spans[-1].end]
    is_one = " ".join(span.text for span in (first, *others)) == words
    is_ordered = not senses_in(reading.text).isdisjoint(("want", "write_down", "cost"))
    if not others or not is_one or is_ordered or closed.value_in("price", reading.text):
        return []
    rows = filter(None, map(scene.index.product, subject.listed))
    if others[0].tag is Tag.COUNTER or others[0].text.lower() in SPELLINGS:
        unit = others[0].text
        is_size = unit.lower() in SPELLINGS and not any(
            scene.counting.counts(unit, row.unit) for row in rows
        )
    else:
        is_kind = others[0].tag is Tag.VARIANT
        is_size = is_kind and not lexicon.finds(scene.index.changed(subject.phrase, others[0].text))
    is_size = is_size and confirms(words, words, subject.phrase, lexicon)
    size = Span(Tag.VARIANT, words, first.start, first.start + len(words))
    return [*earlier, size] if is_size else []


def is_a_near_size(figure: str, reading: Reading, subject: Subject, lexicon: ShopLexicon) -> bool:
    """After boots of 42, neither "45 tem?" nor "e 38, pra patroa" asks for so many pairs."""
    said = closed.standard(reading.text).split()
    asked = closed.standard(reading.text.partition("?")[0]).split()
    is_bare = "tem" in said and set(said) <= {*ASKS_FOR_ONE, *_BESIDE_IT, figure}
    if said[-3:] in (["e", "de", figure], ["e", "com", figure]):
        return is_variant(figure, subject.phrase, lexicon)
    is_bare = is_bare or (asked[:2] == ["e", figure] and asked[2:3] in ([], ["para"], ["desse"]))
    sizes = (int(term) for term in terms(subject.phrase) if term.isdecimal())
    if not (is_bare and figure.isdecimal()):
        return is_bare and figure[:1].isdigit()  # a fraction or a decimal counts few things
    doubts_it = said[1:3] == ["tem", "nao"] and any(map(str.isdigit, subject.phrase))
    if doubts_it or ("tem" in said and is_variant(figure, subject.phrase, lexicon)):
        return True
    return any(subject.suggested or abs(size - int(figure)) * _NEAR <= size for size in sizes)


def counts_the_row(reading: Reading, subject: Subject, scene: Scene, awaiting: Awaiting) -> bool:
    """A figure alone counts the one row shown, if that was asked or it is the row's own size."""
    row = scene.index.product(subject.focus)
    if awaiting is Awaiting.QUANTITY and _ALSO_SO_MANY.fullmatch(reading.text):
        return True
    if row is None or not _A_COUNT.fullmatch(reading.text):
        return False
    if _is_a_voltage(reading.text, subject, scene):
        return False
    if awaiting in (Awaiting.QUANTITY, Awaiting.SWAP) and reading.text.isdecimal():
        return True
    if subject.suggested:
        return False
    counter = reading.text.partition(" ")[2]
    is_said = holds(subject.phrase, reading.text) or measure_named(counter) == "kg"
    return is_said and fits(scene.index.changed(subject.phrase, reading.text), row.sku, scene.index)


def with_last_count(reading: Reading, subject: Subject, scene: Scene) -> Reading:
    """After a pick and a comma, as in "a média, 2 metros", a figure counts it."""
    found = _THEN_SO_MANY.search(reading.text)
    if not found or reading.tagged(Tag.QUANTITY, Tag.PRODUCT) or reading.intent.act not in _PICKING:
        return reading
    rows = filter(None, map(scene.index.product, subject.listed))
    counts = any(scene.counting.counts(found[2] or "", row.unit) for row in rows)
    picks = [span for span in reading.spans if span.end <= found.start()]
    kinds = " ".join(span.text for span in picks if span.tag is Tag.VARIANT)
    whole = scene.index.changed(subject.phrase, kinds) if kinds else subject.phrase
    sized = f"{whole} {found[1]}" if kinds else scene.index.changed(whole, found[1])
    is_a_size = not found[2] and scene.reader.lexicon.finds(sized, whole=True)
    is_a_size = is_a_size or bool(reading.tagged(Tag.SORT) if not found[2] else not counts)
    if is_a_size or _is_a_voltage(found[1], subject, scene):
        return reading
    count = [Span(Tag.QUANTITY, found[1], *found.span(1))]
    count += [Span(Tag.COUNTER, found[2], *found.span(2))] if found[2] else []
    return reading.with_spans([*picks, *count]).meaning(Intent.ORDER)


def _is_a_voltage(figure: str, subject: Subject, scene: Scene) -> bool:
    rows = filter(None, map(scene.index.product, subject.listed))
    is_mains = figure in map(str, MAINS_VOLTAGES)
    return is_mains and any(Kind.VOLTAGE in row.attribute_texts for row in rows)


def with_bare_figure(reading: Reading, subject: Subject, scene: Scene) -> Reading:
    """A number alone is a place in the list, or a size that the product has, or else a count."""
    text = " ".join(
        w for w in reading.text.split() if sense_of(closed.standard(w)) not in NEVER_GOODS
    )
    figure, said = closed.without("pointer", text), reading.mentions[0].words
    if _is_in_its_unit(said, subject, scene):
        return as_a_count(reading, *said.split())
    first = reading.mentions[0]  # the 2 of "2 dessas" is a count
    is_option = first.tag is Tag.OPTION and (len(subject.listed) > 1 or bool(first.count))
    if is_option or not figure.isdecimal():
        return reading
    is_bare = text.strip(" .,!") == figure
    is_place = is_bare and 0 < int(figure) <= len(subject.listed) > 1
    is_asked_for = first.count and "me" in reading.text.lower().split()  # "me dá 6"
    is_asked_for = is_asked_for or closed.value_of("pointer", text.partition(figure)[2]) == "this"
    is_pointed_to = not (is_bare or is_asked_for)
    is_pointed_to = is_pointed_to or (not is_asked_for and _is_a_voltage(figure, subject, scene))
    if is_place or is_pointed_to or is_variant(figure, subject.phrase, scene.reader.lexicon):
        mention = Mention(Tag.VARIANT, figure)
        return replace(reading, scores=(Scored(Intent.PICK, 1),), mentions=(mention,))
    return as_a_count(reading, figure)


def _is_in_its_unit(words: str, subject: Subject, scene: Scene) -> bool:
    """After a net that is sold by the metre, "6 metros" is no size of it."""
    figure, _, unit = words.partition(" ")
    codes = [subject.focus] if subject.focus else subject.listed
    rows = filter(None, map(scene.index.product, codes))
    is_counted = figure.isdecimal() and unit.isalpha()
    if not (is_counted and any(scene.counting.counts(unit, row.unit) for row in rows)):
        return False
    return not is_variant(words, subject.phrase, scene.reader.lexicon)


def as_a_count(reading: Reading, figure: str, counter: str = "") -> Reading:
    mention = Mention(count=Count(figure, read_quantity(figure), counter))
    return replace(reading, scores=(Scored(Intent.ORDER, 1),), mentions=(mention,))
