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

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives. Threads that want the same key wait for the first to make it."""
        with self._lock:
            lock, made = self._entries[key] = self._entries.pop(key, (threading.Lock(), []))
            if len(self._entries) > _ENTRIES:
                del self._entries[next(iter(self._entries))]
        with lock:
            if not made:
                made.append(make())
        result: T = made[0]
        return result
