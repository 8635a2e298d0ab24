"""The catalogue as an estimate or a symptom sees it: only rows that confirm every word."""

from dataclasses import dataclass

from agent.turns.scene import Scene
from sales.shortlist import exact_matches


@dataclass(frozen=True, slots=True)
class ShopShelf:
    scene: Scene

    def rows(self, phrase: str) -> frozenset[str]:
        found = exact_matches(self.scene.index, phrase)
        return frozenset() if found.unconfirmed else frozenset(row.sku for row in found.rows)

    def describes(self, word: str) -> bool:
        return self.scene.reader.lexicon.role(word) in ("qualifier", "brand")
