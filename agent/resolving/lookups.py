"""Lookups and follow-ups: a new product, or something about the rows already shown."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from agent.conversation.context import Context, Subject
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.requests import FollowUp, Request, Search, Wishes
from agent.resolving.phrases import (
    confirms,
    is_variant,
    merged,
    spelled_out,
    wishes_of,
    with_loose_words,
    without_repeats,
)
from agent.resolving.targets import best_named, code_of, fits, lines_named, terms
from agent.tools.details import STOCK, topic_of
from agent.turns.scene import Scene
from index.changing import TIN
from index.facets import by_size
from index.results import Order
from units.amounts import read_money
from units.scanner import measures_in

_MOST_SEARCHES = 12
_ONE_OF_SIZE = re.compile(r"uma? (de \d.*)", re.IGNORECASE)
_OWNER = re.compile(
    r"(?:\bé|\beh|[,.] e) (?:uma? |[oa] |(?:[oa] )?(?:d[eoa]|pr[oa]) (?:uma? )?)$", re.I
)
_BY_SIZE = (Order.SMALLEST, Order.LARGEST)
_NAMED = (Tag.PRODUCT, Tag.TARGET, Tag.REMOVE, Tag.KEEP)


def resolve_lookups(
    reading: Reading, intent: Intent, scene: Scene, context: Context
) -> list[Request]:
    if unbranded := _in_another_brand(reading, scene, context):
        return [unbranded]
    asks = _asked(reading, intent, scene, context)
    believes = bool(reading.tagged(Tag.OFFER))
    mentions = spelled_out(reading.mentions, scene.reader.lexicon)
    named = [mention for mention in mentions if mention.tag in _NAMED]
    if instead := _after_a_miss(reading, scene, context) or _both(reading, context):
        return instead
    if named:
        mentions = _wanted(_as_spare(_sized(named), reading, scene), reading.text, scene)
    elif not (believes and mentions) and (pick := _picked_by_price(reading, scene, context)):
        return [FollowUp(pick=pick, asks=asks)]
    elif any(mention.tag is Tag.VARIANT for mention in mentions):
        mentions = _variants(mentions, scene, context)
    if intent is Intent.PICK and context.subject and len(mentions) < 2:
        answer = mentions[0] if mentions else Mention()
        mentions = [_narrowed(answer, context.subject.phrase, reading, scene)]
    if not (asks or believes) and (
        intent is Intent.DETAIL or closed.value_in("price", reading.text)
    ):
        asks = "preço"
    is_begun = context.subject or context.lines
    is_known = bool(reading.tagged(Tag.ASKED)) or closed.value_in("earlier", reading.text)
    intent = Intent.DETAIL if intent is Intent.LOOKUP and is_known and is_begun else intent
    requests = [
        _about(mention, intent, scene, context)
        if mention.tag in _NAMED
        else _follow_up(mention, intent, scene, context)
        for mention in mentions[:_MOST_SEARCHES] or [Mention()]
    ]
    several = len(set(requests)) > 1
    beside = tuple(dict.fromkeys(r.phrase for r in requests if several and isinstance(r, Search)))
    return [
        replace(request, asks=asks, believes=believes)
        if isinstance(request, FollowUp)
        else replace(request, asks=asks, believes=believes, brief=several, beside=beside)
        for request in dict.fromkeys(requests)
    ]


def _asked(reading: Reading, intent: Intent, scene: Scene, context: Context) -> str:
    """Return the words for the detail that is asked about. The rest of the message may decide."""
    asks = " ".join(span.text for span in reading.tagged(Tag.ASKED))
    if not asks and intent is Intent.DETAIL and not reading.spans:
        asks = reading.text  # "qual o país de origem?"
    said = closed.standard(reading.text).split() if asks else []
    if "vem" in said and topic_of(asks) == [STOCK]:
        return reading.text  # "vem quantas na caixa?"
    counters = list(filter(scene.reader.lexicon.is_counter, asks.split()))
    if not counters:
        return asks
    if counters == [asks] and closed.value_in("price", reading.text) == "named":
        return "preço"  # "esse preço é o metro?"
    row = scene.index.product(context.subject.focus) if context.subject else None
    is_its_unit = row and "tem" in said and scene.counting.counts(counters[0], row.unit)
    return "estoque" if "estoque" in said or is_its_unit else asks  # "tem quantos metros?"


def _in_another_brand(reading: Reading, scene: Scene, context: Context) -> Search | None:
    """ "Tem de outra marca?" lets go of the brand that was asked for."""
    subject = context.subject
    if reading.tagged(*_NAMED) or not (
        subject and closed.value_in("brand", reading.text) == "other"
    ):
        return None
    words = subject.phrase.split()
    kept = [word for word in words if not scene.reader.lexicon.is_brand(word)]
    if kept == words:
        return None
    mention = next(iter(reading.mentions), Mention())
    phrase = " ".join(kept)
    if mention.tag is Tag.VARIANT and not closed.value_in("brand", mention.words):
        phrase = scene.index.changed(phrase, mention.words)
    return Search(phrase, wishes_of(mention))


def _both(reading: Reading, context: Context) -> list[Request]:
    """ "Qual dos dois é mais barato?", after one row and then another, shows them together."""
    pair = [
        subject for subject in (*context.earlier[:1], context.subject) if subject and subject.focus
    ]
    if len(pair) < 2 or reading.tagged(*_NAMED) or not closed.value_in("both", reading.text):
        return []
    return [Search(subject.phrase, sku=subject.focus, brief=True) for subject in pair]


def _after_a_miss(reading: Reading, scene: Scene, context: Context) -> list[Request]:
    """ "Qual tem de 50 kg, então?" starts again from the product's noun."""
    subject, tags = context.subject, [mention.tag for mention in reading.mentions]
    if not (subject and subject.suggested and tags == [Tag.VARIANT]):
        return []
    words = f"{subject.phrase.partition(' ')[0]} {reading.mentions[0].words}"
    is_open = {"qual", "tem"} <= set(closed.standard(reading.text).split())
    return [Search(words)] if is_open and scene.reader.lexicon.finds(words, whole=True) else []


