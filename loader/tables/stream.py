"""Reading large delimited files that programs write, a block of lines at a time."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.text import count, listing
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.lines import split_lines, split_quoted, split_unquoted
from annograph.loader.tables.vocabulary import normalise_name

MAX_STREAMED_BYTES = 2**35
"""The largest decompressed size of a file whose rows are filtered while it is read."""
MAX_KEPT_ROWS = 20_000_000
"""The largest number of rows or links that are kept from one file."""
NCBI_HEADERS = ("#", "tax_id")
_COMMENTS = ("!", "#")
_SNIFFED_ROWS = 50
_MAX_MALFORMED_ROWS = 1_000_000


def first_rows(file: InputFile) -> list[list[str]]:
    """Return the cells of the first tab-separated lines that are not comments."""
    lines = (line for line in file.head.split("\n") if line.strip())
    return [line.split("\t") for line in lines if not line.startswith(_COMMENTS)][:_SNIFFED_ROWS]


def mostly(checks: Sequence[bool]) -> bool:
    """Return whether at least half of the checks pass, so that a sniffer tolerates a bad row."""
    return any(checks) and 2 * sum(checks) >= len(checks)


def column_positions(
    header: Sequence[str], names: Mapping[str, Sequence[str]]
) -> dict[str, int | None]:
    """Find each column in a header by the first of its normalised names that is there."""
    found = [normalise_name(cell) for cell in header]
    return {
        column: next((found.index(name) for name in choices if name in found), None)
        for column, choices in names.items()
    }


def truncated_error(file: InputFile) -> InputError:
    return InputError(
        f"{file.name} is cut short: it ends in the middle of a record. Download or copy it again."
    )


def check_row_limit(name: str, rows: int) -> None:
    if rows > MAX_KEPT_ROWS:
        raise InputError(
            f"{name} holds more than {MAX_KEPT_ROWS:,} rows or links to keep, which is the limit. "
            "Keep only those that you need."
        )


def skipped_rows(name: str, lines: Sequence[int], good: int, expected: str) -> list[str]:
    """Return a note on the malformed `lines`, or raise InputError if there are too many."""
    if not lines:
        return []
    where = f"line{'s' * (len(lines) > 1)} {listing(lines)}"
    if len(lines) > min(good, max(3, good // 20), _MAX_MALFORMED_ROWS - 1):
        raise InputError(
            f"{len(lines):,} of the {len(lines) + good:,} rows read from {name} are malformed "
            f"({where}). Each needs {expected}. Fix them, or name the right "
            f"{parameter('format')}."
        )
    return [f"Skipped {count(len(lines), 'malformed row')} ({where})."]


@dataclass
class RowReader:
    """Reads chosen columns of a delimited file. Short rows are padded, and "-" is an empty cell."""

    file: InputFile
    columns: Mapping[str, int | None]
    """The position of each column, or None for one that this file lacks."""
    patterns: Mapping[str, str]
    """For some columns, a regular expression that the cell of a valid row matches."""
    expected: str
    """What a valid row holds, in words, for the error message."""
    separator: str = "\t"
    comments: tuple[str, ...] = _COMMENTS
    skip: int = 0
    """The number of lines before the first row."""
    required: int | None = None
    """The number of cells that a complete row needs, if the later ones are optional."""
    notes: list[str] = field(default_factory=list, init=False)
    ended: bool = field(default=True, init=False)
    """Whether the last row that was read ends in a line break."""

    def __iter__(self) -> Iterator[pd.DataFrame]:
        bad: list[int] = []
        good = 0
        for frame in self._frames():
            valid = np.ones(len(frame), dtype=bool)
            for column, pattern in self.patterns.items():
                valid &= frame[column].str.fullmatch(pattern).to_numpy(dtype=bool)
            bad.extend(frame.index[~valid])
            good += int(valid.sum())
            if len(bad) > max(good, 10_000) or len(bad) >= _MAX_MALFORMED_ROWS:
                break
            yield frame if valid.all() else frame[valid]
        self.notes = skipped_rows(self.file.name, bad, good, self.expected)
        if not good:
            raise InputError(f"{self.file.name} has no rows below its header. Download it again.")

    def table(self) -> pd.DataFrame:
        """Read all the valid rows into one table."""
        return concat_blocks(self.file.name, iter(self))

    def _frames(self) -> Iterator[pd.DataFrame]:
        """Yield the rows of each block, indexed by line number."""
        start, usual_width = 1, 0.0
        for block in self.file.blocks(MAX_STREAMED_BYTES):
            lines = split_lines(block)
            numbers = np.arange(start, start + len(lines))
            start += len(lines) - 1
            unused = pc.or_(pc.equal(lines, ""), pc.ascii_is_space(lines))
            for comment in self.comments:
                unused = pc.or_(unused, pc.starts_with(lines, comment))
            used = ~unused.to_numpy(zero_copy_only=False) & (numbers > self.skip)
            cells = pc.split_pattern(lines, self.separator)
            offsets = cells.offsets.to_numpy()
            first, widths = offsets[:-1][used], np.diff(offsets)[used]
            self.ended = not used[-1]
            usual_width = np.median(widths[:-1]) if len(widths) > 1 else usual_width
            if not self.ended and widths[-1] < min(usual_width, self.required or usual_width):
                raise truncated_error(self.file)
            columns = {
                name: _column(cells.values, first, widths, position)
                for name, position in self.columns.items()
            }
            yield pa.table(columns).to_pandas().set_axis(numbers[used])


def _column(
    cells: pa.Array, first: np.ndarray, widths: np.ndarray, position: int | None
) -> pa.Array:
    if position is None:
        return pa.repeat(pa.scalar("", pa.large_string()), len(first))
    column = cells.take(pa.array(first + position, mask=widths <= position))
    column = pc.ascii_trim_whitespace(column.fill_null(""))
    empty = pc.equal(column, "-")
    return pc.if_else(empty, "", column) if empty.true_count else column


def concat_blocks(name: str, frames: Iterator[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate blocks of rows, and raise InputError once they exceed the row limit."""
    kept, size = [], 0
    for frame in frames:
        kept.append(frame)
        size += len(frame)
        check_row_limit(name, size)
    return pd.concat(kept)


def line_cells(file: InputFile) -> dict[int, tuple[str, ...]]:
    """Return the cells of each line by line number, without comments or trailing empty cells."""
    text = file.text()
    separator = "\t" if "\t" in text else max(",; ", key=text.count)
    check_row_limit(file.name, text.count(separator) + text.count("\n"))
    lines = {}
    for number, line in enumerate(text.split("\n"), 1):
        # A network or a collection of sets names each gene many times.
        cells = [sys.intern(cell.strip()) for cell in _split(line.rstrip(), separator)]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith("#"):
            lines[number] = tuple(cells)
    if not lines:
        raise InputError(f"{file.name} holds only comments. Save or download it again.")
    return lines


def _split(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return split_unquoted(line, separator)
    record = split_quoted([line], separator, strict=True)
    # Neither GMT nor SIF defines quoting, so a lone quotation mark is part of a name.
    return record[0] if record else line.split(separator)
