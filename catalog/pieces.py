"""Cuts a product's description into pieces. A catalogue repeats them, so each is made once."""

import re
from dataclasses import dataclass
from functools import lru_cache

from catalog.lexicon import LINKS, STOP_WORDS, stem
from catalog.names import tidy_name
from catalog.statements import NOTHING, Statement, WordStatement, code_statement, usual_statement
from units import grammar
from units.scanner import plain_word
from units.text import fold

# On a row, PRO is a product line.
_WORD_KINDS = dict.fromkeys(STOP_WORDS, "stop") | dict.fromkeys(LINKS.keys() - {"pro"}, "link")
_SLASHED_LINKS = "|".join(link for link in LINKS if link.endswith("/"))
_SPLITTER = re.compile(f"(?={grammar.PIECE_START})({_SLASHED_LINKS}|{grammar.ANY_PIECE})", re.ASCII)
_STARRED = re.compile(r"(?<=\d)\*(?=\d)")  # PREGO 17*21
_REMEMBERED = 65536


@dataclass(slots=True, eq=False)
class Piece:
    """One word, code or run of figures. Rows share it, so it knows nothing of its neighbours."""

    kind: str  # "word", "link", "stop", "figures", "grade", "reference" or "code"
    text: str  # folded
    written: str
    root: str
    said: Statement = NOTHING  # unless the row's noun, its family or a link changes it
    usual: WordStatement | None = None  # for a word that reads alike after any noun


END = Piece("end", "", "", "")


def _made(kind: str, text: str, written: str) -> Piece:
    if kind == "word":
        return Piece(kind, text, written, stem(text), NOTHING, usual_statement(written, text))
    if kind == "figures":
        return Piece(kind, text, written, text)
    if kind in ("link", "stop"):
        is_letter = len(text) == 1 and text not in "eao"
        said = Statement(written if is_letter else written.lower())
        return Piece(kind, text, written, text, said)
    return Piece(kind, text, written, text, code_statement(written, text, kind == "grade"))


@lru_cache(maxsize=_REMEMBERED)
def _piece(matched: str) -> Piece:
    """Make the piece that this folded text is when it is written in capitals."""
    if matched.isdigit() and len(matched) <= grammar.LONGEST_NUMBER:
        return Piece("figures", matched, matched, matched)
    alone = grammar.PIECE.fullmatch(matched)
    # What only its neighbours made a piece, such as the N° of N°8, is a word.
    kind, text = (alone and alone.lastgroup) or "word", matched
    if kind not in ("word", "figures"):
        text = plain_word(matched)
    if kind in ("word", "short"):
        kind = _WORD_KINDS.get(text, "word")
    return _made(kind, text, matched.upper())


_rewritten = lru_cache(maxsize=_REMEMBERED)(_made)


def _as_written(description: str, pieces: list[Piece], gaps: list[str]) -> None:
    """Give back the accents and small letters that folding took."""
    start = 0
    for at, piece in enumerate(pieces):
        gap_start, start = start, start + len(gaps[at])
        end = start + len(piece.written)
        gaps[at], written = description[gap_start:start], description[start:end]
        if piece.kind in ("link", "stop") or written.upper() != piece.written:
            pieces[at] = _rewritten(piece.kind, piece.text, written)
        start = end
    gaps[-1] = description[start:]


def cut(description: str) -> tuple[list[Piece], list[str]]:
    """Return the pieces, then END, and the punctuation or space before each of them."""
    folded = fold(description)
    if ". " in folded:
        folded = grammar.GAPPED_DOT.sub(" ", folded)
    if "*" in folded:
        folded = _STARRED.sub("x", folded)
    parts = _SPLITTER.split(folded)
    pieces, gaps = [*map(_piece, parts[1::2])], parts[::2]
    if description != folded.upper():
        _as_written(description, pieces, gaps)
    pieces.append(END)
    return pieces, gaps


def join_pieces(pieces: list[Piece], gaps: list[str], spellings: list[str]) -> str:
    """Put each piece's spelling in its place, keeping the punctuation between them."""
    parts = gaps * 2
    parts[::2], parts[1::2] = gaps, spellings
    for at in range(1, len(gaps)) if "" in gaps[1:-1] or "." in "".join(gaps) else ():
        gap, last, last_spelled = gaps[at], pieces[at - 1], spellings[at - 1]
        if not gap and len(pieces[at].text) > 2 and len(last_spelled) > 2:
            parts[2 * at] = " "
        elif gap[:1] == "." and last.kind == "word" and len(last_spelled) > len(last.written):
            parts[2 * at] = " " + gap[1:]  # the abbreviation's dot goes with it
    return tidy_name("".join(parts))
