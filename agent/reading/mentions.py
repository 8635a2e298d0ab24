"""Grouping a message's spans: each product, line or option with its own quantity and wishes."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from agent.reading import closed
from agent.reading.labels import LINE_NAMES, QUANTITIES, Span, Tag
from agent.reading.pieces import standard_spellings
from agent.reading.senses import sense_of, tells_of_having
from catalog.lexicon import stem
from index.results import Order
from units.amounts import Doubt, Quantity, read_money, read_quantity
from units.registry import SPELLINGS
from units.text import fold

_HEADS = (Tag.PRODUCT, Tag.VARIANT, *LINE_NAMES, Tag.OPTION, Tag.ALL)
_WISHES = (Tag.MORE_ABOUT, Tag.EXCLUDED, Tag.SORT, Tag.BUDGET, Tag.TIMES)
_BREAK = re.compile(r"[,;+/?!]|\.(?: |$)|\b(?:e|y|and|mais|tambem|tb|tbm)\b")
_BECOMES = re.compile(r" (?:pra|por|pel[oa]) ")
_AND_THE = re.compile(r"(?:,| e) (?:[oa]s? )?")
_CLAUSE_END = re.compile(r"$|[,.]| e | tambem")
_OF_GOODS = re.compile(r" de [a-z]")
_DENIED = re.compile(
    r"(?:\S.* nao (?:[he] |seja )?|nao (?:quero|gosto|pode ser) |sem ser )(?:[oa] )?(?:d[eao] )?$"
)
_WANTED = re.compile(r"\b(?:manda|quero|poe|bota|prefiro|pode ser) (?:[oa] )?(?:de )?$")
_BUT_THE = re.compile(r"(?:menos|exceto|nao quero) [oa] d[eao] $")
_OPENS = re.compile(r"(?:[oa] )?(?:de )?")
_DENIED_AFTER = re.compile(r" nao(?:[,;.]| que| porque) \w")  # "o duplo não, o outro"
_NARRATING = re.compile(r"\b(\w{3,}(?:ei|[aei]ndo)) (?:[oa]s? |uma? )?$")
_BOTH = re.compile(r"[oa]s d(?:oi|ua)s\b(?! [a-z]{3})")  # "soma os dois"
_SIZED = re.compile(r"\d ?(?:[mc]m|ml|kg|[lgwv])$", re.IGNORECASE)  # and so no price
_DOUBLE = re.compile(r"\w\w (?:du|tri)pl[oa]\b")  # "sifão triplo", and not "o triplo"
_MINUS = re.compile(r"\w -$")
_POWERS = re.compile(r"m(?:ts?|etros?)? ?(2|3|quadrad|cubic|corrid|linear)[a-z]*")
_ARTICLE = re.compile(r"\b(mais )?(?:uma?|(?:e|poe|bota|manda|tambem|tb) [oa]) (?:(\w+) de )?$")
_EACH_OF_THESE = re.compile(r" de cada(?: \w+)?:")
_GOES_ON = re.compile(r" (?:nao|ja|ta|esta|eu|que|h) ")  # a story about it
_IN_A_SERIES = re.compile(r"(?: del[ea])?(?:,| e) (?:\d|uma? |[oa] )")
_MORE = ("faltou ", "faltaram ", "mais ", "mais uns ", "mais umas ", "+", "+ ")
_ONE_MORE = ("mais um ", "mais uma ")
_FEWER = re.compile(r"(?: [a-z]+){0,2} a menos\b")
_REFUSALS = (" nao", " nao.", " nao precisa", " nao precisa.")
_DIRECTIONS = {"increase": Tag.PLUS, "decrease": Tag.MINUS}
_RENAMING = re.compile(
    r"\b(?:digo|quer dizer|ou melhor|ops|minto|alias|perdao|desculp[ae]|nao nao|nao(?=,))"
    r"\W+(?:[oa] )?(?:d[eao] )?$"
)
_OF_A_SIZE = re.compile(r"\bde \d")
_CORRECTING = frozenset(("mistake", "only"))
_REACH = 24  # characters before a span, in which its cue may stand
# What it costs to pair a quantity with a head. An unpaired quantity costs more than any pairing.
_A_WORD, _QUANTITY_LAST, _A_BREAK, _A_LINE, _UNPAIRED = 1, 2, 8, 30, 100
_FARTHEST_WORDS = 6


@dataclass(frozen=True, slots=True)
class Count:
    """A quantity as said."""

    said: str
    value: Quantity | Doubt
    counted_in: str = ""
    how: Tag = Tag.QUANTITY
    start: int = 0
    end: int = 0


@dataclass(frozen=True, slots=True)
class Mention:
    """A thing that the message speaks of. With no `tag`, it is the one under discussion."""

    tag: Tag | None = None
    words: str = ""
    count: Count | None = None
    without: tuple[str, ...] = ()
    order: Order = Order.RELEVANCE
    budget: Decimal | None = None
    factor: Decimal | None = None
    article: Count | None = None  # "uma trena": one, if the message turns out to be an order
    start: int = 0
    end: int = 0
    is_definite: bool = False  # "o sanfonado" is one of those shown
    corrects: bool = False  # it follows "digo", and takes the place of what was said
    apart: bool = True  # a comma or an "e" parts it from the mention before

    @property
    def has_wish(self) -> bool:
        return bool(self.without or self.budget or self.order is not Order.RELEVANCE)

    @property
    def has_change(self) -> bool:
        return bool(self.count or self.factor or self.has_wish)


def group(spans: Sequence[Span], text: str) -> list[Mention]:
    folded = fold(text.replace("é", "h"))  # "é" links, where "e" parts
    spans = [_by_its_cues(span, folded) for span in spans if not _is_refused(span, spans, folded)]
    heads = _heads(spans, text)
    counts = _counts(spans, folded)
    counts = [
        count
        for count in counts
        if not (counts[1:] and _BOTH.match(folded, max(count.start - 3, 0)))
    ]
    each = [span for span in spans if span.tag is Tag.EACH]
    shared = [min(counts, key=lambda c: abs(c.end - s.start)) for s in each if counts]
    mentions = _paired(heads, [count for count in counts if count not in shared], folded)
    mentions = _corrected(mentions, folded)
    if counts[1:]:  # "pra ter uma sobra" counts nothing
        mentions = [m for m in mentions if m.tag or not _is_an_article(m, folded)]
    for count in dict.fromkeys(shared):
        mentions = _sharing(count, mentions, folded)
    mentions = [_with_article(mention, folded) for mention in mentions]
    for span in spans:
        if span.tag in _WISHES:
            _attach(span, mentions, folded)
    mentions = _without_story(mentions, folded)
    ends = [0, *(mention.end for mention in mentions)]
    return [
        mention if _BREAK.search(folded, end, mention.start) else replace(mention, apart=False)
        for mention, end in zip(mentions, ends, strict=False)
    ]


def _is_an_article(mention: Mention, folded: str) -> bool:
    is_one = folded[mention.start : mention.end] in ("um", "uma")
    return is_one and folded[mention.end + 1 : mention.end + 4].isalpha()


def _is_refused(span: Span, spans: Sequence[Span], folded: str) -> bool:
    """A list may end in what is not wanted: "3 de areia e 2 de brita, cimento não"."""
    is_last = span is spans[-1] and span.tag is Tag.PRODUCT and len(spans) > 2
    return is_last and folded.endswith(", ", 0, span.start) and folded[span.end :] in _REFUSALS


def _by_its_cues(span: Span, folded: str) -> Span:
    """Words such as "não o de" and "digo" overrule the tagger on what follows them."""
    reach = max(span.start - _REACH, 0)
    if span.tag is Tag.EXCLUDED and not _is_excluded(span, folded):
        return span._replace(tag=Tag.VARIANT)
    if span.tag is Tag.REMOVE and folded.endswith(_ONE_MORE, 0, span.start):
        return span._replace(tag=Tag.TARGET)
    is_a_kind = span.tag is Tag.TIMES and _DOUBLE.match(folded, max(span.start - 3, 0))
    if is_a_kind or (span.tag is Tag.OFFER and _SIZED.search(span.text)):
        return span._replace(tag=Tag.MORE_ABOUT)
    if span.tag is Tag.OPTION and " " in closed.without("pointer", span.text):
        return span if closed.place_in(span.text) else span._replace(tag=Tag.VARIANT)
    if span.tag is Tag.QUANTITY and folded.endswith((" do de ", " da de "), 0, span.start):
        return span._replace(tag=Tag.VARIANT)
    is_linked = span.tag is Tag.QUANTITY and folded.endswith(" de ", 0, span.start)
    may_rename = is_linked or span.tag in (Tag.MORE_ABOUT, Tag.EXCLUDED)
    if may_rename and _RENAMING.search(folded, reach, span.start):
        return span._replace(tag=Tag.VARIANT)
    if span.tag in (Tag.TARGET, Tag.VARIANT) and _BUT_THE.search(folded, reach, span.start):
        return span._replace(tag=Tag.EXCLUDED)
    is_kind = span.tag in (Tag.MORE_ABOUT, Tag.VARIANT)
    is_denied = is_kind and (_DENIED.search(folded, reach, span.start))
    is_named = is_kind or (span.tag is Tag.PRODUCT and folded.endswith("de ", 0, span.start))
    opens = is_named and _OPENS.fullmatch(folded, 0, span.start)
    is_denied = is_denied or (opens and _DENIED_AFTER.match(folded, span.end))
    return span._replace(tag=Tag.EXCLUDED) if is_denied else span


def _is_excluded(span: Span, folded: str) -> bool:
    """In "acho que não, manda a de 7" the refusal is of something else."""
    lead = closed.last_clause(folded[: span.start])
    is_wanted = _WANTED.search(lead) and not closed.value_in("exclusion", lead)
    return bool(closed.value_in("exclusion", folded)) and not is_wanted


def _heads(spans: Sequence[Span], text: str) -> list[Mention]:
    """A line's name runs on over a link: "a luva de 25" is one name, however it was tagged."""
    heads: list[Mention] = []
    for span in (span for span in spans if span.tag in _HEADS):
        last = heads[-1] if heads else Mention()
        gap = text[last.end : span.start].strip(" ").lower()
        is_kind = span.tag is Tag.VARIANT or not span.text[0].isalpha()
        goes_on = last.tag in LINE_NAMES and span.tag in (Tag.VARIANT, Tag.PRODUCT, last.tag)
        if goes_on and (gap == "de" or (is_kind and not gap)):
            heads[-1] = replace(last, words=text[last.start : span.end], end=span.end)
        elif span.tag is Tag.TARGET and (link := _BECOMES.search(span.text)):
            name, change = span.text[: link.start()], span.text[link.end() :]
            heads.append(Mention(span.tag, name, start=span.start, end=span.start + len(name)))
            heads.append(Mention(Tag.VARIANT, change, start=span.end - len(change), end=span.end))
        else:
            heads.append(Mention(span.tag, span.text, start=span.start, end=span.end))
    return heads


