"""SIGKILL under traffic. BALCAO_TEST_KILLS sets how many times; the default is four."""

import asyncio
import itertools
import os
import random
import re
from collections import Counter, deque
from functools import partial

import aiohttp

from records.offers import Filter
from records.outbox import State
from records.store import Records
from sales.life import Move, Status
from tests.channels.whatsapp.rig import serving, until
from tests.channels.whatsapp.standin import text
from tests.orders.conftest import CLOSE
from tests.sales.samples import TERMS_TOML

KILLS = int(os.environ.get("BALCAO_TEST_KILLS", 4))
SETTINGS = """
[catalog]
file = "produtos.csv"
[whatsapp]
burst_seconds = 0.02
confirm_seconds = 1
"""


class Traffic:
    """Behaves as Meta does: a post without a 200 is made again, and some are made twice anyway."""

    def __init__(self, meta, rng):
        self.meta, self.rng = meta, rng
        self.unacknowledged = deque()
        self.messages = {}
        self.numbers = itertools.count()
        self.events, self.on_event = Counter(), lambda: None
        meta.on_send = self.on_send

    def write(self):
        number = next(self.numbers)
        # The customers change as time goes on, so that none of them meets the pair limit.
        phone = f"55119500{number // 8 + self.rng.randrange(6):05}"
        mark = "zq" + "".join(chr(97 + int(digit)) for digit in str(number))
        item = text(phone, f"{self.rng.choice(['martelo', 'cimento', 'joelho'])} {mark}")
        self.messages[mark] = item
        self.unacknowledged += [partial(self.meta.deliver, item)] * self.rng.choice([1, 1, 1, 2])

    async def post_next(self):
        post = self.unacknowledged.popleft()
        try:
            assert await post() == 200
        except aiohttp.ClientError:
            self.unacknowledged.append(post)

    def on_send(self, sent):
        self.unacknowledged.append(partial(self.meta.report, sent, "sent"))
        self.count("send")

    def count(self, event):
        self.events[event] += 1
        self.on_event()

    async def until_killed(self, process, point):
        """Kill it `delay` seconds after the nth post or send. No delay beats Meta's answer."""
        event, nth, delay = point
        killed = asyncio.Event()

        def kill():
            process.kill()
            killed.set()

        def on_event():
            if self.events[event] == nth:
                self.on_event = lambda: None
                asyncio.get_running_loop().call_later(delay, kill) if delay else kill()

        self.events, self.on_event = Counter(), on_event
        async with asyncio.timeout(120), asyncio.TaskGroup() as group:
            while not killed.is_set():
                if len(self.unacknowledged) < 4:
                    self.write()
                group.create_task(self.post_next())
                self.count("post")
                await asyncio.sleep(self.rng.uniform(0, 0.02))

    async def drain(self, records):
        def is_idle():
            return not (records.inbox.count() or records.outbox.count() or in_flight(records))

        while self.unacknowledged or not is_idle():
            await until(lambda: self.unacknowledged or is_idle())
            if self.unacknowledged:
                await self.post_next()


def kill_point(rng):
    event = rng.choice(["post", "send", "send"])
    return event, rng.randint(1, 15), rng.choice([0, rng.uniform(0, 0.05), rng.uniform(0, 0.05)])


def in_flight(records):
    return records.db.value("SELECT count(*) FROM outbox WHERE state = 'sending'")


async def test_no_acknowledged_message_is_lost_and_none_is_answered_twice(idle_rig):
    meta, folder, points = idle_rig.meta, idle_rig.folder, random.Random(6)
    (folder / "balcao.toml").write_text(SETTINGS, encoding="utf-8")
    traffic = Traffic(meta, random.Random(7))
    for _ in range(KILLS):
        async with serving(meta, folder) as process:
            await traffic.until_killed(process, kill_point(points))
    with Records(folder / "state") as records:
        async with serving(meta, folder):
            await traffic.drain(records)
        offers = list(records.offers.every(Filter()))
        asked = Counter(mark for offer in offers for mark in re.findall(r"zq\w+", offer.question))
        assert asked == dict.fromkeys(traffic.messages, 1)

        sends = Counter(sent.ref for sent in meta.sent)
        assert set(sends.values()) == {1}
        assert set(sends) <= {offer.ref for offer in offers}

        # A kill in the instant before a send is written cannot be told from one just after.
        unsent = [offer for offer in offers if offer.text and offer.ref not in sends]
        listed = {flag.conversation for flag in records.inbox.flagged()}
        for offer in unsent:
            assert records.outbox.status_of(offer.ref) is State.UNKNOWN
            assert offer.conversation in listed
        assert len(unsent) <= 1 + len(sends) / 100
    print(f"{KILLS} kills, {len(asked)} messages, {len(sends)} sent, {len(unsent)} left to staff")


async def test_no_order_is_lost_or_doubled(idle_rig):
    meta, folder, rng = idle_rig.meta, idle_rig.folder, random.Random(8)
    (folder / "balcao.toml").write_text(SETTINGS, encoding="utf-8")
    (folder / "terms.toml").write_text(TERMS_TOML, encoding="utf-8")
    sacks = {f"551195100{number:04}": 10 + number % 50 for number in range(KILLS)}
    yeses = [text(phone, "sim") for phone in sacks]

    async with serving(meta, folder) as process:
        for step, words in enumerate(("{} sacos de cimento", CLOSE), 1):
            for phone, count in sacks.items():
                assert await meta.deliver(text(phone, words.format(count))) == 200
            await until(lambda step=step: len(meta.sent) == step * len(sacks))
        meta.on_send = lambda sent: process.returncode is None and process.kill()
        assert await meta.deliver(*yeses[:2]) == 200
        await process.wait()
    meta.on_send = lambda sent: None
    for last in range(1, KILLS):
        async with serving(meta, folder):
            assert await meta.deliver(*yeses[last - 1 : last + 1]) == 200  # one of them again
            await asyncio.sleep(rng.uniform(0, 0.4))  # killed before, in or after the turn

    with Records(folder / "state") as records:
        async with serving(meta, folder):
            for yes in yeses:
                assert await meta.deliver(yes) == 200
            await until(lambda: not (records.inbox.count() or records.outbox.count()))
        orders = records.orders.listed([Status.PLACED])
        bought = [
            (records.customers.get(it.conversation).phone, it.priced[0].quantity) for it in orders
        ]
        assert sorted(bought) == sorted(sacks.items())
        assert all([step.move for step in it.steps] == [Move.PLACE] for it in orders)
        assert set(Counter(sent.ref for sent in meta.sent).values()) == {1}
        assert records.verify().ok
