"""Groups pieces into clauses, at marks, conjunctions and changes of subject."""

from collections.abc import Iterator
from dataclasses import dataclass

from guardrails.grounding.pieces import Piece, Run
from guardrails.grounding.plain import EMOJI, LINE, NOD, PARAGRAPH
from guardrails.grounding.tags import Tag
from guardrails.grounding.vocabulary import RANKS, TERMS, Role

LINE_ENDS = (LINE, PARAGRAPH)
_SENTENCE_ENDS = (".", "!", "?", EMOJI, NOD, *LINE_ENDS)
_SEPARATORS = (Role.BREAK, Role.AND, Role.BUT, Role.THAN)
_CUTTING = frozenset({*_SEPARATORS, Role.NOT, Role.BULLET})
_OPENERS = frozenset({"com", "mais", "quanto", "que"})
_REPORTING = (Role.INQUIRE, Role.CAN_INQUIRE, Role.SILENT)


class Mode(Tag):
    STATE: "Mode"
    ASK: "Mode"  # a question, or an offer to find out
    DENY: "Mode"  # "não achei X"
    SILENT: "Mode"  # "o cadastro não informa X"
    CONTRAST: "Mode"  # "não 110"


@dataclass(slots=True, eq=False)
class Clause(Run):
    opener: str  # the mark or conjunction before it; empty at the start of a sentence
    sentence: int
    line: int
    closer: str = ""
    joined: bool = False  # by "e", "ou" or "nem"
    listed: bool = False  # on a bulleted line
    numbered: bool = False
    ends_line: bool = False
    fresh: bool = False  # the first after a blank line
    mode: Mode = Mode.STATE
    in_question: bool = False
    conditional: bool = False  # in a sentence with "se quiser"
    inquiring: bool = False  # goes on with the "se ..." of the clause before

    @property
    def terms(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.role in TERMS]

    @property
    def stated_terms(self) -> list[Piece]:
        return [p for p in self.pieces if p.rows and p.role in TERMS and not p.echo]

    @property
    def telling(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.role is not Role.FREE]

    @property
    def lead(self) -> list[Piece]:
        """The telling pieces before the first term."""
        first = self.find(TERMS)
        return self.before(first) if first else self.telling


def _opens_clause(last: Piece, piece: Piece, after: Piece) -> bool:
    """Whether a new subject or a new statement begins here with no mark before it."""
    if piece.role is Role.NOT:
        return last.role in (*TERMS, Role.MONEY) and after.role in (*TERMS, Role.OF)
    if piece.key not in _OPENERS:
        return False
    if piece.key == "que" and last.role in _REPORTING:
        return True  # "pode confirmar que é bivolt" states it
    if piece.key == "que" and after.role in (Role.COPULA, Role.COSTS):
        return last.role in (*TERMS, Role.ANAPHOR)
    return after.role is Role.ARTICLE and last.role in (*TERMS, *RANKS, Role.DIFFERENCE)


def _next_clause(last: Clause, mark: Piece) -> Clause:
    new_line, ends = mark.key in LINE_ENDS, mark.key in _SENTENCE_ENDS
    at_start = ends or not (last.pieces or last.opener)
    return Clause(
        "" if at_start else mark.key,
        last.sentence + ends,
        last.line + new_line,
        joined=mark.role is Role.AND and not at_start,
        listed=last.listed and not new_line,
        fresh=mark.key == PARAGRAPH or (last.fresh and not last.pieces),
        pieces=[mark] if mark.role is Role.NOT else [],
    )


def cut_clauses(pieces: list[Piece]) -> Iterator[Clause]:
    clause, end = Clause("", 0, 0), Piece(Role.BREAK, LINE, 0, 0)
    for piece, after in zip(pieces, [*pieces[1:], end], strict=False):
        if piece.role not in _CUTTING and piece.key not in _OPENERS:
            clause.pieces.append(piece)
            continue
        if piece.key == "nem" and not clause.pieces and not clause.opener:
            piece.role = Role.NOT_FOUND  # "Nem a cor nem o peso constam"
        if piece.role is Role.BUT and piece.key.endswith(" sim") and after.role is Role.BREAK:
            piece.role = Role.YES  # "não diz, mas sim."
        opens = clause.pieces and _opens_clause(clause.pieces[-1], piece, after)
        if piece.role in _SEPARATORS or opens:
            if clause.pieces:
                clause.closer, clause.ends_line = piece.key, after.key in LINE_ENDS
                yield clause
            clause = _next_clause(clause, piece)
        elif piece.role is Role.BULLET:
            clause.listed, clause.numbered = True, piece.key[0].isdigit()
        else:
            clause.pieces.append(piece)
    if clause.pieces:
        yield clause
