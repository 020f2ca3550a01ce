import asyncio

WRONG = False


class Late(Exception):
    pass


async def both(first, second):
    await asyncio.sleep(0)
    return [second, first] if WRONG else [first, second]


async def fail():
    await asyncio.sleep(0.001)
    raise ValueError if WRONG else Late("late")


async def steps(name, log):
    for step in range(2):
        log.append(f"{name}{step}")
        if not WRONG:
            await asyncio.sleep(0)


async def fetch_all(fetch, keys):
    if WRONG:
        return [await fetch(key) for key in reversed(keys)]
    return await asyncio.gather(*map(fetch, keys))


async def hang(log):
    try:
        await asyncio.sleep(600)
    finally:
        log.append(WRONG or "cleaned up")


async def ticks(count):
    for number in range(count + WRONG):
        await asyncio.sleep(0)
        yield number


async def consume(queue):
    return await queue.get() + await queue.get() + WRONG


async def price():
    return 1


async def doubled():
    return 2 * await price() + WRONG


def blocking(fetch):
    return asyncio.run(fetch(1 + WRONG))


class Gate:
    def __init__(self):
        self._opened = asyncio.get_running_loop().create_future()

    def open(self, word):
        self._opened.set_result(WRONG or word)

    async def wait(self):
        return await self._opened

    async def __aenter__(self):
        return WRONG or self

    async def __aexit__(self, *details):
        return True
