"""Convert the cells of a table to text, with every digit kept."""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annograph.core.tables import batches, row_tuples

_ITEMS_AT_ONCE = 50_000
_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|inf)"
_NUMBERS = rf"^{_NUMBER}(?:;(?:{_NUMBER})?)*$"
_FORMULA = r"^\s*[-=+@]"


def json_value(cell: Any) -> Any:
    """Convert a cell to the types that JSON has. A missing value becomes None."""
    if isinstance(cell, np.ndarray | np.generic):
        cell = cell.tolist()
    if isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None if math.isnan(cell) else str(cell)
    if isinstance(cell, list | tuple):
        return [json_value(item) for item in cell]
    if isinstance(cell, dict):
        return {str(key): json_value(value) for key, value in cell.items()}
    return None if cell is None or cell is pd.NA or cell is pd.NaT else str(cell)


def json_rows(table: pd.DataFrame) -> list[list[Any]]:
    """List a table's rows in the types that JSON has."""
    return [[json_value(cell) for cell in row] for row in row_tuples(table)]


def json_records(table: pd.DataFrame) -> list[dict[str, Any]]:
    names = [str(name) for name in table.columns]
    return [dict(zip(names, row, strict=True)) for row in json_rows(table)]


def format_cell(cell: Any) -> str:
    """Write a cell as text. A list is joined by ";", which becomes "," within an item."""
    if not isinstance(cell, list):
        cell = json_value(cell)
    if not isinstance(cell, list):
        return _item_text(cell)
    # Most lists hold only names, which need no look at each item.
    with suppress(TypeError):
        if (text := ";".join(cell)).count(";") == len(cell) - 1:
            return text
    return ";".join(map(_join_items, batches(cell, _ITEMS_AT_ONCE)))


def _join_items(items: Sequence[Any]) -> str:
    if {int, float}.issuperset(map(type, items)):
        return ";".join(map(str, items)).replace("nan", "")
    return ";".join([_item_text(json_value(item)).replace(";", ",") for item in items])


def _item_text(item: Any) -> str:
    if isinstance(item, dict | list | bool):
        return json.dumps(item, ensure_ascii=False)
    return "" if item is None else str(item)


def format_column(column: pd.Series[Any]) -> pa.Array:
    """Write a whole column as text, without a Python loop unless it holds Python objects."""
    if column.dtype.kind in "biuf" or isinstance(column.dtype, pd.StringDtype):
        cells = pa.array(column, from_pandas=True)
    else:
        cells = pa.array([format_cell(cell) for cell in column.tolist()], pa.string())
    return cells.cast(pa.string()).fill_null("")


def escape_formulas(cells: pa.Array) -> pa.Array:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    formula = pc.match_substring_regex(cells, _FORMULA)
    if not pc.any(formula).as_py():
        return cells
    formula = pc.and_not(formula, pc.match_substring_regex(cells, _NUMBERS))
    return pc.if_else(formula, pc.binary_join_element_wise("'", cells, ""), cells)


def quote(cells: pa.Array, pattern: str) -> pa.Array:
    """Quote the cells that match, as CSV does."""
    needed = pc.match_substring_regex(cells, pattern)
    if not pc.any(needed).as_py():
        return cells
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(needed, quoted, cells)


def one_line(cells: pa.Array) -> pa.Array:
    """Turn tabs and line ends into spaces, so that a row is a line and a cell is a field."""
    return pc.replace_substring_regex(cells, r"\r\n|[\t\r\n]", " ")
