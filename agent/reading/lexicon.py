"""What words are to one shop, which is how the reader carries over to goods that it never saw."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from agent.reading.pieces import pieces_of, spellings
from agent.reading.senses import NEVER_GOODS, sense_of
from catalog.lexicon import BRANDS, FILLERS, stem
from catalog.tables import read_table, split_list
from index.engine import Index
from index.results import Candidates, Result
from sales.counting import Counting
from units.registry import SPELLINGS
from units.text import fold

_WORDS_REMEMBERED = 16384
_LONGEST_NAME = 200
_SHORTEST_BARCODE = 8
# A short code may be a quantity or a size, unless it is said to be a code.
_CODE = re.compile(
    r"\b(?:c[oó]d(?:igo)?|sku|ref|ean)\b[ .:]*([\w./-]*\w)|(?:^|(?<=do ))(\d{5,})(?=\??$)", re.I
)
_SETS = tuple(map(stem, ("jogo", "kit", "conjunto")))  # a set of drill bits is no drill bit


@cache
def first_names() -> frozenset[str]:
    rows = read_table("reader/first_names.tsv", 1)
    return frozenset(name for (names,) in rows for name in split_list(names))


class ShopLexicon:
    def __init__(self, index: Index, counting: Counting) -> None:
        self.index = index
        self._counting = counting
        self.is_counter = lru_cache(_WORDS_REMEMBERED)(self._is_counter)
        self.role = lru_cache(_WORDS_REMEMBERED)(self._role)

    def search(self, words: str) -> Result:
        return self.index.search(words[:_LONGEST_NAME])

    def _role(self, word: str) -> str:
        if sense_of(word) in NEVER_GOODS:  # an ERP's MAS is no reason to read "mas" as massa
            return ""
        is_brand = (stem(word),) in BRANDS
        if word in first_names() and not (is_brand or self.index.holds_word(stem(word))):
            return ""
        own = "brand" if is_brand else self.index.word_role(word) or ""
        return f"-counter{own}" if self.is_counter(word) else own

    def roles_beside(self, names: Iterable[str]) -> Callable[[str], str]:
        """Return `role`, for which the first word of each name is a noun too."""
        heads = {stem(piece.text) for name in names for piece in pieces_of(name)[:1]}

        def role(word: str) -> str:
            own = self.role(word)
            is_head = word not in FILLERS and stem(word) in heads and not self.is_counter(word)
            return "noun" if is_head else own

        return role if heads else self.role

    def _is_counter(self, word: str) -> bool:
        word = fold(word)
        return bool(word) and self._counting.is_counter(spellings().get(word, word))

    def is_of_lists(self, word: str) -> bool:
        """Whether any customer's list may hold the word, whatever their language."""
        is_listed = len(word) > 2 and self.index.holds_word(stem(word))
        return is_listed or word in FILLERS or self.is_counter(word)

    def has_noun(self, words: str) -> bool:
        pieces = (piece for word in words.split() for piece in pieces_of(word))
        return any(self.role(piece.text).endswith("noun") for piece in pieces)

    def only_describes(self, words: str) -> bool:
        """Whether the words open with a size, a pack or a brand, or are only kinds."""
        pieces = pieces_of(words)
        if not pieces or pieces[0].is_figure or self.is_counter(pieces[0].text):
            return True
        if self.role(pieces[0].text) == "brand":
            return True
        return not any(piece.is_figure or self.role(piece.text) == "noun" for piece in pieces)

    def starts_with_noun(self, words: str) -> bool:
        return self.has_noun(words.partition(" ")[0])

    def names_a_product(self, words: str) -> bool:
        """Like `starts_with_noun`, and also true of a name of two words such as "veda rosca"."""
        if self.starts_with_noun(words):
            return True
        query = self._matches(words).query
        product = query.product if query else None
        is_compound = bool(product and product.start == 0 and " " in words[: product.end])
        return is_compound and self.finds(words)

    def is_brand(self, words: str) -> bool:
        return tuple(stem(piece.text) for piece in pieces_of(words)) in BRANDS

    def without_brands(self, words: str) -> str:
        return " ".join(word for word in words.split() if not self.is_brand(word))

    def finds(self, words: str, *, whole: bool = False) -> bool:
        """With `whole`, the rows must confirm every word."""
        found = self._matches(words)
        return bool(found.total) and not (whole and found.unconfirmed)

    def count(self, words: str) -> int:
        return self._matches(words).total

    def _matches(self, words: str) -> Candidates:
        """Unlike a search, this ranks no rows and looks for no near ones."""
        return self.index.matches(words[:_LONGEST_NAME], 0)

    def opens_a_name(self, words: str) -> bool:
        """Whether a row confirms every word, and its name begins with the first."""
        first = fold(words.replace("-", " ").partition(" ")[0])
        if first in FILLERS or self.is_counter(first) or not self.is_of_lists(first):
            return False
        rows = self.search(words).hits if self.finds(words, whole=True) else ()
        return any(fold(row.name).startswith(f"{first} ") for row in rows[:1])

    def confirms(self, phrase: str, words: str) -> bool:
        """Whether the phrase has rows, and they state those of its words."""
        if not self.finds(phrase):
            return False
        result = self.search(phrase)
        silent = {piece.text for piece in pieces_of(" ".join(result.unconfirmed))} - FILLERS
        return silent.isdisjoint(piece.text for piece in pieces_of(words))

    def takes_counter(self, word: str, following: str) -> bool:
        """Tell "2 caixas de prego" from "2 caixas d'água", and "tubo de cola" from "tubo 100"."""
        if not following or not self.is_counter(word):
            return False
        word = spellings().get(word, word)
        if stem(word) in _SETS:
            return False
        unit = SPELLINGS.get(word)
        if (unit and not unit.singular) or word in ("unidade", "peca"):
            return True
        if not self.role(word).endswith("noun"):
            return True
        together = self.search(f"{word} {following}")
        if any(row.noun == stem(word) for row in together.hits[:1]):
            return bool(together.unconfirmed) and self._names_goods(following)
        return self._names_goods(following) or self.finds(following)

    def _names_goods(self, words: str) -> bool:
        return self.starts_with_noun(words.removeprefix("de ").strip())

    def codes_in(self, text: str) -> list[tuple[int, int]]:
        """Return where the text gives a row's code, with the word that announces it."""
        said = _CODE.finditer(text)
        return [code.span() for code in said if self.finds(f"cod {code[1] or code[2]}", whole=True)]

    def is_code(self, words: str) -> bool:
        is_barcode = len(words) >= _SHORTEST_BARCODE and words.isdecimal()
        return is_barcode or (len(words) > 2 and self.index.product(words) is not None)
