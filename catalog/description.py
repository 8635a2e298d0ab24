"""Reads the words of a description, each in the light of its neighbours."""

from catalog.families import UNLISTED
from catalog.heading import Heading
from catalog.lexicon import (
    ABBREVIATIONS,
    BRANDS,
    LETTERED_WORDS,
    LINKS,
    OF_WORDS,
    WORKING_NOUNS,
    sense,
)
from catalog.pieces import Piece
from catalog.product import Attribute
from catalog.statements import NOTHING, Statement, WordStatement, noun_statement, word_statement
from catalog.varieties import APART_WORDS, MATERIALS


class Description:
    """What each piece states. Figures wait at `figures_at`, as the words settle their family."""

    def __init__(self, pieces: list[Piece], gaps: list[str], heading: Heading) -> None:
        self.pieces, self.gaps = pieces, gaps
        self.noun, self.heads, self.noun_at = heading
        self.statements = [NOTHING] * len(self.pieces)
        self.materials: tuple[Attribute, ...] = ()
        self.variety = self.brand = ""
        self.is_apart = False
        self.family = UNLISTED  # until the figures are read
        self.figures_at = self._read_words()

    def _read_words(self) -> list[int]:
        """Read the words, and return where the figures and codes are."""
        noun, noun_at, statements = self.noun, self.noun_at, self.statements
        others = []
        link, is_linked = "", False
        for at, piece in enumerate(self.pieces[:-1]):
            kind = piece.kind
            if kind == "word" and at == noun_at:
                statements[at] = noun_statement(piece.written, piece.text, noun)
            elif kind == "word":
                read = piece.usual
                if link or not read:
                    read = word_statement(piece.written, piece.text, noun, link)
                statements[at] = read.said
                if read.may_be_brand or read.material or (at > noun_at and not self.variety):
                    self._note(at, read, is_linked)
            elif kind == "link" or kind == "stop":
                statements[at] = self._small_word(at)
                if kind == "link":
                    link, is_linked = LINKS[piece.text], True
                elif not link and piece.text in OF_WORDS:
                    link = "of"
                continue
            else:
                statements[at] = piece.said
                others.append(at)
            link = ""
        return others

    def _small_word(self, at: int) -> Statement:
        piece = self.pieces[at]
        if len(piece.text) == 1 and self.pieces[at - 1].text in LETTERED_WORDS:  # TIPO E
            is_name = self.pieces[at + 1].kind != "word" or self.gaps[at + 1].strip()
            return Statement(piece.written, (), (piece.text,)) if is_name else piece.said
        if self.noun in ABBREVIATIONS.get(piece.text, ()):  # the D of PNEU D
            return word_statement(piece.written, piece.text, self.noun, "").said
        return piece.said if at else Statement(piece.written)

    def _note(self, at: int, read: WordStatement, is_linked: bool) -> None:
        if read.may_be_brand and not self.brand:
            word = read.said.certain[0]
            brand = BRANDS.get((word, self.pieces[at + 1].root)) or BRANDS.get((word,))
            if brand and (not brand.is_also_word or at < self.noun_at):
                self.brand = brand.name
        if read.material and not is_linked and self._is_own_material(at):
            self.materials += (read.material,)
        if at > self.noun_at and not self.variety:
            if self.noun in APART_WORDS and at - self.noun_at <= 2:
                self.is_apart |= not APART_WORDS[self.noun].isdisjoint(read.said.terms)
            if read.variety and self.pieces[at - 1].kind != "figures":
                self.variety = read.variety

    def _is_own_material(self, at: int) -> bool:
        """It is not on a BROCA MADEIRA, nor after another noun, as in MARTELO CABO MADEIRA."""
        between = self.pieces[self.noun_at + 1 : at][-2:]
        return self.noun not in WORKING_NOUNS and all(
            MATERIALS.issuperset(sense(piece.text).nouns) for piece in between
        )