def _with_article(mention: Mention, folded: str) -> Mention:
    if mention.count:
        return mention
    one = Count("1", Quantity(Decimal(1)))
    if found := _ARTICLE.search(folded, max(mention.start - _REACH, 0), mention.start):
        one = replace(one, counted_in=found[2] or "", how=Tag.PLUS if found[1] else Tag.QUANTITY)
    follows = folded.endswith((", o ", ", a "), 0, mention.start)  # "um vaso, o anel e 2 engates"
    is_told = found and found[0].startswith("e ") and _GOES_ON.match(folded, mention.end)
    is_one = (found and not is_told) or (follows and _IN_A_SERIES.match(folded, mention.end))
    return replace(mention, article=one) if is_one else mention


def _counts(spans: Sequence[Span], folded: str) -> list[Count]:
    """Join "3", "metros" and "e meio" into one."""
    counts: list[Count] = []
    for span in spans:
        last = counts[-1] if counts else None
        gap = folded[last.end : span.start].strip() if last else "?"
        if last and span.tag is Tag.COUNTER and not last.counted_in and gap in ("", "de"):
            counts[-1] = replace(last, counted_in=span.text, end=span.end)
        elif last and span.tag in QUANTITIES and not gap and fold(span.text).startswith("e mei"):
            counts[-1] = replace(last, said=f"{last.said} {span.text}", end=span.end)
        elif span.tag in QUANTITIES:
            negative = _MINUS.search(folded, max(span.start - 3, 0), span.start)
            said = f"-{span.text}" if negative and span.tag is Tag.QUANTITY else span.text
            how = _direction(span, folded)
            # "Two more bags" is glossed "2 mais saco", where "mais" parts nothing.
            has_more = how is Tag.PLUS and folded.startswith(" mais ", span.end)
            end = span.end + len(" mais") * has_more
            counts.append(Count(said, Doubt.VAGUE, "", how, span.start, end))
    counts = list(map(_valued, counts))
    for at, count in enumerate(counts[1:], 1):
        # "2 metros de areia e 1 de brita"
        is_bare = not count.counted_in and count.said[-1].isdigit()
        is_near = "\n" not in folded[counts[at - 1].end : count.start]
        if is_bare and is_near and _OF_GOODS.match(folded, count.end):
            counts[at] = replace(count, counted_in=counts[at - 1].counted_in)
    return counts


