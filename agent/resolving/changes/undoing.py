"""Taking back the last change: "desfaz", or asking again for the line that was just removed."""

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.reading import Reading
from agent.reading.senses import senses_in
from agent.requests import Amend, ChangeQuote, Request, Undo
from agent.resolving.searches.widening import NAMED
from agent.resolving.targets import best_named, lines_named
from agent.turns.scene import Scene
from units.amounts import Quantity


def undoing(intent: Intent, reading: Reading, scene: Scene, context: Context) -> list[Request]:
    """ "Volta a tinta, mas a de 3,6" undoes a removal, and changes the line that is back."""
    before, now = context.undo or (), context.lines
    gone = [place for place, line in enumerate(before) if line not in now]
    if len(gone) != 1 or len(now) >= len(before):
        return [Undo()] if intent is Intent.UNDO else []
    is_named = _may_ask_back(intent, reading) and any(
        best_named(mention.words, [(before[gone[0]].phrase, "")], scene.index)
        and not lines_named(mention.words, scene.index, context)
        for mention in reading.mentions
        if mention.tag in NAMED
    )
    is_it = intent is Intent.KEEP and not reading.tagged(*NAMED)  # "não, deixa ela"
    if intent is not Intent.UNDO and not (
        is_named or (is_it and "ele" in closed.standard(reading.text).split())
    ):
        return []
    change = _change(gone[0], reading)
    return [Undo()] if change == Amend(gone[0]) else [Undo(), ChangeQuote((change,))]


def _may_ask_back(intent: Intent, reading: Reading) -> bool:
    if intent not in (Intent.EDIT, Intent.KEEP, Intent.ORDER):
        return False
    if closed.value_in("back", reading.text):
        return True
    is_one = len(reading.tagged(*NAMED)) == 1
    return intent is not Intent.ORDER and is_one and "removal" not in senses_in(reading.text)


def _change(place: int, reading: Reading) -> Amend:
    kinds = reading.tagged(Tag.MORE_ABOUT, Tag.VARIANT)
    counts = (mention.count.value for mention in reading.mentions if mention.count)
    quantity = next((count.value for count in counts if isinstance(count, Quantity)), None)
    return Amend(place, quantity=quantity, change=kinds[0].text if len(kinds) == 1 else "")
