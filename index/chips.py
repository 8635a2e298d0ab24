"""A search narrowed by pressed chips. A chip that is a word finds what typing that word finds."""

from collections.abc import Mapping
from dataclasses import replace

from catalog.product import Kind, Product
from index.engine import Index
from index.facets import find_facets, has_option
from index.results import PAGE, Facet, Order, Result

# A figure's chip names its role as well, which typing the figure cannot.
_WORDS = (Kind.VARIETY, Kind.BRAND, Kind.MATERIAL, Kind.COLOUR)
# Each count is a search, and one or two letters match hundreds of kinds and brands.
_MOST_WHILE_TYPING = 12


class ChipSearch:
    def __init__(self, index: Index, text: str, order: Order, *, typing: bool) -> None:
        self._index, self._text, self._order, self._typing = index, text, order, typing
        total = index.search(text, typing=typing).total
        self._is_finished = not typing or index.search(text).total == total

    def narrowed(self, chips: Mapping[Kind, str], offset: int = 0) -> Result:
        if (result := self._typed(chips, offset)) is None:
            result, filters = self._with("", offset), chips
        else:
            filters = {kind: text for kind, text in chips.items() if kind not in _WORDS}
        if not filters:
            return result
        kept = [product for product in result.every_match() if _has_all(product, filters)]
        hits = tuple(kept[offset : offset + PAGE])
        return replace(result, total=len(kept), hits=hits, find_facets=lambda: find_facets(kept))

    def recounted(self, facet: Facet, chips: Mapping[Kind, str]) -> Facet:
        """Give each word the count that pressing it will show."""
        if facet.kind not in _WORDS or facet.kind in chips:
            return facet
        counts = []
        for word, count in facet.options[: None if self._is_finished else _MOST_WHILE_TYPING]:
            pressed = {**chips, facet.kind: word}
            is_typed = self._typed(pressed, 0) is not None
            counts.append((word, self.narrowed(pressed).total if is_typed else count))
        return Facet(facet.kind, tuple(sorted(counts, key=lambda option: -option[1])))

    def _typed(self, chips: Mapping[Kind, str], offset: int) -> Result | None:
        """Search with the chips' words. None if the search reads them as something else."""
        words = " ".join(text for kind, text in chips.items() if kind in _WORDS)
        result = self._with(words, offset)
        return None if words and (not result.total or result.unconfirmed) else result

    def _with(self, words: str, offset: int) -> Result:
        text, typing = self._text, self._typing
        if words and (self._is_finished or not text.strip()):
            text, typing = f"{text} {words}", False
        elif words:  # the unfinished word must stay last
            *finished, last = text.split()
            text = " ".join([*finished, words, last])
        return self._index.search(text, order=self._order, offset=offset, typing=typing)


def _has_all(product: Product, chips: Mapping[Kind, str]) -> bool:
    return all(has_option(product, kind, text) for kind, text in chips.items())
