"""Compares quality and speed with three peers, and shows growth: `python -m bench.compare`."""

import csv
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
import orjson

from balcao.shop import Shop
from bench.loading import loads
from bench.peers import Fts5, Meilisearch, Tantivy, meilisearch_server
from bench.workload import DEFAULT_CATALOG, percentile, queries, time_each
from index.engine import Index

Finder = Callable[[str], list[str]]
_QUERIES = 5000
_GROWTH = 10
_LOADS = 9


def _engines(index: Index, port: int | None) -> dict[str, Finder]:
    products, synonyms = index.catalog.products, index.synonyms
    engines: dict[str, Finder] = {
        "balcao": lambda text: [product.sku for product in index.search(text).hits],
        "tantivy": Tantivy(products, synonyms),
        "fts5": Fts5(products, synonyms),
    }
    return engines | ({"meilisearch": Meilisearch(port, products, synonyms)} if port else {})


def _mark(case: dict[str, Any], skus: list[str], marks: dict[str, list[bool]]) -> None:
    relevant, is_wrong = set(case["relevant"]), not set(case["wrong_size"]).isdisjoint(skus)
    is_good = bool(relevant.intersection(skus[:1])) if relevant else not skus
    marks["right"].append(is_good and not is_wrong)
    marks["wrong size"] += [is_wrong] if case["wrong_size"] else []
    marks["honest no"] += [] if relevant else [is_good]
    marks["precision"] += [sku in relevant for sku in skus] if relevant else []


def _quality(cases_file: Path, folder: Path, port: int | None) -> None:
    cases = defaultdict(list)
    for case in map(orjson.loads, cases_file.read_bytes().splitlines()):
        cases[case["catalog"]].append(case)
    marks: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for name, group in cases.items():
        for engine, find in _engines(Shop.open(catalog=folder / f"{name}.csv").index, port).items():
            for case in group:
                _mark(case, find(case["query"]), marks[engine])
    click.echo(f"Quality on {sum(map(len, cases.values()))} cases, in percent")
    for engine, figures in marks.items():
        shares = (f"{name} {100 * sum(f) / max(1, len(f)):5.1f}" for name, f in figures.items())
        click.echo(f"  {engine:12} {'  '.join(shares)}")


def _speed(catalog: Path, port: int | None) -> None:
    index = Shop.open(catalog=catalog).index
    products = index.catalog.products
    engines = {**_engines(index, port), "tantivy, no synonyms": Tantivy(products)}
    times = time_each(dict(engines), queries(products, index.synonyms, _QUERIES))
    click.echo(f"Speed on {len(products)} rows and {_QUERIES} queries")
    for name, each in times.items():
        median, ours = percentile(each, 50), percentile(times["balcao"], 50)
        click.echo(
            f"  {name:20} p50 {median:.3f} ms  p99 {percentile(each, 99):.3f} ms"
            f"  {median / ours:.1f} times balcao's median"
        )


def _print_load(catalog: Path) -> None:
    runs = loads(catalog, _LOADS, _QUERIES)
    middle = runs[len(runs) // 2]
    p50, p99 = (percentile(middle.search_times, share) for share in (50, 99))
    click.echo(
        f"  {middle.rows:7} rows  load {middle.seconds:.2f} s"
        f" ({runs[0].seconds:.2f} to {runs[-1].seconds:.2f}; tantivy {middle.tantivy_seconds:.2f})"
        f"  process {middle.megabytes:.0f} MB  p50 {p50:.3f} ms  p99 {p99:.3f} ms"
    )


def _growth(catalog: Path) -> None:
    """Repeat each row with a reference of its own, so that the vocabulary grows too."""
    products = Shop.open(catalog=catalog).loaded.catalog.products
    click.echo(f"Growth: the median of {_LOADS} loads, each in a new process")
    with tempfile.TemporaryDirectory() as folder:
        larger = Path(folder) / "larger.csv"
        with larger.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["sku", "description", "unit", "price", "stock"])
            writer.writerows(
                [
                    f"{copy}-{p.sku}",
                    f"{p.description} Z{copy}Q{at}",
                    p.unit,
                    p.listed_price,
                    p.stock,
                ]
                for copy in range(_GROWTH)
                for at, p in enumerate(products)
            )
        for path in (catalog, larger):
            _print_load(path)


@click.command()
@click.option("--catalog", type=Path, default=DEFAULT_CATALOG, help="The rows to time.")
@click.option("--cases", type=Path, help="Labelled queries, over catalogues in --catalog's folder.")
@click.option("--meilisearch", "program", default="meilisearch", help="The program to start.")
def main(catalog: Path, cases: Path | None, program: str) -> None:
    with ExitStack() as stack:
        found = shutil.which(program)
        if not found:
            click.echo(f"Meilisearch is left out: {program} was not found.")
        port = stack.enter_context(meilisearch_server(found)) if found else None
        if cases:
            _quality(cases, catalog.parent, port)
        _speed(catalog, port)
    _growth(catalog)


if __name__ == "__main__":
    main()
