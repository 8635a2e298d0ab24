"""Ordering goods that were looked up: "quero 5", "2 do segundo", "3 de cada"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from agent.conversation.context import Context, Subject
from agent.reading import closed
from agent.reading.labels import Tag
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.resolving.phrases import merged
from agent.resolving.targets import fits, terms
from agent.tools.lookup import picked
from index.engine import Index
from index.results import Order
from units.scanner import measures_in

Goods = tuple[Mention, str]  # and the row's code, if it is settled


def of_the_subject(mention: Mention, reading: Reading, index: Index, context: Context) -> Goods:
    """Return what a quantity, a size or an option orders of the rows shown."""
    subject = context.subject
    assert subject
    words, code = subject.phrase, subject.focus
    pick = closed.place_in(mention.words) if mention.tag is Tag.OPTION else None
    is_of_goods = len(subject.listed) == 1 or len(reading.tagged(Tag.OPTION)) > 1
    if pick and is_of_goods and (named := picked(subject.beside, pick)):
        words, code = named, ""  # "5 do primeiro e 2 do segundo", of goods asked for together
    elif pick == 1 and (first := _first_of_two(mention, context)):
        words, code = first.phrase, first.focus
    elif pick:
        code = picked(subject.listed, pick)
        if len(subject.listed) == 1 or (mention.count and mention.count.said == mention.words):
            code = subject.focus  # "quero 5, tem os 5?"
        elif not code:
            words = index.refine(words, mention.words)
    elif mention.tag is Tag.VARIANT:
        words = index.refine(words, mention.words)
        code = code if fits(words, code, index) else ""
    elif len(subject.listed) == 1:
        code = subject.listed[0]
    elif subject.order in (Order.LARGEST, Order.SMALLEST):
        code = code or subject.listed[0]
    if mention.order is Order.CHEAPEST and not mention.words and (row := _cheapest(subject, index)):
        return replace(mention, words=words, order=Order.RELEVANCE), row
    wishes = Mention(without=subject.without, budget=subject.budget)
    code = "" if mention.has_wish else code
    return replace(merged(mention, wishes), words=words), code


def _cheapest(subject: Subject, index: Index) -> str:
    """Where every row was shown, "a mais barata" is one of them, whatever its size."""
    rows = [
        row for row in map(index.product, subject.listed) if row and row.price and row.stock != 0
    ]
    is_whole = subject.seen >= index.search(subject.phrase).total
    return min(rows, key=lambda row: row.price or 0).sku if rows and is_whole else ""


def another_option(reading: Reading, context: Context) -> Goods | None:
    """After "2 do primeiro", "1 do segundo" is of the same list, and no line of the quote."""
    subject = context.subject
    if not (subject and subject.chosen_from[1:] and len(reading.mentions) == 1):
        return None
    option = reading.mentions[0]
    is_ordinal = option.words.isalpha() and option.count and option.start == option.count.start
    code = picked(subject.chosen_from, closed.place_in(option.words) or 0) if is_ordinal else ""
    return (replace(option, words=subject.phrase), code) if code else None


def looked_up_before(words: str, context: Context, *, in_a_list: bool) -> Subject | None:
    """Return the product that was looked up before, when the words say no more than it."""
    said = terms(words)
    earlier = context.earlier if context.is_browsing or not in_a_list else ()
    return next(
        (
            subject
            for subject in earlier
            if said[:1] == terms(subject.phrase)[:1]
            and set(said) <= set(terms(subject.phrase))
            and not subject.suggested
        ),
        None,
    )


def _first_of_two(mention: Mention, context: Context) -> Subject | None:
    """After one row and then another of the same goods, "o primeiro" is the earlier."""
    pair = [each for each in (*context.earlier[:1], context.subject) if each and each.focus]
    is_pair = len(pair) == 2 and len({terms(each.phrase)[:1] for each in pair}) == 1
    return pair[0] if is_pair and len(pair[1].listed) == 1 and mention.words.isalpha() else None


def each_in_view(subject: Subject, earlier: Sequence[Subject]) -> list[tuple[str, str]]:
    """ "5 de cada" is of goods asked for together, of sizes asked in turn, or of the rows."""
    if subject.beside:
        return [(words, "") for words in subject.beside]
    noun = terms(subject.phrase)[:1]
    akin = takewhile(lambda s: terms(s.phrase)[:1] == noun and measures_in(s.phrase), earlier)
    if sizes := [each for each in akin if not each.suggested]:
        return [(each.phrase, each.focus) for each in (*reversed(sizes), subject)]
    return [(subject.phrase, code) for code in subject.listed]
