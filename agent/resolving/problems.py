"""Deciding whether a message describes a fault or a thing, instead of naming what it wants."""

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.reading import Reading
from agent.requests import Danger, HandOff, Request, UsualParts, Why
from agent.resolving.targets import terms
from agent.turns.scene import Scene
from agent.turns.turn import Act
from guardrails import problems
from guardrails.cues import cue, occurrences, says

_GOODS = (Intent.LOOKUP, Intent.ORDER, Intent.PICK, Intent.DETAIL)
_POSSIBLE, _SURE = 0.02, 0.9
_ASKS_NOTHING = (Intent.PROBLEM, Intent.OTHER, Intent.UNCLEAR, Intent.REMARK, Intent.INVITE)


def problem_request(
    message: str, reading: Reading, scene: Scene, context: Context
) -> Request | None:
    """A message that names what it wants stays a lookup, and one about a purchase a complaint."""
    intent = reading.intent
    if intent not in (*_GOODS, *_ASKS_NOTHING, Intent.ADVICE, Intent.COMPLAINT):
        return None
    if intent in _GOODS and _is_a_list(message, reading, context):
        return None
    is_bought = says(message, cue("bought"))
    if not is_bought and (parts := _described(reading, scene)):
        return UsualParts(parts, described=True)
    if intent in _GOODS and _names_what_it_wants(reading, scene):
        return None
    if problems.is_dangerous(message):
        return Danger()
    parts = problems.parts_for_symptom(message)
    if is_bought and says(message, cue("from_the_shop")):
        return HandOff(Why.COMPLAINT) if parts or intent is Intent.PROBLEM else None
    if intent is Intent.COMPLAINT and (is_bought or not _may_be_a_problem(reading)):
        return None
    is_in_view = context.subject and (says(message, cue("in_view")) or reading.confidence > _SURE)
    if intent is Intent.ADVICE and (is_in_view or _names_what_it_wants(reading, scene)):
        return None  # whether a product suits is not in the table
    return UsualParts(parts) if parts else None


def warns_beside(message: str, act: Act) -> bool:
    """ "o chuveiro dá choque, tem resistência?" gets its rows, and then a warning."""
    is_lookup = act in (Act.LOOKUP, Act.ORDER) and "\n" not in message.strip()
    return is_lookup and problems.is_dangerous(message)


def _is_a_list(message: str, reading: Reading, context: Context) -> bool:
    counted = sum(mention.count is not None for mention in reading.mentions)
    return counted > 1 or (counted > 0 and bool(context.lines or "\n" in message.strip()))


def _may_be_a_problem(reading: Reading) -> bool:
    return any(s.intent is Intent.PROBLEM and s.confidence > _POSSIBLE for s in reading.scores)


def _described(reading: Reading, scene: Scene) -> tuple[str, ...]:
    """ "negócio de medir" describes a tape, but "trena, aquele negócio de medir" names one."""
    text, lexicon = reading.text, scene.reader.lexicon
    vague = min(occurrences(text, cue("vague")), key=lambda found: found.start(), default=None)
    if vague is None:
        return ()
    parts = problems.parts_for_description(text)
    for span in reading.tagged(Tag.PRODUCT):
        is_apart = span.end <= vague.start() and not says(text, cue("nameless"))
        is_whole = (
            span.start <= vague.start() < span.end
            and any(  # "máquina de solda"
                says(row.name, vague[0].split()[:1]) for row in lexicon.search(span.text).hits
            )
        )
        if (is_apart or is_whole) and lexicon.finds(span.text, whole=True):
            return ()
    return parts


def _names_what_it_wants(reading: Reading, scene: Scene) -> bool:
    """ "torneira pingando" names a tap and wants none. "Tem reparo? A torneira pinga" does."""
    text, lexicon = reading.text, scene.reader.lexicon
    is_sure = reading.intent is Intent.LOOKUP and reading.confidence > _SURE
    if is_sure and any(terms(m.words)[1:] and lexicon.finds(m.words) for m in reading.mentions):
        return True
    if any(mention.count for mention in reading.mentions) and not says(text, cue("faulty")):
        return True
    for span in reading.tagged(Tag.PRODUCT):
        is_goods = lexicon.has_noun(span.text) or (
            " " in span.text and lexicon.finds(span.text, whole=True)
        )
        if says(span.text, cue("vague")) or not is_goods:
            continue
        before, after = text[: span.start], text[span.end :]
        near = " ".join(before.split()[-4:])
        is_owned = says(" ".join(before.split()[-1:]), cue("owned"))
        is_asked = (
            says(near, ["tem", "tens"])
            or says(before, cue("wants"))
            or says(after, cue("asks_after"))
        )
        if is_asked and (not is_owned or closed.value_in("price", after)):
            return True
        is_remedy = says(f"{span.text} {' '.join(after.split()[:1])}", cue("remedy"))
        is_whole = not before and " de " in span.text and lexicon.finds(span.text, whole=True)
        if is_remedy or is_whole or lexicon.finds(text, whole=True):
            return True
    return False
