"""The one pool of threads that all calls share."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import cache

from annograph.core.monitor import check_cancelled

DOWNLOAD_THREADS = 8
"""Downloads wait on the network, so more of them than there are cores can run at once."""


def cores() -> int:
    """Count the cores that this process may use, which on a cluster are fewer than it has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def parallel_map[T, R](
    work: Callable[[T], R], items: Sequence[T], threads: int | None = None
) -> list[R]:
    """Apply `work` to each item, on one thread per core unless `threads` is given.

    The calling thread takes items too, and idle threads of the pool join it. So a nested call
    cannot deadlock, and a short call does not queue behind a long one. After a failure no
    further item is started.
    """
    results: dict[int, R] = {}
    positions, failed = iter(range(len(items))), threading.Event()

    def take_items() -> None:
        try:
            for position in positions:
                if failed.is_set():
                    return
                check_cancelled()
                results[position] = work(items[position])
        except BaseException:
            failed.set()
            raise

    extra = min(threads or cores(), len(items)) - 1
    helpers = [_pool(os.getpid()).submit(copy_context().run, take_items) for _ in range(extra)]
    try:
        take_items()
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
        wait(started)
    for helper in started:
        helper.result()
    return [results[position] for position in range(len(items))]


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """A forked process gets a pool of its own, since it inherits no threads."""
    return ThreadPoolExecutor(max(cores(), DOWNLOAD_THREADS), "annograph")
