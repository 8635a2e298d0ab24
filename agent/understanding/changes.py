"""How a message alters the product under discussion: narrower, wider, or another size."""

import re
from collections.abc import Iterator
from itertools import pairwise

from agent.context import Subject
from agent.targets import terms
from agent.understanding.asides import RELAXING
from agent.understanding.phrases import confirms
from agent.understanding.situation import Situation
from agent.understanding.vocabulary import words
from agent.understanding.wants import Want
from catalog.lexicon import BRANDS, stem
from catalog.varieties import COLOURS
from index.results import Order
from units.scanner import tokenize
from units.text import fold
from units.tokens import Token, Word

_HANGING = re.compile(r"(?:\b(?:d[aeo]|marca|cor|x|numero) *)+$", re.IGNORECASE)
_BY_SIZE = (Order.LARGEST, Order.SMALLEST)


def widened(subject: Subject, now: Situation) -> str:
    """The subject without its brand, colour or size, when others are asked for."""
    message, phrase = now.message, subject.phrase
    if now.order not in _BY_SIZE and not message.has("no_preference", *RELAXING):
        return ""
    whatever = subject.suggested and message.has("any_size", "no_preference")
    too_few = now.order in _BY_SIZE and (subject.suggested or len(subject.listed) < 2)
    tokens = tokenize(phrase, True)
    described = [token for token in tokens[1:] if isinstance(token, Word)]
    let_go: list[Token] = []
    if message.has("any_size") or too_few:
        let_go += (token for token in tokens if not isinstance(token, Word))
    if message.has("any_colour") or whatever:
        let_go += (word for word in described if stem(word.text) in COLOURS)
    if message.has("any_brand") or whatever:
        let_go += _brand_words(described)
    spans = {(token.start, token.end) for token in let_go}
    if not spans:
        return phrase if message.has("any_size", "any_colour") else ""
    for start, end in sorted(spans, reverse=True):
        phrase = _HANGING.sub("", phrase[:start]) + " " + phrase[end:]
    return " ".join(phrase.split())


def _brand_words(said: list[Word]) -> Iterator[Word]:
    for name in (*pairwise(said), *((word,) for word in said)):
        if tuple(stem(word.text) for word in name) in BRANDS:
            yield from name


def change_to(subject: Subject, want: Want, now: Situation) -> str | None:
    """Return how the want alters the subject: "" if not at all, None if it is another product."""
    index = now.scene.index
    if want.name:
        return _change_by_name(subject, want, now)
    change = want.change(subject.phrase, index)
    if change and subject.focus and _already_states(subject, change, now):
        return ""
    if change or not want.hints or now.asks not in ("", "preço"):
        return change
    # Nothing is confirmed. "E de madeira?" still deserves its no; chatter does not.
    message = now.message
    terse = len(message.pieces) <= 4 and now.order is Order.RELEVANCE
    hints = [hint for hint in want.hints if not now.scene.counting.is_counter(hint)]
    known = [hint for hint in hints if terse or index.word_role(fold(hint))]
    short = len(message.pieces) <= 7 and (
        message.at(0).word in ("e", "tem", "eh", "para", "o", "a", "de")
    )
    return " ".join(known) if short and known else ""


def _already_states(subject: Subject, change: str, now: Situation) -> bool:
    """ "Esse de 15" repeats the size of the row in hand, and "e de 20?" does not."""
    index = now.scene.index
    hits = index.search(index.refine(subject.phrase, change)).hits
    return now.message.has("pronoun") and any(row.sku == subject.focus for row in hits)


def _change_by_name(subject: Subject, want: Want, now: Situation) -> str | None:
    index, message = now.scene.index, now.message
    head, _, rest = want.name.partition(" ")
    is_noun = index.word_role(fold(head)) == "noun"
    packaging = now.scene.counting.is_counter(head)
    same = terms(head) == terms(subject.phrase)[:1]
    described = Want("", 0, 0, changes=[*filter(None, [rest]), *want.changes], hints=want.hints)
    if want.determiner in words().pointing - {"aquele"} and (same or packaging):
        return change_to(subject, described, now)
    if packaging and not same and want.determiner and _only_sizes(rest):
        return change_to(subject, described, now)  # "e a lata de 18?"
    answers = len(subject.listed) > 1 and not want.determiner and not message.has("want", "price")
    if not same and (not is_noun or (answers and message.at(0).word != "e")):
        change = " ".join([want.name, *want.changes])
        if confirms(index, index.refine(subject.phrase, change), head):
            return change
    return None


def sizes_in(phrase: str) -> list[str]:
    return [phrase[t.start : t.end] for t in tokenize(phrase, True) if not isinstance(t, Word)]


def _only_sizes(text: str) -> bool:
    return all(not isinstance(t, Word) or t.text in words().link for t in tokenize(text, True))
