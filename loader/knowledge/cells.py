"""Files whose lines have any number of cells, also as a spreadsheet saves them."""

import csv

from annograph.core.errors import InputError
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import check_size


def line_cells(file: InputFile) -> dict[int, list[str]]:
    """The cells of each line that is no comment, by line number, without empty ones at the end."""
    text = file.text()
    separator = "\t" if "\t" in text else max(",; ", key=text.count)
    check_size(file.name, text.count(separator) + text.count("\n"))
    lines = {}
    for number, line in enumerate(text.split("\n"), 1):
        cells = [cell.strip() for cell in _split(line.rstrip(), separator)]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith("#"):
            lines[number] = cells
    if not lines:
        raise InputError(f"{file.name} holds only comments. Save or download it again.")
    return lines


def _split(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return line.split(None if separator == " " else separator)
    try:
        reader = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
        return next(reader)
    except csv.Error:
        # Neither GMT nor SIF knows quoting, so a lone quotation mark is part of a name.
        return line.split(separator)
