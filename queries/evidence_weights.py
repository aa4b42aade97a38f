"""The parts of an export that only activity reads: the weights of links, and the sets' sources."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from annograph.core.arrays import Sparse
from annograph.core.knowledge import KINDS
from annograph.queries.sources import Source


def name_sources(tables: Sequence[pd.DataFrame], used: Sequence[Source]) -> pd.DataFrame:
    """Join the nodes of terms, sets and networks, with the `source` within which each is tested."""
    terms, sets, partners = tables
    networks = ",".join(source.name for source in used if KINDS[source.kind].between_genes)
    named = [
        terms.assign(source=terms["source"].mask(terms["id"].str.startswith("GO:"), "go")),
        sets.assign(source=sets["source"].mask(sets["kind"] == "substrate", "substrates")),
        partners.assign(source=networks),
    ]
    nodes = pd.concat([table[["id", "name", "kind", "element", "source"]] for table in named])
    large = [s.name for s in used if s.kind == "sets" and s.collection != "pathways"]
    return nodes.assign(unlimited=nodes["source"].isin(large))


def link_weights(
    matrix: Sparse, genes: pd.Index[int], sets: pd.Index[int], rows: Sequence[dict[str, Any]]
) -> Sparse | None:
    """Give the links their weights. `genes` and `sets` have the node id of each row and column."""
    if not any(row.get("weights") for row in rows):
        return None
    gene, node, weight = (
        np.concatenate([row[key] for row in rows if row.get("weights")])
        for key in ("weighted_genes", "weighted_nodes", "weights")
    )
    columns = np.flatnonzero(sets >= 0)
    cells = genes.get_indexer(pd.Index(gene)) * matrix.shape[1]
    cells += columns[sets[columns].get_indexer(pd.Index(node))]
    links, weights = matrix.tocoo(), matrix.copy()
    order = links.row.astype(np.int64) * matrix.shape[1] + links.col
    weights.data[order.searchsorted(cells)] = weight
    return weights