def _direction(span: Span, folded: str) -> Tag:
    """ "Aumenta em 4" adds, and "aumenta pra 4" does not."""
    lead = folded[max(span.start - _REACH, 0) : span.start]
    if _FEWER.match(folded, span.end):
        return Tag.MINUS
    if span.tag is not Tag.QUANTITY:
        return span.tag
    if lead.endswith(_MORE) or lead == "mas ":
        return Tag.PLUS
    words = closed.last_clause(lead.rpartition(":")[2]).removesuffix("em ").split()[-1:]
    return _DIRECTIONS.get(sense_of(closed.standard("".join(words))), Tag.QUANTITY)


def _corrected(mentions: list[Mention], folded: str) -> list[Mention]:
    """In "20 de cimento, aliás 6" the later quantity counts, and after "digo" the later name."""
    kept: list[Mention] = []
    for mention in mentions:
        last, count = kept[-1] if kept else Mention(), mention.count
        is_again = mention.tag is None or f"{last.words} ".startswith(f"{mention.words} ")
        if count and last.count and is_again and count.how is Tag.QUANTITY:
            gap = closed.standard(folded[last.end : count.start]).split()
            is_other = _OF_A_SIZE.search(" ".join(gap))  # "4 tê, e de 20 só 1 tê"
            if not (is_other or _CORRECTING.isdisjoint(map(sense_of, gap))) and gap[-1] != "nao":
                count = replace(count, counted_in=count.counted_in or last.count.counted_in)
                kept[-1] = replace(last, count=count, end=mention.end)
                continue
        if (at := _recounted(mention, kept, folded)) is not None:
            kept[at] = replace(kept[at], count=count)
            continue
        if not count and _RENAMING.search(folded, last.end, mention.start):
            mention = replace(mention, corrects=True)
            if last.tag is mention.tag is Tag.PRODUCT:
                mention = replace(mention, count=last.count, start=kept.pop().start)
        kept.append(mention)
    return kept


