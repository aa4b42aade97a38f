"""Write a result table to a file or a pipe, a batch of rows at a time."""

import json
import os
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annograph.core.errors import InputError
from annograph.core.files import replacing
from annograph.core.spooled_table import Table, table_batches
from annograph.core.tables import row_tuples
from annograph.report.cells import (
    escape_formulas,
    format_cell,
    format_column,
    json_value,
    one_line,
    quote,
)

REPORT_EXTENSIONS = ("html", "htm")
TABLE_EXTENSIONS = ("tsv", "csv", "json", "parquet", "xlsx")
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


def write_table(table: Table, path: Path) -> None:
    """Write a table in the format that the path's extension names, whole or not at all."""
    writer = _WRITERS[check_output(path)]
    with replacing(path) as draft:
        writer(table, draft)


def write_tsv(table: Table, stream: TextIO) -> None:
    """Write TSV with exactly one line for each row, for another program to read."""
    # Readers of TSV take a leading quote as the start of a cell that runs on over rows.
    _write_rows(table, stream, "\t", lambda cells: quote(one_line(cells), '^"'))


def _write_rows(
    table: Table, stream: TextIO, separator: str, escape: Callable[[pa.Array], pa.Array]
) -> None:
    if table.columns.empty:
        return
    header = escape(pa.array([str(name) for name in table.columns]))
    stream.write(separator.join(header.to_pylist()) + "\n")
    for batch in filter(len, table_batches(table)):
        columns = [
            format_column(column) if column.dtype.kind in "biuf" else escape(format_column(column))
            for _, column in batch.items()
        ]
        lines = pc.binary_join_element_wise(*columns, separator).to_pylist()
        stream.write("\n".join(lines) + "\n")


def _write_delimited(table: Table, path: Path, separator: str) -> None:
    def escape(cells: pa.Array) -> pa.Array:
        cells = one_line(cells) if separator == "\t" else cells
        return quote(escape_formulas(cells), f'["\r\n{separator}]')

    with path.open("w", encoding="utf-8", newline="") as stream:
        _write_rows(table, stream, separator, escape)


def _rows(table: Table) -> Iterator[Iterator[Any]]:
    """Yield each row's cells, in the types that JSON has."""
    return (map(json_value, row) for batch in table_batches(table) for row in row_tuples(batch))


def _write_json(table: Table, path: Path) -> None:
    names = [str(name) for name in table.columns]
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with path.open("w", encoding="utf-8") as stream:
        stream.write("[\n")
        for number, row in enumerate(_rows(table)):
            stream.write(",\n" * bool(number) + encode(dict(zip(names, row, strict=True))))
        stream.write("\n]\n")


def _write_parquet(table: Table, path: Path) -> None:
    from pyarrow import parquet

    found = [[_arrow_type(cells) for _, cells in batch.items()] for batch in table_batches(table)]
    types = [_common_type(column) for column in zip(*found, strict=True)]
    names = [str(name) for name in table.columns]
    schema = pa.schema(zip(names, [kind or pa.string() for kind in types], strict=True))
    with parquet.ParquetWriter(path, schema) as writer:
        for batch in table_batches(table):
            columns = [
                pa.array(cells, from_pandas=True).cast(kind, safe=False)
                if kind
                else format_column(cells)
                for (_, cells), kind in zip(batch.items(), types, strict=True)
            ]
            writer.write_table(pa.table(columns, schema=schema))


def _arrow_type(column: pd.Series[Any]) -> pa.DataType | None:
    """Return a column's type, or None if it mixes types or holds maps, and is stored as text."""
    try:
        kind = pa.array(column, from_pandas=True).type
    except pa.ArrowException, OverflowError:
        return None
    return None if "struct<" in str(kind) else kind


def _common_type(types: Sequence[pa.DataType | None]) -> pa.DataType | None:
    """Return the type that holds every batch of a column, or None if there is none."""
    if not all(types):
        return None
    try:
        schemas = [pa.schema([("", kind)]) for kind in types]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        return None


class _FullPrecision(float):
    """XlsxWriter formats a number to 16 digits, where a float may need 17."""

    def __format__(self, _spec: str) -> str:
        return repr(float(self))


def _write_xlsx(table: Table, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if len(table) > _SHEET_ROWS or len(table.columns) > _SHEET_COLUMNS:
        raise _too_large(f"{len(table):,} rows and {len(table.columns):,} columns")
    try:
        with Workbook(path, {"constant_memory": True}) as book:
            sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
            sheet.freeze_panes(1, 0)
            for x, name in enumerate(table.columns):
                sheet.write_string(0, x, str(name), bold)
            for y, row in enumerate(_rows(table), start=1):
                for x, cell in enumerate(row):
                    _write_cell(sheet, y, x, cell)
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


_WRITERS: dict[str, Callable[[Table, Path], None]] = {
    "tsv": partial(_write_delimited, separator="\t"),
    "csv": partial(_write_delimited, separator=","),
    "json": _write_json,
    "parquet": _write_parquet,
    "xlsx": _write_xlsx,
}