def _variants(mentions: list[Mention], scene: Scene, context: Context) -> list[Mention]:
    """ "De 20 e de 32" are two products, as one replaces the other. "50, de 45 graus" is one."""
    variants = [mention for mention in mentions if mention.tag is Tag.VARIANT]
    if len(variants) < 2 or context.subject is None:
        return variants
    base, lexicon = context.subject.phrase, scene.reader.lexicon
    said = [mention.words for mention in variants]
    whole = replace(reduce(merged, variants), words=" ".join(said))
    are_rivals = not set(terms(whole.words)) <= set(terms(reduce(scene.index.refine, said, base)))
    if are_rivals:
        return variants
    if confirms(whole.words, said[-1], base, lexicon):
        return [whole]
    stated = [
        m for m in variants if m.words[:1].isdigit() or confirms(m.words, m.words, base, lexicon)
    ]
    return [replace(whole, words=" ".join(m.words for m in stated or variants[:1]))]


def _sized(named: list[Mention]) -> list[Mention]:
    """In "tem cadeado? preciso de um de 37mm" the size is the cadeado's."""
    whole = named[:1]
    for mention in named[1:]:
        if size := _ONE_OF_SIZE.fullmatch(mention.words):
            whole[-1] = replace(whole[-1], words=f"{whole[-1].words} {size[1]}")
        else:
            whole.append(mention)
    return whole


def _as_spare(named: list[Mention], reading: Reading, scene: Scene) -> list[Mention]:
    """In "queimou a resistência, é a da ducha tal" the ducha says which resistência."""
    lexicon, text = scene.reader.lexicon, reading.text
    bare = [m for m in named if len(terms(m.words)) == 1]
    owners = [m for m in named if m not in bare]
    if len(owners) != 1 or not _OWNER.search(text, 0, owners[0].start):
        return named
    owner = owners[0]
    for part in [m.words for m in bare] or [span.text for span in reading.loose]:
        words = f"{part} {owner.words}"
        if lexicon.has_noun(part) and lexicon.finds(words, whole=True):
            return [replace(owner, words=words)]
    return named


