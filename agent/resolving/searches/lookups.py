"""Lookups and follow-ups: a new product, or something about the rows already shown."""

import re
from dataclasses import replace
from functools import reduce

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.requests import FollowUp, Request, Search
from agent.resolving.phrases import (
    confirms,
    merged,
    spelled_out,
    with_loose_words,
    without_repeats,
)
from agent.resolving.searches.following import BY_SIZE, about, follow_up, to_match
from agent.resolving.searches.widening import NAMED, widened
from agent.resolving.targets import lines_named, priced_at, terms
from agent.tools.details import STOCK, topic_of
from agent.turns.scene import Scene
from index.changing import TIN
from units.amounts import read_money
from units.scanner import measures_in

_A_UNIT = re.compile(r"(?=.*\bquanto\b).*\b[oa] (?:unidade|peca|metro|quilo)\b")
_THE = re.compile(r"(?:^| so )[oa] ")
_TWO_OPTIONS = re.compile(r"diferen\w+ (?:d[oa]|entre [oa]) ([1-6]) (?:pr[oa]|e d?[oa]) ([1-6])\b")
_THE_ONE = re.compile(r"(?:(?:quero|pode ser|vou levar|me v[eê]) )?[oa] ", re.IGNORECASE)
_IN_A_TIN = re.compile(rf" (?:n[oa]|em) ({TIN.pattern})", re.IGNORECASE)
_MOST_SEARCHES = 12
_PACKED = re.compile(r"(?:(\w+) de )?(\d\S*(?: \w+)?)")
_OWNER = re.compile(
    r"(?:(?:\bé|\beh|[,.] e) (?:uma? |[oa] |(?:[oa] )?(?:d[eoa]|pr[oa]) (?:uma? )?)"
    r"| d[oa] m(?:eu|inha) )$",
    re.I,
)


def resolve_lookups(
    reading: Reading, intent: Intent, scene: Scene, context: Context
) -> list[Request]:
    if wider := widened(reading, intent, scene, context):
        return wider
    asks = _asked(reading, intent, scene, context)
    if compared := _compared(reading, context):
        return [FollowUp(pick=pick, asks="preço") for pick in compared]
    if closed.standard(asks) == "marcas":  # the rows are the answer
        asks, intent = "", Intent.MORE
    believes = bool(reading.tagged(Tag.OFFER))
    mentions = spelled_out(
        [_unless_a_line(m, scene, context) for m in reading.mentions], scene.reader.lexicon
    )
    named = _without_given_up([m for m in mentions if m.tag in NAMED], reading, context)
    if named:
        mentions = _wanted(
            _as_spare(_rejoined(named, reading.text, scene), reading, scene), reading.text, scene
        )
    elif not (believes and mentions) and (pick := _picked_by_price(reading, scene, context)):
        return [FollowUp(pick=pick, asks=asks)]
    elif any(mention.tag is Tag.VARIANT for mention in mentions):
        mentions = _variants(mentions, scene, context)
    if _is_and_the(reading, context):
        intent = Intent.DETAIL
    if intent is Intent.PICK and context.subject and len(mentions) < 2:
        answer = mentions[0] if mentions else Mention()
        is_definite = bool(_THE_ONE.match(reading.text)) and "?" not in reading.text
        answer = _narrowed(answer, context.subject.phrase, reading, scene)
        mentions = [replace(answer, is_definite=is_definite)]
    if not (asks or believes) and (
        intent is Intent.DETAIL or closed.value_in("price", reading.text)
    ):
        asks = "preço"
    if intent is Intent.LOOKUP and _goes_back(reading, context):
        intent = Intent.DETAIL
    requests = [
        about(mention, intent, scene, context)
        if mention.tag in NAMED
        else follow_up(mention, intent, scene, context)
        for mention in mentions[:_MOST_SEARCHES] or [Mention()]
    ]
    if len(requests) == 1 and reading.text.lower().startswith("e "):
        requests = [to_match(requests[0], scene, context)]
    several = len(set(requests)) > 1
    beside = tuple(dict.fromkeys(r.phrase for r in requests if several and isinstance(r, Search)))
    return [
        replace(request, asks=asks, believes=believes)
        if isinstance(request, FollowUp)
        else replace(request, asks=asks, believes=believes, brief=several, beside=beside)
        for request in dict.fromkeys(requests)
    ]


def _compared(reading: Reading, context: Context) -> list[int]:
    """Return the options of "qual a diferença do 1 pro 2?"."""
    found = _TWO_OPTIONS.search(reading.text)
    listed = context.subject.listed if context.subject else ()
    picks = list(map(int, found.groups())) if found else []
    return picks if all(pick <= len(listed) for pick in picks) else []


def _without_given_up(named: list[Mention], reading: Reading, context: Context) -> list[Mention]:
    """In "deixa a trena pra depois, tem serrote?" the goods in view are only taken leave of."""
    if len(named) < 2 or context.subject is None:
        return named
    first, second, *_ = named
    is_in_view = terms(first.words) == terms(context.subject.phrase)[:1]
    is_a_series = reading.text[first.end : second.start].strip(" ,") in ("", "e", "ou", "com")
    is_refused = closed.value_in("removal", reading.text[: second.start])
    return named[1:] if is_in_view and (is_refused or not is_a_series) else named


def _goes_back(reading: Reading, context: Context) -> bool:
    """ "Aquele disco", or "a boia" beside a quote, may be the one that was spoken of."""
    is_the = context.lines and _THE.search(closed.standard(reading.text))
    is_known = is_the or reading.tagged(Tag.ASKED) or closed.value_in("earlier", reading.text)
    return bool(is_known and (context.subject or context.lines))


