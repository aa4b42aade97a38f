"""Find the contrasts most similar to a given one, and the genes and evidence that they share."""

import numpy as np
import pandas as pd

from annograph.analysis.across.ranks import scaled_ranks
from annograph.analysis.across.spearman import Spearman
from annograph.core.arrays import Flags, Floats, Integers, Sparse
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence
from annograph.core.monitor import parameter
from annograph.core.options import SimilarOptions

SIMILAR_COLUMNS = ["experiment", "contrast", "correlation", "shared", "up", "down", "evidence"]
MIN_SHARED = 100
"""Two contrasts must share this many measured genes, or half of the query's if that is fewer."""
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
    """List the `top` contrasts that correlate best with row `query`, or worst if `opposite`.

    `values` has a row for each of `contrasts` (`experiment`, `contrast`) and a column for each gene
    of `evidence`; NaN is not measured. `correlation` is Spearman's, over the `shared` genes that
    both measured. `up` and `down` list the genes that change in that direction in the query and
    have extreme ranks in both, and `evidence` the nodes whose genes add most to the correlation.
    """
    compared = values
    if options.remove_shared:
        compared = remove_components(values, query, options.remove_shared)
    correlations, shared = Spearman(compared[query])(compared)
    correlations[query] = np.nan
    best = best_matches(correlations, shared, shared[query], options)
    signs, members = np.array([[1], [-1 if options.opposite else 1]]), evidence.matrix.sign()
    responses = [
        _shared_response(signs * compared[pair], signs * values[pair], evidence, members)
        for pair in ([query, row] for row in best)
    ]
    table: pd.DataFrame = contrasts.iloc[best].reset_index(drop=True)
    table = table.assign(correlation=correlations[best], shared=shared[best])
    return table.join(pd.DataFrame(responses, columns=SIMILAR_COLUMNS[-3:]))[SIMILAR_COLUMNS]


def best_matches(
    correlations: Floats, shared: Integers, measured: int, options: SimilarOptions
) -> Integers:
    """Choose and order the contrasts to list, for a query with so many `measured` genes."""
    strengths = -correlations if options.opposite else correlations
    enough = max(min(MIN_SHARED, measured / 2), 3)
    candidates = np.flatnonzero((strengths > 0) & (shared >= enough))
    return candidates[np.argsort(-strengths[candidates], kind="stable")][: options.top]


def remove_components(values: Floats, query: int, components: int) -> Floats:
    """Rank each row, and subtract the first principal components of the rows other than `query`."""
    if components > len(values) - 2:
        raise InputError(
            f"{parameter(remove_shared=components)} needs at least {components + 1} other "
            f"contrasts, and there are {len(values) - 1}. Remove fewer, or compare with more "
            "contrasts."
        )
    known = ~np.isnan(values)
    ranks = np.zeros(values.shape)
    for row, measured in enumerate(known):
        ranks[row, measured] = scaled_ranks(values[row, measured])
    own, ranks[query] = ranks[query].copy(), 0
    loadings = _loadings(ranks, components)
    ranks[query], loadings[query] = own, 0
    # Both fits use measured values only: a missing one taken as zero would bias the residuals.
    patterns = _regress(ranks.T, known.T, loadings, ridge=0.01)
    for row, weights in enumerate(_regress(ranks, known, patterns, ridge=1e-12)):
        left = ranks[row] - patterns @ weights
        # What is left of a row that the components explain in full is rounding error.
        ranks[row] = np.where(known[row], np.where(np.abs(left) < 1e-7, 0, left), np.nan)
    return ranks


def _loadings(rows: Floats, components: int) -> Floats:
    """Compute the first left singular vectors, without the product of all pairs of rows."""
    from scipy.sparse.linalg import aslinearoperator, eigsh

    if not rows.any():
        return np.zeros((len(rows), components))
    products = aslinearoperator(rows) @ aslinearoperator(rows.T)
    start = np.random.default_rng(0).normal(size=len(rows))
    return np.asarray(eigsh(products, components, v0=start, tol=1e-12)[1])


def _regress(rows: Floats, known: Flags, basis: Floats, ridge: float) -> Floats:
    """Fit each row to the columns of `basis` by least squares, using only its known entries."""
    width = basis.shape[1]
    pairs = (basis[:, :, np.newaxis] * basis[:, np.newaxis]).reshape(len(basis), width**2)
    sums = np.concatenate([own @ pairs for own in np.array_split(known, 1 + known.size // 2**22)])
    normal = sums.reshape(-1, width, width) + ridge * np.eye(width)
    return np.asarray(np.linalg.solve(normal, (rows @ basis)[..., np.newaxis])[..., 0])


def _shared_response(
    compared: Floats, values: Floats, evidence: Evidence, members: Sparse
) -> tuple[list[str], list[str], list[str]]:
    """Name the up genes, the down genes and the evidence nodes on which two rows agree most."""
    genes = np.flatnonzero(~np.isnan(compared).any(axis=0))
    ranks = np.stack([scaled_ranks(row) for row in compared[:, genes]])
    symbols, ends = evidence.genes["symbol"], []
    for sign in 1, -1:
        agreement = (sign * ranks).min(axis=0) * (sign * values[:, genes] > 0).all(axis=0)
        ends.append(symbols.iloc[genes[_best(agreement, 0, _GENES_SHOWN)]].tolist())

    contributions = ranks[0] * ranks[1]
    terms = np.zeros((members.shape[0], 2))
    terms[genes, 0], terms[genes, 1] = 1, contributions - contributions.mean()
    sizes, sums = np.asarray(members.T @ terms).T
    standard_errors = np.sqrt(sizes.clip(1)) * (contributions.std() or 1)
    z = sums / standard_errors
    z[(sizes < _NODE_SIZES[0]) | (sizes > _NODE_SIZES[1])] = 0
    return ends[0], ends[1], evidence.nodes["name"].iloc[_best(z, _MIN_Z, _NODES_SHOWN)].tolist()


def _best(scores: Floats, above: float, most: int) -> Integers:
    least = np.partition(scores, -most)[-most] if len(scores) > most else above
    kept = np.flatnonzero((scores > above) & (scores >= least))
    return kept[np.argsort(-scores[kept], kind="stable")[:most]]
