"""A small cache in memory, for results that several calls or contrasts share."""

import threading
from collections.abc import Callable, Hashable
from typing import Any


class Cache:
    """Keeps the most recently used results. A copy that is sent to a worker starts empty."""

    def __init__(self, size: int = 16) -> None:
        self._size, self._lock = size, threading.Lock()
        self._entries: dict[Hashable, tuple[threading.Lock, list[Any]]] = {}

    def __reduce__(self) -> tuple[type[Cache], tuple[int]]:
        return Cache, (self._size,)

    def get[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the result for `key`, and call `compute` if it is not cached.

        Threads that ask for the same key wait until the first has computed it.
        """
        with self._lock:
            lock, computed = self._entries[key] = self._entries.pop(key, (threading.Lock(), []))
            if len(self._entries) > self._size:
                del self._entries[next(iter(self._entries))]
        with lock:
            if not computed:
                computed.append(compute())
        result: T = computed[0]
        return result
