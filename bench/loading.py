"""Times a load in a new process, where no word or figure has been read before."""

import gc
import multiprocessing
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import psutil

from balcao.shop import Shop
from bench.peers import Tantivy
from bench.workload import queries, time_each
from index.engine import Index


class Load(NamedTuple):
    rows: int
    seconds: float  # to read the export and the synonyms, and to index them
    megabytes: float  # of the whole process
    tantivy_seconds: float  # to index the same rows, already read
    search_times: list[float]


def _load(catalog: Path, searches: int) -> Load:
    started = perf_counter()
    shop = Shop.open(catalog=catalog)
    index = Index(shop.loaded.catalog, shop.load_synonyms())
    seconds = perf_counter() - started
    gc.collect()
    megabytes = psutil.Process().memory_info().rss / 1e6
    products = index.catalog.products
    times = time_each({"": index.search}, queries(products, index.synonyms, searches))[""]
    started = perf_counter()
    Tantivy(products)
    return Load(len(products), seconds, megabytes, perf_counter() - started, times)


def loads(catalog: Path, runs: int, searches: int = 1) -> list[Load]:
    """Return that many loads, from the quickest to the slowest."""
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        done = [pool.apply(_load, [catalog, searches]) for _ in range(runs)]
    return sorted(done, key=lambda load: load.seconds)
