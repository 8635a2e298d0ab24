"""Rows that could stand in a line's place: the same goods in the same sizes."""

from collections.abc import Collection

from agent.conversation.context import Context, Subject
from agent.resolving.targets import code_of, holds, terms
from agent.turns.scene import Scene
from catalog.product import Kind, Product
from index.engine import Index
from index.results import Order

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


def rival_of(subject: Subject, scene: Scene, context: Context) -> int | None:
    """Return the one line that differs from the row in view only by maker, grade or price."""
    row, noun = scene.index.product(subject.focus), terms(subject.phrase)[:1]
    own = [scene.index.product(code_of(line)) for line in context.lines]
    if row is None or row in own:
        return None
    places = [
        at
        for at, (line, it) in enumerate(zip(context.lines, own, strict=True))
        if it and terms(line.phrase)[:1] == noun
        if subject.order is Order.CHEAPEST or _are_alike(it, row)
    ]
    return places[0] if len(places) == 1 else None


def in_its_sizes(
    phrase: str, row: Product, index: Index, kinds: Collection[Kind] = tuple(Kind)
) -> str:
    """Add the row's sizes to the words for it."""
    for size in (fact.text for fact in row.attributes if fact.measure and fact.kind in kinds):
        refined = index.refine(phrase, size)  # in which "6 m" would replace the 25 of "cano 25"
        narrower = refined if holds(refined, phrase) else f"{phrase} {size}"
        matches = index.search(narrower).every_match()
        phrase = narrower if any(match.sku == row.sku for match in matches) else phrase
    return phrase
