"""The messages, progress and cancellation of one call.

Code at any depth calls the functions here. They reach the `Monitor` that the caller has entered,
through a context variable, so calls on other threads are not affected.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Self

from annograph.core.errors import CancelledError
from annograph.core.progress_bars import progress_bar
from annograph.core.syntax import PythonSyntax, Syntax

type Advance = Callable[[float], None]
"""A callback that is told how much more of a job is done."""


class Monitor:
    """Receives the messages and progress of the calls in its ``with`` block, and can cancel them.

    By default messages go to the logger ``annograph``, and a terminal or a notebook shows a
    progress bar. Override `message` and `progress` to send them elsewhere. A monitor sees only
    the calls of the thread or task that entered it.

    Examples
    --------
    >>> class Collector(ag.Monitor):
    ...     def __init__(self):
    ...         self.messages = []
    ...     def message(self, text, level):
    ...         self.messages.append(text)
    >>> with Collector() as monitor:
    ...     table = graph.gene("YNR001C")
    >>> monitor.messages
    ['YNR001C is CIT1 (S000005284).']
    """

    syntax: Syntax = PythonSyntax()
    """How messages write the names of parameters and commands."""

    _cancelled = False

    def __enter__(self) -> Self:
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *_exception: object) -> None:
        _entered.set(_entered.get()[:-1])

    def message(self, text: str, level: int) -> None:
        """Receive a message.

        Parameters
        ----------
        text
            One or more whole sentences.
        level
            ``logging.WARNING`` if it bears on how to read the result, or else ``logging.INFO``.
        """
        logging.getLogger("annograph").log(level, text)

    def progress(self, description: str, total: float | None) -> AbstractContextManager[Advance]:
        """Follow one step of a call.

        Parameters
        ----------
        description
            What the step does, such as "Running giga".
        total
            The amount of work, or None if it is unknown.

        Returns
        -------
        contextlib.AbstractContextManager
            It lasts as long as the step, and gives a function. That is called with each further
            amount of finished work, perhaps from several threads.
        """
        return progress_bar(description, total)

    def cancel(self) -> None:
        """Make the calls raise `CancelledError`, from any thread.

        A call stops at its next step of progress or its next Cypher statement, and a read-only
        query at once. An unfinished write is rolled back.
        """
        self._cancelled = True
        for stop, monitors in list(_stops.items()):
            if self in monitors:
                stop()

    @property
    def cancelled(self) -> bool:
        """Whether `cancel` has been called."""
        return self._cancelled


_entered: ContextVar[tuple[Monitor, ...]] = ContextVar("monitors", default=(Monitor(),))
_stops: dict[Callable[[], None], tuple[Monitor, ...]] = {}
_in_step: ContextVar[bool] = ContextVar("in_step", default=False)


def current_monitor() -> Monitor:
    return _entered.get()[-1]


def inform(text: str) -> None:
    """Tell the user what the call is doing."""
    current_monitor().message(text, logging.INFO)


def warn(text: str) -> None:
    """Tell the user something that they need in order to read the result."""
    current_monitor().message(text, logging.WARNING)


def parameter(name: str | None = None, /, **values: object) -> str:
    """Write a parameter's name, or parameters with values, as the caller's interface takes them."""
    syntax = current_monitor().syntax
    return syntax.parameter(name) if name else syntax.arguments(values)


def command(name: str, /, *operands: str, **values: object) -> str:
    """Write a command as the caller's interface takes it."""
    return current_monitor().syntax.command(name, operands, values)


def check_cancelled() -> None:
    if any(monitor.cancelled for monitor in _entered.get()):
        raise CancelledError("the call was cancelled.")


@contextmanager
def on_cancel(stop: Callable[[], None]) -> Iterator[None]:
    """Within the block, have the thread that cancels the call run `stop`, to end a wait."""
    _stops[stop] = _entered.get()
    try:
        check_cancelled()
        yield
    finally:
        del _stops[stop]
        # What was stopped has failed with an error of its own, which would hide the reason.
        check_cancelled()


def ignore(_amount: float) -> None:
    """Discard progress. This is the default `Advance`."""


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Advance]:
    """Report the progress of a step, unless it is part of a larger step that reports its own."""
    check_cancelled()
    step = nullcontext(ignore) if _in_step.get() else current_monitor().progress(description, total)
    token = _in_step.set(True)
    try:
        with step as report:

            def advance(amount: float) -> None:
                check_cancelled()
                report(amount)

            yield advance
    finally:
        _in_step.reset(token)
