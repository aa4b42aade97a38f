"""NCBI's gene2go: the GO annotations of every organism, by Entrez id."""

import re
from dataclasses import replace

from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.build import TERM_ID, build_annotations
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.taxa import keep_one_organism
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import NCBI_HEADERS, RowReader

_COLUMNS = {
    "taxon": 0,
    "gene": 1,
    "evidence": 2,
    "codes": 3,
    "qualifier": 4,
    "name": 5,
    "aspect": 7,
}
_PATTERNS = {"taxon": r"\d+", "gene": r"\d+", "evidence": TERM_ID}


def recognise(file: InputFile) -> bool:
    start = r"(#Format: |#)?tax_id\sGeneID\sGO_ID|\d+\t\d+\tGO:\d+\t([A-Z]{2,3}|-)\t"
    return bool(re.match(start, file.head))


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    lines = RowReader(
        file, _COLUMNS, _PATTERNS, "a taxon, a GeneID and a GO id", comments=NCBI_HEADERS
    )
    rows, taxon, notes = keep_one_organism(file.name, lines, options)
    return replace(build_annotations(rows), taxon=taxon, notes=(*notes, *lines.notes))


FORMAT = Format("gene2go", "GO annotations (NCBI gene2go)", read, recognise, refused_by_add=True)
