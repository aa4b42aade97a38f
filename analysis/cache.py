"""A small cache for what the contrasts of one analysis share, such as a null distribution."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_ENTRIES = 16


class Cache:
    """Keeps the most recently used results. A copy that is sent to a worker starts empty."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[Hashable, tuple[threading.Lock, list[Any]]] = {}

    def __reduce__(self) -> tuple[type["Cache"], tuple[()]]:
        return Cache, ()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the result for `key`, and call `compute` if it is not cached.

        Threads that ask for the same key wait until the first has computed it.
        """
        with self._lock:
            lock, computed = self._entries[key] = self._entries.pop(key, (threading.Lock(), []))
            if len(self._entries) > _ENTRIES:
                del self._entries[next(iter(self._entries))]
        with lock:
            if not computed:
                computed.append(compute())
        result: T = computed[0]
        return result