def _recounted(mention: Mention, earlier: list[Mention], folded: str) -> int | None:
    """A forwarded list may end in "corrigindo, luvas são 8"."""
    if not (earlier and mention.count and mention.words) or mention.count.how is not Tag.QUANTITY:
        return None
    lead = closed.standard(folded[earlier[-1].end : mention.start]).split()
    name = f"{mention.words.lower()} "
    alike = (at for at, each in enumerate(earlier) if f"{each.words.lower()} ".startswith(name))
    places = [at for at in alike if earlier[at].count]
    return places[0] if len(places) == 1 and "mistake" in map(sense_of, lead) else None


def _without_story(mentions: list[Mention], folded: str) -> list[Mention]:
    """Beside goods that are wanted, those of "já tenho 3 tábuas" and "furei o cano" are story."""
    if len(mentions) < 2:
        return mentions

    def is_story(mention: Mention, following: int) -> bool:
        is_in_a_series = folded[mention.end : following].strip(" ,") in ("", "e")
        lead = closed.last_clause(folded[max(mention.start - _REACH, 0) : mention.start])
        is_told = tells_of_having(lead.split()) or (
            not mention.count and (_narrates(lead) or lead.endswith((" no ", " na ")))
        )
        is_apart = following == len(folded) or not is_in_a_series
        return mention.tag is Tag.PRODUCT and is_told and is_apart

    starts = [*(mention.start for mention in mentions[1:]), len(folded)]
    wanted = [
        m for m, following in zip(mentions, starts, strict=True) if not is_story(m, following)
    ]
    return wanted if any(mention.tag is Tag.PRODUCT for mention in wanted) else mentions


