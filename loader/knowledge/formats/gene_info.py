"""NCBI's gene_info: each Entrez gene's symbol, locus tag, synonyms and cross-references."""

import re
from collections.abc import Iterator

import pandas as pd

from annograph.core.genes import Gene
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.core.tables import row_tuples
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.gene_table import database_id, gene_table, synonyms
from annograph.loader.knowledge.taxa import keep_one_organism
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import NCBI_HEADERS, RowReader

_COLUMNS = {
    "taxon": 0,
    "id": 1,
    "symbol": 2,
    "locus": 3,
    "synonyms": 4,
    "references": 5,
    "name": 8,
    "type": 9,
    "official": 10,
}
_HEADER = r"(?i)#?(format: )?tax_id\sGeneID\sSymbol\sLocusTag"
_HEADLESS = r"\d+\t\d+(\t[^\t\n]+){7}\t(protein-coding|pseudo|[a-z]+RNA|other|unknown)\t"


def recognise(file: InputFile) -> bool:
    return bool(re.match(_HEADER, file.head) or re.match(_HEADLESS, file.head))


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    patterns = {"taxon": r"\d+", "id": r"\d+", "symbol": ".+"}
    lines = RowReader(
        file, _COLUMNS, patterns, "a taxon, a GeneID and a symbol", comments=NCBI_HEADERS
    )
    rows, taxon, notes = keep_one_organism(file.name, lines, options)
    # NEWENTRY is NCBI's placeholder for genes that it does not list yet.
    rows = rows[rows["symbol"] != "NEWENTRY"].drop_duplicates()
    genes = gene_table(_genes(rows.assign(loses_symbol=_loses_symbol(rows))))
    return Knowledge("names", genes, taxon=taxon, notes=(*notes, *lines.notes))


def _loses_symbol(rows: pd.DataFrame) -> pd.Series[bool]:
    """Flag the non-coding genes that share their symbol with exactly one protein-coding gene."""
    coding = rows["type"] == "protein-coding"
    return ~coding & (coding.groupby(rows["symbol"]).transform("sum") == 1)


def _plain_locus(tag: str) -> str:
    """Write a locus tag of fly, worm or fission yeast as every other source does."""
    if tag.startswith("SPOM_"):
        # PomBase marks the reverse strand with a small c.
        return re.sub(r"(?<=\d)C$", "c", tag.removeprefix("SPOM_"))
    return tag.removeprefix("Dmel_").removeprefix("CELE_")


def _genes(rows: pd.DataFrame) -> Iterator[Gene]:
    for (
        key,
        symbol,
        locus,
        listed,
        references,
        name,
        _,
        official,
        loses_symbol,
    ) in row_tuples(rows):
        xrefs = [database_id(reference) for reference in references.split("|") if reference]
        xrefs.append(_plain_locus(locus))
        aliases = (*synonyms(listed), symbol, official)
        # Mitochondrial genes are COX1 at NCBI, and MT-CO1 officially and in every other source.
        yield Gene(key, key if loses_symbol else official or symbol, name, tuple(xrefs), aliases)


FORMAT = Format("gene-info", "gene names (NCBI gene_info)", read, recognise, refused_by_add=True)
