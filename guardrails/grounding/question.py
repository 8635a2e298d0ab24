"""What the customer asked. It picks the subject and may be echoed, but it proves nothing."""

import re
from collections.abc import Collection
from decimal import Decimal
from functools import cached_property

from catalog.lexicon import stem
from guardrails.grounding.clauses import Clause
from guardrails.grounding.lexer import read_pieces
from guardrails.grounding.literals import Literals
from guardrails.grounding.modes import read_clauses
from guardrails.grounding.pieces import Piece, Run
from guardrails.grounding.plain import Plain, plain
from guardrails.grounding.shelf import RowSet, Shelf, narrow, union
from guardrails.grounding.traits import Traits, states
from guardrails.grounding.vocabulary import RANKS, TOPICS, Role

_LONGEST = 2000  # characters; a longer message is a list, whose lines come as evidence
_ROOT = 6  # letters that two forms of a word share: "ilumina" and "iluminação"
_DESCRIBING = (Role.WORD, Role.FIGURE, Role.MONEY)
# No row can bear these out, so "sim" cannot answer a question that holds one.
_UNPROVABLE = (*TOPICS, Role.PROMISE, Role.ONLY, Role.SOLE, Role.NOT, Role.EACH, *RANKS)
_ADVICE = ("lev", "uso", "usar", "serve", "indic", "recomend", "ideal", "melhor", "compro")
_TAGS = (
    "ne", "neh", "certo", "certinho", "correto", "isso", "isso mesmo", "é isso", "verdade",
    "é verdade", "confere", "ta certo", "esta certo",
)  # fmt: skip
_STATING = (Role.COPULA, Role.COSTS)
_OPEN_QUESTIONS = ("qua", "qt", "qn", "onde", "como")


