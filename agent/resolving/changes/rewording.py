"""An edit's mentions put in plain order: each line as the quote names it, and then its change."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import LINE_NAMES, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.reading.senses import senses_in
from agent.resolving.changes.amending import Amender
from agent.resolving.changes.pointing import Pointing
from agent.resolving.phrases import merged
from agent.resolving.targets import line_nouns, terms
from units.scanner import measures_in


def _counts(mention: Mention, how: Tag) -> bool:
    return bool(mention.count and mention.count.how is how)


def _without_preamble(mentions: list[Mention]) -> list[Mention]:
    """In "uma das portas é de 60, fica 1 de 80 e 1 de 60" the last two say it all."""
    parts = [m for m in mentions[-2:] if m.tag is Tag.VARIANT and _counts(m, Tag.QUANTITY)]
    names = [m for m in mentions[:-2] if m.tag is Tag.TARGET]
    if len(parts) < 2 or len(names) != 1 or not any(_counts(m, Tag.MINUS) for m in mentions[:-2]):
        return mentions
    return [replace(names[0], count=None), *parts]


def _names_first(mentions: list[Mention]) -> list[Mention]:
    """In "só aceita 5/8, troca a haste e o conector" the change comes before its lines."""
    first, *names = mentions or [Mention()]
    are_bare = all(
        name.tag is Tag.TARGET and not name.factor and (not name.count or _counts(name, Tag.MINUS))
        for name in names
    )
    return [*names, first] if first.tag in (Tag.VARIANT, None) and names and are_bare else mentions


class Rewording:
    def __init__(
        self,
        reading: Reading,
        lexicon: ShopLexicon,
        context: Context,
        amender: Amender,
        pointing: Pointing,
    ) -> None:
        self._reading, self._lexicon, self._context = reading, lexicon, context
        self._amender, self._pointing = amender, pointing

    def plain(self, mentions: list[Mention], *, editing: bool) -> Sequence[Mention]:
        named, taken = list[Mention](), set[int]()
        mentions = self._with_denied_kind([*map(self._without_lines_count, mentions)])
        for name, after in pairwise([*_names_first(_without_preamble(mentions)), Mention()]):
            follows_a_name = named and named[-1].tag is Tag.TARGET
            if editing and not (follows_a_name and not (named[-1].has_change or name.apart)):
                name = replace(name, tag=self._tag_of(name, after))
            pointing = self._pointing
            if name.tag in LINE_NAMES and self._context.lines and not pointing.is_plural(name):
                is_its = name.tag is Tag.TARGET and after.tag in (Tag.VARIANT, None)
                change = merged(after, name) if is_its else replace(name, words="")
                name = replace(name, words=pointing.in_its_words(name, change, taken))
                taken.update(pointing.lines(name.words)[:1])
            named += self._apart_from_its_change(name) if editing else [name]
        return named

    def _without_lines_count(self, mention: Mention) -> Mention:
        """The number of "os dois fios" counts lines, and not metres."""
        count = mention.count
        if not (count and mention.tag in LINE_NAMES) or count.counted_in:
            return mention
        is_plural = self._reading.text[: count.start].lower().endswith(("os ", "as "))
        lines = self._pointing.lines(mention.words)
        is_theirs = is_plural and 1 < len(lines) == closed.place_in(count.said)
        return replace(mention, count=None) if is_theirs else mention

    def _with_denied_kind(self, mentions: list[Mention]) -> list[Mention]:
        """ "Vermelho não, preto" changes the red line, even if another line is black."""
        old, new = [*mentions, Mention(), Mention()][:2]
        link = closed.standard(self._reading.text[old.end : new.start])
        is_kind = new.tag in (*LINE_NAMES, Tag.VARIANT) and not self._lexicon.has_noun(new.words)
        if old.tag is not Tag.REMOVE or link != "nao" or not is_kind:
            return mentions
        if not any(self._amender.narrows(at, new.words) for at in self._pointing.lines(old.words)):
            return mentions
        rest = [m for m in mentions[2:] if terms(m.words) != terms(new.words)]
        return [replace(old, tag=Tag.TARGET), replace(new, tag=Tag.VARIANT), *rest]

    def _tag_of(self, mention: Mention, after: Mention) -> Tag | None:
        """A line's noun is no kind of another line, and what is given a count does not go."""
        words, tag = mention.words, mention.tag
        if tag is Tag.VARIANT and terms(words)[:1] in line_nouns(self._context):
            return Tag.TARGET
        if tag not in (Tag.REMOVE, Tag.KEEP):
            return tag
        places, is_told = self._pointing.lines(words), "removal" in senses_in(self._reading.text)
        if not (is_told or places):
            return Tag.VARIANT if self._is_a_new_kind(mention) else tag
        is_recounted = after.tag is None and _counts(after, Tag.QUANTITY)
        is_swapped = after.tag is Tag.PRODUCT and not (after.count or after.article)
        is_recounted = is_recounted or _counts(mention, Tag.PLUS)
        is_resized = not is_told and measures_in(words) and self._pointing.says_more(words, places)
        stays = is_recounted or is_swapped or is_resized
        return Tag.TARGET if tag is Tag.REMOVE and stays else tag

    def _is_a_new_kind(self, mention: Mention) -> bool:
        places = range(len(self._context.lines))
        return (
            any(self._amender.narrows(at, mention.words) for at in places)
            and self._pointing.in_its_words(mention, Mention(), ()) == mention.words
        )

    def _apart_from_its_change(self, name: Mention) -> list[Mention]:
        """What "o tubo de 150" says beyond its line is what the line is to become."""
        places = self._pointing.lines(name.words) if name.tag is Tag.TARGET else []
        says_more = self._pointing.says_more
        if _counts(name, Tag.PLUS) or not places or not says_more(name.words, places):
            return [name]
        said = name.words.split()
        lengths = range(1, len(said) + 1)
        known = next(n for n in lengths if says_more(" ".join(said[: n + 1]), places[:1]))
        known -= said[known - 1].lower() in ("com", "sem")
        own, rest = " ".join(said[:known]), " ".join(said[known:])
        change = Mention(Tag.VARIANT, rest, start=name.end - len(rest), end=name.end, apart=False)
        if self._lexicon.starts_with_noun(rest) and not self._amender.narrows(places[0], rest):
            change = replace(change, tag=Tag.PRODUCT, words=name.words)
        name = replace(name, words=own.removesuffix(" de"), end=change.start)
        is_its_count = name.count and rest == str(self._context.lines[places[0]].quantity)
        return [name] if is_its_count else [name, change]  # "o disco de 5 pra 7"
