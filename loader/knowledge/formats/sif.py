"""Cytoscape's SIF: a gene, a kind of interaction and its partners, or else a gene alone."""

from dataclasses import replace

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.build import build_network
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.formats.edges import ENDS
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import line_cells, skipped_rows
from annograph.loader.tables.vocabulary import normalise_name

_HEADERS = {tuple(map(normalise_name, pair)) for pair in ENDS}
_KINDS = {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp", "interacts-with", "in-complex-with"}


def recognise(file: InputFile) -> bool:
    rows = [line.split() for line in file.head.split("\n")[:50]]
    kinds = {row[1] for row in rows if len(row) > 2}
    return file.plain_name.suffix.lower() == ".sif" or (bool(kinds) and kinds <= _KINDS)


def read(file: InputFile, _options: LoadOptions) -> Knowledge:
    rows, isolated, notes = _interactions(file)
    return replace(build_network(rows, isolated), notes=notes)


def _interactions(file: InputFile) -> tuple[pd.DataFrame, list[str], tuple[str, ...]]:
    """Return the links, the lone genes and the notes, and so free the much larger lines."""
    lines = line_cells(file)
    # The format has no header, but one that is saved from a table often keeps it.
    if lines and tuple(map(normalise_name, lines[first := min(lines)][::2])) in _HEADERS:
        del lines[first]
    bad = [number for number, cells in lines.items() if len(cells) == 2 or not cells[0]]
    expected = "a gene, a kind of interaction and a partner"
    notes = skipped_rows(file.name, bad, len(lines) - len(bad), expected)
    edges = [
        (cells[0], partner, cells[1])
        for cells in lines.values()
        for partner in cells[2:]
        if cells[0] and partner
    ]
    if not edges:
        raise InputError(f"{file.name} has no interaction. Each line needs {expected}.")
    rows = pd.DataFrame(edges, columns=["start", "end", "label"], dtype="str")
    isolated = [cells[0] for cells in lines.values() if len(cells) == 1]
    return rows, isolated, tuple(notes)


FORMAT = Format("sif", "a network (SIF)", read, recognise, refused_by_add=True)
