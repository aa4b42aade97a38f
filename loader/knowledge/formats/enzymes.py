"""Shared by the UniProt readers: entries become genes, and reaction participants substrates."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import pandas as pd

from annograph.core.genes import Gene
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.core.tables import row_tuples
from annograph.loader.knowledge.build import build_substrates
from annograph.loader.knowledge.gene_table import gene_table, synonyms, unique_locus_name
from annograph.loader.knowledge.taxa import keep_one_organism

ENTRY_COLUMNS = ["taxon", "accession", "symbols", "name", "xrefs", "aliases", "activity"]
"""`symbols` are joined by ";", and `xrefs` and `aliases` by "|"."""
EVIDENCE_TAG = r" ?\{ECO:[^{}]*\}"

_AMOUNT = re.compile(r"^(?:(?:\d+(?:/\d+)?|\d*[nmx]|\(\d*[nmx] ?[+-] ?\d+\)) )?(?:[Aa]n? )?")


def enzymes(name: str, entries: Iterable[pd.DataFrame], options: LoadOptions) -> Knowledge:
    """Build the substrates of one organism's entries, or only gene names if none is an enzyme."""
    rows, taxon, notes = keep_one_organism(name, entries, options)
    genes: list[Gene] = []
    pairs: list[tuple[str, str]] = []
    for *entry, activity in row_tuples(rows[ENTRY_COLUMNS[1:]]):
        encoding = _genes(entry, taxon)
        genes += encoding
        pairs += [(gene.id, compound) for compound in compounds(activity) for gene in encoding]
    found = build_substrates(pd.DataFrame(pairs, columns=["gene", "name"], dtype="str"))
    if not pairs:
        found = Knowledge("names")
        notes.append("No entry has a catalytic activity with an equation, so only names are read.")
    return replace(found, genes=gene_table(genes), taxon=taxon, products=True, notes=tuple(notes))


def compounds(activity: str) -> Iterator[str]:
    """Yield the compounds on both sides of each equation. An activity in prose has none."""
    for text in re.sub(EVIDENCE_TAG, "", activity).split("CATALYTIC ACTIVITY:"):
        # Newer entries have Reaction=A + B = C; Xref=..., and older ones the equation alone.
        equation = re.split(r"[.;]\s", text.split("Reaction=", 1)[-1])[0].rstrip(".; ")
        if " = " in equation:
            for part in re.split(r" [=+] ", re.sub(r"\((?:in|out)\)", "", equation)):
                if compound := _AMOUNT.sub("", part.strip()):
                    yield compound


def _genes(entry: list[str], taxon: str | None) -> list[Gene]:
    accession, listed, name, xrefs, others = entry
    symbols = sorted({symbol.strip() for symbol in listed.split(";")} - {""})
    if len(symbols) > 1:
        # Several genes encode this protein, and the entry does not say which has which alias.
        return [Gene(f"{accession}:{symbol}", symbol, name, (accession,)) for symbol in symbols]
    symbol, aliases = "".join(symbols), synonyms(others)
    loci = unique_locus_name(symbol, aliases, taxon)
    return [Gene(accession, symbol, name, (*xrefs.split("|"), *loci), aliases)]
