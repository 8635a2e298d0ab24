"""Choosing among a word's meanings, by the goods in view and by what the shop sells."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import takewhile

from agent.languages.glossary import NAMES, Translation, WordKind, further_senses, kinds_by_head
from agent.languages.language import Language
from agent.languages.spelling import cognates
from agent.languages.words import ForeignWord
from agent.reading.lexicon import ShopLexicon
from units.registry import SPELLINGS as UNIT_SPELLINGS

_REACH = 7  # words on either side, which is as far as a name goes
_LONGEST_SENSE = 4
_COUNTING = (WordKind.FIGURE, WordKind.NUMBER, WordKind.ARTICLE)
_BRINGS_IN = {"adiciona", "também", "tem", "vende"}
_REFERS_BACK = {"o", "a", "os", "as", "do", "da", "dos", "das", "esse", "essa", "mais", "mais um"}
_LINKS = ("de", "do", "da", "para", "para o", "para a", "com", "sem", "x")
_OF_A_NAME = (*NAMES, WordKind.QUALITY, WordKind.SIZE, WordKind.MEASURE, WordKind.UNKNOWN)


def as_sold(
    words: Sequence[ForeignWord],
    language: Language,
    shop: ShopLexicon,
    arranged: Callable[[Sequence[ForeignWord]], list[ForeignWord]],
) -> list[ForeignWord]:
    """Where no row confirms a name as it stands, take the first further meaning that has one."""

    def is_sold(meant: ForeignWord, after: int) -> bool:
        around = arranged([*chosen[-_REACH:], meant, *words[after : after + _REACH]])
        name = _name_at(meant.start, around, shop)
        is_too_bare = name == meant.text and not _names_alone(word, meant, chosen[-1:])
        return bool(name) and not is_too_bare and shop.finds(name, whole=True)

    chosen: list[ForeignWord] = []
    done = 0
    while (at := done) < len(words):
        word, done = words[at], at + 1
        readings = list(_readings(words, at, language, shop))
        if readings and not _counts_goods(words, at) and not is_sold(word, done):
            word, done = next((each for each in readings if is_sold(*each)), (word, done))
        chosen.append(word)
    return chosen


def as_in_view(
    words: Sequence[ForeignWord], language: Language, in_view: Collection[str]
) -> list[ForeignWord]:
    """A bare noun is the one product in view that it may be short for."""
    chosen = list(words)
    for at, word in enumerate(words):
        meant = kinds_by_head(language).get(word.key, set()).intersection(in_view)
        if len(meant) != 1 or word.text.partition(" ")[0] in meant:
            continue
        before, ahead = words[max(0, at - _REACH) : at], words[at + 1 : at + 2]
        if _is_noun(word, ahead) and not _is_new(word, before):
            chosen[at] = word.meaning(Translation(meant.pop(), WordKind.GOODS))
    return chosen


def _is_new(word: ForeignWord, before: Sequence[ForeignWord]) -> bool:
    """Beside a sledgehammer, "add a hammer" asks for another product."""
    said = {each.text for each in before}
    return word.kind in NAMES and bool(said & _BRINGS_IN) and not said & _REFERS_BACK


def _is_noun(word: ForeignWord, ahead: Sequence[ForeignWord]) -> bool:
    if word.kind is WordKind.COUNTER:  # "cancel the bottles", and not "two bottles of glue"
        return not any(
            each.runs_on and (each.text in ("de", "desse") or each.kind in _OF_A_NAME)
            for each in ahead
        )
    is_unlisted = word.kind is WordKind.UNKNOWN and word.key not in UNIT_SPELLINGS
    return is_unlisted or word.kind in NAMES


def _counts_goods(words: Sequence[ForeignWord], at: int) -> bool:
    """Whether the word is the "sheets" of "sheets of sandpaper" or of "plywood sheets"."""
    ahead = takewhile(lambda each: each.runs_on, words[at + 1 : at + _LONGEST_SENSE])
    beside = (*words[max(0, at - 1) : at], *ahead)
    return words[at].kind is WordKind.COUNTER and any(each.kind in NAMES for each in beside)


def _names_alone(word: ForeignWord, meant: ForeignWord, before: Sequence[ForeignWord]) -> bool:
    """The "sheets" of "make it 10 sheets" only count, and "de cerámica" only answers a question."""
    is_counted = any(each.kind in _COUNTING for each in before)
    return word.kind in NAMES or " " in meant.key or (word.kind is WordKind.UNKNOWN and is_counted)


def _readings(
    words: Sequence[ForeignWord], at: int, language: Language, shop: ShopLexicon
) -> Iterator[tuple[ForeignWord, int]]:
    """Yield what else the words from here may mean, the longest first, and where each ends."""
    word = words[at]
    run = [word, *takewhile(lambda each: each.runs_on, words[at + 1 : at + _LONGEST_SENSE])]
    for count in range(len(run), 0, -1):
        key = " ".join(each.key for each in run[:count])
        for sense in further_senses(language).get(key, ()):
            yield word.meaning(sense)._replace(end=run[count - 1].end, key=key), at + count
    if word.kind is WordKind.UNKNOWN and not shop.is_of_lists(word.key):
        for cognate in filter(shop.is_of_lists, cognates(word.key, language)):
            kind = WordKind.GOODS if shop.role(cognate) == "noun" else WordKind.QUALITY
            yield word.meaning(Translation(cognate, kind)), at + 1


def _name_at(start: int, words: Sequence[ForeignWord], shop: ShopLexicon) -> str:
    """Return the product's name that holds the word written at `start`, if one does."""
    for at, first in enumerate(words):
        is_as_written = first.kind is WordKind.UNKNOWN and shop.is_of_lists(first.key)  # "tubos"
        if first.kind in NAMES or (is_as_written and shop.has_noun(first.key)):
            rest = takewhile(partial(_goes_on, words), range(at + 1, len(words)))
            name = [first, *(words[i] for i in rest)]
            if any(word.start <= start < word.end for word in name):
                return " ".join(word.text for word in name)
    return ""


def _goes_on(words: Sequence[ForeignWord], at: int) -> bool:
    word = words[at]
    if word.kind is WordKind.FIGURE:  # a size, unless it counts what follows
        counted = (*NAMES, WordKind.COUNTER)
        is_count = any(each.runs_on and each.kind in counted for each in words[at + 1 : at + 2])
        return word.runs_on and not is_count
    return word.runs_on and (word.kind in _OF_A_NAME or word.text in _LINKS)
