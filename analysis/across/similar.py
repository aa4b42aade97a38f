"""The contrasts that are most like a given one, and the genes and evidence that say why."""

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats, Integers
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence
from annograph.core.monitor import parameter
from annograph.core.options import SimilarOptions

SIMILAR_COLUMNS = ["experiment", "contrast", "correlation", "shared", "up", "down", "evidence"]
MIN_SHARED = 100
"""Fewer shared genes correlate by chance. A small contrast needs half of its own."""
_GENES_SHOWN, _NODES_SHOWN = 10, 5
_NODE_SIZES = 5, 500
_MIN_Z = 4


def similar(
    values: Floats,
    contrasts: pd.DataFrame,
    query: int,
    evidence: Evidence,
    options: SimilarOptions,
) -> pd.DataFrame:
    """The `top` contrasts that correlate best with row `query`, or worst if `opposite`.

    `values` has a row for each of `contrasts` (`experiment`, `contrast`) and a column for each
    gene of `evidence`; NaN is not measured. `correlation` is Spearman's, over the `shared` genes
    that both measured. `up` and `down` list the genes that go that way in the query and are far out
    in both, and `evidence` the nodes whose genes add most to the correlation.
    """
    compared = values
    if options.remove_shared:
        compared = without_shared(values, query, options.remove_shared)
    correlations, shared = spearman(compared, query)
    sign = -1 if options.opposite else 1
    enough = max(min(MIN_SHARED, shared[query] / 2), 3)
    candidates = np.flatnonzero((sign * correlations > 0) & (shared >= enough))
    candidates = candidates[candidates != query]
    best = candidates[np.argsort(-sign * correlations[candidates], kind="stable")][: options.top]
    turn = np.array([[1], [sign]])
    reasons = [
        _reasons(turn * compared[[query, row]], turn * values[[query, row]], evidence)
        for row in best
    ]
    table: pd.DataFrame = contrasts.iloc[best].reset_index(drop=True)
    table = table.assign(correlation=correlations[best], shared=shared[best])
    return table.join(pd.DataFrame(reasons, columns=SIMILAR_COLUMNS[-3:]))[SIMILAR_COLUMNS]


def spearman(values: Floats, query: int) -> tuple[Floats, Integers]:
    """Each row's correlation with row `query` over the genes that both have, and their number."""
    measured = np.flatnonzero(~np.isnan(values[query]))
    columns = measured[np.argsort(values[query, measured])]
    ordered = values[query, columns]
    correlations, shared = np.full(len(values), np.nan), np.zeros(len(values), np.int64)
    for row in range(len(values)):
        other = values[row].take(columns)
        known = ~np.isnan(other)
        first, second = _ranks_in_order(ordered[known]), _ranks(other[known])
        shared[row] = len(first)
        if scale := np.sqrt(np.einsum("i,i", first, first) * np.einsum("i,i", second, second)):
            correlations[row] = np.einsum("i,i", first, second) / scale
    return correlations.clip(-1, 1), shared


def without_shared(values: Floats, query: int, components: int) -> Floats:
    """Each row's ranks, less the leading components of the rows other than `query`."""
    if components > len(values) - 2:
        raise InputError(
            f"{parameter(remove_shared=components)} needs at least {components + 1} other "
            f"contrasts, and there are {len(values) - 1}. Remove fewer, or compare with more "
            "contrasts."
        )
    known = ~np.isnan(values)
    ranks = np.zeros(values.shape)
    for row, measured in enumerate(known):
        ranks[row, measured] = _ranks(values[row, measured])
    others = np.arange(len(values)) != query
    loadings = np.zeros((len(values), components))
    products = (ranks @ ranks.T)[others][:, others]
    loadings[others] = np.linalg.eigh(products)[1][:, -components:]
    # Both fits use measured values only: a missing one taken as zero would leave a part behind.
    weights = known.astype(np.float64)
    patterns = _regress(ranks.T, weights.T, loadings, ridge=0.01)
    ranks -= _regress(ranks, weights, patterns, ridge=1e-12) @ patterns.T
    # What is left of a row that the components explain in full is rounding error.
    ranks[np.abs(ranks) < 1e-7] = 0
    ranks[~known] = np.nan
    return ranks


def _regress(rows: Floats, known: Floats, basis: Floats, ridge: float) -> Floats:
    """Each row's least-squares coefficients for the columns of `basis`, over its known entries."""
    width = basis.shape[1]
    pairs = (basis[:, :, np.newaxis] * basis[:, np.newaxis]).reshape(len(basis), width**2)
    normal = (known @ pairs).reshape(-1, width, width) + ridge * np.eye(width)
    return np.asarray(np.linalg.solve(normal, (rows @ basis)[..., np.newaxis])[..., 0])


def _ranks(values: Floats) -> Floats:
    """Ranks scaled to between -1 and 1. Tied values have their mean rank."""
    order = np.argsort(values)
    ranks = np.empty(len(values))
    ranks[order] = _ranks_in_order(values[order])
    return ranks


def _ranks_in_order(ordered: Floats) -> Floats:
    n = len(ordered)
    bounds = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    if len(bounds) > n:
        return np.arange(1 - n, n, 2) / max(n, 1)
    return np.repeat((bounds[:-1] + bounds[1:] - n) / n, np.diff(bounds))


def _reasons(
    compared: Floats, values: Floats, evidence: Evidence
) -> tuple[list[str], list[str], list[str]]:
    """The genes at each end and the nodes on which two rows agree most."""
    genes = np.flatnonzero(~np.isnan(compared).any(axis=0))
    ranks = np.stack([_ranks(row) for row in compared[:, genes]])
    symbols, ends = evidence.genes["symbol"], []
    for way in 1, -1:
        agreement = (way * ranks).min(axis=0) * (way * values[:, genes] > 0).all(axis=0)
        ends.append(symbols.iloc[genes[_best(agreement, 0, _GENES_SHOWN)]].tolist())

    contributions = ranks[0] * ranks[1]
    members = evidence.matrix[genes].sign()
    sizes: Floats = members.sum(axis=0)
    spread = np.sqrt(sizes.clip(1)) * (contributions.std() or 1)
    z = np.asarray((contributions - contributions.mean()) @ members) / spread
    z[(sizes < _NODE_SIZES[0]) | (sizes > _NODE_SIZES[1])] = 0
    return ends[0], ends[1], evidence.nodes["name"].iloc[_best(z, _MIN_Z, _NODES_SHOWN)].tolist()


def _best(scores: Floats, above: float, most: int) -> Integers:
    order = np.argsort(-scores, kind="stable")[:most]
    return order[scores[order] > above]
