"""TRRUST: a transcription factor, its target, the mode of regulation and PubMed ids."""

import re
from dataclasses import replace

import pandas as pd

from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.weights import SIGNS, build_weighted_sets
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import first_rows, line_cells, mostly, skipped_rows

_MODES = ("Activation", "Repression", "Unknown")
_ROW = re.compile(rf'([^\t,;]+[\t,;]){{2}}[ "]*({"|".join(_MODES)})[ "]*[\t,;][ "]*\d{{5}}')


def recognise(file: InputFile) -> bool:
    return mostly([bool(_ROW.match("\t".join(row))) for row in first_rows(file)])


def read(file: InputFile, _options: LoadOptions) -> Knowledge:
    lines = line_cells(file)
    good = {
        number: (cells[0], cells[1], SIGNS[cells[2].lower()])
        for number, cells in lines.items()
        if len(cells) > 2 and all(cells[:2]) and cells[2].capitalize() in _MODES
    }
    expected = f"a regulator, a target and one of {', '.join(_MODES)}"
    notes = skipped_rows(file.name, sorted(lines.keys() - good.keys()), len(good), expected)
    rows = pd.DataFrame(good.values(), columns=["evidence", "gene", "weight"])
    return replace(build_weighted_sets(file.name, rows, "regulators"), notes=tuple(notes))


FORMAT = Format("trrust", "regulons (TRRUST)", read, recognise, refused_by_add=True)