def _wanted(named: list[Mention], text: str, scene: Scene) -> list[Mention]:
    """Beside a real product, words that name none are a misreading, unless they end a series."""
    lexicon = scene.reader.lexicon
    real = [
        mention
        for mention in named
        if lexicon.starts_with_noun(mention.words)
        or lexicon.finds(mention.words)
        or text.rstrip("? ").endswith(f" e {mention.words.partition(' ')[0]}")
    ]
    # What follows is about the last one that has rows.
    return sorted(without_repeats(real), key=lambda m: lexicon.finds(m.words)) or named


def _narrowed(mention: Mention, base: str, reading: Reading, scene: Scene) -> Mention:
    """An answer to "qual tipo?" may name a use, which is no other product."""
    lexicon = scene.reader.lexicon
    is_use = mention.tag is Tag.PRODUCT and terms(mention.words)[:1] != terms(base)[:1]
    for words in (mention.words, mention.words.partition(" ")[0]) if is_use else ():
        if confirms(words, words, base, lexicon):
            return replace(mention, tag=Tag.VARIANT, words=words)
    if mention.tag not in (None, Tag.VARIANT) or mention.count or mention.order in _BY_SIZE:
        return mention
    words = with_loose_words(mention.words, base, reading, lexicon)
    return replace(mention, tag=Tag.VARIANT, words=words) if words else mention


def _picked_by_price(reading: Reading, scene: Scene, context: Context) -> int | None:
    """ "O de 42 reais" is the row that was shown at that price."""
    rows = [scene.index.product(code) for code in context.subject.listed] if context.subject else []
    for span in reading.tagged(Tag.OFFER, Tag.VARIANT, Tag.OPTION, Tag.BUDGET):
        money = read_money(span.text)
        is_money = span.tag is Tag.OFFER or not span.text.isdecimal()
        for place, row in enumerate(rows, 1):
            if is_money and money and row and row.listed_price == money.value and len(rows) > 1:
                return None if span.tag is Tag.BUDGET else place
    return None


def _follow_up(
    mention: Mention, intent: Intent, scene: Scene, context: Context
) -> Search | FollowUp:
    subject, words, wishes = context.subject, mention.words, wishes_of(mention)
    if subject is None:
        is_goods = scene.reader.lexicon.finds(words)
        return Search(words, wishes) if is_goods and words[:1].isalpha() else FollowUp()
    if not closed.without("pointer", words):
        if wishes.order in _BY_SIZE and (other_size := _in_another_size(subject, wishes, scene)):
            return other_size
        if wishes.order in _BY_SIZE and (place := _place_by_size(wishes.order, subject, scene)):
            return FollowUp(pick=place)
        takes_it = mention.tag is Tag.OPTION and len(subject.listed) == 1
        more = intent is Intent.MORE and not wishes
        return FollowUp(pick=1 if takes_it else None, wishes=wishes, more=more)
    pick = closed.place_in(words)
    if pick and abs(pick) <= len(subject.listed):
        is_size = words.isdecimal() and is_variant(words, subject.phrase, scene.reader.lexicon)
        if mention.tag is Tag.OPTION or not is_size:
            return FollowUp(pick=pick)
    asks_about_it = subject.focus and not wishes and intent is Intent.DETAIL
    if asks_about_it and fits(
        scene.index.changed(subject.phrase, words), subject.focus, scene.index
    ):
        return FollowUp()
    if subject.suggested and (shown := _shown_named(words, scene, context)):
        return FollowUp(pick=shown)
    is_new = not is_variant(words, subject.phrase, scene.reader.lexicon)
    if is_new and scene.reader.lexicon.names_a_product(words):
        together = scene.index.search(scene.index.refine(subject.phrase, words))
        if (together.unconfirmed or not together.hits) and scene.reader.lexicon.finds(words):
            return Search(words, wishes)
    return FollowUp(words, wishes=wishes)


def _in_another_size(subject: Subject, wishes: Wishes, scene: Scene) -> Search | None:
    """ "Tem maior?" lets go of the size that was asked for, unless its rows differ in another."""
    phrase = subject.phrase
    sizes = measures_in(phrase)
    if not sizes or not (subject.suggested or len(subject.listed) == 1):
        return None
    size = sizes[-1]
    words = f"{phrase[: size.start].removesuffix(' de ')} {phrase[size.end :]}".strip()
    if not scene.reader.lexicon.finds(words):
        return None
    first = scene.index.search(words, order=wishes.order).hits[0]
    is_another = first.sku not in subject.listed
    return Search(words, replace(wishes, without=(*wishes.without, *[size.text] * is_another)))


