"""Answering requests in the order in which they came, a few at a time."""

import asyncio
from collections.abc import AsyncIterator

from annograph.core.threads import cores

_LONGEST_TURN = 1.0
"""After this many seconds a request gives up its turn and runs on, so it holds up no other."""


class Turns:
    """Many threads at once would all be slow, since they share the interpreter and the database."""

    def __init__(self) -> None:
        self._free = asyncio.Semaphore(min(cores(), 4) + 1)

    async def __call__(self) -> AsyncIterator[None]:
        await self._free.acquire()
        over = asyncio.get_running_loop().create_future()
        over.add_done_callback(lambda _: self._free.release())
        timer = over.get_loop().call_later(_LONGEST_TURN, over.cancel)
        try:
            yield
        finally:
            timer.cancel()
            over.cancel()
