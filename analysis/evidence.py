"""Build the gene-by-evidence matrix from an ontology or from a network."""

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats, Integers, Sparse
from annograph.core.evidence import HUB_GENES, incidence
from annograph.core.options import ExportOptions


def partner_nodes(first: Integers, second: Integers, genes: int) -> tuple[Sparse, Integers]:
    """Make an evidence node for each protein, which holds it and its interaction partners.

    `first` and `second` are the two genes of each interaction. Return the gene-by-node matrix, and
    the protein of each node.
    """
    hubs, ends = np.unique(np.concatenate([first, second]), return_inverse=True)
    members = np.concatenate([second, first, hubs])
    nodes = np.concatenate([ends, np.arange(len(hubs))])
    return incidence(members, nodes, (genes, len(hubs))), hubs


def pair_nodes(first: Integers, second: Integers, genes: int) -> Sparse:
    """Make an evidence node for each interaction, which holds its two genes."""
    nodes = np.tile(np.arange(len(first)), 2)
    return incidence(np.concatenate([first, second]), nodes, (genes, len(first)))


def propagate(direct: Sparse, ancestors: Sparse) -> Sparse:
    """Link each gene to all ancestors of its terms. `ancestors` is terms by ancestors."""
    inherited = direct @ ancestors
    inherited.data[:] = 1
    return inherited


def link_close_terms(
    direct: Sparse,
    terms: Integers,
    ancestors: Integers,
    levels: Integers,
    weights: Floats,
    options: ExportOptions,
) -> Sparse:
    """Link each gene to the terms that share a near ancestor with its own, with c^k weights.

    Column `terms[i]` of `direct` lies `levels[i]` below `ancestors[i]`, which weighs `weights[i]`.
    """
    from annograph.analysis.centrality.graph import close_terms

    ancestor, distinct = pd.factorize(ancestors)
    kept = levels <= options.levels
    if not options.classic:
        genes_below = direct @ incidence(terms, ancestor, (direct.shape[1], len(distinct)))
        kept &= np.bincount(genes_below.indices, minlength=len(distinct))[ancestor] <= HUB_GENES
    return close_terms(direct, terms, ancestor, kept * weights)
