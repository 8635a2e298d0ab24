"""A lookup's mention as a request: about the product in view, an earlier one or a new one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from agent.conversation.context import Context, Subject
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.mentions import Mention
from agent.requests import FollowUp, Search, Wishes
from agent.resolving.phrases import (
    is_variant,
    wishes_of,
)
from agent.resolving.targets import best_named, code_of, fits, lines_named, terms
from agent.turns.scene import Scene
from index.changing import TIN
from index.facets import by_size
from index.results import Order
from sales.customs import custom_for
from units.scanner import measures_in

_HAS_A_WORD = re.compile(r"(?:^| )[^\W\d]{2}")
BY_SIZE = (Order.SMALLEST, Order.LARGEST)


def follow_up(
    mention: Mention, intent: Intent, scene: Scene, context: Context
) -> Search | FollowUp:
    subject, words, wishes = context.subject, mention.words, wishes_of(mention)
    if subject is None:
        is_goods = scene.reader.lexicon.finds(words)
        return Search(words, wishes) if is_goods and _HAS_A_WORD.search(words) else FollowUp()
    if not closed.without("pointer", words):
        if wishes.order in BY_SIZE and (other := _in_the_next_size(subject, wishes.order, scene)):
            return other
        if wishes.order in BY_SIZE and (place := _place_by_size(wishes.order, subject, scene)):
            return FollowUp(pick=place)
        is_meant = mention.tag is Tag.OPTION or (subject.suggested and intent is Intent.DETAIL)
        takes_it = is_meant and len(subject.listed) == 1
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
    is_pointed_to = subject.suggested or (mention.is_definite and subject.listed[1:] and not wishes)
    if is_pointed_to and (shown := _shown_named(words, scene, context)):
        return FollowUp(pick=shown)
    return _afresh(words, wishes, subject, scene) or FollowUp(words, wishes=wishes)


def _afresh(words: str, wishes: Wishes, subject: Subject, scene: Scene) -> Search | None:
    """Words that the rows in view do not bear out are other goods, or another kind of these."""
    lexicon, together = scene.reader.lexicon, scene.index.changed(subject.phrase, words)
    if lexicon.confirms(together, words):
        return None
    if lexicon.names_a_product(words) and lexicon.finds(words):
        return Search(words, wishes)
    if not lexicon.finds(together) or not _HAS_A_WORD.match(words):
        return None
    for phrase in f"{subject.phrase.partition(' ')[0]} {words}", words:
        if lexicon.finds(phrase, whole=True) and (phrase != words or lexicon.opens_a_name(words)):
            return Search(phrase, wishes)
    return None


def _in_the_next_size(subject: Subject, order: Order, scene: Scene) -> Search | None:
    """ "Tem maior?" moves the size that was asked for by a step, unless the rows differ."""
    phrase, rows = subject.phrase, list(filter(None, map(scene.index.product, subject.listed)))
    sizes = measures_in(phrase)
    if not (sizes and rows) or by_size(rows, True) != by_size(rows, False):
        return None
    size, sign = sizes[-1], 1 if order is Order.LARGEST else -1
    words = f"{phrase[: size.start].removesuffix(' de ')} {phrase[size.end :]}".strip()
    stated = [(fact.kind, fact.measure) for fact in rows[0].attributes if fact.measure]
    for kind, own in (each for each in stated if size.value in (each[1].value, each[1].amount)):
        steps = [
            ((fact.measure.amount - own.amount) * sign, fact.text)
            for row in scene.index.search(words).every_match()
            for fact in row.attributes
            if fact.kind is kind and fact.measure and bool(fact.measure.unit) == bool(own.unit)
        ]
        if further := [step for step in steps if step[0] > 0]:
            return Search(f"{words} {min(further)[1]}", Wishes(without=subject.without))
    return None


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


def about(mention: Mention, intent: Intent, scene: Scene, context: Context) -> Search | FollowUp:
    words, wishes, index, subject = mention.words, wishes_of(mention), scene.index, context.subject
    follows = intent is not Intent.LOOKUP
    if context.lines and (search := _of_a_line(mention, intent, scene, context)):
        return search
    if subject is None:
        return Search(words, wishes)
    is_place = closed.place_in(words) and not scene.reader.lexicon.is_code(words)
    if is_place or _is_its_kind(words, subject, scene):
        return follow_up(replace(mention, tag=Tag.VARIANT), intent, scene, context)
    if (size := _its_pack(words, subject, context.earlier, follows, scene)) is not None:
        return follow_up(replace(mention, tag=Tag.VARIANT, words=size), intent, scene, context)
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


def _of_a_line(mention: Mention, intent: Intent, scene: Scene, context: Context) -> Search | None:
    """Return the search for a line's own row, or for its goods in another brand."""
    words, wishes, index = mention.words, wishes_of(mention), scene.index
    lexicon = scene.reader.lexicon
    if intent is Intent.LOOKUP and mention.tag is Tag.PRODUCT:
        return None
    if lexicon.is_brand(words) and not context.is_browsing:
        branded = (f"{line.phrase} {words}" for line in context.lines)
        if phrase := next((it for it in branded if lexicon.finds(it, whole=True)), ""):
            return Search(phrase, wishes)
    places, is_a_place = lines_named(words, index, context), closed.place_in(words)
    if len(places) != 1 or (context.is_browsing and not is_a_place):
        return None
    line = context.lines[places[0]]
    if not (is_a_place or fits(words, code_of(line), index)):
        return None
    others = intent is Intent.MORE or wishes
    return Search(line.phrase, wishes, sku="" if others else code_of(line))


