"""Print a result table on a terminal, with the rows and columns that fit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TextIO

import pandas as pd
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from annograph.core.results import RUN_KEY
from annograph.core.spooled_table import SpooledTable, table_batches
from annograph.core.text import count, printable, probability, shorten
from annograph.report.cells import json_value
from annograph.report.results import problems_first
from annograph.report.tables import write_tsv

_MAX_ROWS = 50
_MAX_GROUPS = 8
_GAP = 2
_MIN_WIDTH = 12
"""A text column is not squeezed below this; later columns are left out instead."""
_LONGEST_NAME = 36
_MAX_CELL_LENGTH = 2000
"""The number of characters shown of a cell that wraps over several lines."""
_OPTIONAL = ("p_labels", "held_back", "other_names", "z")
"""A view shows these columns where a table has them."""


@dataclass(frozen=True)
class _View:
    """How one kind of result is shown. It is recognised by its columns."""

    columns: tuple[str, ...]
    rows: int
    groups: tuple[str, ...] = tuple(RUN_KEY)
    arrange: Callable[[pd.DataFrame], pd.DataFrame] = lambda rows: rows

    def fits(self, table: pd.DataFrame) -> bool:
        return set(self.columns) - set(_OPTIONAL) <= set(table.columns)

    def select(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[[name for name in self.columns if name in rows]]


def _one_row_per_theme(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep the set that each theme is named after, since the others repeat its genes."""
    if "theme" not in rows or not (rows["theme"].fillna("") != "").any():
        return rows
    representatives = rows[rows["theme"] == rows["name"]]
    if "held_back" in representatives:
        representatives = representatives.sort_values("held_back", kind="stable")
    return representatives.drop_duplicates("theme")


_VIEWS = (
    _View(
        (
            "module",
            "label",
            "size",
            "p_adjusted",
            "p_labels",
            "held_back",
            "log10_p",
            "genes",
            "other_names",
        ),
        15,
    ),
    _View(
        ("name", "hits", "size", "q_value", "p_labels", "held_back", "genes"),
        12,
        arrange=_one_row_per_theme,
    ),
    _View(
        ("name", "score", "effect", "size", "q_value", "p_labels", "held_back", "seen_in", "genes"),
        15,
        ("experiment", "contrast", "source"),
    ),
    _View(("rank", "name", "z", "score", "degree", "annotation_rank"), 10, (*RUN_KEY, "kind")),
    _View(
        ("input_id", "status", "symbol", "gene_id", "matched_by"),
        25,
        ("experiment",),
        problems_first,
    ),
)


def print_table(table: pd.DataFrame | SpooledTable, stream: TextIO) -> None:
    """Show the first rows and the columns that matter on a terminal; elsewhere write it all."""
    if not stream.isatty():
        write_tsv(table, stream)
        return
    console = Console(file=stream, markup=False, highlight=False, emoji=False)
    held = next(table_batches(table)) if isinstance(table, SpooledTable) else table
    view = next((view for view in _VIEWS if view.fits(held)), None)
    if view and len(held):
        rows, columns = _print_groups(console, held, view)
    else:
        shown = view.select(held.head(_MAX_ROWS)) if view else held.head(_MAX_ROWS)
        # The genes of a row of `compare` would fill the screen.
        wrap = len(table) <= 25 and list(table.columns[:2]) != ["label", "genes"]
        rows, columns = len(shown), _print_rows(console, shown, wrap=wrap)
    parts = [f"{rows:,} of {count(len(table), 'row')}"] if rows < len(table) else []
    if rows and columns < len(table.columns):
        parts.append(f"{columns} of {count(len(table.columns), 'column')}")
    if parts:
        console.print(f"\n{' and '.join(parts)}. For all: --out FILE.tsv, or a pipe.", style="dim")


def _print_groups(console: Console, table: pd.DataFrame, view: _View) -> tuple[int, int]:
    keys = [key for key in view.groups if key in table]
    # Iterating over the groups would copy the whole table.
    groups = table.groupby(keys or (lambda _: 0), sort=False, dropna=False, observed=True).ngroup()
    rows, columns, total = 0, 0, groups.max() + 1
    for number in range(min(total, _MAX_GROUPS)):
        group = table[groups.to_numpy() == number]
        shown = view.arrange(group).head(view.rows if total <= 4 else 5)
        if keys:
            console.print("\n" * bool(number) + _title(group.iloc[0][keys]), style="bold")
        columns = len(keys) + _print_rows(
            console, _drop_redundant_columns(view.select(shown)), wrap=False
        )
        rows += len(shown)
    return rows, columns


