"""Updating an organism's gene nodes to what its sources define."""

from collections.abc import Mapping
from typing import NamedTuple

from annograph.core.genes import Gene
from annograph.core.knowledge import KINDS
from annograph.loader.genes.genomes import Genome
from annograph.loader.genes.node_ids import keep_ids
from annograph.queries.genes import (
    all_gene_ids,
    names_checksum,
    read_gene_states,
    read_stored_genes,
    write_genes,
)
from annograph.queries.sources import Source, read_gene_map
from annograph.store.client.transaction import Transaction


class GeneUpdate(NamedTuple):
    gene_maps: dict[str, dict[str, str]]
    """For each of the organism's sources, the gene id of each record."""
    renamed: list[Gene]
    """The old and the new records of the genes that are renamed, added or retired."""
    retired: set[str]


def update_genes(
    tx: Transaction, taxon: str, genome: Genome, before: Mapping[str, Source]
) -> GeneUpdate:
    """Write the genes of `genome` that differ from the stored ones, and retire all others."""
    genes, gene_of_record, regulators = genome.genes, genome.gene_of_record, genome.regulators
    present = read_gene_states(tx, taxon)
    former = (
        (gene_of_record[name][record], node)
        for name in gene_of_record.keys() & before.keys()
        if KINDS[before[name].kind].one_organism
        for record, node in read_gene_map(before[name]).items()
        if record in gene_of_record[name]
    )
    ids = keep_ids(
        genes,
        former,
        own=present.symbols,
        measured=present.measured,
        taken=all_gene_ids(tx),
        taxon=taxon,
    )
    # Names edited in Cypher stay until the sources change that gene's names.
    written = [
        gene._replace(id=node)
        for node, gene in zip(ids, genes, strict=True)
        if present.checksums.get(node) != names_checksum(gene)
    ]
    gone = present.checksums.keys() - set(ids)
    changed = [*gone, *(gene.id for gene in written if gene.id in present.symbols)]
    old = read_stored_genes(tx, taxon, changed).current if changed else []
    write_genes(tx, taxon, written, gone)
    gene_maps = {
        name: {record: ids[gene] for record, gene in (records | regulators.get(name, {})).items()}
        for name, records in gene_of_record.items()
    }
    return GeneUpdate(gene_maps, old + written, gone)