def _is_its_kind(words: str, subject: Subject, scene: Scene) -> bool:
    """Words that find nothing alone, such as "grandona de 30", may find the goods in view."""
    lexicon = scene.reader.lexicon
    if is_variant(words, subject.phrase, lexicon):
        return True
    if lexicon.names_a_product(words) or not measures_in(words) or lexicon.finds(words):
        return False
    return lexicon.finds(scene.index.changed(subject.phrase, words))


def _its_pack(
    words: str, subject: Subject, earlier: Sequence[Subject], follows: bool, scene: Scene
) -> str | None:
    """After a conduit sold by the roll, "esse rolo de 20mm" is no paint roller. Return its size."""
    lexicon, (pack, _, rest) = scene.reader.lexicon, words.partition(" ")
    if TIN.fullmatch(words):
        return words
    is_in_view = follows and not any(terms(pack) == terms(each.phrase)[:1] for each in earlier)
    rows = filter(None, map(scene.index.product, subject.listed))
    is_their_unit = any(scene.counting.counts(pack, row.unit) for row in rows)
    is_in_view = is_in_view and (bool(rest) or is_their_unit)
    is_pack = lexicon.is_counter(pack) and (is_in_view or not lexicon.finds(words))
    is_pack = is_pack or bool(TIN.fullmatch(pack))
    return rest if is_pack and (not rest or is_variant(rest, subject.phrase, lexicon)) else None


def to_match(request: Search | FollowUp, scene: Scene, context: Context) -> Search | FollowUp:
    """After a pipe, "e o joelho?" is for that pipe, where the shop has one."""
    subject, lexicon = context.subject, scene.reader.lexicon
    if not (isinstance(request, Search) and subject and len(terms(request.phrase)) == 1):
        return request
    pipe = scene.index.product(next(iter(subject.listed), ""))
    phrase = f"{request.phrase} {lexicon.without_brands(subject.phrase).partition(' ')[2]}"
    rows = (pipe, *lexicon.search(phrase).hits[:1]) if pipe and measures_in(phrase) else ()
    is_fit = rows[1:] and all(custom_for(row).is_piped for row in rows)
    is_new = terms(request.phrase) != terms(subject.phrase)[:1] and not subject.suggested
    is_meant = is_fit and is_new and lexicon.finds(phrase, whole=True)
    return replace(request, phrase=phrase) if is_meant else request
