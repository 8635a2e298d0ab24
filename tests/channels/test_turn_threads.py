import asyncio
import threading
from contextlib import closing

from channels.delivery.turn_threads import TurnThreads


async def no_hurry():
    pass


async def test_built_in_turns_go_one_at_a_time(monkeypatch):
    monkeypatch.setattr("channels.delivery.turn_threads.HEAD_START_SECONDS", 30)
    second = threading.Event()
    with closing(TurnThreads(no_hurry, uses_model=False)) as threads:
        turns = threads.run(lambda: second.wait(0.05)), threads.run(second.set)
        overlapped, _ = await asyncio.gather(*turns)
    assert not overlapped


async def test_a_slow_turn_is_overtaken():
    second = threading.Event()
    with closing(TurnThreads(no_hurry, uses_model=False)) as threads:
        turns = threads.run(lambda: second.wait(30)), threads.run(second.set)
        overtaken, _ = await asyncio.gather(*turns)
    assert overtaken
