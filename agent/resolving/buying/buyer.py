"""Finding the buyer's name in a message, where the reader may have taken it for something else."""

import re
from itertools import dropwhile, takewhile

from agent.reading import closed
from agent.reading.labels import Tag
from agent.reading.lexicon import ShopLexicon, first_names
from agent.reading.pieces import WORD, Bit, pieces_of
from agent.reading.reading import Reading
from agent.reading.senses import sense_of, senses_in
from catalog.lexicon import FILLERS, NOUNS, stem

_LONGEST_NAME = 6  # words
_NO_NAME = re.compile(r"^(?:eu )?sou [oa] | (?:cpf|cnpj)\b.*", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;\n]|(?<=\w{4})\. ")  # and no title's dot


def name_in(reading: Reading, *, is_known: bool) -> str:
    """Once the name is known, only a message that says "nome" changes it: others are receivers."""
    is_cued = bool(closed.value_in("buyer", reading.text))
    if is_known and not is_cued:
        return ""
    tagged = next((span.text for span in reading.tagged(Tag.NAME)), "")
    tagged = _NO_NAME.sub("", tagged)
    if tagged.islower() and not (from_first_name(tagged) or "nome" in reading.text.lower()):
        return ""  # "sou a síndica"
    return tagged or (from_first_name(reading.text) if is_cued else "")


def from_first_name(text: str) -> str:
    """Return the words from the first known first name, as far as they can be a name."""
    for clause in _CLAUSE_END.split(text):
        pieces = dropwhile(lambda piece: piece.text not in first_names(), pieces_of(clause))
        name = list(takewhile(_may_go_on, pieces))[:_LONGEST_NAME]
        while name and name[-1].text in FILLERS:
            del name[-1]
        if name:
            return clause[name[0].start : name[-1].end]
    return ""


def answered_name(message: str, lexicon: ShopLexicon, *, is_idle: bool) -> str:
    """Read the answer to "em nome de quem?". `is_idle` says that it asks for nothing but goods."""
    words = _CLAUSE_END.split(message)[0].strip(".! ")
    pieces = pieces_of(words)
    if "?" in message or not 0 < len(pieces) <= _LONGEST_NAME or "contact" in senses_in(words):
        return ""
    if name := from_first_name(words):
        is_titled = closed.value_of("title", words.removesuffix(name).strip())
        return words if is_titled else name
    is_goods = stem(pieces[0].text) in NOUNS and lexicon.finds(words, whole=True)
    is_talk = pieces[0].text in FILLERS or not all(map(_may_go_on, pieces))
    return words if is_idle and not (is_goods or is_talk) else ""


def _may_go_on(piece: Bit) -> bool:
    is_talk = sense_of(piece.text) or closed.value_of("beside_name", piece.text)
    return piece.shape == WORD and (piece.text in first_names() or not is_talk)
