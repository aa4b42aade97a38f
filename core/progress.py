"""Messages and progress bars. Both go to stderr, so that results can be piped."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from rich.console import Console

log = logging.getLogger("annograph")

Advance: TypeAlias = Callable[[float], None]
"""Told how much more of a job is done."""

_one_bar = threading.Lock()


def ignore(_amount: float) -> None:
    """The `Advance` of a job that nobody watches."""


@cache
def messages() -> "Console":
    """The console on stderr. Users' text is never read as markup."""
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Advance]:
    """Show a bar on a terminal while the block runs, unless an outer job shows one."""
    if not messages().is_terminal or not _one_bar.acquire(blocking=False):
        yield ignore
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    title = TextColumn("{task.description}", markup=False)
    columns = (title, BarColumn(bar_width=20), TaskProgressColumn(), TimeElapsedColumn())
    try:
        with Progress(*columns, console=messages(), transient=True) as bar:
            task = bar.add_task(description, total=total)
            yield lambda amount: bar.advance(task, amount)
    finally:
        _one_bar.release()
