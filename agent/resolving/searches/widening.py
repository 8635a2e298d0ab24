"""Follow-ups that let go of part of the last question, and so need a search of their own."""

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import LINE_NAMES, Intent, Tag
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.requests import Request, Search
from agent.resolving.phrases import (
    wishes_of,
)
from agent.resolving.targets import terms
from agent.turns.scene import Scene

NAMED = (Tag.PRODUCT, *LINE_NAMES)


def widened(reading: Reading, intent: Intent, scene: Scene, context: Context) -> list[Request]:
    return (
        _in_another_brand(reading, intent, scene, context)
        or _after_a_miss(reading, scene, context)
        or _both(reading, context)
    )


def _in_another_brand(
    reading: Reading, intent: Intent, scene: Scene, context: Context
) -> list[Request]:
    """ "Tem de outra marca?", or "tem outro?" after one row, lets go of the brand."""
    subject = context.subject
    if subject is None:
        return []
    wants_another = intent is Intent.MORE and len(subject.listed) == 1
    names = {terms(span.text) for span in reading.tagged(*NAMED)} - {terms(subject.phrase)[:1]}
    if names or not (wants_another or closed.value_in("brand", reading.text) == "other"):
        return []
    phrase = scene.reader.lexicon.without_brands(subject.phrase)
    if not phrase or phrase.split() == subject.phrase.split():
        return []
    mention = next(iter(reading.mentions), Mention())
    if mention.tag is Tag.VARIANT and not closed.value_in("brand", mention.words):
        phrase = scene.index.changed(phrase, mention.words)
    return [Search(phrase, wishes_of(mention))]


def _both(reading: Reading, context: Context) -> list[Request]:
    """ "Qual dos dois é mais barato?", after one row and then another, shows them together."""
    pair = [
        subject for subject in (*context.earlier[:1], context.subject) if subject and subject.focus
    ]
    if len(pair) < 2 or reading.tagged(*NAMED) or not closed.value_in("both", reading.text):
        return []
    return [Search(subject.phrase, sku=subject.focus, brief=True) for subject in pair]


def _after_a_miss(reading: Reading, scene: Scene, context: Context) -> list[Request]:
    """ "Qual tem de 50 kg, então?" starts again from the product's noun."""
    subject, tags = context.subject, [mention.tag for mention in reading.mentions]
    if not (subject and subject.suggested and tags == [Tag.VARIANT]):
        return []
    words = f"{subject.phrase.partition(' ')[0]} {reading.mentions[0].words}"
    is_open = {"qual", "tem"} <= set(closed.standard(reading.text).split())
    return [Search(words)] if is_open and scene.reader.lexicon.finds(words, whole=True) else []
