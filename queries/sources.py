"""Reading and writing sources.

A source keeps its original tables, so that its records can be mapped to genes again when gene names
change. That map from record to gene id is stored as the table `places`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import pandas as pd

from annograph.core.knowledge import Kind, SetCollection
from annograph.queries.codec import pack_table, unpack_table
from annograph.queries.cypher import cypher
from annograph.store.client.transaction import Transaction

TABLES = ("genes", "nodes", "links")


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    kind: Kind
    taxon: str | None
    sha256: str
    table: Callable[[str], pd.DataFrame]
    """Returns the table `genes`, `nodes` or `links` of its `Knowledge`. A stored source also has
    `places`, which maps each `record` to a `gene` id."""
    properties: dict[str, Any] = field(default_factory=dict)
    """Its other properties: `release`, `file`, `reading`, `products`, `ontology` and counts."""

    @property
    def collection(self) -> SetCollection | None:
        """What its gene sets stand for, or None if it is not a source of gene sets."""
        return (self.properties.get("collection") or "pathways") if self.kind == "sets" else None


def taxa_of(sources: Iterable[Source]) -> list[str]:
    return sorted({source.taxon for source in sources if source.taxon})


def read_sources(tx: Transaction) -> dict[str, Source]:
    """Return the sources by name. Their tables are read on demand, within this transaction."""

    def read_table(name: str, table: str) -> pd.DataFrame:
        return unpack_table(tx.row(cypher("reads/source_table"), name=name, table=table)["table"])

    sources = {}
    for row in tx.rows(cypher("reads/sources")):
        node = row["source"]
        name, kind, taxon, sha256 = (node.pop(k, None) for k in ("name", "kind", "taxon", "sha256"))
        sources[name] = Source(name, kind, taxon, sha256, cache(partial(read_table, name)), node)
    return sources


def write_source(tx: Transaction, source: Source) -> None:
    named = {"name": source.name, "kind": source.kind, "taxon": source.taxon}
    tx.run(
        cypher("writes/merge_source"),
        properties={**source.properties, **named, "sha256": source.sha256},
        tables={table: pack_table(source.table(table)) for table in TABLES},
    )


def write_gene_map(tx: Transaction, source: Source, places: dict[str, str]) -> None:
    """Store a source's organism, and its map from record to gene id."""
    table = pd.DataFrame({"record": list(places), "gene": list(places.values())}, dtype="str")
    query = cypher("writes/map_source")
    tx.run(query, name=source.name, taxon=source.taxon, places=pack_table(table))


def read_gene_map(source: Source) -> dict[str, str]:
    """Return a stored source's map from record to gene id."""
    table = source.table("places")
    return dict(zip(table["record"].tolist(), table["gene"].tolist(), strict=True))


def retire_source(tx: Transaction, name: str) -> None:
    """Soft-delete a source, and delete its original tables."""
    tx.run(cypher("writes/retire_source"), name=name)
