"""Reads the figures of a description, in the light of its family and the words around them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from operator import attrgetter

from catalog.description import Description
from catalog.families import SOLE_FAMILIES, UNLISTED, Family, family_of
from catalog.guesses import is_guess, settled
from catalog.lexicon import BRANDS, COUNTED_WORDS, SET_NOUNS, sense
from catalog.pieces import Piece
from catalog.product import Attribute, Kind
from catalog.sizes import LABELS
from catalog.statements import NOTHING, Statement, figures_statement
from units.registry import Dimension
from units.text import fold

_SURE_UNITS = ("mm", "cm", "kg", "ml", "va", "cv")  # no reference ends so
_TERMS = attrgetter("terms")


def _counts(number: str, after: Piece, follows_with: bool) -> bool:
    """Say whether a number counts the next word, as in 4 BICOS and C/3 TRAVA."""
    word = after.text
    if len(word) < 3 or not (follows_with or word[-1] == "s") or (word,) in BRANDS:
        return False
    is_plural = after.root != word
    is_count = len(number) == 1 or after.root in COUNTED_WORDS  # 5 RODAS, whatever the word
    return (is_plural and is_count) or (bool(sense(word).nouns) and (follows_with or is_plural))


def _label(read: Description, at: int, text: str, family: Family) -> str:
    """Return what the words around a number say that it is."""
    if text == "3m" and at < read.noun_at:
        return "reference"
    if not at:
        return ""
    before = read.pieces[at - 1].text
    if len(before) == 1 and "=" in read.gaps[at]:
        return LABELS.get(before + "=", "")
    label = LABELS.get(before, "")
    if label == "reference" and text.endswith(_SURE_UNITS):
        return ""  # NOBREAK NBR 1200VA
    after = read.pieces[at + 1]
    if label == "pack_count" and after.root == read.noun:
        return label  # PCT 100 LIXAS
    is_all_in_one = after.text == "em" and read.pieces[at + 2].text == "1"  # DISCO 7 EM 1
    if text.isdigit() and (is_all_in_one or _counts(text, after, label == "pack_count")):
        return "parts"
    return "" if label == "pack_count" and "cut" in family.traits else label


def _family(read: Description) -> Family:
    kind = read.heads[1] if read.noun in SET_NOUNS and read.heads[1:] else read.noun
    if sole := SOLE_FAMILIES.get((kind,)):
        return sole
    family = family_of(kind, chain.from_iterable(map(_TERMS, read.statements)))
    if family is UNLISTED and read.pieces[1:]:  # CONTRA PINO is a contrapino
        return family_of(kind + read.pieces[read.noun_at + 1].root, ())
    return family


def _read_code(read: Description, at: int, family: Family) -> str:
    """Read the letters that this family puts by a size. Return any figures that they spell."""
    piece = read.pieces[at]
    if piece.kind == "figures":
        unit = "" if read.gaps[at + 1] else family.letters.get(read.pieces[at + 1].text)
        if unit:
            read.statements[at + 1] = NOTHING
        return f"{piece.text} {unit}" if unit else ""  # the D of 110X24D
    if number := family.number_in(piece.text):
        sizes = figures_statement(number, family, "").keys
        read.statements[at] = replace(piece.said, keys=sizes)
    return family.measure_in(piece.text) if piece.kind == "reference" else ""


def _after_its_unit(text: str, unit: str, family: Family) -> Statement:
    """Read the 8 of FUROS 8."""
    if not text.isdigit():
        return figures_statement(text, family, "")
    return replace(figures_statement(f"{text} {unit}", family, ""), spelled=text)


def _measured(attributes: Iterable[Attribute]) -> set[tuple[Kind, Dimension]]:
    return {(kind, m.unit.dimension) for kind, _, m, _ in attributes if m and m.unit}


def coded_keys(description: str, family: Family, stated: Iterable[Attribute]) -> tuple[str, ...]:
    """Return the sizes inside makers' codes and shorthand, unless the row writes others out."""
    folded = fold(description)
    for pattern, sizes in family.coded:
        if code := pattern.search(folded):
            written = _measured(stated)
            coded = (figures_statement(size, family, "") for size in code.expand(sizes).split())
            return tuple(c.keys[0] for c in coded if written.isdisjoint(_measured(c.attributes)))
    return ()


def state_figures(read: Description) -> None:
    family = read.family = _family(read)
    reads_codes = family.letters or family.prefixes
    guesses, has_rivals = [], len(read.figures_at) > 1
    for at in read.figures_at:
        piece = read.pieces[at]
        text = piece.text if piece.kind == "figures" else ""
        if reads_codes:
            text = _read_code(read, at, family) or text
        if text:
            label = _label(read, at, piece.text, family)
            if label == "unit":
                read.statements[at] = _after_its_unit(text, read.pieces[at - 1].text, family)
                continue
            said = read.statements[at] = figures_statement(text, family, label)
            if has_rivals and not label and is_guess(said):
                guesses.append(at)
    for at in guesses:
        read.statements[at] = settled(at, read.statements, read.pieces, read.gaps, family)
