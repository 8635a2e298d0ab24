"""Orders and edits: each mention becomes a change to a line that exists, or a new line."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from agent.conversation.context import Awaiting, Context
from agent.reading import closed
from agent.reading.labels import Tag
from agent.reading.mentions import Count, Mention
from agent.reading.reading import Reading
from agent.requests import Add, Amend, Change, ChangeQuote, Remove
from agent.resolving.changes.amending import Amender
from agent.resolving.changes.in_view import (
    another_option,
    each_in_view,
    looked_up_before,
    of_the_subject,
)
from agent.resolving.changes.naming import LineNaming
from agent.resolving.mending.scopes import Scope, in_its_scope, scopes_in, without_scopes
from agent.resolving.phrases import (
    is_variant,
    merged,
    wishes_of,
    with_loose_words,
)
from agent.resolving.targets import code_of, fits, terms
from agent.turns.scene import Scene
from index.results import Order
from sales.lines import Line, LineStatus
from units.amounts import Doubt, Quantity
from units.scanner import measures_in

_REPLACEMENTS = (Tag.VARIANT, Tag.PRODUCT, Tag.OPTION, None)
_WITHOUT_A_ROW = (LineStatus.CHOICE, LineStatus.DOUBT, LineStatus.NOT_FOUND)
_UNCOUNTED = (LineStatus.UNIT, LineStatus.QUANTITY)


def lines_in(text: str, scene: Scene) -> list[Line]:
    """Read a list that a clerk pasted. What is no item stays as a line, for her to see."""
    reading = without_scopes(scene.reader.read(text), scene.reader.lexicon)
    request = OrderResolver(reading, scene, Context(), editing=False).resolve()
    lines = [change.line for change in request.changes if isinstance(change, Add)]
    return [*lines, *(Line(words, said=words) for words in request.leftovers)]


class OrderResolver:
    """One message's mentions, against the quote as it stands."""

    def __init__(self, reading: Reading, scene: Scene, context: Context, *, editing: bool) -> None:
        self._reading, self._scene, self._context = reading, scene, context
        self._index, self._lexicon = scene.index, scene.reader.lexicon
        self._editing = editing and bool(context.lines)
        self._changes: list[Change] = []
        self._amender = Amender(reading, scene, context)
        self._naming = LineNaming(reading, scene, context, self._amender, editing=self._editing)
        self._pointing = self._naming.pointing
        self._unplaced: list[str] = []
        self._told: Mapping[str, int] = {}
        self._last_change = Mention()
        self._leftovers = list(reading.leftovers)

    def resolve(self, told: Mapping[str, int] | None = None) -> ChangeQuote:
        """`told` gives the line that the customer has since said some words, or none, to mean."""
        self._told = told or {}
        if option := another_option(self._reading, self._context):
            self._add(*option)
            return ChangeQuote(tuple(self._changes))
        mentions = self._naming.sorted_out()
        while mentions:
            mention = mentions.pop(0)
            if mention.tag in (Tag.TARGET, Tag.ALL):
                targets = _targets(mention, mentions)
                replacements = _replacements(targets[-1], mentions)
                for target in (
                    targets[:-1] if targets[1:] and targets[-1].tag is Tag.ALL else targets
                ):
                    self._to_target(merged(target, replace(targets[-1], end=0)), replacements)
            elif mention.tag is Tag.REMOVE:
                self._remove(mention)
            elif mention.tag is Tag.PRODUCT:
                self._product(mention, mentions)
            elif mention.tag is Tag.OPTION and self._replaces_a_line(mention, mentions):
                continue
            elif mention.tag is not Tag.KEEP:
                self._unnamed(mention)
        if "" in self._told and self._reading.removes and not self._reading.mentions:
            self._changes.append(Remove(self._told[""]))  # "quero tirar um item"
        self._keep_only([m for m in self._reading.mentions if m.tag is Tag.KEEP])
        # In "o de 40 sobra, engate de 30" the old size only seems to go.
        spared = set(map(Remove, self._amended))
        return ChangeQuote(
            tuple(change for change in self._changes if change not in spared),
            leftovers=tuple(self._leftovers),
            uncounted=tuple(self._amender.uncounted),
            unplaced=tuple(self._unplaced),
        )

    @cached_property
    def _is_list(self) -> bool:
        return sum(mention.tag is Tag.PRODUCT for mention in self._reading.mentions) > 1

    @cached_property
    def _scopes(self) -> list[Scope]:
        return scopes_in(self._reading, self._lexicon)

    def _meant(self, mention: Mention) -> list[int]:
        if mention.words in self._told:
            return [self._told[mention.words]]
        places = self._pointing.lines(mention.words)
        if len(places) > 1 and not self._pointing.is_plural(mention):
            waiting = [
                at for at in places if self._amender.filled[at].status is not LineStatus.PRICED
            ]
            places = waiting or [at for at in places if at == self._context.cursor]
            places = places if len(places) == 1 else []
        if not places:
            self._unplaced.append(mention.words)
        return places

    def _remove(self, mention: Mention) -> None:
        places = self._meant(mention)
        has_size = any(term[0].isdigit() for term in terms(mention.words)[1:])
        is_other = has_size and places and self._pointing.says_more(mention.words, places)
        if is_other and mention.words not in self._told:
            self._unplaced.append(mention.words)  # "tira o joelho de 40" leaves the one of 25
            return
        count = mention.count or _lone_article(mention, self._reading)
        if count and isinstance(count.value, Quantity) and len(places) == 1:
            self._changes.append(Amend(places[0], by=-count.value.value))
        else:
            self._changes += map(Remove, places)

    def _keep_only(self, mentions: Sequence[Mention]) -> None:
        kept = [self._pointing.lines(mention.words) for mention in mentions]
        self._unplaced += [m.words for m, places in zip(mentions, kept, strict=True) if not places]
        if kept and all(kept):
            others = set(range(len(self._context.lines))).difference(*kept)
            self._changes += map(Remove, sorted(others))
            for mention, places in zip(mentions, kept, strict=True):
                if mention.count:
                    self._amend(places[0], replace(mention, tag=None))

    def _to_target(self, target: Mention, replacements: Sequence[Mention]) -> None:
        change = replace(target, tag=None, words="")
        for other in replacements:
            words = f"{change.words} {other.words}".strip()
            change = replace(merged(change, other), tag=other.tag or change.tag, words=words)
        if target.tag is Tag.ALL:
            self._to_every_line(change)
            return
        if not (change.words or change.has_change) and self._goes_along(target):
            change = self._last_change
        self._last_change = change
        is_open = len(self._reading.mentions) == 1 and not (change.words or change.has_change)
        for place in self._meant(target):
            base = self._context.lines[place].phrase
            if change.count and not change.words and place in self._respecified:
                self._add(replace(change, words=base))  # "2 preto e 1 branco"
                continue
            words = with_loose_words("", base, self._reading, self._lexicon) if is_open else ""
            self._amend(place, replace(change, tag=Tag.VARIANT, words=words) if words else change)

    def _goes_along(self, target: Mention) -> bool:
        """A bare name shares the change before it: "o cano pra 32, e o joelho também"."""
        last, rest = self._last_change, self._reading.text[target.end :]
        is_fit = all(
            self._amender.narrows(at, last.words) for at in self._pointing.lines(target.words)
        )
        if closed.value_of("likewise", re.split("[,.;]", rest)[0]):
            return is_fit or not last.words
        ends = not closed.standard(re.split("[,.;]| e ", rest)[0])
        return ends and (bool(last.factor) or (last.tag is Tag.VARIANT and is_fit))

    def _to_every_line(self, change: Mention) -> None:
        context = self._context
        if change.count and (not context.lines or context.is_browsing) and context.subject:
            for words, code in each_in_view(context.subject, context.earlier):
                self._add(replace(change, words=words), code)
            return
        is_brand = self._lexicon.is_brand(change.words)
        for place, line in enumerate(context.lines):
            if is_brand:
                self._changes.append(Amend(place, brand=change.words, wishes=wishes_of(change)))
            elif not change.words or is_variant(change.words, line.phrase, self._lexicon):
                self._amend(place, change)

    def _product(self, mention: Mention, following: list[Mention]) -> None:
        if self._replaces_a_line(mention, following):
            return
        opens = (terms(line.phrase)[:1] == terms(mention.words)[:1] for line in self._context.lines)
        is_named = (
            self._editing
            or any(opens)
            or (self._context.lines and self._lexicon.has_noun(mention.words))
        )
        places = self._pointing.lines(mention.words) if is_named else []
        places = [
            at
            for at in places
            if self._editing or not self._pointing.is_only_akin(mention.words, at)
        ]
        same = [at for at in places if not self._pointing.says_more(mention.words, [at])]
        waiting = [at for at in places if self._amender.filled[at].status in _WITHOUT_A_ROW]
        adds = mention.count and mention.count.how is Tag.PLUS
        if len(same) == 1 and (self._editing or not self._is_list or adds):
            self._amend(same[0], replace(mention, tag=None, words=""))
        elif same and not self._is_list and self._reading.tagged(Tag.EACH):  # "26 m de cada cabo"
            for place in same:
                self._amend(place, replace(mention, tag=None, words=""))
        elif len(waiting) == 1 and (self._editing or not mention.count):
            self._amend(waiting[0], mention)
        elif len(places) == 1 and self._editing and not adds:
            self._amend(places[0], mention)
        elif self._is_about_subject(mention.words) or self._describes_its_line(mention):
            self._unnamed(replace(mention, tag=Tag.VARIANT))
        elif earlier := looked_up_before(mention.words, self._context, in_a_list=self._is_list):
            self._add(replace(mention, words=earlier.phrase), earlier.focus)
        elif mention.count or self._lexicon.finds(mention.words) or self._is_goods(mention):
            self._add(in_its_scope(mention, self._scopes, self._reading, self._lexicon))

    def _replaces_a_line(self, mention: Mention, following: list[Mention]) -> bool:
        """Make the swap of "a trena no lugar do metro", where the line comes last."""
        if not following or following[0].tag is not Tag.TARGET:
            return False
        line, *later = following
        link = closed.standard(self._reading.text[mention.end : line.start])
        is_joined = not (line.apart or line.has_change) and (not later or later[0].apart)
        if not (is_joined or closed.value_in("instead", link)):
            return False
        old_count = line.count and line.count.start == line.start  # "em vez dos 4 canos"
        following.pop(0)
        self._to_target(replace(line, count=None) if old_count else line, [mention])
        return True

    def _describes_its_line(self, mention: Mention) -> bool:
        """Asked which elbow, "o azul com bucha" adds no bushing."""
        at, is_asked = self._context.cursor, self._context.awaiting is Awaiting.LINE_CHOICE
        if at is None or not is_asked or mention.count or self._is_list:
            return False
        return self._amender.narrows(at, mention.words)

    def _is_goods(self, mention: Mention) -> bool:
        """With no quantity and no row, "bloco B" in a story is more likely an address."""
        is_alone = len(self._reading.mentions) == 1
        if is_alone or (
            self._lexicon.starts_with_noun(mention.words) and "\n" in self._reading.text
        ):
            return True
        self._leftovers += [mention.words] * self._lexicon.has_noun(mention.words)
        return False

    def _is_about_subject(self, words: str) -> bool:
        """ "Quero 10 joelhos", after rows of one size, means those."""
        subject = self._context.subject
        if subject is None or subject.suggested:
            return False
        if is_variant(words, subject.phrase, self._lexicon):
            return True
        same_noun = terms(words)[:1] == terms(subject.phrase)[:1]
        return same_noun and self._context.is_browsing

    def _unnamed(self, mention: Mention) -> None:
        """A quantity, a size or an option alone: it answers a question, or is about the subject."""
        context, subject = self._context, self._context.subject
        looked_up = subject is not None and context.is_browsing
        if looked_up and (mention.count or not self._editing) and not mention.factor:
            self._add(*of_the_subject(mention, self._reading, self._index, context))
        elif not context.lines:
            self._unplaced += [mention.words] * bool(mention.words)
        elif context.line and self._is_another_size(mention, phrase := context.line.phrase):
            unsized = phrase[: measures_in(phrase)[0].start].removesuffix("de ").strip()
            self._add(replace(mention, words=unsized, order=closed.order_in(mention.words)))
        elif (answer := self._answered(mention) or self._restated(mention)) is not None:
            self._amend(*answer)
        elif self._is_another_kind(mention):
            akin = [at for at in self._amended if self._amender.narrows(at, mention.words)]
            places = akin or self._pointing.odds.unnamed(mention, ()) or [*self._amended]
            base = context.lines[max(places, default=-1)]
            words = self._index.changed(base.phrase, mention.words)
            count = mention.count or Count("", Quantity(base.quantity or Decimal(1)))
            count = replace(count, counted_in=count.counted_in or base.counted_in)
            self._add(replace(mention, words=words, count=count))
        elif (place := self._fitting(mention)) is not None:
            self._amend(place, mention)
        elif mention.factor or (mention.has_wish and not mention.words):
            self._to_every_line(mention)

    @property
    def _amended(self) -> set[int]:
        return {change.place for change in self._changes if isinstance(change, Amend)}

    @property
    def _parted(self) -> set[int]:
        """After "4 das lâmpadas são amarelas", "e 6 brancas" is about what is left of them."""
        pairs = pairwise(self._changes[-2:])
        return {a.place for a, b in pairs if isinstance(a, Amend) and a.by and isinstance(b, Add)}

    @property
    def _respecified(self) -> set[int]:
        return {c.place for c in self._changes if isinstance(c, Amend) and c.change and c.quantity}

    def _restated(self, mention: Mention) -> tuple[int, Mention] | None:
        """ "5 do cinza" recounts the one line that is grey already."""
        if mention.tag is not Tag.VARIANT or not mention.count:
            return None
        lines = dict(enumerate(self._context.lines))
        free = {at: lines[at] for at in self._parted or lines.keys() - self._amended}
        places = [
            at
            for at, line in free.items()
            if fits(self._index.refine(line.phrase, mention.words), code_of(line), self._index)
        ]
        is_meant = len(places) == 1 and (self._editing or mention.count.how is not Tag.QUANTITY)
        return (places[0], replace(mention, tag=None, words="")) if is_meant else None

    def _is_another_size(self, mention: Mention, phrase: str) -> bool:
        """After discs of 115, "e um do grande" is no other count of those."""
        is_vague = closed.value_of("sort", mention.words) in (Order.SMALLEST, Order.LARGEST)
        is_added = mention.tag is Tag.VARIANT and mention.count and not self._editing
        return bool(is_vague and is_added and measures_in(phrase))

    def _is_another_kind(self, mention: Mention) -> bool:
        """Whether a size or colour is wanted beside the line's own, and not instead of it."""
        if mention.tag is not Tag.VARIANT or not mention.words:
            return False
        if not mention.count:
            return bool(closed.value_in("also", self._reading.text)) and not self._changes
        # "2 preto e 1 branco"
        is_taken = any(self._amender.narrows(at, mention.words) for at in self._amended)
        return not self._editing or mention.count.how is Tag.PLUS or is_taken

    def _answered(self, mention: Mention) -> tuple[int, Mention] | None:
        """Return the open line that the mention answers, the one last asked about first."""
        places = [at for at in range(len(self._amender.filled)) if at not in self._amended]
        places.sort(key=lambda at: at != self._context.cursor)
        rowless = [at for at in places if self._amender.filled[at].status in _WITHOUT_A_ROW]
        uncounted = [at for at in places if self._amender.filled[at].status in _UNCOUNTED]
        count = mention.count
        if mention.tag is Tag.VARIANT:
            if count and count.said.isdecimal() and int(count.said) - 1 in rowless:
                return int(count.said) - 1, replace(mention, count=None)  # "3: de 8 mm"
            narrowed = [at for at in rowless if self._amender.narrows(at, mention.words)]
            return (narrowed[0], mention) if narrowed else None
        offering = [at for at in rowless if self._amender.filled[at].options]
        if offering and (mention.tag is Tag.OPTION or (mention.has_wish and not count)):
            return offering[0], mention
        if not count or count.how is not Tag.QUANTITY:
            return None
        is_choosing = self._context.awaiting is Awaiting.LINE_CHOICE and offering
        if is_choosing and self._reading.text.strip() == count.said:
            if self._amender.narrows(offering[0], count.said):
                return offering[0], Mention(Tag.VARIANT, count.said)
            if (closed.place_in(count.said) or 99) <= len(
                self._amender.filled[offering[0]].options
            ):
                return offering[0], Mention(Tag.OPTION, count.said)
        return (uncounted[0], mention) if uncounted else None

    def _fitting(self, mention: Mention) -> int | None:
        """Return the line under discussion, or the only one that the words can change."""
        context = self._context
        if "" in self._told:
            return self._told[""]
        if mention.tag is Tag.OPTION:
            shown = context.subject.phrase if context.subject and context.is_browsing else ""
            if named := self._pointing.lines(shown or mention.words):
                return named[0]
        if mention.tag is None and len(self._amended) == 1 and not self._reading.figures:
            return min(self._amended)  # "tira 2 luvas, fica 6"
        change = mention if mention.tag is Tag.VARIANT else replace(mention, words="")
        places = self._pointing.odds.unnamed(change, self._amended)
        return places[0] if len(places) == 1 else context.cursor

    def _add(self, mention: Mention, code: str = "") -> None:
        count, counted = mention.count, self._amender.counted(mention, mention.words)
        if count and count.value is Doubt.ZERO:
            return
        line = Line(
            mention.words,
            counted.value if counted else None,
            count.counted_in if count else "",
            code,
            without=mention.without,
            budget=mention.budget,
            order=mention.order,
            said=" ".join(self._reading.text[mention.start : mention.end].split()),
        )
        self._changes.append(Add(line, bool(count and count.how is Tag.PLUS), counted))

    def _amend(self, place: int, mention: Mention) -> None:
        if part := self._amender.parted(place, mention):
            self._changes += part
        elif change := self._amender.change(place, mention):
            self._changes.append(change)


def _lone_article(mention: Mention, reading: Reading) -> Count | None:
    """ "Tira um rolo" leaves the others."""
    return mention.article if reading.text[: mention.start].endswith(("um ", "uma ")) else None


def _targets(first: Mention, following: list[Mention]) -> list[Mention]:
    """Take the names that share one change: "o cano e o joelho, tudo tigre"."""
    targets = [first]
    while targets[-1].tag is Tag.TARGET and not targets[-1].has_change and following:
        if following[0].tag not in (Tag.TARGET, Tag.ALL) or len(terms(targets[-1].words)) > 3:
            break
        if following[0].tag is Tag.TARGET and following[0].count:
            break
        targets.append(following.pop(0))
    return targets


def _replacements(target: Mention, following: list[Mention]) -> list[Mention]:
    """Take, from what follows a line's name, what that line is to become."""
    taken: list[Mention] = []
    while following and following[0].tag in _REPLACEMENTS:
        other = following[0]
        is_settled = bool(taken) or target.has_change
        counted = other.count and any(each.count for each in (target, *taken))
        if is_settled and (
            counted or (other.tag is Tag.PRODUCT and (other.apart or target.factor))
        ):
            break
        taken.append(following.pop(0))
    return taken
