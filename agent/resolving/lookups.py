"""Lookups and follow-ups: a new product, or something about the rows already shown."""

import re
from dataclasses import replace

from agent.conversation.context import Context, Subject
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.lexicon import TIN
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.requests import FollowUp, Request, Search
from agent.resolving.phrases import (
    confirms,
    is_variant,
    spelled_out,
    wishes_of,
    with_loose_words,
    without_repeats,
)
from agent.resolving.targets import best_named, code_of, fits, lines_named, terms
from agent.tools.details import STOCK, topic_of
from agent.turns.scene import Scene
from guardrails.sizing_inputs import measures_in
from index.facets import by_size
from index.results import Order
from units.amounts import read_money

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
    if unbranded := _of_any_brand(reading, scene, context):
        return [Search(unbranded)]
    asks = " ".join(span.text for span in reading.tagged(Tag.ASKED))
    if scene.reader.lexicon.is_counter(asks) and closed.value_in("price", reading.text) == "named":
        asks = "preço"  # "esse preço é o metro?"
    if asks and "vem" in closed.standard(reading.text).split() and topic_of(asks) == [STOCK]:
        asks = reading.text  # "vem quantas na caixa?"
    believes = bool(reading.tagged(Tag.OFFER))
    mentions = spelled_out(reading.mentions, scene.reader.lexicon)
    named = [mention for mention in mentions if mention.tag in _NAMED]
    if named:
        mentions = _wanted(_as_spare(_sized(named), reading, scene), reading.text, scene)
    elif pick := _picked_by_price(reading, scene, context):
        return [FollowUp(pick=pick, asks=asks)]
    elif any(mention.tag is Tag.VARIANT for mention in mentions):
        mentions = _variants(mentions, scene, context)
    if intent is Intent.PICK and context.subject and len(mentions) < 2:
        answer = mentions[0] if mentions else Mention()
        mentions = [_narrowed(answer, context.subject.phrase, reading, scene)]
    if not (asks or believes):
        is_open = intent is Intent.DETAIL and not mentions  # "qual o país de origem?"
        asks_price = intent is Intent.DETAIL or closed.value_in("price", reading.text)
        asks = reading.text if is_open else "preço" * bool(asks_price)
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


def _of_any_brand(reading: Reading, scene: Scene, context: Context) -> str:
    """Return the subject without its brand, when another brand is asked for."""
    if reading.mentions or not (context.subject and closed.value_in("other", reading.text)):
        return ""
    words = context.subject.phrase.split()
    kept = [word for word in words if not scene.reader.lexicon.is_brand(word)]
    return " ".join(kept) if kept != words else ""


def _variants(mentions: list[Mention], scene: Scene, context: Context) -> list[Mention]:
    """ "De 20 e de 32" are two products, and "de cano, pra esgoto" is one."""
    variants = [mention for mention in mentions if mention.tag is Tag.VARIANT]
    if len(variants) < 2 or context.subject is None:
        return variants
    base, words = context.subject.phrase, " ".join(mention.words for mention in variants)
    are_sizes = all(terms(mention.words)[:1] < ("a",) for mention in variants)
    lexicon = scene.reader.lexicon
    if are_sizes:
        return variants
    if confirms(words, variants[-1].words, base, lexicon):
        return [replace(variants[0], words=words)]
    return [m for m in variants if confirms(m.words, m.words, base, lexicon)] or variants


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
    leads = {m: " ".join(text[: m.start].split()[-3:]) for m in real}
    real = [m for m in real if not closed.value_in("owned", leads[m])] or real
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
        if wishes.order in _BY_SIZE and (any_size := _in_any_size(subject, scene)):
            return Search(any_size, wishes)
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
        scene.index.refine(subject.phrase, words), subject.focus, scene.index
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


def _in_any_size(subject: Subject, scene: Scene) -> str:
    """ "Tem maior?" lets go of the size that was asked for, unless its rows differ in another."""
    phrase = subject.phrase
    sizes = measures_in(phrase)
    if not sizes or not (subject.suggested or len(subject.listed) == 1):
        return ""
    words = f"{phrase[: sizes[-1].start].removesuffix(' de ')} {phrase[sizes[-1].end :]}".strip()
    return words if scene.reader.lexicon.finds(words) else ""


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
    if size := _its_pack(words, subject, follows, scene):
        return _follow_up(replace(mention, tag=Tag.VARIANT, words=size), intent, scene, context)
    # "E o cadeado, tem quantos?" goes back to the cadeado that was discussed.
    known = (subject, *context.earlier)
    for place in best_named(words, [(each.phrase, each.focus) for each in known], index)[:1]:
        earlier = known[place]
        is_same = set(terms(words)) <= set(terms(earlier.phrase))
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


def _its_pack(words: str, subject: Subject, follows: bool, scene: Scene) -> str:
    """After a conduit sold by the roll, "esse rolo de 20mm" is no paint roller. Return its size."""
    lexicon, (pack, _, rest) = scene.reader.lexicon, words.partition(" ")
    is_pack = lexicon.is_counter(pack) and (follows or not lexicon.finds(words))
    is_pack = bool(rest) and (is_pack or bool(TIN.fullmatch(pack)))
    return rest if is_pack and is_variant(rest, subject.phrase, lexicon) else ""
