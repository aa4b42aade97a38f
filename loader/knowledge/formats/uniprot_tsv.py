"""A table exported from UniProt, with the column names of its old website or of its new one."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.formats.enzymes import enzymes
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import RowReader, column_positions
from annograph.loader.tables.vocabulary import normalise_name

_COLUMNS = {
    "accession": ("entry",),
    "taxon": ("organismid", "organism"),
    "primary": ("genenamesprimary",),
    "names": ("genenames",),
    "synonyms": ("genenamessynonym",),
    "loci": ("genenamesorderedlocus",),
    "name": ("proteinnames",),
    "entrez": ("geneid", "crossreferencegeneid"),
    "activity": ("catalyticactivity",),
}


def recognise(file: InputFile) -> bool:
    """Recognise an export. One with GO terms and no activities is left to the gene-term reader."""
    header = _header(file)
    named = any(name.startswith("genenames") for name in header)
    annotated = any(name.startswith("geneontology") for name in header)
    return "entry" in header and ("catalyticactivity" in header or (named and not annotated))


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    columns = column_positions(_header(file), _COLUMNS)
    expected = "an accession in the column Entry"
    lines = RowReader(file, columns, {"accession": r"[A-Z]\d[A-Z\d]{4,8}"}, expected, skip=1)
    found = enzymes(file.name, _entries(lines), options)
    return replace(found, notes=(*found.notes, *lines.notes))


def _header(file: InputFile) -> list[str]:
    return [normalise_name(cell) for cell in file.head.partition("\n")[0].split("\t")]


def _entries(lines: RowReader) -> Iterator[pd.DataFrame]:
    for block in lines:
        rows = block.apply(lambda column: column.str.strip('"')) if len(block) else block
        # Gene Names lists each gene's symbol and then its other names, with ";" between genes.
        firsts = rows["names"].str.replace(r"([^;\s]+)[^;]*", r"\1", regex=True)
        others = rows["names"] + " " + rows["synonyms"] + " " + rows["loci"]
        yield rows.assign(
            taxon=rows["taxon"].str.replace(r" \(.*", "", regex=True),
            symbols=rows["primary"].where(rows["primary"] != "", firsts),
            name=rows["name"].str.replace(r" \(.*", "", regex=True),
            xrefs=rows["entrez"].str.replace(r"\D+", "|", regex=True),
            aliases=others.str.replace(r"[\s;]+", "|", regex=True),
        )


# `add` does not refuse it, because proteomics results are often appended to a UniProt table.
FORMAT = Format("uniprot", "a UniProt table", read, recognise)
