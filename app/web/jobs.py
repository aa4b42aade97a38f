"""Work that may outlast a request: it runs in its own thread, and can be watched and cancelled."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any

from annograph.core.errors import CancelledError, UnknownNameError
from annograph.core.monitor import Advance
from annograph.web.limits import MAX_JOBS, BusyError
from annograph.web.messages import Messages, messages

_KEPT_RESULTS = 16
_PATIENCE = 1.5
"""A request waits this many seconds for its job, before it shows the progress."""
_COLLECTION_SECONDS = 30
"""For so long, a result is given to those who waited for it, even if the graph has changed."""


class PendingError(Exception):
    """The job is still running, so the page shows its progress."""

    def __init__(self, job: Job[Any]) -> None:
        self.job = job


class Job[T](Messages):
    def __init__(self, title: str, state: str | None) -> None:
        super().__init__()
        self.id, self.title, self.state = secrets.token_urlsafe(12), title, state
        self.future: Future[T] = Future()
        self.step = "Starting"
        self.share: float | None = None
        """How much of the step is done, if that is known."""
        self._awaited_until = float("inf")

    @contextmanager
    def progress(self, description: str, total: float | None) -> Iterator[Advance]:
        def advance(amount: float) -> None:
            self.share = (self.share or 0) + amount / total if total else None

        self.step, self.share = description, None
        yield advance

    def run(self, work: Callable[[], T]) -> None:
        try:
            with self:
                self.future.set_result(work())
        except BaseException as error:  # noqa: BLE001 (the request that waits raises it again)
            self.future.set_exception(error)
        self._awaited_until = min(self._awaited_until, time.monotonic() + _COLLECTION_SECONDS)

    def result(self) -> T:
        """Wait a moment for the result, and pass on the job's messages to the request."""
        if not self.cancelled and not wait([self.future], _PATIENCE).done:
            raise PendingError(self)
        self._awaited_until = 0
        if self.cancelled:
            raise CancelledError("it was cancelled.")
        messages().take_over(self)
        return self.future.result()

    @property
    def is_awaited(self) -> bool:
        """Whether it is running, or has ended so recently that someone may yet collect it."""
        return time.monotonic() < self._awaited_until

    @property
    def is_reusable(self) -> bool:
        failed = self.cancelled or not self.future.done() or self.future.exception()
        return self.state is not None and not failed


class Jobs:
    """The running jobs and the latest results, each under the key of what was asked."""

    def __init__(self) -> None:
        self._lock, self._slots = threading.Lock(), threading.BoundedSemaphore(MAX_JOBS)
        self._jobs: dict[object, Job[Any]] = {}

    def start[T](self, key: object, title: str, state: str | None, work: Callable[[], T]) -> Job[T]:
        """Return the job that has this key and `state` of the graph, and start it if need be.

        Without a `state`, the result is not used again once it is collected.
        """

        def run() -> None:
            try:
                job.run(work)
            finally:
                self._slots.release()

        with self._lock:
            known = self._jobs.pop(key, None)
            serves = known and (known.is_awaited or (known.is_reusable and known.state == state))
            job = known if known and serves else Job[T](title, state)
            if job is not known:
                self._take_slot()
                threading.Thread(target=run, daemon=True).start()
            self._jobs[key] = job
            self._forget_old()
        return job

    def find(self, job: str) -> Job[Any]:
        for own in list(self._jobs.values()):
            if own.id == job:
                return own
        raise UnknownNameError("that analysis is over.")

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Count work that a request does itself as one of the running jobs."""
        self._take_slot()
        try:
            yield
        finally:
            self._slots.release()

    def cancel_all(self) -> None:
        running = [job for job in list(self._jobs.values()) if not job.future.done()]
        for job in running:
            job.cancel()
        wait([job.future for job in running], 10)

    def _forget_old(self) -> None:
        over = {k: job for k, job in self._jobs.items() if job.future.done() and not job.is_awaited}
        kept = [key for key, job in over.items() if job.is_reusable][-_KEPT_RESULTS:]
        for key in over.keys() - set(kept):
            del self._jobs[key]

    def _take_slot(self) -> None:
        if not self._slots.acquire(blocking=False):
            raise BusyError(
                f"{MAX_JOBS} analyses are running, which is the limit. Try again in a minute."
            )
