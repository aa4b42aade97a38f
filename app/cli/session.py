"""What every command does around its work: open the graph, pass options on, and print."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from annograph.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from annograph.api.graph import Graph

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(message: object) -> None:
    """A message on stderr. Control characters from users' files never reach the terminal."""
    sys.stderr.write(_CONTROL.sub("\ufffd", str(message)) + "\n")


def graph_of(context: typer.Context) -> "Graph":
    from annograph.api.graph import Graph

    return context.with_resource(Graph(context.obj))


def pairs(option: str, items: Iterable[str] | None) -> dict[str, str]:
    """The values of a K=V option."""
    found = {}
    for item in items or ():
        key, equals, value = item.partition("=")
        if not key or not equals or key in found:
            fault = f"gives {key} twice" if key in found else f"cannot be {item!r}"
            raise InputError(f"--{option} {fault}. Write each key once, as --{option} KEY=VALUE.")
        found[key] = value
    return found


def call(method: str, arguments: Mapping[str, Any], *first: object) -> Any:
    """Call a method of the graph with a command's arguments, which have the same names."""
    keywords = dict(arguments)
    graph = graph_of(keywords.pop("context"))
    for option in keywords.keys() & {"where", "meta"}:
        keywords[option] = pairs(option, keywords[option])
    selectors = keywords.pop("selectors", None) or ()
    return getattr(graph, method)(*first, *selectors, **keywords)


def answer(method: str, arguments: Mapping[str, Any], *first: object, nothing: str) -> None:
    """`call` a method that gives a table, and `show` that."""
    keywords = dict(arguments)
    show(keywords.pop("out"), lambda: call(method, keywords, *first), nothing)


def show(out: Path | None, work: "Callable[[], pd.DataFrame]", nothing: str) -> None:
    """Print a table or write it to `out`. `nothing` is the reason to give for an empty one."""
    from annograph.core.text import count
    from annograph.report.tables import check_output, write_table
    from annograph.report.terminal.tables import print_table

    if out:
        check_output(out)
    table = work()
    if out:
        write_table(table, out)
        say(f"Wrote {count(len(table), 'row')} to {out}.")
    else:
        print_table(table, sys.stdout)
    if table.empty:
        say(nothing)
