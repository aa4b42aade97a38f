"""Detecting the separator of a text table, and splitting the text into cells."""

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
_MOST_LINES = 0.8
"""A tab or a bar is the separator if more than this share of the lines have one."""
# The next four are on the scale of `_evenness`, where 1.5 means the same count in every line.
_MIN_EVENNESS = 0.7
"""A tab, semicolon or comma needs this score, which about half of the lines can reach."""
_MIN_SPACE_EVENNESS = 0.95
"""Spaces need a higher score, because they also occur inside cells."""
_EVEN_SPACES = 1.25
"""Above this score for spaces, commas that all stand between digits are decimal commas."""
_MAX_LEAD_OF_SPACES = 0.25
"""A separator that the last sampled line lacks may score at most this much below spaces."""
_TIE_BREAK = 0.01
"""Semicolons win a tie with commas, but lose this much if a comma of text comes before them."""
_LAST_LINES = 3
"""This many lines at the end of the sample are taken to be data, and not a title."""
_QUOTED = re.compile(r'"[^"]*"')
_COMMA_OUTSIDE_NUMBER = re.compile(r"(?<!\d),|,(?!\d)")
_FORMULA_TEXT = r'^="(.*)"$'


def split_text(blocks: Iterable[str], name: str, stated_separator: str | None = None) -> Grid:
    """Split a text, given in blocks of whole lines, into a grid of cells."""
    blocks = _whole_records(blocks)
    first = next(blocks, "")
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\n', first, re.IGNORECASE):
        # The "sep=" line is kept as a blank one, so that rows keep their numbers.
        separator, first = stated_separator or declared[1], first[declared.end() - 1 :]
    else:
        separator = stated_separator or _separator(first)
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
    """Join a block to the next one if it ends inside a quoted cell."""
    blocks, quotes = iter(blocks), 0
    for block in blocks:
        quotes += block.count('"')
        if quotes % 2:
            following = next(blocks, "")
            block, quotes = block + following, quotes + following.count('"')
        yield block


def _separator(text: str) -> str:
    """Return the character that splits the most lines most evenly, or "" for a single column."""
    found = (match[0].strip(" ") for match in re.finditer(r"(?m)^(?!#|```).*\S.*", text))
    lines = [_QUOTED.sub("x", line) for line in islice(found, _SAMPLE_LINES)]
    if not lines:
        return "\t"
    if sum("\t" in line.strip() for line in lines) > _MOST_LINES * len(lines):
        return "\t"
    scores = {
        separator: _evenness([line.count(separator) for line in lines]) for separator in "\t;,"
    }
    spaces = _evenness([len(line.split()) - 1 for line in lines])
    if any(_COMMA_OUTSIDE_NUMBER.search(line.partition(";")[0]) for line in lines[-_LAST_LINES:]):
        scores[";"] -= _TIE_BREAK
    elif spaces > _EVEN_SPACES and not any(_COMMA_OUTSIDE_NUMBER.search(line) for line in lines):
        scores[","] = 0
    best = max(scores, key=scores.__getitem__)
    # Names and titles hold spaces and bars, so these are separators only if nothing else is.
    close_to_spaces = scores[best] >= spaces - _MAX_LEAD_OF_SPACES
    if scores[best] >= _MIN_EVENNESS and (best in lines[-1] or close_to_spaces):
        return best
    with_bars = [line for line in lines if "|" in line]
    if len(with_bars) > _MOST_LINES * len(lines) and not re.search(r"\d$", with_bars[0]):
        return "|"
    return " " if spaces >= _MIN_SPACE_EVENNESS else "\t" if scores["\t"] else ""


def _evenness(counts: list[int]) -> float:
    """Score a separator from 0 to 1.5, given how often it occurs in each line.

    The score is the share of lines that contain it, plus half the share that contain it the most
    common number of times.
    """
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


def _records(
    lines: list[str], separator: str, name: str, rows_before: int
) -> Iterator[tuple[str, ...]]:
    """Yield the cells of each row. A quoted cell may hold separators and line breaks."""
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
                "Fix that row, or copy the file again if it is cut short."
            )
        at += used
        yield tuple(cells)


def _quoted_record(lines: list[str], at: int, separator: str) -> tuple[list[str], int] | None:
    """Return the cells of the record at line `at` and its number of lines, or None if invalid."""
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
