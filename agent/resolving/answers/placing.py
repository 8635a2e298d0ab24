"""A line's name or number, alone. It answers "qual item?", or else it is asked about in turn."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from agent.conversation.context import Context, OpenEdit
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.requests import Ask, Change, ChangeQuote, Question, Request, Search, ShowQuote
from agent.resolving.changes.amending import Amender
from agent.resolving.changes.orders import OrderResolver
from agent.resolving.changes.pointing import Pointing
from agent.resolving.targets import code_of, holds, lines_named, terms
from agent.turns.scene import Scene

_LONGEST_NAME = 60  # characters
_LONGEST_NICKNAME = 2  # words


def placed(
    message: str, scene: Scene, context: Context, read: Callable[[str], Reading]
) -> Request | None:
    """Make the change that was waiting for its line, if the message names that and no more."""
    edit = context.open_edit
    if edit is None or len(message) > _LONGEST_NAME or "?" in message:
        return None
    name = edit.narrowed or edit.words
    candidates = lines_named(name, scene.index, context) if name else []
    is_all = closed.is_only("all_lines", closed.without("naming", message))
    if is_all and not candidates:
        candidates = list(range(len(context.lines)))
    places = candidates if is_all else _named(message, candidates, scene, context)
    if not places:
        return None
    if places[1:] and not is_all:
        words = closed.without("naming", message)
        return ChangeQuote((), unplaced=(words,), open_edit=replace(edit, narrowed=words))
    changes = tuple(_changes(edit, read(edit.message), places, scene, context))
    return ChangeQuote(changes) if changes else Ask(Question.WHAT_OF_LINE, (places[0],))


def asked_about(message: str, reading: Reading, scene: Scene, context: Context) -> Request:
    """An edit that changes nothing gets a question about what it left out."""
    names = [mention.words for mention in reading.mentions if mention.tag is Tag.TARGET]
    places = lines_named(names[0], scene.index, context) if len(names) == 1 else []
    if len(places) == 1 and reading.rival is Intent.DETAIL:
        line = context.lines[places[0]]
        return Search(line.phrase, sku=code_of(line))
    if reading.tagged(Tag.KEEP):
        return ShowQuote()  # all that they keep is all that there is
    if len(places) == 1 or len(context.lines) == 1:
        return Ask(Question.WHAT_OF_LINE, (places[0] if places else 0,))
    return ChangeQuote((), open_edit=OpenEdit(message))


def _named(message: str, candidates: list[int], scene: Scene, context: Context) -> list[int]:
    """Return the lines that the message is a name of. A bare number is a place before a size."""
    lines, words = context.lines, closed.without("naming", message)
    place = closed.place_in(words)
    if place and abs(place) <= len(lines) and " de " not in f" {closed.standard(message)}":
        is_relative = candidates[1:] and not words[-1].isdigit()  # "o último", of two elbows
        among = candidates if is_relative else range(len(lines))
        return list(among[place - 1 : place] if place > 0 else among[place:][:1])
    if not words or not all(map(terms, words.split())):  # "mais um cano" is a change of its own
        return []
    places = [at for at, line in enumerate(lines) if holds(line.phrase, words)]
    if not places and len(words.split()) <= _LONGEST_NICKNAME:
        places = _nicknamed(words, scene, context)
    return [at for at in places if at in candidates] or places


def _nicknamed(words: str, scene: Scene, context: Context) -> list[int]:
    reading = Reading((), text=words)
    pointing = Pointing(reading, scene, context, Amender(reading, scene, context))
    phrase = pointing.in_its_words(Mention(words=words), Mention(), ())
    return [at for at, line in enumerate(context.lines) if line.phrase == phrase]


def _changes(
    edit: OpenEdit, reading: Reading, places: list[int], scene: Scene, context: Context
) -> Iterator[Change]:
    """What the message does without the answer was done when it came."""

    def resolved(meant: dict[str, int]) -> tuple[Change, ...]:
        resolver = OrderResolver(reading, scene, replace(context, cursor=None), editing=True)
        return resolver.resolve(meant).changes

    done = resolved({})
    for place in places:
        yield from (change for change in resolved({edit.words: place}) if change not in done)
