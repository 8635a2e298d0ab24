"""What words are to one shop, which is how the reader carries over to goods that it never saw."""

from functools import lru_cache

from agent.reading.pieces import pieces_of, spellings
from catalog.lexicon import BRANDS, stem
from index.engine import Index
from sales.counting import Counting
from units.registry import SPELLINGS

_WORDS_REMEMBERED = 16384
_LONGEST_NAME = 200


class ShopLexicon:
    def __init__(self, index: Index, counting: Counting) -> None:
        self.index = index
        self._counting = counting
        self.role = lru_cache(_WORDS_REMEMBERED)(self._role)

    def _role(self, word: str) -> str:
        own = "brand" if (stem(word),) in BRANDS else self.index.word_role(word) or ""
        return f"-counter{own}" if self.is_counter(word) else own

    def is_counter(self, word: str) -> bool:
        return bool(word) and self._counting.is_counter(spellings().get(word, word))

    def has_noun(self, words: str) -> bool:
        return any(self.role(piece.text).endswith("noun") for piece in pieces_of(words))

    def starts_with_noun(self, words: str) -> bool:
        return self.has_noun(words.partition(" ")[0])

    def is_brand(self, words: str) -> bool:
        return tuple(stem(piece.text) for piece in pieces_of(words)) in BRANDS

    def finds(self, words: str, *, whole: bool = False) -> bool:
        """With `whole`, the rows must confirm every word."""
        result = self.index.search(words[:_LONGEST_NAME])
        return bool(result.hits) and not (whole and result.unconfirmed)

    def takes_counter(self, word: str, following: str) -> bool:
        """Tell "2 caixas de prego" from "2 caixas d'água", and "5 tubo 100" from "5 tubo de cola"."""
        if not following or not self.is_counter(word):
            return False
        unit = SPELLINGS.get(word)
        is_short = len(word.removesuffix("s")) <= len("pct") and word not in ("cx", "kit")
        if is_short or (unit and not unit.singular) or not self.role(word).endswith("noun"):
            return True
        rest = pieces_of(following)
        linked = rest[0].text == "de" and len(rest) > 1
        if not self.role(rest[linked].text).endswith("noun"):
            return False
        together = self.index.search(f"{word} {following}")
        named = stem(spellings().get(word, word))
        return not together.hits or together.hits[0].noun != named or bool(together.unconfirmed)

    def is_size(self, product: str, figure: str) -> bool:
        return self.finds(f"{product} {figure}")
