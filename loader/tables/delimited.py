"""Text tables: which character divides the cells, and the cells themselves."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc

from annograph.core.errors import InputError
from annograph.loader.tables.grid import Cells, Grid, as_rows, build_grid
from annograph.loader.tables.lines import split_lines, split_quoted, split_unquoted

_SAMPLE_LINES = 200
_MAX_LINES_IN_CELL = 100
_QUOTED = re.compile(r'"[^"]*"')
_COMMA_OUTSIDE_NUMBER = re.compile(r"(?<!\d),|,(?!\d)")
_FORMULA_TEXT = r'^="(.*)"$'


def split_text(blocks: Iterable[str], name: str) -> Grid:
    """The cells of a text that arrives in blocks of whole lines."""
    blocks = _whole_records(blocks)
    first = next(blocks, "")
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\n', first, re.IGNORECASE):
        # The line stays, blank, so that rows keep their numbers.
        separator, first = declared[1], first[declared.end() - 1 :]
    else:
        separator = _separator(first)
    ended = True

    def batches() -> Iterator[Cells]:
        nonlocal ended
        rows_before = 0
        for block in chain([first], blocks):
            ended = block.endswith("\n")
            batch = _split(block.removesuffix("\n"), separator, name, rows_before)
            rows_before += len(batch)
            yield batch

    grid = build_grid(batches(), name)
    return replace(grid, separator=separator, ended=ended)


def _whole_records(blocks: Iterable[str]) -> Iterator[str]:
    """Blocks joined in pairs where a quoted cell may run from one into the next."""
    blocks, quotes = iter(blocks), 0
    for block in blocks:
        quotes += block.count('"')
        if quotes % 2:
            following = next(blocks, "")
            block, quotes = block + following, quotes + following.count('"')
        yield block


def _separator(text: str) -> str:
    """The character that divides most lines, and divides them most evenly."""
    found = (match[0].strip(" ") for match in re.finditer(r"(?m)^(?!#|```).*\S.*", text))
    lines = [_QUOTED.sub("x", line) for line in islice(found, _SAMPLE_LINES)]
    if not lines:
        return "\t"
    if sum("\t" in line.strip() for line in lines) > 0.8 * len(lines):
        return "\t"
    scores = {
        separator: _evenness([line.count(separator) for line in lines]) for separator in "\t;,"
    }
    spaces = _evenness([len(line.split()) - 1 for line in lines])
    if any(_COMMA_OUTSIDE_NUMBER.search(line.partition(";")[0]) for line in lines[-3:]):
        scores[";"] -= 0.01
    elif spaces > 1.25 and not any(_COMMA_OUTSIDE_NUMBER.search(line) for line in lines):
        scores[","] = 0
    best = max(scores, key=scores.__getitem__)
    # Names and titles hold spaces and bars, so these divide cells only where nothing else does.
    if scores[best] >= 0.7 and (best in lines[-1] or scores[best] >= spaces - 0.25):
        return best
    with_bars = [line for line in lines if "|" in line]
    if len(with_bars) > 0.8 * len(lines) and not re.search(r"\d$", with_bars[0]):
        return "|"
    return " " if spaces >= 0.95 else "\t" if scores["\t"] else ""


def _evenness(counts: list[int]) -> float:
    """Up to 1 for dividing every line, and up to a half more for dividing them alike."""
    divided = Counter(count for count in counts if count)
    return (divided.total() + max(divided.values(), default=0) / 2) / len(counts)


def _split(block: str, separator: str, name: str, rows_before: int) -> Cells:
    if '"' in block:
        rows = as_rows(list(_records(block.split("\n"), separator or "\t", name, rows_before)))
        if '="' not in block:
            return rows
        # ="007" is how an export keeps a spreadsheet from reading text as a number.
        cells = pc.replace_substring_regex(rows.values, _FORMULA_TEXT, r"\1")
        return pa.ListArray.from_arrays(rows.offsets, cells)
    lines = split_lines(block).cast(pa.string())
    if separator == " ":
        return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    return pc.split_pattern(lines, separator or "\t")


def _records(lines: list[str], separator: str, name: str, rows_before: int) -> Iterator[list[str]]:
    """Rows of cells, where a quoted cell may hold separators and line breaks."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    at = 0
    while at < len(lines):
        line, rows_before = lines[at], rows_before + 1
        if record := '"' in line and _quoted_record(lines, at, separator):
            cells, used = record
        elif separator == "\t" or '"' not in line or line.startswith("#"):
            cells, used = split_unquoted(line, separator), 1
        else:
            raise InputError(
                f"{name}, row {rows_before}: a quotation mark is not closed in {line[:60]!r}. "
                "Mend that row, or copy the file again if it is cut short."
            )
        at += used
        yield cells


def _quoted_record(lines: list[str], at: int, separator: str) -> tuple[list[str], int] | None:
    """The record that starts on a line and how many lines it takes, if its quotes pair up."""
    line = lines[at]
    end = at + 1 if line.count('"') % 2 == 0 else min(at + _MAX_LINES_IN_CELL, len(lines))
    following = (lines[index] + "\n" for index in range(at, end))
    if (record := split_quoted(following, separator, strict=end > at + 1)) is None:
        return None
    cells, used = record
    spanned = lines[at : at + used]
    # Two stray quotation marks would otherwise swallow the whole rows between them.
    if used > 1 and all(part.count(separator) >= len(cells) - 1 for part in spanned):
        return None
    return record
