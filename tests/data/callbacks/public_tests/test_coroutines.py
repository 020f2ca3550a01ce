import asyncio
import inspect
import unittest
from unittest import mock

import pytest
import tasks


def test_run():
    coroutine = tasks.both(1, 2)
    assert inspect.iscoroutine(coroutine)
    assert inspect.iscoroutinefunction(tasks.both)
    assert asyncio.run(coroutine) == [1, 2]


def test_exception():
    with pytest.raises(tasks.Late, match="late"):
        asyncio.run(tasks.fail())


def test_by_hand():
    coroutine = tasks.both(1, 2)
    coroutine.send(None)
    with pytest.raises(StopIteration) as end:
        coroutine.send(None)
    assert end.value.value == [1, 2]


def test_own_loop_in_student_code():
    assert tasks.blocking(mock.AsyncMock(side_effect=lambda key: -key)) == -1


class TestInALoop(unittest.IsolatedAsyncioTestCase):
    async def test_gather(self):
        log = []
        await asyncio.gather(tasks.steps("a", log), tasks.steps("b", log))
        assert log == ["a0", "b0", "a1", "b1"]

    async def test_async_callbacks_overlap(self):
        log = []

        async def fetch(key):
            log.append(key)
            await asyncio.sleep(0.002 * key)
            while len(log) < 2 and key == 1:
                await asyncio.sleep(0.001)
            return -key

        assert await tasks.fetch_all(fetch, [1, 2]) == [-1, -2]

    async def test_exception_of_an_async_callback(self):
        async def fetch(key):
            await asyncio.sleep(0)
            if key == 1:
                raise LookupError(key)
            await asyncio.sleep(0.2)
            raise ValueError(key)

        with pytest.raises(LookupError):
            await tasks.fetch_all(fetch, [1, 2])

    async def test_timeout(self):
        log = []
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(tasks.hang(log), 0.05)
        assert log == ["cleaned up"]

    async def test_async_for(self):
        assert [tick async for tick in tasks.ticks(3)] == [0, 1, 2]

    async def test_queue(self):
        queue = asyncio.Queue()
        consumer = asyncio.create_task(tasks.consume(queue))
        for number in (3, 4):
            await asyncio.sleep(0.001)
            queue.put_nowait(number)
        assert await consumer == 7

    async def test_call_between_awaits(self):
        gate = tasks.Gate()
        waiter = asyncio.create_task(gate.wait())
        await asyncio.sleep(0.001)
        assert not waiter.done()
        gate.open("sesame")
        assert await waiter == "sesame"

    async def test_async_with(self):
        gate = tasks.Gate()
        async with gate as entered:
            raise ValueError
        assert entered is gate

    async def test_patch(self):
        with mock.patch("tasks.price", return_value=4) as price:
            assert await tasks.doubled() == 8
        price.assert_awaited_once()
