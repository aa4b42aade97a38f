"""Export of an organism's evidence from the graph as a sparse gene-by-evidence matrix."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from annograph.analysis.evidence import link_close_terms, pair_nodes, partner_nodes, propagate
from annograph.core.arrays import Integers, Sparse
from annograph.core.evidence import Evidence, incidence
from annograph.core.knowledge import KINDS, Kind
from annograph.core.options import ExportOptions
from annograph.queries.cypher import cypher
from annograph.queries.evidence_weights import link_weights, name_sources
from annograph.queries.selection import LinkFilter, select_evidence
from annograph.queries.sources import Source
from annograph.store.client.transaction import Transaction


@dataclass(frozen=True)
class Export:
    evidence: Evidence
    """Its `genes` have the extra columns `slot` and `element` (Neo4j's element id). Its `nodes`
    have `element`, which is "" for an interaction."""
    sources: list[Source]
    """The sources that the evidence came from."""
    taxon: str
    checksum: str
    """The SHA-256 of the matrix and its labels, which is part of each run's id."""
    weights_checksum: str
    """The SHA-256 of what only activity reads: the weights, and the sets' sources."""


def evidence_checksums(evidence: Evidence) -> tuple[str, str]:
    """Compute the two checksums of an `Export`."""
    matrix, genes, nodes = evidence.matrix, evidence.genes, evidence.nodes
    links, weights = hashlib.sha256(), hashlib.sha256(evidence.signed.data.data)
    for array in (matrix.indptr, matrix.indices, matrix.data, genes["subunit"].to_numpy()):
        links.update(array.astype(np.float64).data)
    for column in (genes["id"], genes["symbol"], nodes["id"], nodes["name"], nodes["kind"]):
        links.update("\n".join(column.tolist()).encode())
    weights.update(nodes["unlimited"].to_numpy().tobytes())
    weights.update("\n".join(nodes["source"].tolist()).encode())
    return links.hexdigest(), weights.hexdigest()


class _Links(NamedTuple):
    """Relationships as two parallel arrays of Neo4j's internal node ids."""

    genes: Integers
    nodes: Integers


def export_evidence(
    tx: Transaction, taxon: str, sources: Mapping[str, Source], options: ExportOptions
) -> Evidence:
    """Export the evidence that `options` selects, without the genes' slots.

    The matrix has a row for each gene with evidence. Its columns are the terms, then the substrates
    and gene sets, and then the nodes made from networks.
    """
    filters = select_evidence(options.evidence, sources, taxon)
    terms = _concatenate(
        [
            _read_annotations(tx, taxon, s, options)
            for s in filters
            if KINDS[s.kind].nodes == "terms"
        ]
    )
    memberships = [
        tx.row(cypher(f"reads/{s.kind}"), taxon=taxon, source=s.source)
        for s in filters
        if _is_set_like(s.kind)
    ]
    others = _concatenate([_as_links(row) for row in memberships])
    networks = [
        tx.row(cypher(f"reads/{s.kind}"), taxon=taxon, source=s.source, labelled=options.pairwise)
        for s in filters
        if KINDS[s.kind].between_genes
    ]
    pairs = _concatenate([_as_links(network) for network in networks])

    linked_genes = np.concatenate([terms.genes, others.genes, *pairs])
    genes = _read_details(tx, "reads/gene_details", linked_genes, ["symbol", "xref", "id"])
    blocks = [_term_block(tx, genes, terms, options), _block(tx, genes, others)]
    labels = [label for network in networks for label in network["labels"]]
    blocks.append(_network_block(genes, pairs, labels, options.pairwise))
    matrices, tables, direct = zip(*blocks, strict=True)
    nodes = name_sources(tables, sources_used(taxon, sources, options))
    matrix, sets = _hstack(matrices), pd.Index([*[-1] * len(tables[0]), *tables[1].index])
    weights = link_weights(matrix, genes.index, sets, memberships)
    if weights is not None:
        nodes["unlimited"] |= np.isin(np.arange(len(nodes)), weights.indices[weights.data != 1])
    complexes = tx.row(cypher("reads/complexes"), taxon=taxon)
    nodes.loc[nodes.index.isin(complexes["terms"]) & (nodes["kind"] == "term"), "kind"] = "complex"
    return Evidence(
        matrix=matrix,
        genes=genes.assign(subunit=genes.index.isin(complexes["subunits"])).reset_index(drop=True),
        nodes=nodes.reset_index(drop=True),
        direct=_hstack(direct) if options.terms == "close" else None,
        weights=weights,
    )


class _Block(NamedTuple):
    """Some columns of the matrix, with their nodes and their links before propagation."""

    matrix: Sparse
    nodes: pd.DataFrame
    direct: Sparse


def _is_set_like(kind: Kind) -> bool:
    """Return whether a kind of evidence links genes to nodes that are neither terms nor genes."""
    return KINDS[kind].nodes not in ("terms", "genes")


def _hstack(blocks: Sequence[Sparse]) -> Sparse:
    matrix: Sparse = sparse.csr_array(sparse.hstack(blocks, format="csr"))
    matrix.sort_indices()
    return matrix


def _as_links(row: dict[str, Any]) -> _Links:
    return _Links(np.array(row["genes"], np.int64), np.array(row["nodes"], np.int64))


def _concatenate(parts: Sequence[_Links]) -> _Links:
    nothing = np.empty(0, np.int64)
    genes, nodes = zip(_Links(nothing, nothing), *parts, strict=True)
    return _Links(np.concatenate(genes), np.concatenate(nodes))


def _read_annotations(
    tx: Transaction, taxon: str, link_filter: LinkFilter, options: ExportOptions
) -> _Links:
    query, excluded = cypher(f"reads/{link_filter.kind}"), ["ND", *options.exclude_codes]
    links = _as_links(tx.row(query, taxon=taxon, source=link_filter.source, excluded=excluded))
    usable = np.isin(
        links.nodes, _usable_terms(tx, links.nodes, link_filter.prefix, link_filter.namespace)
    )
    return _Links(links.genes[usable], links.nodes[usable])


def _usable_terms(
    tx: Transaction, terms: Integers, prefix: str = "", namespace: str | None = None
) -> list[int]:
    nodes = pd.unique(terms).tolist()
    row = tx.row(cypher("reads/usable_terms"), nodes=nodes, prefix=prefix, namespace=namespace)
    return list(row["nodes"])


def _read_details(tx: Transaction, query: str, nodes: Integers, order: list[str]) -> pd.DataFrame:
    """Read nodes' properties, indexed by internal id.

    They are sorted by `order`, so that results do not depend on the order of loading.
    """
    ids = pd.unique(nodes)
    columns = tx.row(cypher(query), nodes=ids.tolist())
    table = pd.DataFrame({k: pd.array(v, dtype="str") for k, v in columns.items()}, index=ids)
    return table.sort_values(order)


def _block(tx: Transaction, genes: pd.DataFrame, links: _Links) -> _Block:
    nodes = _read_details(tx, "reads/node_details", links.nodes, ["id", "source"])
    matrix = _matrix(genes, nodes, links)
    return _Block(matrix, nodes, matrix)


def _matrix(rows: pd.DataFrame, columns: pd.DataFrame, links: _Links) -> Sparse:
    positions = (
        rows.index.get_indexer(pd.Index(links[0])),
        columns.index.get_indexer(pd.Index(links[1])),
    )
    return incidence(*positions, (len(rows), len(columns)))


def _term_block(
    tx: Transaction, genes: pd.DataFrame, links: _Links, options: ExportOptions
) -> _Block:
    direct, terms, _ = block = _block(tx, genes, links)
    if options.terms == "direct" or terms.empty:
        return block
    # Ancestors beyond `options.levels` are needed only to count their genes, which classic omits.
    limited = options.terms == "close" and options.classic
    query = cypher("reads/ancestors").replace("*0..1", f"*0..{options.levels if limited else ''}")
    row = tx.row(query, terms=terms.index.tolist(), c=float(options.c))
    term, ancestor = np.array(row["terms"], np.int64), np.array(row["ancestors"], np.int64)
    if options.terms == "close":
        columns = terms.index.get_indexer(pd.Index(term))
        levels, weights = np.array(row["levels"], np.int64), np.array(row["weights"], np.float64)
        close = link_close_terms(direct, columns, ancestor, levels, weights, options)
        return _Block(close, terms, direct)
    usable = np.isin(ancestor, _usable_terms(tx, ancestor))
    ancestors = _read_details(tx, "reads/node_details", ancestor[usable], ["id"])
    inherited = propagate(direct, _matrix(terms, ancestors, _Links(term[usable], ancestor[usable])))
    return _Block(inherited, ancestors, inherited)


def _network_block(genes: pd.DataFrame, pairs: _Links, labels: list[str], pairwise: bool) -> _Block:
    ends = np.sort([genes.index.get_indexer(pd.Index(side)) for side in pairs], axis=0)
    if not pairwise:
        matrix, hubs = partner_nodes(ends[0], ends[1], len(genes))
        proteins = genes.iloc[hubs]
        names = proteins["symbol"] + " and its partners"
        return _Block(matrix, proteins.assign(name=names, kind="partners"), matrix)
    table = pd.DataFrame({"a": ends[0], "b": ends[1], "label": pd.array(labels, dtype="str")})
    table = table.sort_values(["a", "b", "label"]).drop_duplicates(["a", "b"], keep="last")
    first, second = (genes["symbol"].iloc[table[side]].set_axis(table.index) for side in "ab")
    names = first + " - " + second
    nodes = pd.DataFrame(
        {"id": names, "name": table["label"].where(table["label"] != "", names), "element": ""}
    )
    matrix = pair_nodes(table["a"].to_numpy(), table["b"].to_numpy(), len(genes))
    return _Block(matrix, nodes.assign(kind="interaction"), matrix)


def sources_used(taxon: str, sources: Mapping[str, Source], options: ExportOptions) -> list[Source]:
    """List the sources that an export comes from."""
    filters = select_evidence(options.evidence, sources, taxon)
    used = [
        source
        for source in sources.values()
        if source.taxon == taxon
        and (
            source.kind == "names"
            or any(s.kind == source.kind and s.source in (None, source.name) for s in filters)
        )
    ]
    prefixes = {source.properties.get("ontology") for source in used}
    ontologies = [s for s in sources.values() if s.kind == "ontology"]
    return [s for s in ontologies if s.properties.get("ontology") in prefixes] + used
