"""GO annotation files, GAF 1.0 to 2.2: 15 or 17 tab-separated columns, and comments after "!"."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.genes import Gene
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.core.tables import row_tuples
from annograph.core.text import count
from annograph.loader.knowledge.build import TERM_ID, build_annotations
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.gene_table import (
    database_id,
    gene_table,
    locus_names,
    synonyms,
    unique_locus_name,
)
from annograph.loader.knowledge.taxa import keep_one_organism
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import RowReader, first_rows, mostly

_GENE = {"database": 0, "gene": 1, "symbol": 2, "title": 9, "synonyms": 10, "product": 16}
_ANNOTATION = {"qualifier": 3, "evidence": 4, "codes": 6, "aspect": 8}
_PATTERNS = {"gene": r"\S+", "evidence": TERM_ID, "taxon": r"(?i:(ncbi)?taxon:)?\d+(\|.*)?"}
_COMPLEX = r"(?i).*complex|GO:0032991"
"""Matches column 12 of a complex: protein_complex, or the name or id of GO's term for one."""
_REQUIRED_COLUMNS = 15
_DATE = r"(?im)^!\s*(?:date-generated|generated|submission date):\s*(\S+)"


def recognise(file: InputFile) -> bool:
    if re.search(r"(?im)^!\s*gaf-version", file.head):
        return True
    rows = first_rows(file)
    return mostly([len(row) > 12 and row[12].lower().startswith("taxon:") for row in rows])


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    rows, names = read_rows(file, options, _ANNOTATION)
    found = build_annotations(rows)
    return replace(names, kind=found.kind, nodes=found.nodes, links=found.links)


def read_rows(
    file: InputFile, options: LoadOptions, columns: dict[str, int]
) -> tuple[pd.DataFrame, Knowledge]:
    """Return the rows with `gene` and `columns`, and the file's genes, taxon and release."""
    lines = RowReader(
        file,
        {**_GENE, **columns, "evidence": 4, "type": 11, "taxon": 12},
        _PATTERNS,
        "an id in column 2, a term in column 5 and a taxon in column 13",
        required=_REQUIRED_COLUMNS,
    )
    rows, taxon, notes = keep_one_organism(file.name, _cleaned(lines), options)
    rows, left_out = _only_genes(file.name, rows)
    genes = gene_table(_genes(rows[list(_GENE)].drop_duplicates(), taxon))
    notes = [*notes, *left_out, *lines.notes]
    return rows, Knowledge(
        "names", genes, taxon=taxon, release=_release(file), products=True, notes=tuple(notes)
    )


def _cleaned(lines: RowReader) -> Iterator[pd.DataFrame]:
    for rows in lines:
        # A second taxon is that of the other organism in an interaction.
        codes, taxa = rows["taxon"].factorize()
        rows["taxon"] = pd.Index(taxa).str.replace(r"^\D*(\d+).*", r"\1", regex=True).take(codes)
        numbered = rows["gene"].str.isdigit()
        if numbered.any():
            numbered &= ~rows["database"].str.fullmatch("(?i)NCBI_?Gene|GeneID|Entrez(Gene)?")
            rows["gene"] = rows["gene"].mask(numbered, rows["database"] + ":" + rows["gene"])
        yield rows


def _only_genes(name: str, rows: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Drop the rows about complexes and RNAcentral sequences, and return a note on them.

    A gene can have any number of RNAcentral sequences, and no column says which gene it is. An RNA
    gene with an id from its organism's database is kept.
    """
    codes, types = rows.pop("type").factorize()
    complexes = pd.Index(types).str.fullmatch(_COMPLEX)[codes]
    database = rows["database"].str.lower()
    others = {
        "protein complexes": (database == "complexportal") | complexes,
        "RNAcentral sequences": database == "rnacentral",
    }
    found = " and ".join(
        f"{count(int(chosen.sum()), 'row')} about {kind}"
        for kind, chosen in others.items()
        if chosen.any()
    )
    if not found:
        return rows, []
    rows = rows[~pd.DataFrame(others).any(axis=1)]
    if rows.empty:
        raise InputError(
            f"{name} annotates no gene: it has only {found}. Load the organism's main GAF instead."
        )
    return rows, [f"Left out {found}, which are not genes."]


def _genes(records: pd.DataFrame, taxon: str | None) -> Iterator[Gene]:
    for database, key, symbol, title, listed, product in row_tuples(records):
        aliases = synonyms(listed)
        # SGD lists the ORF first, and after it those of the ORFs that were merged into it.
        first = locus_names([symbol, *aliases[:1]], taxon)[:1] if database == "SGD" else []
        accession = re.sub(r"(-\d+|[-:]PRO_\d+)$", "", database_id(product)) if product else ""
        loci = first or unique_locus_name(symbol, aliases, taxon)
        yield Gene(key, symbol or key, title, (*loci, accession), aliases)


def _release(file: InputFile) -> str | None:
    stated = re.search(_DATE, file.head)
    if not stated:
        return None
    if date := re.match(r"(\d{4})-?(\d\d)-?(\d\d)", stated[1]):
        return "-".join(date.groups())
    if date := re.match(r"(\d\d?)/(\d\d?)/(\d{4})", stated[1]):
        return f"{date[3]}-{date[1]:0>2}-{date[2]:0>2}"
    return None


FORMAT = Format("gaf", "GO annotations (GAF)", read, recognise, refused_by_add=True)
