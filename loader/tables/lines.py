"""Splitting text into lines, and lines into cells, for all the readers of delimited files."""

import csv
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc


def split_lines(block: str) -> pa.Array:
    """Split text into an Arrow array of its lines."""
    return pc.split_pattern(pa.array([block], pa.large_string()), "\n").flatten()


def split_unquoted(line: str, separator: str) -> list[str]:
    """Split a line at every separator. A space as the separator means any run of whitespace."""
    return line.split(None if separator == " " else separator)


def split_quoted(
    lines: Iterable[str], separator: str, *, strict: bool
) -> tuple[list[str], int] | None:
    """Split the first record of `lines`, whose quoted cells may hold separators and line breaks.

    Return its cells and the number of lines that it takes, or None if it is not valid CSV.
    With `strict`, an unclosed quotation mark, or text after a closing one, is not valid.
    """
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return None