def _is_and_the(reading: Reading, context: Context) -> bool:
    """ "E o rolo?" goes back to the roller that was picked."""
    picked = (terms(earlier.phrase)[:1] for earlier in context.earlier if earlier.focus)
    is_elliptic = reading.text.lower().startswith(("e o ", "e a "))
    return is_elliptic and terms(closed.without("aside", reading.text)) in picked


def _unless_a_line(mention: Mention, scene: Scene, context: Context) -> Mention:
    """What names no line of the quote is a product, and keeps the sizes that follow it."""
    is_product = mention.tag is Tag.TARGET and not lines_named(mention.words, scene.index, context)
    return replace(mention, tag=Tag.PRODUCT) if is_product else mention


def _asked(reading: Reading, intent: Intent, scene: Scene, context: Context) -> str:
    """Return the words for the detail that is asked about. The rest of the message may decide."""
    asks = " ".join(span.text for span in reading.tagged(Tag.ASKED))
    may_ask = intent is Intent.DETAIL or (intent is Intent.PICK and topic_of(reading.text))
    if may_ask and not reading.spans:
        asks = reading.text  # "qual o país de origem?"
    said = closed.standard(reading.text).split() if asks else []
    if "vem" in said and topic_of(asks) == [STOCK]:
        return reading.text  # "vem quantas na caixa?"
    if closed.standard(asks) == "quanto" and len(reading.spans) == 1:
        return reading.text  # "e quanto ele pesa?"
    counters = list(filter(scene.reader.lexicon.is_counter, asks.split()))
    if not counters:
        return asks
    if _A_UNIT.match(" ".join(said)) or (
        counters == [asks] and closed.value_in("price", reading.text) == "named"
    ):
        return "preço"  # "esse preço é o metro?"
    row = scene.index.product(context.subject.focus) if context.subject else None
    is_its_unit = (
        row and not {"tem", "ha"}.isdisjoint(said) and scene.counting.counts(counters[0], row.unit)
    )
    is_stock = is_its_unit or any(word.startswith(("estoque", "disponive")) for word in said)
    return "estoque" if is_stock else asks  # "tem quantos metros?"


def _variants(mentions: list[Mention], scene: Scene, context: Context) -> list[Mention]:
    """ "De 20 e de 32" are two products, as one replaces the other. "50, de 45 graus" is one."""
    variants = [mention for mention in mentions if mention.tag is Tag.VARIANT]
    if len(variants) < 2 or context.subject is None:
        return variants
    base, lexicon = context.subject.phrase, scene.reader.lexicon
    said = [mention.words for mention in variants]
    whole = replace(reduce(merged, variants), words=" ".join(said))
    are_rivals = not set(terms(whole.words)) <= set(terms(reduce(scene.index.refine, said, base)))
    if are_rivals and len({bool(measures_in(words)) for words in said}) == 1:
        return variants
    changed = scene.index.changed(base, whole.words)
    if lexicon.confirms(changed, whole.words) or confirms(whole.words, said[-1], base, lexicon):
        return [whole]
    stated = [
        m for m in variants if measures_in(m.words) or confirms(m.words, m.words, base, lexicon)
    ]
    return [replace(whole, words=" ".join(m.words for m in stated or variants[:1]))]


def _rejoined(named: list[Mention], text: str, scene: Scene) -> list[Mention]:
    """A pack or a size that was taken for other goods is the last one's, if its rows say so."""
    lexicon, whole = scene.reader.lexicon, named[:1]
    for mention in named[1:]:
        last, size = whole[-1], _PACKED.fullmatch(mention.words)
        is_size = size and (not size[1] or lexicon.is_counter(size[1]))
        is_next = " e " not in text[last.end : mention.start]
        if size and is_size and is_next and lexicon.finds(words := f"{last.words} {size[2]}"):
            whole[-1] = replace(last, words=words)
        else:
            whole.append(mention)
    return whole


def _as_spare(named: list[Mention], reading: Reading, scene: Scene) -> list[Mention]:
    """In "queimou a resistência, é a da ducha tal" the ducha says which resistência."""
    lexicon, text = scene.reader.lexicon, reading.text
    bare = [m for m in named if len(terms(m.words)) == 1]
    is_its = any(text.startswith((" dele", " dela"), part.end) for part in bare)
    others = [m for m in named if m not in bare]
    owners = [m for m in others if is_its or _OWNER.search(text, 0, m.start)]
    if len(owners) != 1:
        return named
    parts = [m.words.partition(" ")[0] for m in named if m is not owners[0]]
    for part in parts or [span.text for span in reading.loose]:
        words = f"{part} {owners[0].words}"
        if len(set(parts)) < 2 and lexicon.has_noun(part) and lexicon.finds(words, whole=True):
            return [replace(owners[0], words=words)]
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
    if mention.tag is Tag.OPTION and not closed.without("pointer", mention.words):
        words = with_loose_words("", base, reading, lexicon)  # "aquela que vai na parede"
        return replace(mention, tag=Tag.VARIANT, words=words) if words else mention
    if mention.tag not in (None, Tag.VARIANT) or mention.count or mention.order in BY_SIZE:
        return mention
    words = with_loose_words(mention.words, base, reading, lexicon)
    if words and (tin := _IN_A_TIN.match(reading.text, mention.end)):
        words = f"{words} {tin[1]}"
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
    kinds = [mention.words for mention in reading.mentions if mention.tag is Tag.VARIANT]
    if not (context.subject and kinds and rows[1:]):
        return None
    is_a_size = scene.reader.lexicon.finds(scene.index.changed(context.subject.phrase, kinds[0]))
    row = None if is_a_size else priced_at(kinds[0], [*filter(None, rows)])  # "a de 88"
    return rows.index(row) + 1 if row else None
