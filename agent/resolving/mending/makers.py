"""What is said of a line's maker or price: "com o Cauê", "Votoran não", "o mais barato"."""

import re
from dataclasses import replace

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import Intent, Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.reading.senses import senses_in
from agent.resolving.phrases import confirms
from agent.resolving.targets import code_of, fits, holds
from agent.turns.turn import Act

_OF_BOTH = re.compile(r"\b(?:n|pr)[oa]s d(?:oi|ua)s\W*$", re.IGNORECASE)
_CHEAPER = re.compile(r"\bmais (?:barat[oa]s?|em conta)\b", re.IGNORECASE)


def with_cheapest(reading: Reading) -> Reading:
    """Untagged, "mais barato" would be lost, and as goods it finds a poison for baratas."""
    found = _CHEAPER.search(reading.text)
    if not found or reading.intent.act not in (Act.LOOKUP, Act.FOLLOW_UP, Act.EDIT):
        return reading
    others = [span for span in reading.spans if span.text != found[0] or span.tag is Tag.SORT]
    if any(span.start < found.end() and found.start() < span.end for span in others):
        return reading
    return reading.with_spans([*others, Span(Tag.SORT, found[0], *found.span())])


def with_its_maker(reading: Reading, lexicon: ShopLexicon, context: Context) -> Reading:
    """A brand that a line's row has is refused, and one that it could have is wanted."""
    if context.is_browsing or reading.intent not in (Intent.EDIT, Intent.TOTAL, Intent.ORDER):
        return reading
    kinds = " ".join(span.text for span in reading.tagged(Tag.VARIANT))
    if kinds and len(context.lines) == 2 and _OF_BOTH.search(reading.text):  # "amanco nos dois"
        return replace(reading, mentions=(Mention(Tag.ALL), Mention(Tag.VARIANT, kinds)))
    said = (*reading.tagged(Tag.ASKED, Tag.TARGET, Tag.REMOVE), *reading.loose)
    brand = next((span for span in said if lexicon.is_brand(span.text)), None)
    if brand is None or any(holds(line.phrase, brand.text) for line in context.lines):
        return reading
    lines = [it for it in context.lines if confirms(brand.text, brand.text, it.phrase, lexicon)]
    own = [it for it in lines if fits(f"{it.phrase} {brand.text}", code_of(it), lexicon.index)]
    is_denied = "nao" in closed.standard(reading.text).split()
    if len(own) == 1 and is_denied and reading.spans == (brand,):
        refused = Mention(Tag.TARGET, own[0].phrase, without=(brand.text,))
        is_removed = "removal" in senses_in(reading.text)
        return reading if is_removed else replace(reading, mentions=(refused,), removes=False)
    is_free = brand.tag is Tag.ASKED or reading.spans in ((), (brand,))
    if lines and is_free and not (own or "nao" in reading.before(brand)):
        wanted = reading.retagged(brand, Tag.VARIANT).meaning(Intent.EDIT)
        return replace(wanted, removes=False)
    return reading
