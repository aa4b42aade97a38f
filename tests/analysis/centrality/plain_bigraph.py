"""Algorithms 1 and 2 of Gao et al. 2009, written as plainly as possible."""

import numpy as np
from scipy.linalg import expm


def plain_levels(term, parents, levels):
    """Map the term and each ancestor within `levels` of it to its shortest distance."""
    found = {term: 0}
    for level in range(1, levels + 1):
        for known in list(found):
            for parent in parents.get(known, ()):
                found.setdefault(parent, level)
    return found


def plain_weights(annotations, parents, c, levels):
    """Algorithm 2: the weight of each (gene, term) edge, before the genes' values."""
    functions = set().union(*annotations.values())
    ancestors = {term: plain_levels(term, parents, levels) for term in functions}
    weights = {}
    for i in functions:
        for j in functions:
            common = ancestors[i].keys() & ancestors[j].keys()
            if not common:
                continue
            k = min(max(ancestors[i][s], ancestors[j][s]) for s in common)
            for gene, terms in annotations.items():
                if i in terms and c**k > weights.get((gene, j), 0):
                    weights[gene, j] = float(c**k)
    return weights


def plain_kernel(adjacency, kernel="walk", a=2, p=1):
    n = len(adjacency)
    identity = np.eye(n)
    if kernel == "complement":
        edges = (adjacency > 0).astype(float)
        return n * identity - np.ones((n, n)) - (np.diag(edges.sum(axis=1)) - edges)
    scale = np.diag([degree**-0.5 if degree else 0 for degree in adjacency.sum(axis=1)])
    laplacian = identity - scale @ adjacency @ scale
    if kernel == "laplacian":
        return laplacian
    if kernel == "diffusion":
        return expm(-laplacian)
    if kernel == "pseudoinverse":
        values, vectors = np.linalg.eigh(laplacian)
        return vectors @ np.diag([1 / v if v > 1e-11 else 0 for v in values]) @ vectors.T
    return np.linalg.matrix_power(a * identity - laplacian, p)


def plain_depth(adjacency, kernel="walk", a=2, p=1):
    """Algorithm 1: the depth of each vertex."""
    k = plain_kernel(np.asarray(adjacency, float), kernel, a, p)
    n = len(k)
    zero = 1e-12 * max(k.max(), 1)
    depths = []
    for m in range(n):
        squared = [k[m, m] + k[i, i] - 2 * k[m, i] for i in range(n)]
        alpha = np.array([t**-0.5 if t > zero else 0 for t in squared])
        inner = np.array(
            [[k[m, m] + k[i, j] - k[m, i] - k[m, j] for j in range(n)] for i in range(n)]
        )
        depths.append(1 - np.sqrt(max(alpha @ inner @ alpha, 0)) / (n - 1))
    return np.array(depths)