class Question:
    def __init__(self, text: str, shelf: Shelf) -> None:
        self._written = text[:_LONGEST]
        self._cut_short = len(text) > _LONGEST
        self._shelf = shelf

    @cached_property
    def _text(self) -> Plain:
        return plain(self._written)

    @cached_property
    def pieces(self) -> list[Piece]:
        literals = Literals(self._text.text)
        literals.take_money()
        pieces = read_pieces(self._text, literals, self._shelf)
        for at, piece in enumerate(pieces):
            after = pieces[at + 1] if at + 1 < len(pieces) else None
            if piece.role is Role.WORD and not piece.negated:
                piece.rows = self._shelf.meant_by(piece.key)
            elif piece.role is Role.FIGURE and (
                self._counts(piece, after) or _adds(pieces, at) or self._asks_for(pieces, at)
            ):
                piece.role = Role.QUANTITY
            elif piece.amount is not None:
                if at and pieces[at - 1].role is Role.COSTS and not piece.rows:
                    piece.role = Role.MONEY  # "custa 150"
                piece.rows |= self._shelf.priced_at(piece.amount) or self._in_codes(piece)
        return pieces

    def _counts(self, number: Piece, after: Piece | None) -> bool:
        if number.amount is None or after is None:
            return False
        named = self._shelf.with_noun(after.key) or self._shelf.counted_by(after.key)
        return after.role in (Role.EACH, Role.SOLD_BY) or (after.role is Role.WORD and bool(named))

    def _asks_for(self, pieces: list[Piece], at: int) -> bool:
        """Whether this is the 300 of "tem 300 de tela?"."""
        if not 0 < at < len(pieces) - 2 or pieces[at].amount is None or pieces[at].rows:
            return False
        framed = pieces[at - 1].role is Role.HAVE and pieces[at + 1].key in ("de", "do", "da")
        return framed and bool(self._shelf.with_noun(pieces[at + 2].key))

    def _in_codes(self, number: Piece) -> RowSet:
        """A customer says "bucha 6" for the S6."""
        code = re.compile(rf"[a-z]{{1,2}}{re.escape(number.key)}")
        wanted = number.role is Role.FIGURE and not number.rows
        return self._shelf.having(lambda t: any(map(code.fullmatch, t.words))) if wanted else 0

    @cached_property
    def clauses(self) -> list[Clause]:
        return read_clauses(self.pieces)

    @cached_property
    def terms(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.role in _DESCRIBING]

    @cached_property
    def quantities(self) -> set[Decimal]:
        numbers = (piece for piece in self.pieces if piece.role in (Role.FIGURE, Role.QUANTITY))
        return {piece.amount for piece in numbers if piece.amount}

    @cached_property
    def wanted(self) -> Decimal:
        """The largest quantity asked for, or zero."""
        counted = (piece.amount for piece in self.pieces if piece.role is Role.QUANTITY)
        return max(filter(None, counted), default=Decimal(0))

    @cached_property
    def order(self) -> list[tuple[Decimal, RowSet]]:
        """Each quantity asked for, with the rows that the words after it fit best."""
        lines: list[tuple[Decimal, list[RowSet]]] = []
        for piece in self.pieces:
            if piece.role is Role.QUANTITY and piece.amount:
                lines.append((piece.amount, []))
            elif lines and piece.role in _DESCRIBING:
                lines[-1][1].append(piece.rows)
        everything = self._shelf.everything
        return [(count, narrow(everything, terms + lines[0][1][:1])) for count, terms in lines]

    @cached_property
    def subject(self) -> RowSet:
        """The rows that fit best; what is said first outranks the premise that follows."""
        parts: list[list[RowSet]] = [[]]
        for piece in self.pieces:
            if piece.role is Role.AND and parts[-1]:
                parts.append([])
            elif piece.role in _DESCRIBING and piece.rows:
                parts[-1].append(piece.rows)
        everything = self._shelf.everything
        return (
            union(narrow(everything, part + parts[0][:1]) for part in parts if part) or everything
        )

    @cached_property
    def _run(self) -> Run:
        return Run(pieces=self.pieces)

    def find(self, roles: Collection[Role]) -> Piece | None:
        return self._run.find(roles)

    def has(self, *roles: Role) -> bool:
        return self.find(roles) is not None

    def on_offer(self) -> RowSet:
        """The rows that "temos" is true of. With no stock tracked, it only says what is sold."""
        shelf = self._shelf
        untracked = shelf.stock_unknown == shelf.everything
        if untracked and not self.has(Role.IN_STOCK, Role.STOCK, Role.QUANTITY):
            return shelf.everything
        return shelf.in_stock

    @cached_property
    def seeks_advice(self) -> bool:
        keys = [piece.key for piece in self.pieces]
        return "qual" in keys and any(key.startswith(_ADVICE) for key in keys)

    @cached_property
    def _roots(self) -> set[str]:
        asked = " ".join(rows.query for rows in self._shelf.evidence.searches)
        words = re.findall(r"[a-z\d]+", f"{self._text.text} {plain(asked).text}")
        return {stem(word)[:_ROOT] for word in words}

    def said(self, piece: Piece) -> bool:
        if piece.role is Role.MONEY:
            return any(term.amount == piece.amount for term in self.terms)
        if not piece.measures:
            root = stem(piece.key)[:_ROOT]
            return root in self._roots or any(term.key == piece.key for term in self.terms)
        mine = [measure for asked in self.pieces for measure in asked.measures]
        return all(any(states(m, said) or states(said, m) for m in mine) for said in piece.measures)

    @cached_property
    def seeks_confirmation(self) -> bool:
        """Whether the customer states something of a product, with "né" or with no mark at all."""
        ending = [piece.key for piece in self.pieces[-3:]]
        if any(key in _TAGS for key in ending) and "so" not in ending:  # "era só isso"
            return True
        if any(map(is_price, self.terms)) and not self.has(Role.HAVE):
            return True
        verb = self.find(_STATING)
        if verb is None or self.has(Role.INQUIRE, Role.ASK, Role.HAVE):
            return False
        subject = (p for p in self.pieces if p.start < verb.start)
        valued = any(term.start > verb.start for term in self.terms)
        return valued and any(piece.rows or piece.role is Role.ANAPHOR for piece in subject)

    @cached_property
    def expects_yes_or_no(self) -> bool:
        if self.seeks_confirmation:
            return True
        if any(piece.key.startswith(_OPEN_QUESTIONS) for piece in self.pieces):
            return False
        requests = self.has(Role.INQUIRE, Role.PERSON) and not self.has(*TOPICS, Role.PROMISE)
        opens = bool(self.pieces) and self.pieces[0].role in (*TOPICS, Role.COPULA)
        opens = opens or any(p.role is Role.PROMISE and " " not in p.key for p in self.pieces)
        return ("?" in self._text.text or opens) and not requests

    @cached_property
    def asks_for_a_promise(self) -> bool:
        return "?" in self._text.text and self.has(Role.PROMISE) and self.expects_yes_or_no

    @cached_property
    def about_a_feature(self) -> bool:
        """Whether "tem" asks what a product has ("a serra tem disco?"), and not the shop."""
        have = self.find([Role.HAVE])
        if have is None or not any(term.start > have.start for term in self.terms):
            return False
        before = (piece for piece in self.pieces if piece.start < have.start)
        return any(piece.role is Role.ANAPHOR or piece.rows for piece in before)

    def confirming(self, having_only: bool = False) -> list[RowSet]:
        """For each thing asked about, the rows that bear out all that was said of it."""
        clauses, start = self.clauses, 0
        have = self.find([Role.HAVE])
        if having_only and have:
            # "Temos" answers only the sentence that asked for it, without the story before.
            asked = {clause.sentence for clause in clauses if clause.has(Role.HAVE)}
            chosen = [clause for clause in clauses if clause.sentence in asked]
            clauses = chosen if any(clause.terms for clause in chosen) else clauses
            follows = any(term.start > have.start for clause in chosen for term in clause.terms)
            start = have.start if follows and not self.about_a_feature else 0
        things = [0 if self._cut_short else self._shelf.everything]
        for clause in clauses:
            pieces = [p for p in clause.pieces if p.role in _DESCRIBING or p.role in _UNPROVABLE]
            pieces = [piece for piece in pieces if piece.start >= start]
            if clause.joined and pieces and not things[-1] & pieces[0].rows and having_only:
                things.append(self._shelf.family(things[-1]))
            for piece in pieces:
                things[-1] &= piece.rows
        return things

    def refuted(self) -> bool:
        """Whether the subject's own record contradicts something that was asked."""
        wrong = [term for term in self.terms if not term.rows & self.subject]
        return any(contradicts(self._shelf, self.subject, term) for term in wrong)


def is_price(term: Piece) -> bool:
    """Customers leave out the R$, so two decimals that are no row's measure are a price too."""
    return term.role is Role.MONEY or (term.amount is not None and term.key[-3:-2] == ",")


def _adds(pieces: list[Piece], at: int) -> bool:
    """Whether this is the 2 of "6 rejuntes cinza e 2 do branco"."""
    if not 0 < at < len(pieces) - 1 or pieces[at].amount is None:
        return False
    listed = pieces[at - 1].key in ("e", ",", "mais", "+") and pieces[at + 1].key in (
        "do",
        "da",
        "de",
    )
    return listed and any(piece.role is Role.QUANTITY for piece in pieces[:at])


def contradicts(shelf: Shelf, rows: RowSet, term: Piece) -> bool:
    """Whether every one of the rows states something that excludes the term."""

    def excludes(traits: Traits) -> bool:
        if term.measures:
            return any(map(traits.excludes_measure, term.measures))
        return traits.excludes_word(term.key)

    if term.role is Role.MONEY:
        return not shelf.priced_at(term.amount, rows) and not rows & shelf.unpriced
    return rows != 0 and not term.negated and shelf.having(excludes, rows) == rows
