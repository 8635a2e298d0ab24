"""A start's and a turn's CPU time beside another checkout's: `python -m bench.two_releases DIR`."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from training.corpus import read_examples

HERE = Path(__file__).parents[1]
RUNS = 3
CUSTOMERS = 200

# Only the public API, which every release has.
TIMED = """
import json, sys
from time import process_time
from balcao import Balcao

messages, customers, times = json.load(sys.stdin), int(sys.argv[2]), []
with Balcao(state=sys.argv[1]) as shop:
    for number, message in enumerate(["tem joelho de 25?", *messages]):
        shop.ask(message, conversation=str(number % customers))
        times.append(process_time())
print(json.dumps([times[0], *(after - before for before, after in zip(times, times[1:]))]))
"""


class Costs(NamedTuple):
    start: float  # seconds, from the interpreter's start to the first reply
    median_turn: float
    mean_turn: float

    def __str__(self) -> str:
        turn = f"median {self.median_turn * 1000:.2f} ms, mean {self.mean_turn * 1000:.2f} ms"
        return f"start {self.start:.2f} s, a turn's {turn}"


def costs(checkout: Path, messages: list[str], bytecode: str) -> Costs:
    # An installed package is compiled once, and not at every start.
    compiled = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
    with TemporaryDirectory() as state:
        printed = subprocess.check_output(
            [sys.executable, "-c", TIMED, state, str(CUSTOMERS)],
            input=json.dumps(messages).encode(),
            cwd=checkout,
            env={**os.environ, **compiled, "PYTHONPATH": str(checkout.resolve())},
        )
    start, *turns = json.loads(printed)
    return Costs(start, median(turns), mean(turns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="another checkout")
    checkouts = (HERE, parser.parse_args().other)
    messages = [example.text for example in read_examples(sealed=True)]
    # Side by side, so that both meet the machine in the same state. The first run compiles.
    with TemporaryDirectory() as bytecode, ThreadPoolExecutor(len(checkouts)) as pool:
        timed = partial(costs, messages=messages, bytecode=bytecode)
        runs = [list(pool.map(timed, checkouts)) for _ in range(1 + RUNS)][1:]
    ours, theirs = (
        Costs(*map(median, zip(*each, strict=True))) for each in zip(*runs, strict=True)
    )
    print(f"this checkout: {ours}\nthe other:     {theirs}")
    ratios = (ours.median_turn / theirs.median_turn, ours.mean_turn / theirs.mean_turn)
    print(f"start {ours.start - theirs.start:+.2f} s")
    print("a turn's median {:.2f} times the other's, and its mean {:.2f}".format(*ratios))


if __name__ == "__main__":
    main()
