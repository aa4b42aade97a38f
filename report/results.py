"""Read, group and order the rows of result tables."""

import ast
import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

Row = dict[str, Any]
DIRECTIONS = {"up": "Up", "down": "Down", "abs": "Changed"}
IN_THE_LIST = "In the list"
HELD_BACK = " (held back)"
_PYTHON_LIST_OF_TEXT = re.compile(r"""\[((["'])(\\.|(?!\2)[^\\])*\2(, |(?=]$)))+]""")
_PYTHON_LIST_OF_NUMBERS = re.compile(r"\[([-+.\de, ]|nan|inf)*]")


def parse_list(cell: Any) -> list[Any]:
    """Read a list cell, which may have come back from a text file as one joined string.

    pandas saves a list as Python writes it, and annograph with semicolons.
    """
    if isinstance(cell, str):
        if _PYTHON_LIST_OF_TEXT.fullmatch(cell):
            return list(ast.literal_eval(cell))
        if _PYTHON_LIST_OF_NUMBERS.fullmatch(cell):
            return re.findall(r"[^][, ]+", cell)
        return cell.split(";") if cell else []
    if isinstance(cell, Iterable):
        return list(cell)
    return [] if pd.isna(cell) else [cell]


def by_direction(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """Group rows by direction, and leave out the directions that have none."""
    split = {name: [row for row in rows if row["direction"] == name] for name in DIRECTIONS}
    return {name: rows for name, rows in split.items() if rows}


def ranked_by_score(sets: Sequence[Row]) -> dict[str, list[Row]]:
    """Group rows of activity by direction, and give each its `rank` there."""
    return {
        direction: [
            row | {"rank": rank}
            for rank, row in enumerate(
                sorted(rows, key=lambda row: row["score"], reverse=direction != "down"), start=1
            )
        ]
        for direction, rows in by_direction(sets).items()
    }


def theme_representatives(sets: Sequence[Row]) -> list[Row]:
    """Pick one set for each theme of one direction, the most significant first.

    It is the set that the theme is named after, or else the theme's most significant set.
    """
    chosen: dict[str, Row] = {}
    for row in sorted(sets, key=lambda row: (row["name"] != row["theme"], row["log10_p"])):
        if isinstance(row["theme"], str) and row["theme"]:
            chosen.setdefault(row["theme"], row)
    return sorted(chosen.values(), key=lambda row: row["log10_p"])


def problems_first(mapping: pd.DataFrame) -> pd.DataFrame:
    """Sort a table of identifiers so that those which did not simply map come first."""
    return mapping.sort_values("status", key=lambda status: status == "mapped", kind="stable")
