"""Building a source's table of genes, independently of the order of the file's rows."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pandas as pd

from annograph.core.genes import Gene
from annograph.core.knowledge import GENE_COLUMNS, SEPARATOR

_LOCUS_NAMES = {
    "559292": r"Y[A-P][LR]\d{3}[WC](-[A-Z])?|Q\d{4}|R\d{4}[WC]|YNC[A-Q]\d{4}[WC]"
    r"|t[A-Z]\([A-Z]{3}\)[A-Q]\d*",
    "4896": r"SP[ABC][CP]\w+\.\d+c?|SPMIT\.\d+",
    "7227": r"C[GR]\d{4,5}",
    "6239": r"[A-Z][A-Z\d_]+\.\d+",
    "3702": r"A[Tt][1-5CM][Gg]\d{5}",
    "83333": r"b\d{4}",
}
_NUMBERED_DATABASES = {"MGI", "RGD", "HGNC", "VGNC", "CGNC", "BGD", "XENBASE"}
_GENE_DATABASES = {
    *("ENSEMBL", "SGD", "FLYBASE", "FB", "WORMBASE", "WB", "ZFIN", "TAIR", "ARAPORT", "POMBASE"),
    *("ECOCYC", "DICTYBASE", "CGD", "UNIPROTKB", "UNIPROTKB/SWISS-PROT", "GENEID", "NCBIGENE"),
}


def gene_table(genes: Iterable[Gene]) -> pd.DataFrame:
    """Merge gene records into a table with one row for each id."""
    # Python's garbage collector skips plain tuples of text, but would visit every `Gene` and list.
    first: dict[str, tuple[Any, ...]] = {}
    further = defaultdict(list)
    for gene in genes:
        if gene.id in first:
            further[gene.id].append(gene)
        else:
            first[gene.id] = tuple(gene)
    rows = [_row([Gene._make(first[key]), *further.get(key, ())]) for key in sorted(first) if key]
    return pd.DataFrame(rows, columns=GENE_COLUMNS, dtype="str")


def _row(records: list[Gene]) -> tuple[str, str, str, str, str]:
    key, symbol, name, xrefs, aliases, _ = records[0]
    if len(records) > 1:
        symbols = {record.symbol for record in records}
        symbol = min(symbols - {""}, default="")
        name = min({record.name for record in records} - {""}, default="")
        xrefs = tuple(xref for record in records for xref in record.xrefs)
        aliases = (*symbols, *(alias for record in records for alias in record.aliases))
    return key, symbol, name, _cell({*xrefs} - {key}), _cell({*aliases} - {key, symbol, *xrefs})


def _cell(items: set[str]) -> str:
    return SEPARATOR.join(sorted(item for item in items if item and SEPARATOR not in item))


def unresolved_genes(*columns: pd.Series[str]) -> pd.DataFrame:
    """Build the gene table of a file that has only identifiers, to be matched on loading."""
    names = pd.concat(columns).drop_duplicates().sort_values(ignore_index=True)
    return pd.DataFrame({"id": names, **dict.fromkeys(GENE_COLUMNS[1:], "")}, dtype="str")


def synonyms(listed: str) -> tuple[str, ...]:
    """Split a|b|c into symbols, dropping phrases, and numbers that would look like Entrez ids."""
    items = map(str.strip, listed.split("|"))
    return tuple(item for item in items if item and " " not in item and not item.isdigit())


def locus_names(names: Iterable[str], taxon: str | None) -> list[str]:
    """Return those of `names` that are systematic names in this organism, such as YAL001C."""
    if taxon not in _LOCUS_NAMES:
        return []
    found = filter(re.compile(_LOCUS_NAMES[taxon]).fullmatch, names)
    return list(dict.fromkeys(name.upper() if taxon == "3702" else name for name in found))


def unique_locus_name(symbol: str, others: Iterable[str], taxon: str | None) -> list[str]:
    """Return a gene's systematic name as a list, which is empty unless it has exactly one."""
    loci = locus_names([symbol], taxon) or locus_names(others, taxon)
    return loci if len(loci) == 1 else []


def database_id(reference: str) -> str:
    """Return the id in DATABASE:ID as users write it, or "" if it does not identify a gene."""
    database, _, identifier = reference.partition(":")
    if database.upper() in _NUMBERED_DATABASES:
        number = identifier.rpartition(":")[2]
        return f"{database.upper()}:{number}" if number.isdigit() else number
    return identifier if database.upper() in _GENE_DATABASES else ""
