"""Reading a user's table from a text file, a workbook, a parquet file or a DataFrame."""

import io
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annograph.core.arrays import Flags, Floats, Integers
from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import parameter
from annograph.core.options import DecimalMark
from annograph.core.text import listing
from annograph.loader.tables.body import check_ending, data_rows, find_ragged_row
from annograph.loader.tables.delimited import split_text
from annograph.loader.tables.dialect import DETECTED, Dialect
from annograph.loader.tables.grid import Cells, Grid, check_table_size, flags, trimmed
from annograph.loader.tables.header import (
    Layout,
    column_label,
    find_layout,
    layout_below_header,
    unique_names,
)
from annograph.loader.tables.input_file import InputFile, check_byte_limit
from annograph.loader.tables.numbers import (
    NumberError,
    detect_decimal_mark,
    is_missing,
    is_number,
    mostly_numbers,
    parse_numbers,
)
from annograph.loader.tables.vocabulary import normalise_name
from annograph.loader.tables.workbook import Workbook, cell_as_text, is_workbook

_PARQUET = b"PAR1"
_SAMPLE_CELLS = 20_000
_LEGEND = re.compile(r"(?i)legend|read.?me|descriptions?$|^(notes?|contents?|info|about|key)$")


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of cells. A column without a name is "column 1", "column 2" and so on."""

    name: str
    cells: dict[str, Cells] = field(repr=False)
    rows: Integers = field(repr=False)
    """Each row's number in the file, from 1."""
    has_header: bool = True
    separator: str = ""
    ragged_row_error: str = ""
    """The error that `numbers` raises if a row's cells do not line up with the columns, or ""."""
    stated_mark: DecimalMark | None = None
    """The decimal mark, if the user has stated it."""

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def columns(self) -> list[str]:
        """The columns' names, in the file's order."""
        return list(self.cells)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Every cell as text, "" when empty."""
        return pd.DataFrame({column: self.text(column) for column in self.cells}, copy=False)

    def text(self, column: str) -> pd.Series[str]:
        """Return a column as text, "" where empty."""
        return _as_text(self.cells[column]).rename(column)

    def sample(self, column: str, size: int, without: Iterable[str] = ()) -> pd.Series[str]:
        """Return about `size` evenly spaced cells of a column, of those that are not empty."""
        cells, left_out = self.cells[column], ["", *without]
        if not pa.types.is_string(cells.type):
            # Writing every number as text would take longer than reading the table.
            cells = cells.drop_null()
            cells = cells[:: len(cells) // (2 * size) + 1]
        text = _as_text(cells)
        text = text[~text.isin(left_out)]
        return text.iloc[:: len(text) // size + 1]

    def numbers(self, column: str, missing: Sequence[str] | None = None) -> Floats:
        """Parse a column as numbers. Missing values, and any value in `missing`, become NaN.

        Only an experiment has `missing`, so only then does an error name the options of `add`.
        """
        if self.ragged_row_error:
            raise InputError(self.ragged_row_error)
        cells = self.cells[column]
        if pa.types.is_string(cells.type):
            assume_point = self.separator != ";"
            try:
                values = parse_numbers(
                    cells,
                    lambda: self._decimal_mark,
                    assume_point=assume_point,
                    missing=missing or (),
                    stated_mark=self.stated_mark,
                )
            except NumberError as error:
                if cells[error.row].as_py() == column:
                    problem = "repeats the header. Save each table as a file of its own."
                    raise self.cell_error(column, error.row, problem) from None
                remedy = "" if missing is None else error.option(cells[error.row].as_py())
                raise self.cell_error(column, error.row, error.problem + remedy) from None
        else:
            values = np.array(cells.to_numpy(zero_copy_only=False), dtype=np.float64)
        for cell in missing or ():
            with suppress(ValueError):
                values[values == float(cell)] = np.nan
        return values

    def is_numeric(self, column: str) -> bool:
        """Return whether a column mostly holds numbers. Some of its cells may still be invalid."""
        cells = self.cells[column]
        if not pa.types.is_string(cells.type):
            return bool(cells.null_count < len(cells))
        if all(map(is_number, cells[:3].to_pylist())) and is_number(cells[-1].as_py()):
            return True
        values = pc.unique(cells)
        return mostly_numbers(values[:: len(values) // 200 + 1].to_pylist())

    def is_empty(self, column: str) -> bool:
        """Return whether every cell of a column is empty or a missing value."""
        cells = self.cells[column]
        if not pa.types.is_string(cells.type):
            return bool(cells.null_count == len(cells))
        return is_missing(cells[0].as_py()) and all(map(is_missing, pc.unique(cells).to_pylist()))

    def find(self, *names: str) -> str | None:
        """Return the column with the first of these names, ignoring case and punctuation."""
        for name in names:
            if (
                found := name
                if name in self.cells
                else self._by_normalised_name.get(normalise_name(name))
            ):
                return found
        return None

    def require(self, name: str) -> str:
        """Return the column that a user has named, or raise InputError if there is none."""
        if found := self.find(name):
            return found
        raise unknown_name(f"column in {self.name}", name, self.cells)

    def require_all(self, names: str) -> list[str]:
        """Return the column that a user has named, or several that are separated by commas."""
        parts = [names] if self.find(names) else names.split(",")
        return [self.require(name.strip()) for name in parts]

    def cell_error(self, column: str, row: int, problem: str) -> InputError:
        """Make the error for one cell, naming its row and column in the file."""
        cell = cell_as_text(self.cells[column][row].as_py())[:60]
        return InputError(
            f"{self.name}, row {self.rows[row]}, {column_label(column)}: {cell!r} {problem}"
        )

    def take(self, keep: Flags) -> Table:
        """Return the table with only the rows where `keep` is true."""
        mask = pa.array(keep)
        cells = {column: cells.filter(mask) for column, cells in self.cells.items()}
        return replace(self, cells=cells, rows=self.rows[keep])

    @cached_property
    def normalised_names(self) -> dict[str, str]:
        """Each column's name in lower case and without punctuation."""
        return {column: normalise_name(column) for column in self.cells}

    @cached_property
    def _by_normalised_name(self) -> dict[str, str]:
        return {word: name for name, word in reversed(self.normalised_names.items()) if word}

    @cached_property
    def _decimal_mark(self) -> DecimalMark | None:
        """The decimal mark used in the first rows of the numeric columns, if they show it."""
        depth = _SAMPLE_CELLS // len(self.cells) + 1
        texts = (cells for cells in self.cells.values() if pa.types.is_string(cells.type))
        columns = (cells[: min(depth, 500)].to_pylist() for cells in texts)
        return detect_decimal_mark(
            cell for cells in columns if mostly_numbers(cells) for cell in cells
        )


