"""The catalogue, the queries and the timers that the benchmarks share."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter, process_time

from balcao.shop import DEMO
from catalog.lexicon import SPELLINGS
from catalog.product import Product
from index.synonym_file import Synonym

_REAL = Path(__file__).resolve().parents[2] / "shared" / "catalogs" / "electrical.csv"
DEFAULT_CATALOG = _REAL if _REAL.exists() else DEMO / "catalog.csv"
# Out of every twenty queries.
MIX = {"plain": 9, "typo": 4, "broad": 2, "slang": 2, "absent size": 2, "absent product": 1}

Engine = Callable[[str], object]


def _typo(word: str, dice: random.Random) -> str:
    at = dice.randrange(1, len(word) - 1)
    dropped, swapped = (
        word[:at] + word[at + 1 :],
        word[:at] + word[at + 1] + word[at] + word[at + 2 :],
    )
    return dice.choice([dropped, swapped, word[:at] + dice.choice("aeiosr") + word[at + 1 :]])


def _query(kind: str, product: Product, slang: str, dice: random.Random) -> str:
    noun = SPELLINGS.get(product.noun, product.noun)
    words = [
        SPELLINGS[word] for word in product.words if word in SPELLINGS and word != product.noun
    ]
    sizes = [attribute.text for attribute in product.attributes if attribute.measure]
    parts = [noun, *words[: dice.randint(0, 2)], *sizes[: dice.randint(1, 2)]]
    if kind == "typo":
        longest = max(range(len(parts)), key=lambda at: len(parts[at]) * parts[at].isalpha())
        parts[longest] = _typo(parts[longest], dice) if len(parts[longest]) > 4 else parts[longest]
    return {
        "broad": noun,
        "slang": slang,
        "absent size": f"{noun} de {dice.randrange(301, 999, 2)}mm",
        "absent product": f"{dice.choice(['piano', 'sofá', 'patinete', 'aquário'])} {parts[-1]}",
    }.get(kind, " ".join(parts))


def queries(products: Sequence[Product], synonyms: Sequence[Synonym], count: int) -> list[str]:
    """Return a seeded mix. Only broad words repeat much, as they do at a counter."""
    dice = random.Random(7)
    kinds = dice.choices(list(MIX), list(MIX.values()), k=count)
    return [_query(kind, dice.choice(products), dice.choice(synonyms).said, dice) for kind in kinds]


def time_each(engines: dict[str, Engine], texts: Sequence[str]) -> dict[str, list[float]]:
    """Return each engine's sorted times in ms. They take turns, so that noise hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in engines}
    for start in range(0, len(texts), 100):
        for name, engine in engines.items():
            for text in texts[start : start + 100]:
                started = perf_counter()
                engine(text)
                times[name].append((perf_counter() - started) * 1000)
    return {name: sorted(each) for name, each in times.items()}


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    """Return the processor's time for one call."""
    started = process_time()
    work(*arguments)
    return (process_time() - started) * 1000


def percentile(times: Sequence[float], share: int) -> float:
    return times[len(times) * share // 100]
