"""Reactome's UniProt2Reactome, NCBI2Reactome and Ensembl2Reactome tables of every species."""

import re
from dataclasses import replace

from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.build import build_gene_sets
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.taxa import keep_one_organism
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import RowReader, first_rows, mostly

_COLUMNS = {"gene": 0, "evidence": 1, "name": 3, "taxon": 5}
_PATHWAY = r"R-[A-Z]{3}-\d+"
_ISOFORM = r"^([A-Z]\d[A-Z\d]{3}\d(?:[A-Z\d]{4})?)-\d+$"


def recognise(file: InputFile) -> bool:
    rows = first_rows(file)
    return mostly(
        [len(r) == 6 and bool(re.fullmatch(_PATHWAY, r[1])) and "://" in r[2] for r in rows]
    )


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    patterns = {"gene": ".+", "evidence": _PATHWAY, "taxon": ".+"}
    lines = RowReader(file, _COLUMNS, patterns, "a gene, a pathway's id and a species")
    rows, taxon, notes = keep_one_organism(file.name, lines, options)
    rows["gene"] = rows["gene"].str.replace(_ISOFORM, r"\1", regex=True)
    return replace(build_gene_sets(rows), taxon=taxon, notes=(*notes, *lines.notes))


FORMAT = Format("reactome", "gene sets (Reactome)", read, recognise, refused_by_add=True)
