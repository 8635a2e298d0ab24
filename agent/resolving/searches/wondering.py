"""A question about another kind of a line's goods looks that up, and leaves the quote alone."""

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.requests import Request, Search
from agent.resolving.phrases import wishes_of
from agent.resolving.targets import code_of, fits, lines_named, terms
from agent.tools.details import topic_of
from agent.tools.rivals import AMOUNTS, in_its_sizes
from agent.turns.scene import Scene
from index.results import Order
from sales.lines import Line

_ABOUT_GOODS = (Intent.EDIT, Intent.LOOKUP, Intent.PICK, Intent.DETAIL, Intent.MORE, Intent.TOTAL)
_KINDS = (Tag.VARIANT, Tag.ASKED, Tag.MORE_ABOUT, Tag.TARGET, Tag.PRODUCT)
_MOST_LINES = 3


def wondering(intent: Intent, reading: Reading, scene: Scene, context: Context) -> list[Request]:
    text, lexicon = reading.text, scene.reader.lexicon
    if intent not in _ABOUT_GOODS or not context.lines:
        return []
    if cheaper := _cheaper(reading, scene, context):
        return [cheaper]
    if context.is_browsing or closed.value_in("every", text):
        return []
    if any(mention.count or mention.has_wish for mention in reading.mentions):
        return []
    names = [span.text for span in reading.tagged(*_KINDS) if lexicon.has_noun(span.text)]
    places = lines_named(names[0], scene.index, context) if names else range(len(context.lines))
    lines = [context.lines[at] for at in sorted(places, key=lambda at: at != context.cursor)]
    if closed.value_in("brand", text) == "other" and (context.line or len(lines) == 1) and lines:
        return [Search(lexicon.without_brands(lines[0].phrase))]
    words = closed.standard(text).split()
    asks = "?" in text and ("tem" in words or words[:1] == ["e"] or closed.value_in("price", text))
    if not asks or names[1:] or closed.value_in("what_if", text):
        return []
    said = reading.tagged(*_KINDS) or reading.loose[-1:] or reading.figures
    kind = " ".join(s.text for s in said if s.text not in names and s.tag is not Tag.EXCLUDED)
    if not terms(kind) or topic_of(kind) or closed.place_in(kind) in range(len(lines) + 1):
        return []
    phrases = [phrase for line in lines if (phrase := _in_that_kind(line, kind, lexicon))]
    phrases = phrases[: _MOST_LINES if lexicon.is_brand(kind) else 1]
    return [Search(phrase, brief=bool(phrases[1:])) for phrase in phrases]


def _cheaper(reading: Reading, scene: Scene, context: Context) -> Search | None:
    """ "Tem cano mais barato?" is of the quote's pipe, in its sizes and in any brand."""
    mention = reading.mentions[0] if len(reading.mentions) == 1 else Mention()
    if mention.order is not Order.CHEAPEST or mention.count or "?" not in reading.text:
        return None
    named = [line for line in context.lines if terms(line.phrase)[:1] == terms(mention.words)]
    line = (named[0] if len(named) == 1 else None) if mention.words else context.line
    in_view = context.subject.phrase if context.subject and context.is_browsing else ""
    if line is None or terms(in_view)[:1] == terms(line.phrase)[:1]:
        return None
    phrase, row = (
        scene.reader.lexicon.without_brands(line.phrase),
        scene.index.product(code_of(line)),
    )
    phrase = in_its_sizes(phrase, row, scene.index, AMOUNTS) if row else phrase
    return Search(phrase, wishes_of(mention)) if phrase else None


def _in_that_kind(line: Line, kind: str, lexicon: ShopLexicon) -> str:
    plain = lexicon.without_brands(line.phrase) if lexicon.is_brand(kind) else line.phrase
    of_its_noun = [f"{plain.partition(' ')[0]} {kind}"] * kind.isalpha()  # "duplo" is no "simples"
    for phrase in lexicon.index.changed(plain, kind), *of_its_noun:
        if lexicon.confirms(phrase, kind):
            return "" if fits(phrase, code_of(line), lexicon.index) else phrase
    return ""
