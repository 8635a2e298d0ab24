"""A message cut into pieces, each with its standard spelling and its role."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate, pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent.understanding.vocabulary import BREAK, QUESTION, compounds, cues, spellings, words
from catalog.lexicon import stem
from index.engine import Index
from units.registry import Dimension
from units.scanner import tokenize
from units.tokens import Measure, Token, Word

_PUNCTUATION = re.compile(r"[\n!;:,()•=]|\.(?:\s|\.)|\s[-–—/]\s")
_LIST_NUMBER = re.compile(r"^[ \t]*(\d{1,3})[ \t]?[.)°º-][ \t]+", re.MULTILINE)
_GLUED = re.compile(
    r"(?<![\w/.,-])(\d+)(?=(?:scs?|sacos?|cxs?|pcts?|rls?|gl|barras?|rolos?)\b)", re.I
)
_GLUE = ("+", "/", "-")
_STRETCHED = re.compile(r"(.)\1{2,}")
_INFLECTED = re.compile(r"\w{2,}(?:ando|endo|indo|aram|eram|iram|amos|mente)|\w{3,}(?:ou|ei)")
_INFINITIVE = re.compile(r"\w{2,}[aei]r")
_SHORTEST_MENDED = 5
_SMALLEST_SIZE = 20  # "bota 2" adds two, and "bota 42" is a boot
_SYMBOLS = {Dimension.MONEY: "#r", Dimension.PERCENT: "#p"}
# "2 tomadas" may be a size or two of a product, so the number and the word stay apart.
_THINGS = {Dimension.SOCKETS, Dimension.BREAKERS, Dimension.LEAVES, Dimension.PIECES}


class Role(Enum):
    NOUN = auto()
    QUALIFIER = auto()
    UNKNOWN = auto()
    MEASURE = auto()
    LINK = auto()
    EVERYDAY = auto()
    VERB = auto()  # of a story
    PLAIN = auto()
    BREAK = auto()


NAMING = frozenset({Role.NOUN, Role.QUALIFIER, Role.UNKNOWN, Role.MEASURE})
_INDEX_ROLES = {"noun": Role.NOUN, "qualifier": Role.QUALIFIER, None: Role.UNKNOWN}


@dataclass(slots=True)
class Piece:
    word: str
    role: Role
    start: int
    end: int
    measure: Measure | None = None
    bound: bool = False  # the later part of a compound name, or glued on as in "2p+t"


class Message:
    """Cues are matched on the words as first read, whatever roles are changed afterwards."""

    def __init__(self, text: str, index: Index) -> None:
        self.original = text
        self.text = _GLUED.sub(r"\1 ", _without_list_numbers(text))
        self.pieces = list(_cut(self.text, index))
        _bind_compounds(self.pieces)
        _bind_slang(self.pieces, index)
        _settle_doubts(self.pieces)
        self._line = " ".join(piece.word for piece in self.pieces)
        self._starts = [0, *accumulate(len(piece.word) + 1 for piece in self.pieces)]
        self._found: dict[str, list[range]] = {}
        self._ends: dict[str, set[int]] = {}

    def find(self, cue: str) -> list[range]:
        """Return the places of the pieces that each match of the cue covers."""
        if cue not in self._found:
            self._found[cue] = [
                range(self._place(match.start()), self._place(match.end() - 1) + 1)
                for match in cues()[cue].finditer(self._line)
            ]
        return self._found[cue]

    def has(self, *names: str) -> bool:
        return any(self.find(cue) for cue in names)

    def ends(self, cue: str) -> set[int]:
        """Return the places that come right after the cue."""
        if cue not in self._ends:
            self._ends[cue] = {span.stop for span in self.find(cue)}
        return self._ends[cue]

    def at(self, place: int) -> Piece:
        inside = 0 <= place < len(self.pieces)
        return self.pieces[place] if inside else Piece(BREAK, Role.BREAK, 0, 0)

    def said(self, span: range) -> str:
        """Return the customer's own spelling of those pieces."""
        if not span:
            return ""
        return " ".join(self.text[self.at(span[0]).start : self.at(span[-1]).end].split())

    def starts_line(self, place: int) -> bool:
        before = self.text[self.at(place - 2).end : self.at(place).start]
        return place == 0 or (self.at(place - 1).role is Role.BREAK and "\n" in before)

    def clause_end(self, place: int, most: int = 12) -> int:
        places = range(place, place + most)
        return next((at for at in places if self.at(at).role is Role.BREAK), places.stop)

    def mute(self, span: range) -> None:
        """Keep those pieces out of every product phrase."""
        for piece in self.pieces[span.start : span.stop]:
            if piece.role is not Role.BREAK:
                piece.role = Role.PLAIN

    def _place(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1


def _without_list_numbers(text: str) -> str:
    """In "1. cimento", "2. areia" the numbers count lines, not goods."""
    numbers = [int(number) for number in _LIST_NUMBER.findall(text)]
    counted = len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1))
    return _LIST_NUMBER.sub("", text) if counted else text


