"""Times webhooks on a year of records, during a lookup, an erasure and a retention run.

    python -m bench.records_year [--turns 300000] [--rate 12] [--seconds 30]

Each is compared with an empty shop in the same run. It writes over a gigabyte in a temporary
folder, and removes it. The exit status is 1 if a target is missed.
"""

import argparse
import asyncio
import gc
import itertools
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from balcao.shop import DEMO
from bench import year
from bench.whatsapp_load import Run, percentile, questions, stream
from records.store import FILE_NAME, Records
from tests.channels.whatsapp.rig import serving
from tests.channels.whatsapp.standin import PASSWORD, Meta

TARGET_RATIO = 3
LOOKUP_PAUSE_SECONDS = 0.5
RETENTION = "\n[records]\nkeep_words_days = 90\nkeep_offers_days = 180\n"

# Does its nth piece of work on a shop, whose page is at the given address.
Job = Callable[[Meta, Path, str, int], Awaitable[None]]


async def look_up(meta: Meta, _shop: Path, page_url: str, number: int) -> None:
    """In turn: a regular, someone who seldom writes, and a stranger."""
    customer = (number % year.REGULARS, year.REGULARS + number, year.CUSTOMERS)[number % 3]
    if not number:
        login = {"name": "bench", "password": PASSWORD}
        async with meta.session.post(f"{page_url}/api/login", json=login) as response:
            cookies = "; ".join(f"{name}={it.value}" for name, it in response.cookies.items())
        meta.session.headers["Cookie"] = cookies
    url = f"{page_url}/api/shown?q={year.phone(customer)}"
    async with meta.session.get(url, raise_for_status=True) as response:
        await response.read()
    await asyncio.sleep(LOOKUP_PAUSE_SECONDS)


async def erase(_meta: Meta, shop: Path, _page_url: str, number: int) -> None:
    """Erase a regular with the real command."""
    command = ("records", "erase", year.phone(number), "--yes", "--state", str(shop / "state"))
    quiet = dict.fromkeys(("stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "balcao", *command, cwd=shop, **quiet
    )
    _, errors = await process.communicate()
    assert process.returncode == 0, errors


async def phase(
    options: argparse.Namespace, asked: list[str], shop: Path, job: Job | None = None
) -> tuple[Run, list[float]]:
    """Return the run from the server's start, and how long each piece of the job took."""
    took: list[float] = []
    async with Meta() as meta, serving(meta, shop) as server:
        load = asyncio.create_task(stream(meta, options, asked, options.seconds))
        for number in itertools.count():
            if job is None or load.done():
                break
            started = time.monotonic()
            await job(meta, shop, server.page_url, number)
            took.append(time.monotonic() - started)
        return await load, took


def offers_left(state: Path) -> int:
    with Records(state) as records:
        return int(records.db.value("SELECT count(*) FROM entries WHERE kind = 'offer'"))


async def measure(options: argparse.Namespace, folder: Path) -> bool:
    asked = questions(None)
    empty, full = (Path(shutil.copytree(DEMO, folder / name)) for name in ("empty", "year"))
    year.fill(full / "state", options.turns, asked)
    os.sync()
    print(f"{options.turns} turns, {(full / 'state' / FILE_NAME).stat().st_size / 1e9:.2f} GB")
    gc.freeze()  # the generator's own pauses would be charged to the server
    run = partial(phase, options, asked)
    runs = {"empty shop": await run(empty), "year": await run(full)}
    runs["year, lookups"] = await run(full, look_up)
    runs["year, erasures"] = await run(full, erase)
    with (full / "balcao.toml").open("a", encoding="utf-8") as settings:
        settings.write(RETENTION)
    before = offers_left(full / "state")
    runs["year, retention"] = await run(full)
    removed = before + len(runs["year, retention"][0].replied) - offers_left(full / "state")

    base, met = percentile(runs["empty shop"][0].acknowledged, 99), removed > 0
    for name, (result, took) in runs.items():
        times = result.acknowledged
        p50, p99 = percentile(times, 50), percentile(times, 99)
        lost = len(times) - len(result.replied)
        good = p99 <= TARGET_RATIO * base and not (result.refused or lost)
        met &= good
        work = f"; {len(took)} done, the longest in {max(took):.1f} s" if took else ""
        print(
            f"{'met' if good else 'MISSED':7}{name:16} 200 at p50 {p50 * 1000:.1f} ms, "
            f"p99 {p99 * 1000:.1f} ms ({p99 / base:.1f}×), worst {max(times) * 1000:.0f} ms; "
            f"{result.refused} refused, {lost} unanswered{work}"
        )
    print(f"Retention removed about {removed} offers meanwhile.")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--turns", type=int, default=300_000)
    parser.add_argument("--rate", type=int, default=12, help="messages a second")
    parser.add_argument("--seconds", type=int, default=30, help="of each phase")
    parser.set_defaults(customers=1000, statuses=1)
    with tempfile.TemporaryDirectory() as folder:
        return 0 if asyncio.run(measure(parser.parse_args(), Path(folder))) else 1


if __name__ == "__main__":
    sys.exit(main())
