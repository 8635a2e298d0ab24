"""Holds `balcao serve` under a steady stream of webhooks on loopback, beside a bare server.

    python -m bench.whatsapp_load [--rate 200] [--customers 1000] [--seconds 60] [--against DIR]

Posts leave on a fixed schedule and are timed from when they were due, so a stall cannot hide.
The service's processor time is its own process's. The generator's, and how late its posts left,
are printed apart. The exit status is 1 if a target is missed.
"""

import argparse
import asyncio
import gc
import multiprocessing
import random
import shutil
import socket
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass, field
from operator import sub
from pathlib import Path
from unittest.mock import patch

import psutil
from aiohttp import web

from balcao.shop import DEMO, Shop
from tests.channels.whatsapp.rig import serving
from tests.channels.whatsapp.standin import Meta, Sent, signature, text

P99_TARGET_MS = 100
GROWTH_TARGET_MB = 10  # over the second half of the run, after the caches have filled
LAG_TARGET_SECONDS = 5  # a reply's p99, with the burst window: more means that a queue is growing
PEER_SECONDS = 10
DRAIN_SECONDS = 60
WORDINGS = ("tem {}?", "bom dia, quanto tá {}?", "{}", "preciso de 3 {}", "qual o preço de {}")


@dataclass
class Run:
    acknowledged: list[float] = field(default_factory=list)
    refused: int = 0
    replied: list[float] = field(default_factory=list)
    unanswered: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    megabytes: list[float] = field(default_factory=list)
    late: list[float] = field(default_factory=list)  # how long after it was due each post left
    cpu_seconds: float = 0
    generator_seconds: float = 0
    cores_to_others: float = 0


def questions(catalog: Path | None) -> list[str]:
    """Return a question for each product, from a bare noun to most of its name."""
    rng = random.Random(6)
    products = Shop.open(None if catalog else DEMO, catalog=catalog).loaded.catalog.products
    phrases = (" ".join(it.name.lower().split()[: rng.randint(1, 4)]) for it in products)
    return [rng.choice(WORDINGS).format(phrase) for phrase in phrases]


async def stream(
    meta: Meta, options: argparse.Namespace, asked: list[str], seconds: int, drain: float
) -> Run:
    run, rng, start = Run(), random.Random(6), time.monotonic()

    async def post(phone: str, words: str, due: float) -> None:
        run.unanswered[phone].append(due)
        run.late.append(time.monotonic() - due)
        run.refused += await meta.deliver(text(phone, words)) != 200
        run.acknowledged.append(time.monotonic() - due)

    async def report(sent: Sent) -> None:
        for status in ("sent", "delivered", "read")[: options.statuses]:
            await meta.report(sent, status)

    def answered(sent: Sent) -> None:
        run.replied += [sent.at - due for due in run.unanswered.pop(sent.to, [])]
        group.create_task(report(sent))

    async with asyncio.TaskGroup() as group:
        meta.on_send = answered
        for number in range(options.rate * seconds):
            due = start + number / options.rate
            await asyncio.sleep(due - time.monotonic())
            group.create_task(
                post(f"55119{70_000_000 + number % options.customers}", rng.choice(asked), due)
            )
        deadline = time.monotonic() + drain
        while run.unanswered and time.monotonic() < deadline:
            await asyncio.sleep(0.1)
        meta.on_send = lambda _: None
    return run


def bare_server(listener: socket.socket) -> None:
    """The peer: it checks the signature and answers, and stores nothing."""

    async def receive(request: web.Request) -> web.Response:
        signed = signature(await request.read()) == request.headers["X-Hub-Signature-256"]
        return web.Response(status=200 if signed else 403)

    app = web.Application()
    app.router.add_post("/webhook", receive)
    web.run_app(app, sock=listener, access_log=None, print=None)


async def peer_run(meta: Meta, options: argparse.Namespace, asked: list[str]) -> Run:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        peer = multiprocessing.get_context("spawn").Process(target=bare_server, args=(listener,))
        peer.start()
        try:
            meta.webhook_url = f"http://127.0.0.1:{listener.getsockname()[1]}/webhook"
            await meta.post(b"{}")  # returns once the peer is up
            return await stream(meta, options, asked, min(PEER_SECONDS, options.seconds), 0)
        finally:
            peer.kill()


async def watch_memory(process: psutil.Process, megabytes: list[float]) -> None:
    while True:
        megabytes.append(process.memory_info().rss / 2**20)
        await asyncio.sleep(1)


def clocks(service: psutil.Process) -> tuple[float, ...]:
    """Return the wall's seconds, then the processor's: in all, for the service, and for us."""
    times = psutil.cpu_times()
    busy = times.user + times.system + getattr(times, "nice", 0)
    return time.monotonic(), busy, sum(service.cpu_times()[:2]), time.process_time()


def percentile(values: list[float], rank: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]


