"""GMT: one gene set a line, as its name, a description and its genes, separated by tabs."""

import re
from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.build import ONTOLOGY_ID
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.taxa import single_taxon
from annograph.loader.knowledge.weights import build_weighted_sets
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import check_row_limit, first_rows, line_cells, skipped_rows

_WIKIPATHWAYS = re.compile(
    r"^(?P<name>.+)%WikiPathways_(?P<release>\d+)%(?P<id>WP\d+)%(?P<species>.+)"
)
_NUMBER = r"[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?"
_DESCRIPTION = re.compile(r"(?i)^(na|none|null|R-[A-Z]{3}-\d+|GO:\d+|)$| ")


def recognise(file: InputFile) -> bool:
    if file.plain_name.suffix.lower() == ".gmt":
        return True
    rows = ["\t".join(row).rstrip().split("\t") for row in first_rows(file)]
    if not rows or not all(len(row) > 2 and " " not in "".join(row[2:]) for row in rows):
        return False
    if any(re.search(ONTOLOGY_ID, row[2]) for row in rows):
        return False
    # A GMT differs from a table by URLs as descriptions, or by described sets of varying size.
    described = all(row[1] == row[0] or _DESCRIPTION.search(row[1]) for row in rows)
    ragged = len({len(row) for row in rows}) > 1
    return all(row[1].startswith("http") for row in rows) or (described and ragged)


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    return read_members(file, options, build_weighted_sets)


def read_members(
    file: InputFile, options: LoadOptions, build: Callable[[str, pd.DataFrame], Knowledge]
) -> Knowledge:
    """Read the file as a row for each member of a set, and give those rows to `build`."""
    lines = line_cells(file)
    check_row_limit(file.name, sum(map(len, lines.values())))
    bad = [number for number, cells in lines.items() if len(cells) < 3 or not cells[0]]
    expected = "a set's name, a description and genes, separated by tabs"
    notes = skipped_rows(file.name, bad, len(lines) - len(bad), expected)
    good = [cells for cells in lines.values() if len(cells) > 2 and cells[0]]
    rows = pd.DataFrame(
        [(cells[0], cells[1], tuple(filter(None, cells[2:]))) for cells in good],
        columns=["evidence", "description", "gene"],
    ).astype({"evidence": "str", "description": "str"})
    parts = rows["evidence"].str.extract(_WIKIPATHWAYS)
    rows = rows.assign(evidence=parts["id"].fillna(rows["evidence"]), name=parts["name"].fillna(""))
    taxon = single_taxon(file.name, _only(parts["species"]), options)
    sets = build(file.name, _with_weights(rows.explode("gene", ignore_index=True).astype("str")))
    return replace(sets, taxon=taxon, release=_only(parts["release"]), notes=tuple(notes))


def _with_weights(members: pd.DataFrame) -> pd.DataFrame:
    """Split off the weight that Enrichr writes after a gene, as in TP53,0.8."""
    genes = members["gene"]
    weighted = genes.str.fullmatch(f".+,{_NUMBER}")
    if not weighted.all():
        # ADE5,7 is a gene.
        weighted &= ~genes.str.fullmatch(r".+,\d+")
    weights = genes[weighted].str.replace(".*,", "", regex=True).astype(float)
    members["gene"] = genes.mask(weighted, genes[weighted].str.replace(",[^,]*$", "", regex=True))
    return members if (weights == 1).all() else members.assign(weight=weights)


def _only(values: pd.Series[str]) -> str | None:
    return str(values.iloc[0]) if values.nunique() == 1 and not values.hasnans else None


FORMAT = Format("gmt", "gene sets (GMT)", read, recognise, refused_by_add=True)