def _cut(text: str, index: Index) -> Iterator[Piece]:
    end = 0
    for token in _tokens(text):
        gap, end = text[end : token.start], token.end
        in_a_code = gap == "," and re.search(
            r"[^\W\d]\d+$", text[max(0, end - 12) : token.start - 1]
        )
        if "?" in gap or (_PUNCTUATION.search(gap) and not in_a_code):
            yield Piece(QUESTION if "?" in gap else BREAK, Role.BREAK, token.start, token.start)
        elif " + " in gap and not (isinstance(token, Word) and token.text == "t"):
            yield Piece("mais", Role.PLAIN, token.start, token.start)
        if isinstance(token, Measure):
            symbol = _SYMBOLS.get(token.unit.dimension, "#u") if token.unit else "#"
            role = Role.PLAIN if symbol in _SYMBOLS.values() else Role.MEASURE
            yield Piece(symbol, role, token.start, token.end, token)
        else:
            for word in _standard(token, text, index):
                yield Piece(word, _role(word, index), token.start, token.end, bound=gap in _GLUE)
    if "?" in text[end:]:
        yield Piece(QUESTION, Role.BREAK, end, end)


def _tokens(text: str) -> Iterator[Token]:
    """Line by line, so that no measure takes its unit or its fraction from the next line."""
    offset = 0
    for line in text.splitlines(keepends=True):
        for token in tokenize(line, spoken=True):
            moved = token._replace(start=token.start + offset, end=token.end + offset)
            yield from _apart(moved, text)
        offset += len(line)


def _apart(token: Token, text: str) -> list[Token]:
    if text[token.start : token.end].lower() == "cento":
        return [Word("cento", token.start, token.end)]  # a unit of sale, and no figure
    if isinstance(token, Word) or not token.unit or token.unit.dimension not in _THINGS:
        return [token]
    letters = re.search(r"[^\W\d]+$", text[token.start : token.end])
    if not letters:
        return [token]
    cut = token.start + letters.start()
    word = Word(tokenize(letters[0])[0].text, cut, token.end)
    return [token._replace(unit=None, end=cut), word]


def _standard(token: Word, text: str, index: Index) -> tuple[str, ...]:
    word, known = token.text, spellings()
    if word == "e" and text[token.start : token.end + 1].lower().startswith(("é", "e\u0301")):
        return ("eh",)
    if word in ("n", "no") and re.match(r"[º°.]|\s?\d", text[token.start + 1 : token.end + 2]):
        return ("numero",)
    if word == "p" and text[token.end : token.end + 1] in ("", "\n", "?"):
        return (word,)  # a size, as in "luva tam p"
    if set(word) == {"k"} and len(word) > 1:
        return ("kkk",)
    if word.isalpha():
        word = _STRETCHED.sub(r"\1", word)
    doubled = word[-2:] == word[-1] * 2 and index.word_role(word) is None
    for form in (word, word[:-1] if doubled else word):
        if form in known or _listed_role(form):
            return known.get(form, (form,))
    if len(word) >= _SHORTEST_MENDED and index.word_role(word) is None:
        near = process.extractOne(word, words().mended, scorer=OSA.distance, score_cutoff=1)
        if near:
            return known.get(near[0], (near[0],))
    return (word,)


