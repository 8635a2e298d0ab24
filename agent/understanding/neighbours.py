"""Roles that depend on the words around: compound names, and verbs that look like products."""

from itertools import pairwise
from weakref import WeakKeyDictionary

from agent.understanding.pieces import INFINITIVE, NAMING, Piece, Role
from agent.understanding.vocabulary import BREAK, compounds, words
from catalog.lexicon import split_words, stem
from index.engine import Index

_SLANG: WeakKeyDictionary[Index, set[tuple[str, ...]]] = WeakKeyDictionary()
_SMALLEST_SIZE = 20  # "bota 2" adds two, and "bota 42" is a boot


def settle_roles(pieces: list[Piece], index: Index) -> None:
    _bind_compounds(pieces)
    _bind_slang(pieces, index)
    _settle_doubts(pieces)
    _settle_commands(pieces, index)


def _bind_compounds(pieces: list[Piece]) -> None:
    """ "Passa fio" and "pé de cabra" are names, whatever their words are elsewhere."""
    stems = [stem(piece.word) for piece in pieces]
    for place, pair in enumerate(pairwise(stems)):
        for name in compounds().get(pair, ()):
            if tuple(stems[place : place + len(name)]) == name and not pieces[place].bound:
                _bind(pieces[place : place + len(name)])
                break


def _bind_slang(pieces: list[Piece], index: Index) -> None:
    """So is a name of the synonyms that holds an ordinary word: "carro de mão"."""
    for place, head in enumerate(pieces[:-1]):
        name = pieces[place : place + 2 + (pieces[place + 1].role is Role.LINK)]
        if head.bound or name[-1].measure or name[-1].role is Role.BREAK:
            continue
        ordinary = head.role in (Role.EVERYDAY, Role.VERB) or head.word == "numero"
        odd = head.role is Role.UNKNOWN or (head.role in NAMING and name[-1].role is Role.EVERYDAY)
        if not (odd or (ordinary and index.word_role(head.word))):
            continue
        if (stem(head.word), stem(name[-1].word)) in _two_word_slang(index):
            _bind(name)


def _two_word_slang(index: Index) -> set[tuple[str, ...]]:
    """The stems of those synonyms, without the link between them."""
    if index not in _SLANG:
        names = (split_words(pair.said) for pair in index.synonyms if " " in pair.said)
        pairs = (n for n in names if len(n) == 2 or (len(n) == 3 and n[1] in words().link))
        _SLANG[index] = {(stem(name[0]), stem(name[-1])) for name in pairs}
    return _SLANG[index]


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
            piece.role = Role.VERB if INFINITIVE.fullmatch(piece.word) else piece.role


def _settle_commands(pieces: list[Piece], index: Index) -> None:
    """ "Bota cimento" is an order and "bota borracha" a boot: the catalogue tells which."""
    table = words()
    for place, (piece, after) in enumerate(pairwise(pieces)):
        if piece.word not in table.commands or after.role is not Role.NOUN or after.bound:
            continue
        before = pieces[place - 1] if place else after
        counted = before.word == "#" and place == 1
        if counted or table.is_determiner(before.word) or before.word in ("tem", "vende", "de"):
            continue
        result = index.search(f"{piece.word} {after.word}")
        if result.unconfirmed or not result.total:
            piece.role = Role.PLAIN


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
    if (
        after.word == "#r"
        or before.word == "me"
        or (after.word == "ai" and before.role is Role.BREAK)
    ):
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
