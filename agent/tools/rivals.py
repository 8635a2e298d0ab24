"""Rows that could stand in a line's place: the same goods in the same sizes."""

from collections.abc import Collection

from agent.conversation.context import Context
from agent.turns.scene import Scene
from catalog.product import Kind, Product
from index.engine import Index

# Without these, the cheapest cement would be the 1 kg bag.
AMOUNTS = (Kind.MASS, Kind.VOLUME, Kind.LENGTH)


def _are_alike(one: Product, other: Product) -> bool:
    """Rows of one noun are alike unless they state another size or colour."""
    ours, theirs = (
        {(it.kind, it.text) for it in row.attributes if it.measure or it.kind is Kind.COLOUR}
        for row in (one, other)
    )
    shared = {kind for kind, _ in ours} & {kind for kind, _ in theirs}
    return one.noun == other.noun and not any(kind in shared for kind, _ in ours ^ theirs)


def rival_of(code: str, scene: Scene, context: Context) -> int | None:
    """Return the one line that differs from this row only by maker, grade or price."""
    row = scene.index.product(code)
    own = [scene.index.product(line.sku or line.assumed_sku) for line in context.lines]
    if row is None or row in own:
        return None
    places = [at for at, it in enumerate(own) if it and _are_alike(it, row)]
    return places[0] if len(places) == 1 else None


def in_its_sizes(
    phrase: str, row: Product, index: Index, kinds: Collection[Kind] = tuple(Kind)
) -> str:
    """Add the row's sizes to the words for it."""
    for size in (fact.text for fact in row.attributes if fact.measure and fact.kind in kinds):
        narrower = index.refine(phrase, size)
        matches = index.search(narrower).every_match()
        phrase = narrower if any(match.sku == row.sku for match in matches) else phrase
    return phrase