def _listed_role(word: str) -> Role | None:
    table = words()
    if word in table.link:
        return Role.LINK
    if word in table.plain or word in table.purpose or table.is_determiner(word):
        return Role.PLAIN
    if word in table.story:
        return Role.VERB
    return Role.EVERYDAY if word in table.everyday else None


def _role(word: str, index: Index) -> Role:
    if listed := _listed_role(word):
        return listed
    if _INFLECTED.fullmatch(word) and word not in words().not_verbs:
        return Role.VERB
    role = _INDEX_ROLES[index.word_role(word)]
    return Role.VERB if role is Role.UNKNOWN and _INFINITIVE.fullmatch(word) else role


def _bind_compounds(pieces: list[Piece]) -> None:
    """ "Passa fio" and "pé de cabra" are names, whatever their words are elsewhere."""
    stems = [stem(piece.word) for piece in pieces]
    for place, pair in enumerate(pairwise(stems)):
        for name in compounds().get(pair, ()):
            if tuple(stems[place : place + len(name)]) == name and not pieces[place].bound:
                _bind(pieces[place : place + len(name)])
                break


def _bind_slang(pieces: list[Piece], index: Index) -> None:
    """So is a name of the synonyms that begins with an ordinary word: "carro de mão"."""
    for place, head in enumerate(pieces[:-1]):
        if head.role not in (Role.EVERYDAY, Role.VERB) or head.bound:
            continue
        name = pieces[place : place + 2 + (pieces[place + 1].role is Role.LINK)]
        if name[-1].measure or name[-1].role is Role.BREAK or not index.word_role(head.word):
            continue
        said = " ".join(piece.word for piece in name)
        product = index.read(said).product
        if product and (product.start, product.end) == (0, len(said)):
            _bind(name)


def _bind(name: list[Piece]) -> None:
    name[0].role = Role.NOUN
    for piece in name[1:]:
        piece.bound = True
        piece.role = Role.LINK if piece.role is Role.LINK else Role.QUALIFIER


def _settle_doubts(pieces: list[Piece]) -> None:
    edge = Piece(BREAK, Role.BREAK, 0, 0)
    padded = [edge, *pieces, edge, edge]
    for before, piece, after, later in zip(padded, pieces, padded[2:], padded[3:], strict=False):
        if piece.bound or after.bound:
            continue
        if piece.word in words().doubtful:
            expected = _expects_noun(before, after, later)
            piece.role = (
                (Role.NOUN if piece.word == "t" else piece.role) if expected else Role.PLAIN
            )
        elif piece.word in words().after_de:
            inside = before.role is Role.NOUN and after.role in NAMING
            piece.role = Role.QUALIFIER if inside or before.word == "de" else piece.role
        elif piece.word == "a" and before.role in NAMING and after.word in words().after_a:
            piece.role = Role.LINK
        elif piece.role is Role.QUALIFIER and _is_verb_place(before, after):
            piece.role = Role.VERB if _INFINITIVE.fullmatch(piece.word) else piece.role


def _is_verb_place(before: Piece, after: Piece) -> bool:
    if before.role not in NAMING and before.word != "de" and after.role is Role.NOUN:
        return True
    return before.word == "para" or (
        before.role is Role.PLAIN and words().is_determiner(after.word)
    )


def _expects_noun(before: Piece, after: Piece, later: Piece) -> bool:
    table = words()
    if table.is_determiner(after.word) or (after.word == "para" and later.word == "#"):
        return False  # "tira o cimento", "passa para 10"
    if after.word == "#r":
        return False
    if after.role is Role.MEASURE and (later.role is Role.NOUN or later.word in table.pointing):
        return False  # "bota 2 cimento"
    introduced = (
        before.role in NAMING or before.role is Role.LINK or before.word in ("tem", "vende")
    )
    described = after.role in (Role.QUALIFIER, Role.NOUN) or after.word in ("de", "tem")
    size = after.measure
    sized = size is not None and bool(size.unit or size.value % 1 or size.value >= _SMALLEST_SIZE)
    return introduced or table.is_determiner(before.word) or described or sized
