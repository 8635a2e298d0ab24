"""Where code overrules the tagger: a laid-out quantity stands, and no size is left behind."""

from dataclasses import dataclass, replace

from agent.reading.features import BEGINS, OUTSIDE
from agent.reading.labels import QUANTITIES, Tag
from agent.reading.layout import LaidLine
from agent.reading.pieces import CODE, MARK, UNIT, Piece

_GOODS = (Tag.PRODUCT, Tag.VARIANT, Tag.TARGET, Tag.OPTION)
_LINKS = ("de", "x", "com", "para", "/", "-")
_ENDS_A_PRODUCT = frozenset("(,;?!")


@dataclass(frozen=True, slots=True)
class Tagged:
    laid: LaidLine
    pieces: list[Piece]
    kinds: list[str]
    tags: list[str]

    def has(self, *tags: Tag) -> bool:
        return any(tag.lstrip(BEGINS) in tags for tag in self.tags)

    @property
    def is_item(self) -> bool:
        return self.has(*QUANTITIES) and self.has(*_GOODS)

    def untagged(self) -> "Tagged":
        return replace(self, tags=[OUTSIDE] * len(self.tags))


def repaired(line: Tagged, *, in_list: bool) -> Tagged:
    # Alone, "2 dias de atraso" is no order; the tagger must agree that something is counted.
    if line.laid.amount and (in_list or line.has(*_GOODS)):
        line = _with_laid_quantity(line, in_list=in_list)
    return _with_stray_sizes(line)


def as_item(line: Tagged, start: int = 0) -> Tagged:
    """Tag the line as one product, from that piece up to any aside."""
    tags = list(line.tags)
    while start < len(tags) - 1 and line.pieces[start].text in _LINKS:
        tags[start] = OUTSIDE
        start += 1
    for at in range(start, len(tags)):
        if at > start and line.pieces[at].text in _ENDS_A_PRODUCT:
            break
        tags[at] = Tag.PRODUCT if at > start else BEGINS + Tag.PRODUCT
    return replace(line, tags=tags)


def _with_laid_quantity(line: Tagged, *, in_list: bool) -> Tagged:
    laid, tags = line.laid, list(line.tags)
    words_start = len(laid.text) - len(laid.words)
    first = sum(piece.start < words_start for piece in line.pieces)
    how = next((tag for tag in QUANTITIES if tags[0].lstrip(BEGINS) == tag), None)
    if not in_list and how is None and first < len(tags) and laid.amount.isdigit():
        if not line.kinds[first].endswith("noun") or line.has(*QUANTITIES):
            return line  # "25 soldável" answers a question about size
    for at, piece in enumerate(line.pieces[:first]):
        counts = piece.start < len(laid.amount)
        tags[at] = BEGINS * (not at) + (how or Tag.QUANTITY) if counts else Tag.COUNTER
    line = replace(line, tags=tags)
    counted = [at for at in range(first, len(tags)) if tags[at].lstrip(BEGINS) in QUANTITIES]
    goods = [at for at in range(first, len(tags)) if tags[at].lstrip(BEGINS) in _GOODS]
    if not goods:
        return as_item(line, first)
    if not in_list:
        return line
    # A figure with no product after it is this product's size, and so are words before it.
    for at in range(first, len(tags)):
        stray = (at in counted and at > goods[-1]) or (tags[at] == Tag.COUNTER and at > goods[-1])
        early = at < goods[0] and (line.pieces[at].text not in _LINKS or at > first)
        if (stray and not line.has(Tag.EACH)) or (early and tags[at] != Tag.MORE_ABOUT):
            tags[at] = Tag.MORE_ABOUT if stray else Tag.PRODUCT
    tags[goods[0]] = tags[goods[0]].lstrip(BEGINS)
    return line


def _with_stray_sizes(line: Tagged) -> Tagged:
    """A figure left untagged just after a product is part of it."""
    tags, pieces = list(line.tags), line.pieces
    for at in range(1, len(tags)):
        piece = pieces[at]
        if tags[at] != OUTSIDE or not (piece.is_figure or piece.shape in (UNIT, CODE)):
            continue
        linked = at > 1 and tags[at - 1] == OUTSIDE and pieces[at - 1].text in ("de", "x")
        own = tags[at - 1 - linked].lstrip(BEGINS)
        if own in (Tag.PRODUCT, Tag.VARIANT) and pieces[at - 1 - linked].shape != MARK:
            tags[at - linked : at + 1] = [own] * (1 + linked)
    return replace(line, tags=tags)
