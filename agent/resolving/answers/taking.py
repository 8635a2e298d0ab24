"""Taking what a lookup showed: beside the quote's lines, or in place of one of them."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile

from agent.conversation.context import Awaiting, Context, Subject
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.reading import Reading
from agent.requests import Add, Amend, ChangeQuote
from agent.resolving.targets import code_of, line_nouns, terms
from agent.tools.rivals import rival_of
from agent.turns.scene import Scene
from agent.turns.turn import Act
from sales.lines import Line
from units.amounts import Quantity

_OPEN = (Awaiting.NOTHING, Awaiting.QUANTITY, Awaiting.SWAP)
_THE_CHEAPER = re.compile(r"\b[oa] mais (?:barat[oa]|em conta)", re.IGNORECASE)
_OKAY = re.compile(r"^(?:t[aá] bom|ok|beleza|blz),? ", re.IGNORECASE)
_THE_TWO = re.compile(r"\b[oa]s d(?:oi|ua)s\b|\btudo\b", re.IGNORECASE)


def taken(reading: Reading, scene: Scene, context: Context) -> ChangeQuote | None:
    subject = context.subject
    if forgotten := _picked_and_uncounted(reading, context):
        return ChangeQuote(forgotten)
    if not (subject and context.is_browsing and context.awaiting in _OPEN) or subject.suggested:
        return None
    change = _instead(reading, subject, scene, context) or _besides(reading, subject, context)
    return ChangeQuote((change,)) if change else _all_in_view(reading, subject, context)


def _picked_and_uncounted(reading: Reading, context: Context) -> tuple[Add, ...]:
    """Before closing, a row that was picked becomes a line, which asks for its quantity."""
    is_asked = reading.intent is Intent.TOTAL and context.awaiting is Awaiting.QUANTITY
    if reading.mentions or context.closing or not (is_asked or reading.intent is Intent.CLOSE):
        return ()
    in_view = filter(None, (*reversed(context.earlier), context.subject))
    latest = {terms(subject.phrase)[:1]: subject for subject in in_view}
    owed = (it for noun, it in latest.items() if it.picked and noun not in line_nouns(context))
    return tuple(Add(replace(subject.as_line, sku=subject.focus)) for subject in owed)


def _instead(reading: Reading, subject: Subject, scene: Scene, context: Context) -> Amend | None:
    """ "Vou de 1000 então", after the price of another tank, changes the quote's."""
    text, is_asked = reading.text, context.awaiting is Awaiting.SWAP
    counts = [mention.count for mention in reading.mentions if mention.count]
    adds = closed.value_in("also", text) or any(count.how is Tag.PLUS for count in counts)
    if "?" in text or adds or reading.tagged(Tag.PRODUCT):
        return None
    rival = rival_of(subject, scene, context) if is_asked else None
    own = str(context.lines[rival].quantity) if rival is not None else ""
    agrees = closed.is_only("taking", _THE_CHEAPER.sub("", text))
    if own and (agrees or terms(text) == (own,) or [count.said for count in counts] == [own]):
        place = rival
    elif closed.value_in("swapping", text) and reading.intent.act is not Act.POLICY:
        noun, lines = terms(subject.phrase)[:1], enumerate(context.lines)
        akin = [at for at, line in lines if terms(line.phrase)[:1] == noun]
        place = akin[0] if len(akin) == 1 else None
    else:
        return None
    counts = [count for count in counts if terms(count.said)[0] not in terms(subject.phrase)]
    if place is None or (reading.tagged(Tag.OPTION) and not subject.focus):
        return None
    kinds = " ".join(span.text for span in reading.tagged(Tag.VARIANT))
    phrase = scene.index.changed(subject.phrase, kinds) if kinds else subject.phrase
    quantity = next((c.value.value for c in counts if isinstance(c.value, Quantity)), None)
    code = subject.focus if terms(phrase) == terms(subject.phrase) else ""
    return Amend(place, quantity=quantity, product=phrase, sku=code)


def _besides(reading: Reading, subject: Subject, context: Context) -> Add | None:
    """ "Pode pôr" takes the row."""
    is_wanted = closed.is_only("taking", _OKAY.sub("", reading.text)) and "?" not in reading.text
    if not (is_wanted and subject.focus) or subject.focus in map(code_of, context.lines):
        return None
    return Add(replace(subject.as_line, sku=subject.focus))


def _all_in_view(reading: Reading, subject: Subject, context: Context) -> ChangeQuote | None:
    """ "Quanto fica os dois?" and "2 de cada", after one product and then another."""
    quoted = set(map(code_of, context.lines))
    unquoted = takewhile(lambda each: quoted.isdisjoint(each.listed), context.earlier)
    latest = {terms(it.phrase)[:1]: it for it in reversed([subject, *unquoted]) if not it.suggested}
    goods = [each for each in latest.values() if each is not subject]
    if not (subject.focus or all(each.focus for each in goods)):
        return None
    is_named = any(m.words and m.tag is not Tag.ALL for m in reading.mentions)
    if not goods or subject.beside or is_named:
        return None
    count = next((mention.count for mention in reading.mentions if mention.count), None)
    if reading.tagged(Tag.EACH) and count and isinstance(count.value, Quantity):
        quantity, counter = count.value.value, count.counted_in
    elif _THE_TWO.search(reading.text) and reading.intent.act in (Act.TOTAL, Act.ORDER, Act.CLOSE):
        goods = goods if "tudo" in reading.text.lower() else goods[-1:]
        if not all(each.focus for each in (*goods, subject)):
            return None
        quantity, counter = Decimal(1), ""
    else:
        return None
    lines = (Line(each.phrase, quantity, counter, each.focus) for each in (*goods, subject))
    return ChangeQuote(tuple(map(Add, lines)))
