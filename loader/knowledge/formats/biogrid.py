"""BioGRID tab2 and tab3, whose first 19 columns agree. A link is labelled physical or genetic."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.genes import Gene
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.core.organisms import canonical_taxon
from annograph.core.tables import row_tuples
from annograph.core.text import count
from annograph.loader.knowledge.build import build_network, min_score_note, passes_min_score
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.gene_table import gene_table, locus_names
from annograph.loader.knowledge.taxa import keep_one_organism
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import RowReader

_COLUMNS = {
    "start": 1,
    "start_locus": 5,
    "start_symbol": 7,
    "taxon": 15,
    "end": 2,
    "end_locus": 6,
    "end_symbol": 8,
    "end_taxon": 16,
    "label": 12,
    "reported": 18,
}
_PATTERNS = {"start_symbol": ".+", "end_symbol": ".+", "taxon": r"\d+", "end_taxon": r"\d+"}


def recognise(file: InputFile) -> bool:
    return bool(re.match(r"#?BioGRID Interaction ID\t", file.head))


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    lines = RowReader(file, _COLUMNS, _PATTERNS, "two symbols and their organisms", skip=1)
    across: list[int] = []
    rows, taxon, notes = keep_one_organism(file.name, _within_organisms(lines, across), options)
    if rows.empty:
        raise InputError(f"{file.name} has no interaction between two genes of one organism.")
    if any(across):
        notes.append(f"Left out {count(sum(across), 'interaction')} between two organisms.")
    # Each study scores in its own way, so the scores can filter links but are not stored.
    scores = pd.to_numeric(rows["reported"], errors="coerce")
    scored = bool(scores.notna().any())
    if scored and options.min_score is not None:
        rows = rows[passes_min_score(file.name, scores.to_numpy(float), options.min_score)]
        notes.append(min_score_note(options.min_score))
    genes = gene_table(
        Gene(key, symbol, "", tuple(locus_names([locus], taxon)), (locus,))
        for end in ("start", "end")
        for key, symbol, locus in (
            row_tuples(rows[[end, f"{end}_symbol", f"{end}_locus"]].drop_duplicates())
        )
    )
    version = re.search(r"-(\d+\.\d+\.\d+)\.tab", file.name)
    return replace(
        build_network(rows),
        genes=genes,
        taxon=taxon,
        scored=scored,
        release=version[1] if version else None,
        notes=(*notes, *lines.notes),
    )


def _within_organisms(lines: RowReader, across: list[int]) -> Iterator[pd.DataFrame]:
    for rows in lines:
        same = rows["taxon"].map(canonical_taxon) == rows["end_taxon"].map(canonical_taxon)
        across.append(int((~same).sum()))
        for end in ("start", "end"):
            rows[end] = rows[end].where(rows[end] != "", rows[f"{end}_symbol"])
        yield rows[same]


FORMAT = Format("biogrid", "a network (BioGRID)", read, recognise, refused_by_add=True)
