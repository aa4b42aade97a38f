"""Write a result table to a file or a pipe."""

import json
import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annograph.core.errors import InputError
from annograph.core.files import replacing
from annograph.report.cells import (
    escape_formulas,
    format_cell,
    format_column,
    json_value,
    one_line,
    quote,
)

TABLE_EXTENSIONS = ("tsv", "csv", "json", "parquet", "xlsx")
_BATCH_CELLS = 500_000
_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_CELL = 1_048_575, 16_384, 32_767


def check_output(path: Path, extensions: Collection[str] = TABLE_EXTENSIONS) -> str:
    """Check that a path can be written before the work is done, and return its extension."""
    known = [extension.lstrip(".") for extension in extensions]
    extension = path.suffix.lower().lstrip(".")
    if extension not in known:
        endings = ", ".join(f".{name}" for name in known)
        raise InputError(f"the name {path} has no known file extension. End it in {endings}.")
    target = path.expanduser()
    if not os.path.isdir(target.parent):  # noqa: PTH112 - Path.is_dir raises on a closed folder.
        problem = f"there is no folder {path.parent}. Create it, or choose another path"
    elif os.path.isdir(target):  # noqa: PTH112
        problem = "it is a folder. Choose another name"
    elif not os.access(target.parent, os.W_OK | os.X_OK):
        problem = f"the folder {path.parent} is read-only. Choose another folder"
    elif os.access(target, os.F_OK) and not os.access(target, os.W_OK):
        problem = "it is read-only. Choose another name"
    else:
        return extension
    raise InputError(f"{path} cannot be written: {problem}.")


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write a table in the format that the path's extension names, whole or not at all."""
    writer = _WRITERS[check_output(path)]
    with replacing(path) as draft:
        writer(table, draft)


def write_tsv(table: pd.DataFrame, stream: TextIO) -> None:
    """Write TSV with exactly one line for each row, for another program to read."""
    # Readers of TSV take a leading quote as the start of a cell that runs on over rows.
    _write_rows(table, stream, "\t", lambda cells: quote(one_line(cells), '^"'))


def _write_rows(
    table: pd.DataFrame, stream: TextIO, separator: str, escape: Callable[[pa.Array], pa.Array]
) -> None:
    if table.columns.empty:
        return
    header = escape(pa.array([str(name) for name in table.columns]))
    stream.write(separator.join(header.to_pylist()) + "\n")
    step = max(1000, _BATCH_CELLS // len(table.columns))
    for start in range(0, len(table), step):
        columns = [
            format_column(column) if column.dtype.kind in "biuf" else escape(format_column(column))
            for _, column in table.iloc[start : start + step].items()
        ]
        lines = pc.binary_join_element_wise(*columns, separator).to_pylist()
        stream.write("\n".join(lines) + "\n")


def _write_delimited(table: pd.DataFrame, path: Path, separator: str) -> None:
    def escape(cells: pa.Array) -> pa.Array:
        cells = one_line(cells) if separator == "\t" else cells
        return quote(escape_formulas(cells), f'["\r\n{separator}]')

    with path.open("w", encoding="utf-8", newline="") as stream:
        _write_rows(table, stream, separator, escape)


def _write_json(table: pd.DataFrame, path: Path) -> None:
    names = [str(name) for name in table.columns]
    rows = (dict(zip(names, map(json_value, row), strict=True)) for row in table.to_numpy(object))
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    path.write_text(f"[\n{lines}\n]\n", encoding="utf-8")


def _write_parquet(table: pd.DataFrame, path: Path) -> None:
    from pyarrow import parquet

    columns = [_parquet_column(column) for _, column in table.items()]
    parquet.write_table(pa.table(columns, names=[str(name) for name in table.columns]), path)


def _parquet_column(column: "pd.Series[Any]") -> pa.Array:
    """Convert a column to Arrow. One that mixes types or holds maps is stored as text."""
    try:
        cells = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return format_column(column)
    return format_column(column) if "struct<" in str(cells.type) else cells


class _FullPrecision(float):
    """XlsxWriter formats a number to 16 digits, where a float may need 17."""

    def __format__(self, _spec: str) -> str:
        return repr(float(self))


def _write_xlsx(table: pd.DataFrame, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if len(table) > _SHEET_ROWS or len(table.columns) > _SHEET_COLUMNS:
        raise _too_large(f"{len(table):,} rows and {len(table.columns):,} columns")
    try:
        with Workbook(path) as book:
            sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
            sheet.freeze_panes(1, 0)
            for x, (name, column) in enumerate(table.items()):
                sheet.write_string(0, x, str(name), bold)
                for y, cell in enumerate(column.tolist(), start=1):
                    _write_cell(sheet, y, x, json_value(cell))
    except FileCreateError as error:
        raise error.args[0] from None


def _write_cell(sheet: Any, y: int, x: int, cell: Any) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(y, x, cell)
    elif isinstance(cell, float):
        sheet.write_number(y, x, _FullPrecision(cell))
    elif isinstance(cell, int) and abs(cell) < 10**15:
        sheet.write_number(y, x, cell)
    elif len(text := format_cell(cell)) > _SHEET_CELL:
        raise _too_large(f"a cell of {len(text):,} characters")
    elif text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, unless it comes in pieces.
        sheet.write_rich_string(y, x, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(y, x, text)


def _too_large(what: str) -> InputError:
    return InputError(f"a worksheet cannot hold {what}. Write .tsv or .parquet instead.")


_WRITERS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    "tsv": partial(_write_delimited, separator="\t"),
    "csv": partial(_write_delimited, separator=","),
    "json": _write_json,
    "parquet": _write_parquet,
    "xlsx": _write_xlsx,
}
