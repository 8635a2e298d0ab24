"""How many lines of a photographed list are read right: `python -m bench.ocr`.

The lists are printed from the demo catalogue's names, and then turned, blurred and compressed.
"""

import random
import re
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from time import perf_counter

import click
from rapidfuzz import fuzz

from balcao.shop import DEMO, Shop
from channels.files.lists import list_in
from channels.files.worker import open_file
from tests.channels.files.made import LETTERHEAD, pdf, photo
from units.text import fold

LINES = 10
# Degrees, and the blur's radius in pixels. The letters are 22 pixels high.
SPOILT = ((0, 0.0), (3, 1.2), (-7, 1.8), (92, 1.2), (4, 2.4), (-2, 3.0))
FATES = ("right", "asked", "wrong words", "wrong figure", "lost")


def figures(line):
    return re.findall(r"\d+(?:[.,/]\d+)*", line)


def fate(line, found):
    """A line is right if its figures are the same, and its letters nine tenths so."""
    read = {it: fuzz.ratio(fold(line), fold(it)) for it in (*found.lines, *found.doubtful)}
    nearest = max(read, key=read.get, default="")
    if read.get(nearest, 0) < 60:
        return "lost"
    if nearest in found.doubtful:
        return "asked"
    if figures(nearest) != figures(line):
        # With no quantity before it, a line is asked about by the quote.
        return "asked" if figures(nearest) == figures(line)[1:] else "wrong figure"
    return "right" if read[nearest] >= 90 else "wrong words"


def printed(items, as_table):
    size = {"pagesize": (595, 440)}
    if not as_table:
        return pdf([*LETTERHEAD, *(f"{count} un {name}" for count, name in items)], **size)
    rows = [[at, name, count, "un"] for at, (count, name) in enumerate(items, 1)]
    return pdf(LETTERHEAD, [["Item", "Descrição", "Qtd", "Un"], *rows], **size)


@click.command()
@click.option("--lists", default=2, help="For each way of spoiling; every other one is a table.")
@click.option("--seed", default=0)
def main(lists, seed):
    chance = random.Random(seed)
    with (
        tempfile.TemporaryDirectory() as state,
        closing(Shop.open(DEMO, state=Path(state))) as shop,
    ):
        names = [row.name for row in shop.index.catalog.products if len(row.name) < 50]
        click.echo(f"| Turned | Blur | {' | '.join(FATES)} | Seconds a list |")
        for degrees, blur in SPOILT:
            fates, started = Counter(), perf_counter()
            for number in range(lists):
                items = [(chance.randint(1, 120), name) for name in chance.sample(names, LINES)]
                picture = photo(printed(items, number % 2), degrees=degrees, blur=blur)
                found = list_in(open_file(picture, 1, ocr=True), shop.assistant.lexicon)
                fates.update(fate(f"{count} un {name}", found) for count, name in items)
            counts = " | ".join(str(fates[name]) for name in FATES)
            seconds = (perf_counter() - started) / lists
            click.echo(f"| {degrees}° | {blur} | {counts} | {seconds:.1f} |")


if __name__ == "__main__":
    main()
