"""Which lines a message takes out or keeps. A plain clause overrules the tagger, and doubt asks."""

import re
from dataclasses import replace

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import LINE_NAMES, QUANTITIES, Intent, Span, Tag
from agent.reading.mentions import Mention
from agent.reading.reading import Reading, Scored
from agent.reading.senses import senses_in
from agent.resolving.targets import line_nouns, terms
from agent.turns.turn import Act

REMOVING = ("removal", "owned")  # senses
_SURE = 0.9
_DOUBTFUL = 0.25  # enough to be asked about, and not to be done
_CHANGES = (*QUANTITIES, Tag.TIMES, Tag.VARIANT, Tag.PRODUCT)
_NAMES = (*LINE_NAMES, Tag.PRODUCT, Tag.VARIANT)
_CLAUSE_END = re.compile(r"[,.;!?\n]| (?:e|mas|que|q) ")
_QUESTION = re.compile(r"[^.!\n]*\?")
_THE_WIDE_ONE = re.compile(r"\b(?:da|mais|a) larga\b", re.IGNORECASE)  # and no verb
_MAY_EDIT = (Act.EDIT, Act.ORDER, Act.LOOKUP, Act.POLICY, Act.DISCOUNT, Act.CLOSE)
_ANSWERED_BESIDE = (Act.POLICY, Act.DISCOUNT)
_NAME = "xis"  # stands for the line's name in the `fate` entries of closed.tsv


def with_plain_fates(reading: Reading, context: Context) -> Reading:
    """Tag the lines that a clause plainly takes out, keeps alone or leaves as they are."""
    if reading.intent.act not in _MAY_EDIT or reading.intent is Intent.CLEAR:
        return reading
    if context.line and closed.value_of("it_goes", reading.text):
        it = Mention(Tag.REMOVE, "esse", end=len(reading.text))
        return replace(reading.meaning(Intent.EDIT), mentions=(it,), removes=True)
    nouns = line_nouns(context)
    names = (*reading.tagged(*_NAMES), *reading.loose)
    fates = {s: _fate(s, reading.text, context) for s in names if terms(s.text)[:1] in nouns}
    if any(not fates.get(span) for span in reading.tagged(Tag.KEEP)):  # "fica a tela e a mola"
        fates = {span: fate for span, fate in fates.items() if span.tag is not Tag.KEEP}
    told = [span._replace(tag=Tag(fate)) for span, fate in fates.items() if fate in list(Tag)]
    untouched = (s for s in reading.spans if not fates.get(s) and s.tag is not Tag.PICKUP)
    if not told:
        is_edit = reading.intent is Intent.EDIT and any(fates.values())
        left = reading.with_spans(untouched) if is_edit else reading
        return left.meaning(Intent.KEEP) if is_edit and not left.spans else left
    asides = [reading.intent] * (reading.intent.act in _ANSWERED_BESIDE)
    return replace(
        reading.with_spans([*untouched, *told]),
        scores=(Scored(Intent.EDIT, 1),),
        sides=(*asides, *reading.sides),
        removes=reading.removes or any(span.tag is Tag.REMOVE for span in told),
    )


def _fate(name: Span, text: str, context: Context) -> str:
    lead, rest = _CLAUSE_END.split(text[: name.start])[-1], _CLAUSE_END.split(text[name.end :])[0]
    if text.startswith("?", name.end + len(rest)):
        return ""
    fate = closed.value_of("fate", closed.without("aside", f"{lead} {_NAME} {rest}"))
    if fate == "only":  # and not what was just looked up
        return "stays" if context.is_browsing else ""
    if fate == "also":  # as the last change did
        is_bare = closed.without("aside", text.replace(name.text, "")) == "tambem"
        return Tag.REMOVE if is_bare and len(context.undo or ()) > len(context.lines) else ""
    return Tag.KEEP if fate == "stays" and closed.value_in("the_rest", text) else fate


def unless_denied(reading: Reading) -> Reading:
    """Beside the tagger, removing takes two of: the classifier, certainty, a word for it."""
    clauses = re.split(r"[,.;!?\n]", reading.text)
    denied = [clause for clause in clauses if closed.value_in("denial", clause)]
    removed = [mention for mention in reading.mentions if mention.tag is Tag.REMOVE]
    spared = [mention for mention in removed if any(mention.words in text for text in denied)]
    if denied and all(mention in spared for mention in reading.mentions):
        return replace(reading, scores=(Scored(Intent.KEEP, 1),))
    text = _THE_WIDE_ONE.sub("", reading.text)
    senses = senses_in(text)
    is_told = "removal" in senses and not reading.tagged(*_CHANGES)
    is_hinted = not senses.isdisjoint(REMOVING) or closed.value_in("removal", text)
    is_asked = any(_QUESTION.match(reading.text, mention.end) for mention in removed)
    is_sure = reading.confidence > _SURE and not is_asked
    signs = (reading.removes and text == reading.text, is_sure and removed, is_hinted)
    removes = is_told or sum(map(bool, signs)) > 1
    if removed and not removes and closed.value_in("price", reading.text):  # "sai a quanto?"
        spans = (s._replace(tag=Tag.TARGET) if s.tag is Tag.REMOVE else s for s in reading.spans)
        return reading.with_spans(spans).meaning(Intent.DETAIL)
    if removed and not removes and removed == list(reading.mentions):
        return replace(reading, scores=(Scored(Intent.EDIT, _DOUBTFUL),), removes=False)
    mentions = (
        replace(mention, tag=Tag.TARGET) if mention in removed and not removes else mention
        for mention in reading.mentions
        if mention not in spared
    )
    return replace(reading, mentions=tuple(mentions), removes=removes and not spared)


def unless_bare(reading: Reading, context: Context) -> Reading:
    """ "A cal" may be about to change or to go, unless it follows a removal: "e a cal"."""
    if [mention.tag for mention in reading.mentions] != [Tag.REMOVE]:
        return reading
    name, text = reading.mentions[0], reading.text
    rest = closed.without("naming", f"{text[: name.start]} {text[name.end :]}")
    goes_on = text.lower().startswith("e ") and len(context.undo or ()) > len(context.lines)
    if rest or goes_on:
        return reading
    return replace(reading, mentions=(replace(name, tag=Tag.TARGET),), removes=False)
