"""The one pool of threads that all calls share."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import cache
from itertools import chain, islice

from annograph.core.monitor import check_cancelled

DOWNLOAD_THREADS = 8
"""Downloads wait on the network, so more of them than there are cores can run at once."""


def cores() -> int:
    """Count the cores that this process may use, which on a cluster are fewer than it has."""
    return os.process_cpu_count() or 1


def parallel_map[T, R](
    work: Callable[[T], R], items: Sequence[T], threads: int | None = None
) -> list[R]:
    """Apply `work` to each item, on one thread per core unless `threads` is given.

    The calling thread takes items too, and idle threads of the pool join it. So a nested call
    cannot deadlock, and a short call does not queue behind a long one. After a failure no
    further item is started.

    The first item is always the calling thread's, and only that one may use its transaction.
    Ctrl-C closes that transaction, which no other thread may then be using.
    """
    results: dict[int, R] = {}
    positions, failed = iter(range(len(items))), threading.Event()
    first = list(islice(positions, 1))

    def take_items(*own: int) -> None:
        try:
            for position in chain(own, positions):
                if failed.is_set():
                    return
                check_cancelled()
                results[position] = work(items[position])
        except BaseException:
            failed.set()
            raise

    extra = min(threads or cores(), len(items)) - 1
    pool, helpers = _pool(os.getpid()), list[Future[None]]()
    try:
        helpers.extend(pool.submit(copy_context().run, take_items) for _ in range(extra))
        take_items(*first)
    except BaseException:
        failed.set()
        raise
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
