"""Ctrl-C ends a command with the exit code 130 and no traceback, wherever it arrives.

It raises KeyboardInterrupt as usual, so that the command cleans up. But a library that is
interrupted may raise another error in its place, and Python discards one raised in a finaliser.
"""

import _thread
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

_EXIT_CODE = 128 + signal.SIGINT


@contextmanager
def ending_on_ctrl_c() -> Iterator[None]:
    """Run a whole command. The process must end after the block."""
    # A shell's background job ignores Ctrl-C.
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed = False

    def interrupt(*_: object) -> NoReturn:
        nonlocal pressed
        pressed, sys.unraisablehook = True, _repeat_if_discarded
        raise KeyboardInterrupt

    try:
        try:
            signal.signal(signal.SIGINT, interrupt)
            yield
        finally:
            # What remains is waiting for threads, and nothing is left to catch an exception.
            signal.signal(signal.SIGINT, lambda *_: os._exit(_EXIT_CODE))
    except BaseException:
        if not pressed:
            raise
    if pressed:
        sys.exit(_EXIT_CODE)


def _repeat_if_discarded(unraisable: sys.UnraisableHookArgs) -> None:
    """Ignore the errors of finalisers, which may meet half-made objects after Ctrl-C."""
    if unraisable.exc_type is KeyboardInterrupt:
        # `Thread.start` would wait for the thread, and so could be interrupted inside this hook.
        _thread.start_new_thread(_interrupt_soon, ())


def _interrupt_soon() -> None:
    time.sleep(0.05)
    _thread.interrupt_main()