def _narrates(lead: str) -> bool:
    """Whether the words end in a verb that tells what was done, or is being done."""
    verb = _NARRATING.search(lead)
    return bool(verb and "nao" not in lead and not closed.value_of("lacking", verb[1]))


def _valued(count: Count) -> Count:
    # "Dúzia" multiplies, whether it was tagged with the number or as the counting word.
    alone = read_quantity(count.said)
    if not count.counted_in:
        return Count(count.said, alone, "", count.how, count.start, count.end)
    whole = read_quantity(f"{count.said} {count.counted_in}")
    if whole is Doubt.HUGE or (isinstance(whole, Quantity) and whole.group and whole != alone):
        return replace(count, value=whole, counted_in="")
    unit = SPELLINGS.get(count.counted_in.lower())
    if unit and unit.symbol == "g" and isinstance(alone, Quantity):
        return replace(count, value=Quantity(alone.value / 1000), counted_in="quilo")
    return replace(count, value=alone, counted_in=_spelled_out(count.counted_in))


def _spelled_out(counter: str) -> str:
    word = counter.lower().rstrip(".")
    written = " ".join(fold(word).split())
    if cubic := _POWERS.fullmatch(written):
        return {"3": "m³", "cubic": "m³", "2": "m²", "quadrad": "m²"}.get(cubic[1], "metro")
    standard = standard_spellings().get(written, word)
    return word if stem(fold(standard)) == stem(written) else standard


def _paired(heads: list[Mention], counts: list[Count], folded: str) -> list[Mention]:
    """Give each quantity to a head beside it, in the way that crosses the fewest breaks."""
    row: list[Mention | Count] = sorted([*heads, *counts], key=lambda part: part.start)
    starts = [head.start for head in heads]

    def cost(first: Mention | Count, second: Mention | Count) -> int:
        head, count = (first, second) if isinstance(first, Mention) else (second, first)
        if not (isinstance(head, Mention) and isinstance(count, Count)):
            return 2 * _UNPAIRED
        gap = folded[first.end : second.start].replace(" a mais ", " ")
        if head.tag in LINE_NAMES and head is second and _BREAK.search(gap):
            return 2 * _UNPAIRED  # "meio milheiro, o cadeado é de 45" answers two questions
        if head.tag is Tag.REMOVE and count.how is Tag.PLUS:
            return 2 * _UNPAIRED
        if head.tag is Tag.ALL or ("\n" in gap and not _alone_in_line(count, starts, folded)):
            return 2 * _UNPAIRED
        return (
            _A_WORD * min(len(gap.split()), _FARTHEST_WORDS)
            + _QUANTITY_LAST * (head is first)
            + _A_BREAK * min(len(_BREAK.findall(gap)), 2)
            + _A_LINE * ("\n" in gap or head.tag is Tag.REMOVE)
            + _UNPAIRED * (head is first and head.tag is Tag.PRODUCT and ". " in gap)
        )

    # From the end backwards, the cheapest reading of each tail.
    best: list[tuple[int, bool]] = [(0, False)] * (len(row) + 2)
    for at in reversed(range(len(row))):
        alone = best[at + 1][0] + _UNPAIRED * isinstance(row[at], Count)
        paired = cost(row[at], row[at + 1]) + best[at + 2][0] if at + 1 < len(row) else alone
        best[at] = (paired, True) if paired < alone else (alone, False)
    mentions, at = [], 0
    while at < len(row):
        parts = row[at : at + 1 + best[at][1]]
        head = next((part for part in parts if isinstance(part, Mention)), Mention())
        count = next((part for part in parts if isinstance(part, Count)), None)
        mentions.append(replace(head, count=count, start=parts[0].start, end=parts[-1].end))
        at += len(parts)
    return mentions


