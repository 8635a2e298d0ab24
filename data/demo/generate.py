"""Write the synthetic demo catalogue from tables/ (see docs/vocabulary.md for their notation).

Every draw is seeded by what it is about, so editing one family leaves the others' rows alone.
"""

import csv
import io
import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
TABLES = HERE / "tables"
SEED = "balcão"
ROWS = 13_312
HEADER = (
    "Código",
    "Descrição",
    "Unidade",
    "Preço de custo",
    "Preço de venda",
    "Estoque",
    "Marca",
    "Categoria",
    "Código de barras",
)
LARGE_FAMILY = 40  # only families with more rows than this are thinned to reach ROWS
BULK_UNITS = {"M", "M2", "M3", "ML", "KG", "TON"}  # their stock may be fractional

AXIS = re.compile(r"\{(.*?)\}")
WORDING = re.compile(r"<(.*?)>")
OPTION = re.compile(r"(?P<text>.*?)(?:=(?P<factor>[\d.]+))?(?:@(?P<unit>.+))?")
WORD = re.compile(r"\b[A-Z]+\b")
METRIC_SIZE = re.compile(r"(?<=\d)(?=(?:MM|CM|KG|ML)\b)")


def read_table(path: Path, width: int) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if line and not line.startswith("#")]
    return [row + [""] * (width - len(row)) for row in rows]


def read_spellings(name: str) -> dict[str, list[str]]:
    return {word: others.split(", ") for word, others in read_table(TABLES / name, 2)}


LISTS = {f"${name}": options for name, options in read_table(TABLES / "lists.tsv", 2)}
SHORTHAND = read_spellings("shorthand.tsv")
UNIT_SPELLINGS = read_spellings("units.tsv")


class Option(NamedTuple):
    text: str
    factor: float
    unit: str


@dataclass(frozen=True)
class Item:
    """A product as it truly is, before the shop's staff type it in."""

    name: str
    brand: str
    unit: str
    price: float
    category: str
    everyday: bool

    def dice(self, purpose: str) -> Random:
        return Random(f"{SEED}|{purpose}|{self.name}|{self.brand}")


def read_axis(axis: str) -> list[Option]:
    """Read `a|b=1.5|c=2@GL`, or `a|b|c *4` for prices that grow evenly to four times the first."""
    listed, _, spread = LISTS.get(axis, axis).partition(" *")
    cells = listed.split("|")
    step = float(spread or 1) ** (1 / max(len(cells) - 1, 1))
    options = []
    for position, cell in enumerate(cells):
        parts = OPTION.fullmatch(cell)
        assert parts, "the pattern matches any text"
        factor = float(parts["factor"] or step**position)
        options.append(Option(parts["text"], factor, parts["unit"] or ""))
    return options


def fill(template: str, options: tuple[Option, ...], turn: int) -> str:
    """Put the options in their braces. Wordings take turns, so that each of them occurs."""

    def wording(match: re.Match[str]) -> str:
        wordings = match[1].split("|")
        return wordings[turn % len(wordings)]

    texts = (option.text for option in options)
    return WORDING.sub(wording, AXIS.sub(lambda _: next(texts), template))


def expand(family: list[str], category: str) -> Iterator[Item]:
    template, unit, price, brands, everyday = family
    axes = [read_axis(axis) for axis in AXIS.findall(template)]
    for first_turn, brand in enumerate(LISTS.get(brands, brands).split(", ")):
        # One level for all of a brand's sizes keeps the bigger size the dearer one.
        level = Random(f"{SEED}|{template}|{brand}").uniform(0.92, 1.12) if brand else 1
        for turn, options in enumerate(itertools.product(*axes), first_turn):
            yield Item(
                name=fill(template, options, turn),
                brand=brand,
                unit=next((option.unit for option in options if option.unit), unit),
                price=float(price) * level * math.prod(option.factor for option in options),
                category=category,
                everyday=bool(everyday),
            )