def _title(key: pd.Series[Any]) -> str:
    name = "/".join(str(key[part]) for part in ("experiment", "contrast") if part in key)
    kind = f"{key['kind']}s" if "kind" in key else ""
    return printable(
        ", ".join(part for part in (name, key.get("direction", key.get("source")), kind) if part)
    )


def _drop_redundant_columns(rows: pd.DataFrame) -> pd.DataFrame:
    """Drop empty columns, and the raw p-value where there is an adjusted one."""
    empty = [
        name
        for name in ("p_adjusted", "p_labels", "z", "seen_in")
        if name in rows and rows[name].isna().all()
    ]
    corrected = "p_adjusted" in rows and "p_adjusted" not in empty
    return rows.drop(columns=empty + ["log10_p"] * corrected)


def _print_rows(console: Console, rows: pd.DataFrame, wrap: bool) -> int:
    """Print the columns that fit, and return their number."""
    rows = rows.iloc[:, : console.width // _GAP]
    names = [printable(name) for name in rows.columns]
    cells = [[_text(cell, str(name)) for cell in column] for name, column in rows.items()]
    numeric = [dtype.kind in "iuf" for dtype in rows.dtypes]
    widths = _widths(names, cells, numeric, console.width)
    grid = Table(box=None, padding=(0, _GAP // 2), pad_edge=False, header_style="underline")
    for name, width, number in zip(names, widths, numeric, strict=False):
        grid.add_column(
            Text(name, overflow="fold"),
            width=width,
            justify="right" if number else "left",
            overflow="fold" if wrap else "ellipsis",
        )
    for row in zip(*cells[: len(widths)], strict=True):
        fitted = row if wrap else map(_truncate_list, row, widths, strict=False)
        grid.add_row(*(Text(cell, no_wrap=not wrap) for cell in fitted))
    console.print(grid)
    return len(widths)


def _truncate_list(text: str, width: int) -> str:
    """Truncate a list between its names, since ATP20 cut short would read as another gene."""
    if cell_len(text) <= width or (cut := text.rfind(", ", 0, width - 1)) < width / 3:
        return text
    return f"{text[:cut]}, …"


def _widths(names: list[str], cells: list[list[str]], numeric: list[bool], room: int) -> list[int]:
    """Choose the column widths. Numbers and names stay whole, and text shares what is left."""
    wanted, widths = [], list[int]()
    for name, column, number in zip(names, cells, numeric, strict=True):
        longest = max(map(cell_len, column), default=1)
        wanted.append(max(longest, cell_len(name), 1))
        word = max((cell_len(word) for cell in column for word in cell.split()), default=1)
        min_width = min(wanted[-1], max(min(word, _LONGEST_NAME), 16 if number else _MIN_WIDTH))
        if widths and sum(widths) + _GAP * len(widths) + min_width > room:
            break
        widths.append(min_width)
    for _ in range(room - sum(widths) - _GAP * (len(widths) - 1)):
        if short := [i for i, width in enumerate(widths) if width < wanted[i]]:
            # Genes are only examples, so other columns get their room first.
            widths[min(short, key=lambda i: widths[i] * (2 if names[i] == "genes" else 1))] += 1
    return widths


def _text(cell: Any, column: str) -> str:
    cell = cell[:_MAX_CELL_LENGTH] if isinstance(cell, list) else cell
    return shorten(printable(_readable(json_value(cell), column)), _MAX_CELL_LENGTH)


def _readable(cell: Any, column: str) -> str:
    if isinstance(cell, list):
        return ", ".join(_readable(item, "") for item in cell[:_MAX_CELL_LENGTH])
    if isinstance(cell, dict):
        return "{" + ", ".join(f"{key}: {_readable(cell[key], key)}" for key in cell) + "}"
    if isinstance(cell, float):
        if column in ("p_adjusted", "p_labels", "q_value"):
            return probability(cell)
        if column == "score" and abs(cell) < 1:
            # Depths differ only in their later decimals.
            return f"{cell:#.7g}"
        return f"{cell:.7g}" if abs(cell) >= 1000 else f"{cell:.4g}"
    return "" if cell is None else str(cell)
