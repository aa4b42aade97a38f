"""The cells of a file or worksheet, before its header is identified."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annograph.core.arrays import Flags, Integers
from annograph.core.errors import InputError

type Cells = Any
"""An Arrow array, which holds text in a fraction of the memory that Python strings need."""

MAX_ROWS = 20_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 200_000_000
_PADDING = " \t\n\xa0\u2009\u202f\u3000\u200b\ufeff"


@dataclass(frozen=True)
class Grid:
    """The cells of a table as columns of trimmed text. Short rows are padded with ""."""

    columns: list[Cells]
    widths: Integers
    """How many cells each row has in the file."""
    filled: Integers
    """How many of them are not empty."""
    separator: str = ""
    """The character between cells, or "" for a worksheet or a file of one column."""
    ended: bool = True
    """Whether the last row ends in a line break."""

    def rows(self, numbers: Integers) -> list[list[str]]:
        """Return the given rows, each as wide as it is in the file."""
        if not len(numbers):
            return []
        first, span = int(numbers.min()), int(np.ptp(numbers)) + 1
        picks = pa.array(numbers - first)
        columns = [column.slice(first, span).take(picks).to_pylist() for column in self.columns]
        rows = zip(*columns, strict=True)
        return [list(row[:width]) for row, width in zip(rows, self.widths[numbers], strict=True)]


def check_table_size(name: str, rows: int, columns: int) -> None:
    """Raise InputError if a table has too many rows, columns or cells."""
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"{name} has more than {limit:,} {what}, which is the limit. "
                "Split it, or keep only the part that you need."
            )


def flags(cells: Cells) -> Flags:
    """Convert an Arrow array of booleans to a numpy array."""
    return np.asarray(cells.to_numpy(zero_copy_only=False), dtype=bool)


def trimmed(cells: Cells) -> Cells:
    """Strip whitespace, including zero-width and non-breaking spaces, from each cell."""
    return pc.utf8_trim(cells, characters=_PADDING)


def as_rows(rows: Sequence[Sequence[str]]) -> Cells:
    """Convert lists of cells to an Arrow batch for `build_grid`."""
    return pa.array(rows, pa.list_(pa.string()))


def build_grid(batches: Iterable[Cells], name: str) -> Grid:
    """Turn batches of rows, each row a list of cells, into columns."""
    pieces, widths = [], [np.zeros(0, np.int32)]
    filled: list[Integers] = [np.zeros(0, np.int32)]
    height = width = 0
    for batch in batches:
        lengths = pc.list_value_length(batch).to_numpy()
        height, width = height + len(batch), max(width, int(lengths.max(initial=0)))
        check_table_size(name, height, width)
        cells = _by_column(trimmed(batch.flatten()), lengths)
        pieces.append((cells, len(batch)))
        widths.append(lengths)
        filled.append(flags(pc.not_equal(cells, "")).reshape(-1, len(batch)).sum(axis=0))
    columns = [
        pa.chunked_array(
            cells.slice(index * rows, rows) if index * rows < len(cells) else pa.repeat("", rows)
            for cells, rows in pieces
        )
        for index in range(width)
    ]
    return Grid(columns, np.concatenate(widths), np.concatenate(filled))


def _by_column(cells: Cells, lengths: Integers) -> Cells:
    """Reorder cells from row-major to column-major order, padding short rows with ""."""
    positions = np.arange(lengths.max(initial=0), dtype=np.int32)[:, np.newaxis]
    starts = np.cumsum(lengths, dtype=np.int32) - lengths
    picks = np.where(positions < lengths, starts + positions, len(cells))
    return pa.concat_arrays([cells, pa.array([""])]).take(picks.ravel())