def read_table(
    file: InputFile,
    sheet: str | None = None,
    *,
    header_words: Iterable[str] = (),
    dialect: Dialect = DETECTED,
) -> Table:
    """Read the table in a text file, workbook or parquet file.

    In a table without numbers, the first row is a header only if it has one of `header_words`, or a
    word such as "gene", "sample" or "id".
    """
    if is_workbook(file):
        dialect.refuse("a workbook", allow_header_row=True)
        return _from_workbook(file, sheet, tuple(header_words), dialect.header_row)
    if sheet is not None:
        raise InputError(
            f"{file.name} is not a workbook, so it has no sheets. Leave out {parameter('sheet')}."
        )
    if file.head_bytes.startswith(_PARQUET):
        dialect.refuse("a parquet file")
        return _from_parquet(file)
    grid = split_text(file.blocks(), file.name, dialect.sep)
    table = _from_grid(grid, file.name, header_words, dialect.header_row)
    return replace(table, stated_mark=dialect.decimal)


def open_table(
    source: str | os.PathLike[str] | pd.DataFrame,
    sheet: str | None = None,
    *,
    header_words: Iterable[str] = (),
) -> Table:
    """Read the table at a path, or convert a DataFrame."""
    if isinstance(source, pd.DataFrame):
        return table_from_frame(source, "the DataFrame")
    return read_table(InputFile(source), sheet, header_words=header_words)


def is_text(file: InputFile) -> bool:
    """Return whether a file is neither a workbook nor a parquet file."""
    return not is_workbook(file) and not file.head_bytes.startswith(_PARQUET)


def parse_table(text: str, name: str, *, header_words: Iterable[str] = ()) -> Table:
    """Parse the table in a string, such as one section of a file."""
    lines = io.StringIO(text, newline=None)
    blocks = iter(lambda: lines.read(2**22) + lines.readline(), "")
    return _from_grid(split_text(blocks, name), name, header_words)


def _as_text(cells: Cells) -> pd.Series[str]:
    if pa.types.is_integer(cells.type):
        cells = cells.cast(pa.string()).fill_null("")
    elif not pa.types.is_string(cells.type):
        texts = ["" if cell is None else cell_as_text(cell) for cell in cells.to_pylist()]
        cells = pa.array(texts, pa.string())
    return pd.Series(pd.array(cells, dtype="str"))


def table_from_frame(frame: pd.DataFrame | pd.Series, name: str) -> Table:
    """Convert a DataFrame or Series. Its index becomes the first column, unless it is a range."""
    if isinstance(frame, pd.Series):
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    check_table_size(name, *frame.shape)
    index = frame.index
    counts = isinstance(index, pd.RangeIndex) and index.name is None
    levels = [] if counts else [index.get_level_values(level) for level in range(index.nlevels)]
    columns = [pd.Series(level) for level in levels if level.name not in list(frame.columns)]
    columns += [column for _, column in frame.items()]
    if not columns or not len(frame):
        raise InputError(f"{name} has no rows. Check how it was made.")
    names = unique_names(_label(column.name) for column in columns)
    cells = dict(zip(names, map(_frame_cells, columns), strict=True))
    return Table(name, cells, np.arange(1, len(frame) + 1))