def _place_by_size(order: Order, subject: Subject, scene: Scene) -> int | None:
    """When every row was shown, "a pequena" is one of them, unless two tie."""
    rows = [row for code in subject.listed if (row := scene.index.product(code))]
    if len(rows) < 2 or subject.seen < scene.reader.lexicon.search(subject.phrase).total:
        return None
    first, again = (by_size(each, order is Order.LARGEST)[0] for each in (rows, rows[::-1]))
    return rows.index(first) + 1 if first == again else None


def _shown_named(words: str, scene: Scene, context: Context) -> int | None:
    """Return the place of the one row shown whose name holds all the words."""
    rows = map(scene.index.product, context.subject.listed if context.subject else ())
    wanted = set(terms(words))
    places = [at for at, row in enumerate(rows, 1) if row and wanted <= set(terms(row.name))]
    return places[0] if len(places) == 1 else None


def _about(mention: Mention, intent: Intent, scene: Scene, context: Context) -> Search | FollowUp:
    words, wishes, index, subject = mention.words, wishes_of(mention), scene.index, context.subject
    follows = intent is not Intent.LOOKUP
    if context.lines and (follows or mention.tag is not Tag.PRODUCT):
        places = lines_named(words, index, context)
        if len(places) == 1 and (closed.place_in(words) or not context.is_browsing):
            line = context.lines[places[0]]
            if closed.place_in(words) or fits(words, code_of(line), index):
                others = intent is Intent.MORE or wishes
                return Search(line.phrase, wishes, sku="" if others else code_of(line))
    if subject is None:
        return Search(words, wishes)
    if is_variant(words, subject.phrase, scene.reader.lexicon) or closed.place_in(words):
        return _follow_up(replace(mention, tag=Tag.VARIANT), intent, scene, context)
    if (size := _its_pack(words, subject, context.earlier, follows, scene)) is not None:
        return _follow_up(replace(mention, tag=Tag.VARIANT, words=size), intent, scene, context)
    # "E o cadeado, tem quantos?" goes back to the cadeado that was discussed.
    known = (subject, *context.earlier)
    for place in best_named(words, [(each.phrase, each.focus) for each in known], index)[:1]:
        earlier = known[place]
        said, own = terms(words), terms(earlier.phrase)
        is_its_owner = said[:1] != own[:1] and scene.reader.lexicon.starts_with_noun(words)
        is_same = set(said) <= set(own) and not is_its_owner  # a ducha is not its resistência
        is_same = is_same or (bool(earlier.focus) and fits(words, earlier.focus, index))
        if is_same and (follows or len(terms(words)) > 1) and not earlier.suggested:
            if earlier is subject:
                return FollowUp(wishes=wishes, more=intent is Intent.MORE and not wishes)
            return Search(earlier.phrase, wishes, sku="" if wishes else earlier.focus)
        noun, _, rest = words.partition(" ")
        if follows and rest and terms(noun) == terms(earlier.phrase)[:1] and not earlier.suggested:
            refined = index.refine(earlier.phrase, rest)
            return Search(refined if index.search(refined).hits else words, wishes)
    return Search(words, wishes)


def _its_pack(
    words: str, subject: Subject, earlier: Sequence[Subject], follows: bool, scene: Scene
) -> str | None:
    """After a conduit sold by the roll, "esse rolo de 20mm" is no paint roller. Return its size."""
    lexicon, (pack, _, rest) = scene.reader.lexicon, words.partition(" ")
    if TIN.fullmatch(words):
        return words
    is_in_view = follows and not any(terms(pack) == terms(each.phrase)[:1] for each in earlier)
    is_pack = lexicon.is_counter(pack) and (is_in_view or not lexicon.finds(words))
    is_pack = is_pack or bool(TIN.fullmatch(pack))
    return rest if is_pack and (not rest or is_variant(rest, subject.phrase, lexicon)) else None