async def service_run(meta: Meta, options: argparse.Namespace, asked: list[str], code: Path) -> Run:
    """`code` is the checkout that serves, with its own demo shop's rules and this one's export."""
    with tempfile.TemporaryDirectory() as folder:
        shop = Path(shutil.copytree(code / "data" / "demo", Path(folder) / "shop"))
        export = Path(shutil.copy(options.catalog or Shop.open(DEMO).catalog_path, shop))
        environment = meta.environment | {"PYTHONPATH": str(code.resolve())}
        async with serving(meta, shop, "--catalog", str(export), environment=environment) as server:
            await stream(meta, options, asked[::7], 1, DRAIN_SECONDS)  # opens the connections
            meta.sent.clear()
            meta.marks.clear()
            if options.reload:
                asyncio.get_running_loop().call_later(options.seconds / 4, export.touch)
            process, megabytes = psutil.Process(server.pid), []
            before = clocks(process)
            watcher = asyncio.create_task(watch_memory(process, megabytes))
            run = await stream(meta, options, asked, options.seconds, DRAIN_SECONDS)
            watcher.cancel()
            run.megabytes = megabytes
            wall, busy, run.cpu_seconds, run.generator_seconds = map(sub, clocks(process), before)
            run.cores_to_others = max(0, busy - run.cpu_seconds - run.generator_seconds) / wall
    return run


async def measure(options: argparse.Namespace) -> bool:
    asked = questions(options.catalog)
    gc.freeze()  # the generator's own pauses would be charged to the server
    gc.set_threshold(700, 10, 1_000_000)
    other, other_replies = None, 0
    if options.against:
        # Only its cost is wanted, and the stand-in's rules for a send may be newer than it is.
        with patch("tests.channels.whatsapp.standin.check_send", lambda body: None):
            async with Meta() as meta:
                other = await service_run(meta, options, asked, options.against)
        other_replies = len(meta.sent)
    async with Meta() as meta:
        peer = await peer_run(meta, options, asked)
        run = await service_run(meta, options, asked, Path(__file__).parents[1])

    posted, invalid = len(run.acknowledged), len(meta.violations)
    lost = posted - len(run.replied)
    p50, p99 = (percentile(run.acknowledged, rank) * 1000 for rank in (50, 99))
    peer_p99 = percentile(peer.acknowledged, 99) * 1000
    lag, worst_lag = (percentile(run.replied, rank) for rank in (50, 99))
    first, halfway, last = (run.megabytes[at] for at in (0, len(run.megabytes) // 2, -1))
    print(f"messages     {posted} at {options.rate}/s from {options.customers} customers")
    print(f"replies      {len(meta.sent)}; {lost} messages unanswered, {invalid} sends invalid")
    print(f"200 in       p50 {p50:.1f} ms, p99 {p99:.1f} ms; {run.refused} refused")
    print(f"bare server  p99 {peer_p99:.1f} ms (ratio {p99 / peer_p99:.1f})")
    print(f"reply in     p50 {lag:.2f} s, p99 {worst_lag:.2f} s, with the burst window")
    print(f"memory       {first:.0f} MB at the start, {halfway:.0f} halfway, {last:.0f} at the end")
    cost = run.cpu_seconds / len(meta.sent) * 1000
    print(f"processor    {cost:.2f} ms a reply, with {len(meta.marks)} read marks in all")
    own, late = run.generator_seconds / len(meta.sent) * 1000, percentile(run.late, 99) * 1000
    print(f"generator    {own:.2f} ms a reply; its posts left {late:.1f} ms late at p99")
    print(f"others       {run.cores_to_others:.1f} of {psutil.cpu_count()} cores")
    if other:
        its_cost = other.cpu_seconds / other_replies * 1000
        print(f"against      {its_cost:.2f} ms a reply (ratio {cost / its_cost:.2f})")
        its_lag, its_p99 = percentile(other.replied, 99), percentile(other.acknowledged, 99) * 1000
        print(f"             {other_replies} replies, p99 {its_lag:.2f} s; 200 in {its_p99:.0f} ms")
        print(f"             with {other.cores_to_others:.1f} cores to others")
    targets = {
        "every message answered": not (run.refused or lost or invalid),
        f"200 at p99 under {P99_TARGET_MS} ms": p99 < P99_TARGET_MS,
        "memory flat": last - halfway < GROWTH_TARGET_MB,
        f"reply at p99 under {LAG_TARGET_SECONDS} s": worst_lag < LAG_TARGET_SECONDS,
        # A short run drains its backlog in time, and a long one may merge a customer's messages.
        "one core keeps up": cost * options.rate <= 1000,
    }
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED':13}{target}")
    return all(targets.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rate", type=int, default=200, help="messages a second")
    parser.add_argument("--customers", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument(
        "--statuses", type=int, default=1, choices=range(4), help="status webhooks for each reply"
    )
    parser.add_argument("--catalog", type=Path, help="an export, instead of the demo shop")
    parser.add_argument("--reload", action="store_true", help="reload the export during the run")
    parser.add_argument("--against", type=Path, help="another checkout, to put under the same load")
    return 0 if asyncio.run(measure(parser.parse_args())) else 1


if __name__ == "__main__":
    sys.exit(main())
