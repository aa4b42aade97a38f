"""Interactions as evidence nodes."""

import numpy as np

from annograph.core.arrays import Integers, Sparse
from annograph.core.evidence import incidence


def partner_nodes(first: Integers, second: Integers, genes: int) -> tuple[Sparse, Integers]:
    """One node a protein, holding it and its partners, and the protein of each node."""
    hubs, ends = np.unique(np.concatenate([first, second]), return_inverse=True)
    members = np.concatenate([second, first, hubs])
    nodes = np.concatenate([ends, np.arange(len(hubs))])
    return incidence(members, nodes, (genes, len(hubs))), hubs


def pair_nodes(first: Integers, second: Integers, genes: int) -> Sparse:
    """One node an interaction, holding its two genes."""
    nodes = np.tile(np.arange(len(first)), 2)
    return incidence(np.concatenate([first, second]), nodes, (genes, len(first)))
