"""Progress bars for a terminal and for a notebook."""

import html
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_terminal = threading.Lock()
"""A terminal has room for one bar, however many threads are at work."""
_SECONDS_BETWEEN_UPDATES = 0.2


@contextmanager
def progress_bar(
    description: str, total: float | None, *, capture_stderr: bool = False
) -> Iterator[Callable[[float], None]]:
    """Show a bar while the block runs, if a person is there to see it.

    With `capture_stderr`, whatever the process writes to stderr is printed above the bar.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel"):
        yield from _notebook_bar(description, total)
    elif sys.stderr.isatty() and _terminal.acquire(blocking=False):
        try:
            yield from _terminal_bar(description, total, capture_stderr)
        finally:
            _terminal.release()
    else:
        yield lambda _amount: None


def _terminal_bar(
    description: str, total: float | None, capture_stderr: bool
) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=capture_stderr,
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)


def _notebook_bar(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Plain HTML, since the bars of rich and tqdm need the ipywidgets extension."""
    from IPython.display import display

    done, shown_at, lock = 0.0, time.monotonic(), threading.Lock()

    def bar() -> dict[str, str]:
        value = f' max="{total}" value="{done}"' if total else ""
        return {"text/html": f"{html.escape(description)} <progress{value}></progress>"}

    def advance(amount: float) -> None:
        nonlocal done, shown_at
        with lock:
            done += amount
            if time.monotonic() - shown_at > _SECONDS_BETWEEN_UPDATES:
                shown_at = time.monotonic()
                output.update(bar(), raw=True)

    output = display(bar(), raw=True, display_id=True)
    try:
        yield advance
    finally:
        output.update({"text/html": ""}, raw=True)
