"""The limit on an ontology's depth. The work on ancestors grows with the square of that depth."""

import numpy as np
import pandas as pd

from annograph.core.errors import InputError
from annograph.core.text import count, listing

MAX_DEPTH = 1000


def check_depth(file_name: str, links: pd.DataFrame) -> list[str]:
    """Raise InputError if the ontology is too deep. Return a note if it has cycles.

    The terms of a cycle are each other's ancestors, so each of them counts as a level.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    upward = links[links["type"] != "REGULATES"]
    if upward.empty:
        return []
    codes, terms = pd.factorize(pd.concat([upward["start"], upward["end"]]))
    ends = codes.reshape(2, -1)
    graph = coo_array((np.ones(len(upward)), tuple(ends)), shape=(len(terms), len(terms)))
    _, component = connected_components(graph, connection="strong")
    levels, (child, parent) = np.bincount(component), component[ends]
    depth = _depths(levels, child[child != parent], parent[child != parent])
    if depth.max() > MAX_DEPTH:
        deepest = np.argmax(depth[component])
        where = "is in a cycle of" if levels[component[deepest]] > MAX_DEPTH else "lies below"
        raise InputError(
            f"{file_name} is too deep: by is_a and part_of, {terms[deepest]} {where} "
            f"{MAX_DEPTH:,} terms or more, and an ontology may have {MAX_DEPTH:,} levels. Check "
            "that each is_a names the term's parent, and not the term before it in the file."
        )
    if not (in_cycles := sorted(terms[levels[component] > 1])):
        return []
    return [
        f"Cycles of is_a and part_of make {count(len(in_cycles), 'term')} their own ancestors "
        f"({listing(in_cycles, 3)})."
    ]


def _depths(levels: np.ndarray, child: np.ndarray, parent: np.ndarray) -> np.ndarray:
    """Return the levels on each node's longest path to a root, counted until one is too deep."""
    depth, former = levels.copy(), None
    while depth.max() <= MAX_DEPTH and (total := depth.sum()) != former:
        former = total
        np.maximum.at(depth, child, depth[parent] + levels[child])
    return depth