def _label(name: object) -> str:
    if isinstance(name, tuple):
        return " ".join(filter(None, map(_label, name)))
    return "" if name is None else re.sub(r"^Unnamed: \d+.*", "", cell_as_text(name).strip())


def _frame_cells(column: pd.Series) -> Cells:
    if column.dtype.kind in "iuf":
        return pa.array(column, from_pandas=True)
    if not isinstance(column.dtype, pd.StringDtype):
        column = column.astype(object).map(cell_as_text, na_action="ignore").astype("str")
    return trimmed(pa.array(column, from_pandas=True).cast(pa.string()).fill_null(""))


def _from_parquet(file: InputFile) -> Table:
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(pa.BufferReader(file.read()))
        check_table_size(file.name, parquet.metadata.num_rows, parquet.metadata.num_columns)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        check_byte_limit(file.name, sum(group.total_byte_size for group in groups))
        columns = parquet.read()
        del parquet
        frame = columns.to_pandas(split_blocks=True, self_destruct=True)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{file.name} is cut short or damaged ({error}). Save or copy it again."
        ) from None
    return table_from_frame(frame, file.name)


def _from_workbook(
    file: InputFile, sheet: str | None, words: tuple[str, ...], header_row: int | None
) -> Table:
    book = Workbook(file)
    if sheet is not None:
        matching = (name for name in book.sheets if name.strip().lower() == sheet.strip().lower())
        if (chosen := next(matching, None)) is None:
            raise unknown_name(f"sheet in {file.name}", sheet, book.sheets)
        return _from_grid(book.grid(chosen), f"{file.name}, sheet {chosen}", words, header_row)
    tables = {}
    for name in [name for name in book.visible if not _LEGEND.search(name)] or book.visible:
        grid = book.grid(name)
        if np.count_nonzero(grid.filled) > 1 or len(book.visible) == 1:
            tables[name] = _from_grid(grid, file.name, words, header_row)
    # A sheet of prose is a legend, and is skipped if there is any other table.
    found = [name for name, table in tables.items() if not _is_prose(table)] or list(tables)
    if not found:
        raise InputError(f"{file.name} has no rows. Check that it is the right file.")
    if len(found) > 1:
        choices = listing((parameter(sheet=name) for name in found), 30)
        raise InputError(
            f"{file.name} has several tables. If it is the experiment's file, give one of "
            f"{choices}. Otherwise save the sheet that you mean as a file of its own."
        )
    several = len(book.visible) > 1
    return replace(tables[found[0]], name=file.name + (f", sheet {found[0]}" if several else ""))


def _is_prose(table: Table) -> bool:
    if len(table) > 200 or len(table.columns) > 3 or any(map(table.is_numeric, table.columns)):
        return False
    return bool(table.text(table.columns[-1]).str.contains(" ").mean() >= 0.5)


def _find_header(
    grid: Grid, name: str, words: Iterable[str], header_row: int | None
) -> tuple[Layout, Integers]:
    """Return a grid's layout, and the non-blank rows among which that counts."""
    rows = np.flatnonzero(grid.filled)
    if not len(rows):
        raise InputError(f"{name} has no rows. Check that it is the right file.")
    depth = min(max(_SAMPLE_CELLS // len(grid.columns), 30), 200)
    if header_row == 0:
        return Layout(0), rows
    if header_row:
        if header_row - 1 not in rows:
            raise InputError(
                f"{name} has nothing in row {header_row}. Check {parameter('header_row')}."
            )
        rows = rows[rows >= header_row - 1]
        return layout_below_header(grid.rows(rows[:depth])), rows
    comments = flags(pc.starts_with(grid.columns[0], "#"))
    # However long the opening comments are, the sample reaches the table below them.
    rows = rows[max(int(np.argmin(comments[rows])) - 1, 0) :]
    return find_layout(grid.rows(rows[:depth]), words), rows


def _from_grid(grid: Grid, name: str, words: Iterable[str], header_row: int | None = None) -> Table:
    layout, rows = _find_header(grid, name, words, header_row)
    rows = data_rows(grid, rows[layout.start :])
    if not len(rows):
        raise InputError(f"{name} has no rows of data. Check that it is the right file.")
    check_ending(grid, rows, name)
    names = layout.names or []
    whole = rows[-1] - rows[0] + 1 == len(rows)
    picks = pa.array(rows)
    columns = [c.slice(rows[0], len(rows)) if whole else c.take(picks) for c in grid.columns]
    labels = [*map(_label, names), *[""] * len(columns)]
    positions = [
        i for i, c in enumerate(columns) if labels[i] or pc.any(pc.not_equal(c, "")).as_py()
    ]
    if not names:
        # Without a header a column is named by its position, so empty ones are kept.
        positions = list(range(positions[0], positions[-1] + 1))
    cells = dict(
        zip(
            unique_names(labels[i] for i in positions), (columns[i] for i in positions), strict=True
        )
    )
    ragged_row_error = find_ragged_row(grid, rows, len(names), positions[-1] + 1, name)
    return Table(name, cells, rows + 1, layout.names is not None, grid.separator, ragged_row_error)
