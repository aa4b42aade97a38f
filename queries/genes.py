"""Reading and writing an organism's genes, and assigning their slots.

A gene's slot is its index in the vectors of every contrast. A load's statements may run only after
its commit, so within a load only the functions here know the genes as they will be.
"""

import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from annograph.core.genes import Gene
from annograph.core.knowledge import EVIDENCE_KINDS
from annograph.core.tables import batches
from annograph.queries.cypher import Properties, cypher
from annograph.queries.knowledge_writes import NODE_SIZE, merge_nodes
from annograph.queries.stamps import read_stamps
from annograph.store.client.transaction import Transaction


class StoredGenes(NamedTuple):
    current: list[Gene]
    retired: dict[str, str]
    """The symbols of the retired genes, by id."""
    slots: dict[str, int]
    """The slots of the genes that have been measured, by id."""
    checksums: dict[str, int]
    """The checksum of each gene's names as last loaded, by id. A gene made in Cypher has none."""


class GeneStates(NamedTuple):
    """What a load compares with its sources. The keys and items are gene ids."""

    symbols: dict[str, str]
    checksums: dict[str, int]
    """Those of the current genes that a source has named."""
    measured: set[str]
    retired: set[str]


@dataclass
class _Pending:
    """What a load does to the genes."""

    written: dict[str, list[Gene]] = field(default_factory=dict)
    retired: set[str] = field(default_factory=set)
    slots: dict[str, int] = field(default_factory=dict)
    relinked: Collection[str] = ()
    linked: Callable[[str], set[str]] = lambda _taxon: set()
    read: dict[str, StoredGenes] = field(default_factory=dict)


def names_checksum(gene: Gene) -> int:
    """Return a checksum of a gene's symbol, name, cross-references and aliases."""
    return zlib.crc32(repr(gene[1:]).encode())


def read_genes(tx: Transaction, taxon: str) -> StoredGenes:
    pending: _Pending | None = tx.pending.get("genes")
    if pending is None:
        return read_stored_genes(tx, taxon)
    if taxon not in pending.read:
        pending.read[taxon] = read_stored_genes(tx, taxon)
    stored, written = pending.read[taxon], {g.id: g for g in pending.written.get(taxon, ())}
    current = {gene.id: gene for gene in stored.current} | written
    retired = {node: symbol for node, symbol in stored.retired.items() if node not in written}
    retired |= {node: current.pop(node).symbol for node in pending.retired if node in current}
    slots = {node: slot for node, slot in pending.slots.items() if node in current}
    checksums = {node: names_checksum(gene) for node, gene in written.items()}
    return StoredGenes(
        list(current.values()), retired, stored.slots | slots, stored.checksums | checksums
    )


def read_stored_genes(tx: Transaction, taxon: str, ids: Sequence[str] | None = None) -> StoredGenes:
    """Read all of an organism's genes, or those with these ids, as the graph now has them."""
    rows = tx.row(cypher("reads/genes"), taxon=taxon, ids=ids)["genes"]
    return StoredGenes(
        current=[
            Gene(gene, symbol, name, tuple(xrefs), tuple(aliases), tuple(others))
            for gene, symbol, name, xrefs, aliases, _, retired, _, others in rows
            if not retired
        ],
        retired={row[0]: row[1] for row in rows if row[6]},
        slots={row[0]: row[5] for row in rows if row[5] >= 0},
        checksums={row[0]: row[7] for row in rows if row[7] is not None},
    )


def read_measured_genes(tx: Transaction, taxon: str) -> pd.DataFrame:
    """Return the genes that have a slot. The table is shared, and must not be changed."""

    def read() -> pd.DataFrame:
        return gene_table(tx.row(cypher("reads/measured_genes"), taxon=taxon)["genes"])

    return tx.cached(f"measured genes {taxon}", read_stamps(tx).slots, read)


def gene_table(rows: Sequence[Sequence[object]]) -> pd.DataFrame:
    """Tabulate `gene_id`, `symbol`, `name`, `slot`, `identifiers` and `aliases`, by symbol."""
    columns = ["gene_id", "symbol", "name", "slot", "identifiers", "aliases"]
    return pd.DataFrame(rows, columns=columns).sort_values(["symbol", "gene_id"], ignore_index=True)


def read_gene_states(tx: Transaction, taxon: str) -> GeneStates:
    row = tx.row(cypher("reads/gene_states"), taxon=taxon)
    ids, retired = row["ids"], set(row["retired"])
    checksums = zip(ids, row["checksums"], strict=True)
    return GeneStates(
        symbols=dict(zip(ids, row["symbols"], strict=True)),
        checksums={node: n for node, n in checksums if n != -1 and node not in retired},
        measured=set(row["measured"]),
        retired=retired,
    )


def write_genes(tx: Transaction, taxon: str, genes: list[Gene], retired: Collection[str]) -> None:
    """Create, rename or restore some of an organism's genes, and retire those with these ids."""
    pending = _pending(tx)
    pending.written[taxon] = genes
    pending.retired.update(retired)
    merge_nodes(tx, "genes", (_properties(gene, taxon) for gene in genes))
    merge_nodes(tx, "genes", ({"id": node, "retired": True} for node in sorted(retired)))


def _properties(gene: Gene, taxon: str) -> Properties:
    names = gene._asdict() | {"name": gene.name or None}
    names["otherSymbols"] = names.pop("other_symbols") or None
    return {**names, "taxon": taxon, "checksum": names_checksum(gene), "retired": None}


def _pending(tx: Transaction) -> _Pending:
    pending: _Pending = tx.pending.setdefault("genes", _Pending())
    return pending


def all_gene_ids(tx: Transaction) -> set[str]:
    written = (gene.id for genes in _pending(tx).written.values() for gene in genes)
    return {*tx.row(cypher("reads/gene_ids"))["ids"], *written}


def expect_links(
    tx: Transaction, sources: Collection[str], linked: Callable[[str], set[str]]
) -> None:
    """Note that these sources' links are rewritten. `linked` gives their genes in one taxon."""
    pending = _pending(tx)
    pending.relinked, pending.linked = sources, linked


def annotated_genes(tx: Transaction, taxon: str) -> set[str]:
    """Return the ids of the organism's genes that have any evidence."""
    pending = tx.pending.get("genes", _Pending()) if tx.defers else _Pending()
    query, without = cypher("reads/annotated_genes"), list(pending.relinked)
    stored = tx.row(query, taxon=taxon, types=list(EVIDENCE_KINDS), without=without)["ids"]
    return {*stored, *pending.linked(taxon)}


def assign_slots(tx: Transaction, genes: Sequence[str]) -> dict[str, int]:
    """Assign the next free slots to these genes, and return the slots by gene id."""
    first = tx.row(cypher("writes/reserve_slots"), count=len(genes))["first"]
    slots = {gene: first + number for number, gene in enumerate(genes)}
    query, rows = cypher("writes/assign_slots"), list(slots.items())
    if pending := tx.pending.get("genes"):
        pending.slots |= slots
        for batch in batches(rows, tx.bulk_rows(NODE_SIZE)):
            tx.run_bulk(query, NODE_SIZE * len(batch), rows=batch)
    else:
        tx.run(query, rows=rows)
    return slots


def measured_taxa(tx: Transaction) -> list[str]:
    """Return the organisms that have experiments."""
    return list(tx.row(cypher("reads/measured_taxa"))["taxa"])


def rename_taxon(tx: Transaction, former: str, taxon: str) -> None:
    tx.run(cypher("writes/rename_taxon"), former=former, taxon=taxon)
