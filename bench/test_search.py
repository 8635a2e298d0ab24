"""Search speed as a ratio to tantivy in the same run: `pytest bench`."""

from itertools import cycle

import pytest

from balcao.shop import Shop
from bench.loading import loads
from bench.peers import Tantivy
from bench.workload import DEFAULT_CATALOG, percentile, queries, time_each

# About 1 is usual, as this tantivy has no synonyms. Only a clear loss fails, and noise does not.
CLEAR_LOSS = 2
# About 12 is usual: tantivy is given the rows already read, and only splits them into words.
CLEAR_LOSS_IN_LOADING = 20


@pytest.fixture(scope="module")
def index():
    return Shop.open(catalog=DEFAULT_CATALOG).index


@pytest.fixture(scope="module")
def engines(index):
    return {
        "balcao": lambda text: index.search(text).hits,
        "tantivy": Tantivy(index.catalog.products),
    }


@pytest.fixture(scope="module")
def texts(index):
    return queries(index.catalog.products, index.synonyms, 5000)


def test_the_median_is_no_clear_loss_to_tantivy(engines, texts, capsys):
    times = time_each(engines, texts)
    ratio = percentile(times["balcao"], 50) / percentile(times["tantivy"], 50)
    with capsys.disabled():
        print(f"\n{len(texts)} queries on {DEFAULT_CATALOG.name}, each timed once")
        for name, each in times.items():
            print(f"{name:8} p50 {percentile(each, 50):.3f} ms  p99 {percentile(each, 99):.3f} ms")
        print(f"balcao's median is {ratio:.2f} times tantivy's")
    assert ratio < CLEAR_LOSS


def test_loading_is_no_clear_loss_to_tantivy(capsys):
    runs = loads(DEFAULT_CATALOG, 5)
    ratio = min(run.seconds / run.tantivy_seconds for run in runs)
    with capsys.disabled():
        best = runs[0]
        print(f"\n{best.rows} rows load in {best.seconds:.2f} s at best, {best.megabytes:.0f} MB")
        print(f"that is {ratio:.1f} times tantivy's indexing")
    assert ratio < CLEAR_LOSS_IN_LOADING


@pytest.mark.parametrize("name", ["balcao", "tantivy"])
def test_the_mix(benchmark, engines, texts, name):
    engine, stream = engines[name], cycle(texts)
    benchmark.pedantic(lambda: engine(next(stream)), rounds=len(texts))
    # An engine that found nothing would be quick for the wrong reason.
    assert sum(bool(engine(text)) for text in texts[:200]) > 40
