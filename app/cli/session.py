"""What every command does around its work: open the store, and print messages and results."""

import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from annograph.core.monitor import Advance, Monitor
from annograph.core.progress_bars import progress_bar
from annograph.core.syntax import ShellSyntax
from annograph.core.text import count

if TYPE_CHECKING:
    from annograph.core.spooled_table import Table
    from annograph.store.client.store import Store

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class TerminalMonitor(Monitor):
    """Prints every message on stderr, and writes parameters as options."""

    syntax = ShellSyntax()

    def message(self, text: str, level: int) -> None:
        print_message(text)

    def progress(self, description: str, total: float | None) -> AbstractContextManager[Advance]:
        return progress_bar(description, total, capture_stderr=True)


def print_message(message: object) -> None:
    """Print on stderr. Control characters from users' files never reach the terminal."""
    sys.stderr.write(_CONTROL.sub("\ufffd", str(message)) + "\n")


def store_of(context: typer.Context) -> Store:
    """Find the store that the command works on. It connects when it is first used."""
    from annograph.store.client.store import find_store

    return context.with_resource(closing(find_store(context.obj)))


def print_result(
    out: Path | None, work: Callable[[], Table], empty_reason: str | None = None
) -> None:
    """Print the table that `work` gives, or write it to `out`, which is checked first."""
    from annograph.report.tables import check_output, write_table
    from annograph.report.terminal.tables import print_table

    if out:
        check_output(out)
    table = work()
    if out:
        write_table(table, out)
        print_message(f"Wrote {count(len(table), 'row')} to {out}.")
    else:
        print_table(table, sys.stdout)
    if not len(table) and empty_reason:
        print_message(empty_reason)
