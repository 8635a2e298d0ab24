"""Which of a message's mentions name a line of the quote, and which name new goods."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import LINE_NAMES, Tag
from agent.reading.mentions import Count, Mention
from agent.reading.reading import Reading
from agent.reading.senses import senses_in
from agent.resolving.changes.amending import Amender
from agent.resolving.changes.pointing import Pointing
from agent.resolving.changes.rewording import Rewording
from agent.resolving.phrases import is_variant, spelled_out, without_repeats, without_totals
from agent.resolving.targets import holds, line_nouns, terms
from agent.turns.scene import Scene
from index.changing import TIN

_WORD = re.compile(r"[^\W\d]{2,}")
_SWAP_FOR = re.compile(r"\b(?:tro[cq]|mud|substitu)\w+ (?:por|pel[oa]|pa?ra) ", re.IGNORECASE)


class LineNaming:
    def __init__(
        self, reading: Reading, scene: Scene, context: Context, amender: Amender, *, editing: bool
    ) -> None:
        self._reading, self._context, self._amender = reading, context, amender
        self._lexicon, self._editing = scene.reader.lexicon, editing
        self.pointing = Pointing(reading, scene, context, amender)
        self._lines = self.pointing.lines
        self._rewording = Rewording(reading, self._lexicon, context, amender, self.pointing)

    def sorted_out(self) -> list[Mention]:
        """Only the quote can tell a line's name from a new product, or from a change to a line."""
        said = list(self._reading.mentions)
        mentions = self._with_line_names(self._rewording.plain(said, editing=self._editing))
        mentions = self._with_understood_line(mentions) if self._editing else mentions
        sorted_out: list[Mention] = []
        for mention in mentions:
            mention = self._named_by_its_counter(mention)
            one = mention.article
            replaces = bool(sorted_out) and sorted_out[-1].tag is Tag.TARGET and not mention.apart
            is_change = self._editing and (
                replaces or mention.tag in (Tag.VARIANT, Tag.TARGET) or self._lines(mention.words)
            )
            is_only_one = len(mentions) == 1 and "only" in senses_in(self._reading.text)
            if one and (one.how is Tag.PLUS or is_only_one or not is_change):
                mention = replace(mention, count=one)
            last, tag = sorted_out[-1].tag if sorted_out else None, mention.tag
            is_missing = closed.value_in("also", self._reading.text) and not self._lines(
                mention.words
            )
            if tag is Tag.TARGET and (mention.count or is_missing or not self._context.lines):
                is_pointer = not closed.without("pointer", mention.words)
                is_new = not self._lines(mention.words) or self._is_another(mention)
                is_kind = self._is_a_kind(mention.words) and not self._is_goods(mention)
                is_kind = is_kind or bool(closed.value_of("sort", mention.words))
                new = Tag.VARIANT if is_kind else Tag.PRODUCT
                tag = (Tag.OPTION if is_pointer else new) if is_new else tag
            elif (
                tag is Tag.TARGET
                and (last is Tag.TARGET or len(mentions) == 1)
                and self._is_a_kind(mention.words, of=sorted_out[-1].words if last else "")
            ):
                tag = Tag.VARIANT
            elif tag is Tag.VARIANT and last is None and self._names_a_line(mention.words):
                tag = Tag.TARGET
            elif tag is Tag.VARIANT and last is Tag.REMOVE and mention.count:
                sorted_out[-1] = replace(sorted_out[-1], tag=Tag.TARGET)  # "tira esse, põe 3 de 25"
            elif tag is Tag.KEEP and any(other.tag is Tag.ALL for other in mentions[1:]):
                tag = Tag.TARGET if mentions[-1].tag is Tag.VARIANT else tag
            sorted_out.append(mention if tag is mention.tag else replace(mention, tag=tag))
        whole = spelled_out(sorted_out, self._lexicon)
        has_kinds = any(mention.tag is Tag.VARIANT for mention in sorted_out)
        return without_repeats(without_totals(whole) if has_kinds else whole)

    def _named_by_its_counter(self, mention: Mention) -> Mention:
        """ "Duas caixas" names the line of water tanks, and "3 baldes" the one counted so."""
        count, lines = mention.count, self._context.lines
        if not count:
            return mention
        if self._context.is_browsing:
            return self._as_earlier_goods(mention, count)
        nouns = line_nouns(self._context)
        if mention.tag is None and count.counted_in and terms(count.counted_in) in nouns:
            bare = replace(count, counted_in="")
            return replace(mention, tag=Tag.TARGET, words=count.counted_in, count=bare)
        if mention.tag is None and not self._editing and self._is_other_goods(count.counted_in):
            bare = replace(count, counted_in="")
            return replace(mention, tag=Tag.PRODUCT, words=count.counted_in, count=bare)
        said = terms(mention.words)
        counted = [line for line in lines if said and terms(line.counted_in) == said]
        if len(counted) == 1 and said not in nouns and self._editing:
            return replace(mention, tag=Tag.TARGET, words=counted[0].phrase)
        return mention

    def _is_other_goods(self, counter: str) -> bool:
        """After a tin of paint, "e um rolo" is a roller."""
        line = self._context.line
        is_tinned = line and TIN.fullmatch(line.counted_in) and not TIN.fullmatch(counter)
        return bool(is_tinned) and self._lexicon.starts_with_noun(counter)

    def _as_earlier_goods(self, mention: Mention, count: Count) -> Mention:
        """After several lookups, the noun of "6 caixas" or "do tubo 3" is one of theirs."""
        nouns = {terms(subject.phrase)[:1] for subject in self._context.earlier}
        if mention.tag is Tag.VARIANT and terms(mention.words)[:1] in nouns:
            return replace(mention, tag=Tag.PRODUCT)
        if mention.tag is None and count.counted_in and terms(count.counted_in) in nouns:
            bare = replace(count, counted_in="")
            return replace(mention, tag=Tag.PRODUCT, words=count.counted_in, count=bare)
        return mention

    def _with_understood_line(self, mentions: Sequence[Mention]) -> Sequence[Mention]:
        """Supply what goes without saying: "é tudo de 1", "troca por trena"."""
        text, context = self._reading.text, self._context
        changes = [mention for mention in mentions if mention.tag is not Tag.ALL]
        tags = [mention.tag for mention in changes]
        if tags in ([None], [Tag.VARIANT]) and closed.value_in("every", text):
            return [Mention(Tag.ALL), *changes] if context.lines[1:] else mentions
        if tags == [Tag.PRODUCT] and _SWAP_FOR.search(text, 0, changes[0].start):
            in_view = context.line if context.lines[1:] else context.lines[0]
            return [Mention(Tag.TARGET, in_view.phrase), *changes] if in_view else mentions
        named = (s for s in self._reading.loose if self._lines(s.text) and tags == [Tag.PRODUCT])
        for line in named:  # "era trena e não prumo"
            if closed.value_in("instead", text[changes[0].end : line.start]):
                return [Mention(Tag.TARGET, line.text), *changes]
        return mentions

    def _with_line_names(self, mentions: Sequence[Mention]) -> Sequence[Mention]:
        """The tagger may miss a line's name, or take a verb for one."""
        if not self._editing:
            return mentions
        named = [m for m in mentions if m.tag in LINE_NAMES and self._lines(m.words)]
        if named or any(m.tag in LINE_NAMES and m.count for m in mentions):
            mentions = [m for m in mentions if m in named or not self._is_story(m, bool(named))]
        elif len(self._context.lines) == 1 and not self._reading.removes and mentions[1:]:
            mentions = [m for m in mentions if m.tag is not Tag.TARGET]  # the rest is story
        elif not any(m.tag in (Tag.PRODUCT, Tag.ALL) for m in mentions):
            own = Counter(term for line in self._context.lines for term in {*terms(line.phrase)})
            nouns = line_nouns(self._context)
            if all(mention.tag is None for mention in mentions):  # "flap é 10"
                nouns.update(
                    (term,) for term, lines in own.items() if lines == 1 and term.isalpha()
                )
            words = _WORD.finditer(self._reading.text)
            free = (w for w in words if not any(m.start <= w.start() < m.end for m in mentions))
            loose = [word for word in free if terms(word[0]) in nouns]
            missed = [Mention(Tag.TARGET, w[0], start=w.start(), end=w.end()) for w in loose[:1]]
            mentions = [*missed, *mentions]
        is_bare = all(m.tag in (*LINE_NAMES, Tag.VARIANT) and not m.has_change for m in mentions)
        tags = {mention.tag for mention in mentions}
        if self._reading.removes and is_bare and tags in ({Tag.TARGET}, {Tag.VARIANT}):
            return [replace(mention, tag=Tag.REMOVE) for mention in mentions]
        return mentions

    def _is_story(self, mention: Mention, beside_a_line: bool) -> bool:
        """What names no line, and is not counted or not sold, is only part of a reason."""
        if mention.tag not in (Tag.TARGET, Tag.KEEP) or self._is_a_kind(mention.words):
            return False
        return not mention.count or (beside_a_line and not self._lexicon.finds(mention.words))

    def _is_goods(self, mention: Mention) -> bool:
        """ "2 sacos da areia" is sand, and "2 galões da areia" a colour."""
        counter = mention.count.counted_in if mention.count else ""
        is_packed = counter and not TIN.fullmatch(counter)
        return bool(is_packed) and self._lexicon.has_noun(mention.words)

    def _is_another(self, mention: Mention) -> bool:
        """ "Mais 3 luvas de 32" is a new line, when the quote's luva is of 25."""
        adds = not self._editing or (mention.count and mention.count.how is Tag.PLUS)
        return bool(adds) and self.pointing.says_more(mention.words, self._lines(mention.words))

    def _is_a_kind(self, words: str, of: str = "") -> bool:
        """Whether words that name no line are a colour or a kind that one of them could take."""
        places = self._lines(of) if of else range(len(self._context.lines))
        is_free = not (self._lines(words) or self._reading.removes)
        return is_free and sum(self._amender.narrows(at, words) for at in places) == 1

    def _names_a_line(self, words: str) -> bool:
        subject = self._context.subject if self._context.is_browsing else None
        if subject and is_variant(words, subject.phrase, self._lexicon):
            return False  # "2 do fortlev" is of the rows shown, though a line is of Fortlev too
        lines = [line for line in self._context.lines if holds(line.phrase, words)]
        return bool(terms(words)) and len(lines) == 1 and self._context.cursor is None