def assortment() -> list[Item]:
    """Return exactly ROWS items. As in any shop, the long ranges have holes."""
    kept: list[Item] = []
    optional: list[Item] = []
    for path in sorted((TABLES / "families").glob("*.tsv")):
        for family in read_table(path, 5):
            items = list(expand(family, path.stem.replace("_", " ").upper()))
            thinned = len(items) > LARGE_FAMILY and not items[0].everyday
            (optional if thinned else kept).extend(items)
    if not len(kept) <= ROWS <= len(kept) + len(optional):
        raise ValueError(f"The tables give {len(kept)} to {len(kept + optional)} rows, not {ROWS}.")
    optional.sort(key=lambda item: item.dice("carried").random())
    return kept + optional[: ROWS - len(kept)]


def typed_description(item: Item) -> str:
    dice = item.dice("description")
    haste = dice.choice((0, 0.4, 0.9))

    def shorten(match: re.Match[str]) -> str:
        spellings = SHORTHAND.get(match[0])
        return dice.choice(spellings) if spellings and dice.random() < haste else match[0]

    text = WORD.sub(shorten, item.name)
    if dice.random() < 0.12:
        text = METRIC_SIZE.sub(" ", text)
    if item.brand and item.brand not in text:
        text += dice.choice((" ", " ", " ", " - ")) + item.brand
    return text


def typed_unit(item: Item) -> str:
    dice = item.dice("unit")
    if item.everyday or dice.random() < 0.85:
        return item.unit
    return dice.choice(UNIT_SPELLINGS.get(item.unit, [item.unit]))


def decimal_comma(amount: float) -> str:
    return f"{amount:.2f}".replace(".", ",")


def shelf_price(price: float) -> float:
    if price >= 20:
        return math.floor(price) + 0.9
    return round(price, 1 if price >= 2 else 2)


def typed_price(item: Item) -> str:
    dice = item.dice("price")
    if not item.everyday and dice.random() < 0.07:
        return dice.choice(("", "", "0,00"))
    return decimal_comma(shelf_price(item.price))


def typed_stock(item: Item) -> str:
    dice = item.dice("stock")
    if dice.random() < (0.03 if item.everyday else 0.22):
        return dice.choices(("0", "", "-2"), weights=(70, 29, 1))[0]
    depth = (900 if item.everyday else 150) / math.sqrt(item.price + 1)
    stock = 1 + depth * dice.uniform(0.1, 1)
    fractional = item.unit in BULK_UNITS and dice.random() < 0.4
    return decimal_comma(round(stock * 2) / 2) if fractional else str(round(stock))


def barcode(item: Item) -> str:
    """Return an EAN-13 with Brazil's prefix. Loose, unbranded goods have none."""
    dice = item.dice("barcode")
    if not item.brand or dice.random() < 0.1:
        return ""
    digits = f"789{dice.randrange(10**9):09d}"
    weighted = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(digits))
    return f"{digits}{-weighted % 10}"


def free_code(item: Item, taken: dict[str, Item]) -> str:
    dice = item.dice("code")
    while (code := f"{dice.randrange(1, 400_000):06d}") in taken:
        pass
    return code


def export_row(code: str, item: Item) -> tuple[str, ...]:
    cost = decimal_comma(item.price * item.dice("cost").uniform(0.55, 0.75))
    typed = (typed_description(item), typed_unit(item), cost, typed_price(item), typed_stock(item))
    return (code, *typed, item.brand, item.category, barcode(item))


def render() -> str:
    """Return the text of catalog.csv."""
    coded: dict[str, Item] = {}
    for item in assortment():
        coded[free_code(item, coded)] = item
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";", lineterminator="\n")
    writer.writerow(HEADER)
    writer.writerows(export_row(code, coded[code]) for code in sorted(coded))
    return text.getvalue()


if __name__ == "__main__":
    (HERE / "catalog.csv").write_text(render(), encoding="utf-8", newline="\n")
