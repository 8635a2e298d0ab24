import asyncio
import threading
from contextlib import closing, contextmanager, nullcontext

import pytest

from channels.delivery.pacing.turn_threads import TurnThreads


async def no_hurry():
    pass


async def test_built_in_turns_go_one_at_a_time(monkeypatch):
    monkeypatch.setattr("channels.delivery.pacing.turn_threads.HEAD_START_SECONDS", 30)
    second = threading.Event()
    with closing(TurnThreads(no_hurry, nullcontext, uses_model=False)) as threads:
        turns = threads.run(lambda: second.wait(0.05)), threads.run(second.set)
        overlapped, _ = await asyncio.gather(*turns)
    assert not overlapped


async def test_a_slow_turn_is_overtaken():
    second = threading.Event()
    with closing(TurnThreads(no_hurry, nullcontext, uses_model=False)) as threads:
        turns = threads.run(lambda: second.wait(30)), threads.run(second.set)
        overtaken, _ = await asyncio.gather(*turns)
    assert overtaken


async def test_turns_taken_before_a_slow_one_do_not_wait_for_it():
    released = threading.Event()
    with closing(TurnThreads(no_hurry, nullcontext, uses_model=False)) as threads:
        quick, failing, slow = (
            asyncio.create_task(threads.run(turn))
            for turn in (lambda: "done", lambda: 1 / 0, lambda: released.wait(30))
        )
        assert await quick == "done"
        with pytest.raises(ZeroDivisionError):
            await failing
        released.set()
        assert await slow


async def test_turns_whose_shared_commit_fails_all_fail(monkeypatch):
    monkeypatch.setattr("channels.delivery.pacing.relay.STAND_BY_SECONDS", 30)

    @contextmanager
    def lost():
        yield
        raise OSError("the disk is full")

    with closing(TurnThreads(no_hurry, lost, uses_model=False)) as threads:
        outcomes = await asyncio.gather(threads.run(int), threads.run(str), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [OSError, OSError]
