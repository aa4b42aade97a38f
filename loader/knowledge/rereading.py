"""Detecting loaded files that this version of annograph reads differently."""

from collections.abc import Sequence
from dataclasses import replace

from annograph.core.knowledge import Knowledge
from annograph.loader.genes.genomes import Genomes
from annograph.loader.knowledge.incoming import Incoming
from annograph.queries.codec import pack_table, unpack_table
from annograph.queries.genes import names_checksum, read_gene_states
from annograph.queries.sources import TABLES, Source, read_sources
from annograph.store.client.transaction import Transaction


def mark_outdated(tx: Transaction, incoming: Sequence[Incoming]) -> list[Incoming]:
    """Return the items, marking for replacement those whose stored source differs from them."""
    sources = list(read_sources(tx).values())
    already_loaded = {
        n: identical
        for n, item in enumerate(incoming)
        if (identical := item.origin.find_identical(sources))
    }
    outdated = {
        n
        for n, identical in already_loaded.items()
        if not _same_tables(incoming[n].knowledge, identical)
    }
    # Replacing any one source recomputes all its organism's genes, so choose the smallest.
    checked = {None, *(already_loaded[number].taxon for number in outdated)}
    for number in sorted(
        already_loaded, key=lambda number: already_loaded[number].properties["links"]
    ):
        taxon = already_loaded[number].taxon
        if taxon and taxon not in checked and not _same_genes(tx, taxon, sources):
            outdated.add(number)
        checked.add(taxon)
    return [
        _as_replacement(item, already_loaded[n]) if n in outdated else item
        for n, item in enumerate(incoming)
    ]


def _same_tables(knowledge: Knowledge, source: Source) -> bool:
    return all(
        unpack_table(pack_table(getattr(knowledge, table))).equals(source.table(table))
        for table in TABLES
    )


def _same_genes(tx: Transaction, taxon: str, sources: list[Source]) -> bool:
    current = set(read_gene_states(tx, taxon).checksums.values())
    return current == set(map(names_checksum, Genomes(tx.cache_folder).of(taxon, sources).genes))


def _as_replacement(item: Incoming, identical: Source) -> Incoming:
    options = replace(item.origin.options, taxon=identical.taxon)
    origin = replace(item.origin, name=identical.name, options=options, outdated=True)
    note = "The file is the same, but this version of annograph reads it differently."
    if item.knowledge.kind == identical.kind == "orthologs":
        note = "The file is the same, but the orthologs that are kept of it have changed."
    knowledge = replace(item.knowledge, notes=(*item.knowledge.notes, note))
    return Incoming(origin, knowledge, item.properties)
