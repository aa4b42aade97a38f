"""SGD_features.tab: every feature of the yeast genome, of which the genes are read."""

import re

from annograph.core.errors import InputError
from annograph.core.genes import Gene
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.core.tables import row_tuples
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.gene_table import gene_table, synonyms
from annograph.loader.knowledge.taxa import single_taxon
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import RowReader, first_rows, mostly

_COLUMNS = {"type": 1, "id": 0, "locus": 3, "symbol": 4, "aliases": 5, "description": 15}
_SGD_ID = r"S\d{9}"
_GENE_TYPES = r"ORF|.*gene|.*RNA|blocked_reading_frame|not (in systematic|physically).*"


def recognise(file: InputFile) -> bool:
    rows = first_rows(file)
    return mostly([len(row) == 16 and bool(re.fullmatch(_SGD_ID, row[0])) for row in rows])


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    taxon = single_taxon(file.name, "yeast", options)
    lines = RowReader(
        file, _COLUMNS, {"id": _SGD_ID, "type": ".+"}, "an SGD id and a type of feature"
    )
    rows = lines.table()
    rows = rows[rows["type"].str.fullmatch(_GENE_TYPES)]
    if rows.empty:
        raise InputError(f"{file.name} holds no ORF or RNA gene. Load the whole SGD_features.tab.")
    genes = gene_table(
        Gene(key, symbol or locus, description.partition(";")[0], (locus,), synonyms(aliases))
        for _, key, locus, symbol, aliases, description in row_tuples(rows)
    )
    return Knowledge("names", genes, taxon=taxon, notes=tuple(lines.notes))


FORMAT = Format("sgd-features", "gene names (SGD features)", read, recognise, refused_by_add=True)