def _alone_in_line(count: Count, head_starts: list[int], folded: str) -> bool:
    """A quantity crosses a line's end only from a line that names nothing itself."""
    start, end = _line_of(count.start, folded)
    at = bisect_left(head_starts, start)
    return at == len(head_starts) or head_starts[at] >= end


def _line_of(at: int, folded: str) -> tuple[int, int]:
    end = folded.find("\n", at)
    return folded.rfind("\n", 0, at) + 1, len(folded) if end < 0 else end


def _sharing(count: Count, mentions: list[Mention], folded: str) -> list[Mention]:
    """ "5 de cada" counts the run of uncounted products before it, or else the run after it."""
    start, end = _line_of(count.start, folded)
    before = [at for at, mention in enumerate(mentions) if mention.start < count.start]
    after = range(len(before), len(mentions))
    in_line = [at for at in before if mentions[at].start >= start]
    sides = (in_line[::-1], [at for at in after if mentions[at].start < end], before[::-1], after)
    for side in sides[bool(_EACH_OF_THESE.match(folded, count.end)) :]:
        run = []
        for at in side:
            if mentions[at].count:
                break
            run.append(at)
        if run:
            return [replace(m, count=count) if at in run else m for at, m in enumerate(mentions)]
    everything = Mention(Tag.ALL, count=count, start=count.start, end=count.end)
    return sorted([*mentions, everything], key=lambda mention: mention.start)


def _attach(span: Span, mentions: list[Mention], folded: str) -> None:
    """A wish belongs to the mention before it, unless it stands inside or just before the next."""
    start, end = _line_of(span.start, folded)

    def distance(at: int) -> tuple[bool, int, bool]:
        mention = mentions[at]
        left, right = sorted((mention.start, span.start))
        follows = span.start > mention.start
        gap = folded[mention.end : right] if follows else folded[span.end : right]
        breaks = len(_BREAK.findall(gap)) + (not follows and span.tag is not Tag.TIMES)
        other = any(left < each.start < right for each in mentions)
        return not start <= mention.start < end or other, breaks, not follows

    if not mentions:
        mentions.append(Mention(start=span.start, end=span.end))
    at = min(range(len(mentions)), key=distance)
    mentions[at] = _wishing(mentions[at], span)
    # "Dobra o cano e o joelho" doubles both.
    for place in range(at + 1, len(mentions)) if span.tag is Tag.TIMES else ():
        last, other = mentions[place - 1 : place + 1]
        is_next = _AND_THE.fullmatch(folded, last.end, other.start) and span.start < last.start
        if (
            not (is_next and other.tag is Tag.TARGET and _CLAUSE_END.match(folded, other.end))
            or other.count
        ):
            break
        mentions[place] = _wishing(other, span)


def _wishing(mention: Mention, span: Span) -> Mention:
    if span.tag is Tag.MORE_ABOUT:
        tag = mention.tag or Tag.VARIANT
        return replace(mention, tag=tag, words=f"{mention.words} {span.text}".strip())
    if span.tag is Tag.EXCLUDED:
        return replace(mention, without=(*mention.without, span.text))
    if span.tag is Tag.SORT:
        return replace(mention, order=closed.order_in(span.text))
    if span.tag is Tag.TIMES:
        return replace(mention, factor=closed.factor_in(span.text))
    money = read_money(span.text)
    return replace(mention, budget=money.value if money else None)
