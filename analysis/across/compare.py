"""Choose and order the rows of `compare` and the heatmaps, whose cells are activity scores."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats, Integers, Sparse

REDUNDANT = 0.5
"""Two sets are redundant from this cosine of their weights. For plain sets that is the number of
shared genes over the geometric mean of their sizes."""
_TINY = 1e-300


def strongest_first(scores: Floats) -> Integers:
    """Order the sets of a contrast-by-set matrix by the root mean square of their scores."""
    squares = np.zeros(scores.shape[1])
    for own in scores:
        squares += np.fmax(own**2, 0)
    return np.argsort(-squares.round(6), kind="stable")


def non_redundant(members: Sparse, order: Integers, most: int | None = None) -> Integers:
    """Go through the columns of a gene-by-set matrix, and keep those unlike all kept before.

    A signature and its reverse are redundant too.
    """
    by_set = members.T.tocsr()
    lengths = np.sqrt(by_set.power(2).sum(axis=1))
    redundant, kept = np.zeros(len(lengths), bool), list[int]()
    for column in order:
        if not redundant[column] and len(kept) != most:
            kept.append(column)
            links = slice(*by_set.indptr[column : column + 2])
            shared = np.asarray(by_set.data[links] @ members[by_set.indices[links]])
            redundant |= np.abs(shared) >= REDUNDANT * lengths * lengths[column] * (1 - 1e-9)
    return np.array(kept, np.int64)


def relative_changes(values: Floats) -> Floats:
    """Sum each gene's squared values over contrasts, after scaling each contrast to length 1.

    The first row sums the rises, and the second the falls.
    """
    largest = np.fmax.reduce(np.abs(values), axis=1, keepdims=True, initial=_TINY)
    rises, falls = np.fmax(scaled := values / largest, 0) ** 2, np.fmin(scaled, 0) ** 2
    weights = 1 / (rises.sum(axis=1) + falls.sum(axis=1)).clip(_TINY)
    return np.array([np.einsum("i,ij", weights, side) for side in (rises, falls)])


def pooled_modules(modules: pd.DataFrame) -> dict[str, list[str]]:
    """Pool the genes of the modules that have one label, over all contrasts.

    The genes found most often are kept: as many as the largest module has, and those that tie. Only
    the direction with the larger sum of -log10 p is used, since a label's up and down modules may
    be different genes, whose scores would cancel.
    """
    pooled = {}
    for label, own in modules.groupby("label"):
        direction = own.groupby("direction")["log10_p"].sum().idxmin()
        found = own.loc[own["direction"] == direction, "genes"]
        times = Counter(gene for genes in found for gene in genes)
        fewest = min(n for _, n in times.most_common(max(map(len, found))))
        pooled[str(label)] = sorted(gene for gene, n in times.items() if n >= fewest)
    return pooled


def distinct_labels(sets: pd.DataFrame) -> list[str]:
    """Label sets by `name`, followed by their `source` or `id` where that tells two apart."""
    labels = sets["name"]
    for column in ("source", "id"):
        folded = labels.str.casefold()
        differ = sets[column].groupby(folded).transform("nunique") > 1
        labels = labels.mask(differ, labels + " (" + sets[column] + ")")
    return labels.tolist()


def comparison(
    labels: Sequence[str], genes: Sequence[list[str]], scores: Floats, contrasts: pd.DataFrame
) -> pd.DataFrame:
    """Make the table from a contrast-by-row matrix: `label`, `genes`, and a column a contrast."""
    names = pd.DataFrame(
        {"label": pd.Series(labels, dtype="str"), "genes": pd.Series(genes, dtype=object)}
    )
    return pd.concat([names, pd.DataFrame(scores.T, columns=_contrast_names(contrasts))], axis=1)


def _contrast_names(contrasts: pd.DataFrame) -> list[str]:
    """Name each column after its contrast, or experiment/contrast where that is ambiguous."""
    names = contrasts["contrast"].tolist()
    if contrasts["experiment"].nunique() > 1 or {"label", "genes"} & set(names):
        return [f"{a}/{b}" for a, b in zip(contrasts["experiment"], names, strict=True)]
    return names
