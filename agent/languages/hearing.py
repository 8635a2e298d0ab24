"""Settling a turn's language before its message is read."""

from dataclasses import replace

from agent.conversation.context import CLOSING, Awaiting, Context
from agent.languages.detection import language_of
from agent.languages.gloss import gloss
from agent.languages.language import Language
from agent.turns.machine import Heard

# Anyone answers these with Brazilian streets and districts, and with a name from anywhere.
_ASKS_FOR_NAMES = (*CLOSING, Awaiting.DISTRICT)


def in_its_language(heard: Heard) -> Heard:
    message, scene, language = heard.message, heard.scene, heard.context.language
    shop = scene.reader.lexicon
    has_names = heard.context.awaiting in _ASKS_FOR_NAMES
    if message and not has_names:
        language = language_of(message, language, shop.is_of_lists)
    if language is not heard.context.language:
        heard = replace(heard, context=replace(heard.context, language=language))
    if language is None or language is Language.PORTUGUESE:
        return heard
    in_view = _nouns_in_view(heard.context)
    glossed = gloss(message, language, has_names=has_names, in_view=in_view, shop=shop)
    heard.trace.note("gloss", language=language.value, text=glossed.text)
    scene = replace(scene, wording=scene.wording.in_language(language))
    return replace(heard, scene=scene, gloss=glossed)


def _nouns_in_view(context: Context) -> set[str]:
    return {each.phrase.partition(" ")[0] for each in (*context.lines, context.subject) if each}
