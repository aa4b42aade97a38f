"""Activity without a database, for one contrast or for thousands."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annograph.analysis.activity import DIRECTIONS, Activity
from annograph.analysis.activity_scores import BLOCK
from annograph.analysis.registry import ACTIVITY, ActivityOptions
from annograph.api.frames import align_columns, to_signed_evidence
from annograph.api.omissions import LARGE, Omissions, announce, oversized_sets
from annograph.api.public import public
from annograph.core.arrays import Flags, Floats, Integers
from annograph.core.evidence import Evidence
from annograph.core.monitor import Advance, parameter, progress, warn
from annograph.core.options import Directions
from annograph.core.order import cap_infinite
from annograph.core.results import ACTIVITY_RESULT
from annograph.core.threads import parallel_map

_NAMED_SETS = 3
"""With many contrasts, the genes are named for so many of each one's strongest sets."""

_MATRICES = ("score", "p_value", "q_value")
_Columns = dict[str, NDArray[Any]]


@public(ActivityOptions, columns=ACTIVITY_RESULT)
def activity(
    scores: "pd.Series[Any] | pd.DataFrame",
    evidence: pd.DataFrame,
    *,
    direction: Directions = ActivityOptions.direction,
    min_size: int = ActivityOptions.min_size,
    max_size: int | None = None,
    all_genes: bool = False,
    wide: bool = False,
) -> pd.DataFrame:
    """Score every gene set in every contrast with a univariate linear model.

    With r the correlation between a contrast's values and a set's weights over all n measured
    genes, the score is ``r √((n − 2) / (1 − r²))``, as in decoupler's ``ulm``. The p-values take
    genes as independent, so they describe only the ranking.

    Parameters
    ----------
    scores
        A signed statistic for each gene, indexed by the gene's name: a Series, or a DataFrame with
        a column for each contrast. NaN is not measured. A gene with several scores keeps that of
        largest magnitude.
    evidence
        A row for each link, with the columns ``gene`` and ``evidence``, and optionally a signed
        ``weight`` and the set's ``name``, ``kind`` and ``source``. `Graph.evidence` gives such a
        table. One with decoupler's columns ``source``, ``target`` and ``weight`` is read too.
    {options}
    max_size
        The most measured genes in a scored set. By default only ontology terms have a limit, 500.
    all_genes
        Give ``genes`` in every row. Otherwise, above 20 contrasts, only each contrast's three
        strongest sets have them.
    wide
        Give only ``score``, ``p_value`` and ``q_value``, which is faster. ``result["score"]`` then
        has a row for each contrast and a column for each set's id, and NaN where it is not scored.
        If the evidence has several sources, the columns are pairs of source and id.

    Returns
    -------
    pandas.DataFrame
        A row for each contrast and set, with each contrast's strongest set first. It has
        ``contrast``, ``direction`` and:

        {columns}

    Examples
    --------
    >>> scores = pd.Series(range(100, -100, -1), index=[f"g{n}" for n in range(200)])
    >>> links = pd.DataFrame({"gene": scores.index[:10], "evidence": "repressor", "weight": -1})
    >>> ag.activity(scores, links)[["id", "size", "score"]].round(1).to_dict("records")
    [{'id': 'repressor', 'size': 10, 'score': -5.7}]
    """
    options = ActivityOptions(direction=direction, min_size=min_size, max_size=max_size)
    sets = to_signed_evidence(evidence)
    contrasts, values, columns = align_columns(scores, sets)
    named = len(sets.nodes) if wide or all_genes or len(contrasts) <= LARGE else _NAMED_SETS
    with progress("Running activity", len(contrasts)) as advance:
        scoring = _Scoring(contrasts, values, columns, options, advance)
        table, infinite = scoring.wide(sets) if wide else scoring.long(sets, named)
    oversized = oversized_sets(options, sets, (columns >= 0) & ~np.isnan(values[0, columns]))
    announce(ACTIVITY, options, [Omissions(None, oversized, len(table), False, infinite)])
    if table.empty:
        warn(ACTIVITY.empty_reason)
    elif named < len(sets.nodes):
        warn(
            f"Only each contrast's {named} strongest sets have their genes named; "
            f"{parameter(all_genes=True)} names all."
        )
    return table


@dataclass(frozen=True)
class _Scoring:
    contrasts: pd.Index[Any]
    values: Floats
    columns: Integers
    options: ActivityOptions
    advance: Advance

    def wide(self, sets: Evidence) -> tuple[pd.DataFrame, bool]:
        """Return the matrices side by side, and whether any value is infinite."""
        # Dropping a set after it is scored would copy all the matrices.
        kept = np.flatnonzero((self.columns >= 0) @ sets.matrix >= self.options.min_size)
        nodes, weights = sets.nodes.iloc[kept], sets.signed[:, kept]
        analysis = Activity(Evidence(weights, sets.genes, nodes, weights=weights), self.options)
        cells = np.empty((len(self.values), len(_MATRICES), len(kept)))

        def fill(start: int) -> bool:
            rows = slice(start, start + BLOCK)
            found, infinite = analysis.matrices(self.values[rows], self.columns)
            cells[rows] = found.swapaxes(0, 1)
            self.advance(found.shape[1])
            return infinite

        infinite = any(parallel_map(fill, range(0, len(cells), BLOCK)))
        if not (scored := np.any(~np.isnan(cells[:, 0]), axis=0)).all():
            cells, nodes = cells.compress(scored, axis=2), nodes.iloc[np.flatnonzero(scored)]
        levels = ["source", "id"] if sets.nodes["source"].nunique() > 1 else ["id"]
        labels = [np.tile(nodes[level], len(_MATRICES)) for level in levels]
        names = pd.MultiIndex.from_arrays(
            [np.repeat(_MATRICES, len(nodes)), *labels], names=[None, *levels]
        )
        rows = self.contrasts.rename("contrast")
        return pd.DataFrame(cells.reshape(len(rows), -1), rows, names, copy=False), infinite

    def long(self, sets: Evidence, named: int) -> tuple[pd.DataFrame, bool]:
        """Return the table, with genes for `named` sets a contrast, and whether any is infinite."""
        analysis, symbols = Activity(sets, self.options), sets.genes["symbol"].to_numpy(object)
        chunk = partial(self._chunk, analysis, symbols, named)
        chunks, infinite = zip(*parallel_map(chunk, range(0, len(self.values), BLOCK)), strict=True)
        return _table(chunks, self.contrasts, sets), any(infinite)

    def _chunk(
        self, analysis: Activity, symbols: NDArray[Any], named: int, start: int
    ) -> tuple[_Columns, bool]:
        values, direction = self.values[start : start + BLOCK], self.options.direction
        if infinite := bool(np.isinf(values).any()):
            values = cap_infinite(values)
        values = np.ascontiguousarray(values)
        rows = analysis.rows(values, self.columns, direction == "abs")
        if direction in ("up", "down"):
            rows = _take(rows, rows["direction"] == DIRECTIONS.index(direction))
        firsts = rows["contrast"].searchsorted(np.arange(len(values)))
        has_genes = np.arange(len(rows["contrast"])) - firsts[rows["contrast"]] < named
        strongest = _take(rows, np.flatnonzero(has_genes))
        top = analysis.top_genes(values, self.columns, strongest, direction == "abs")
        rows |= {"named": has_genes, "genes": _gene_lists(symbols, top)}
        rows["contrast"] += start
        self.advance(len(values))
        return rows, infinite


def _gene_lists(symbols: NDArray[Any], top: Integers) -> NDArray[Any]:
    flat = symbols[top[top >= 0]].tolist()
    ends = pairwise([0, *np.cumsum((top >= 0).sum(axis=1)).tolist()])
    return np.fromiter((flat[a:b] for a, b in ends), object)


def _take(rows: _Columns, kept: Flags | Integers) -> _Columns:
    return {name: column[kept] for name, column in rows.items()}


def _table(chunks: Sequence[_Columns], contrasts: pd.Index[Any], sets: Evidence) -> pd.DataFrame:
    joined = parallel_map(lambda name: np.concatenate([c[name] for c in chunks]), list(chunks[0]))
    found = dict(zip(chunks[0], joined, strict=True))
    genes = np.empty(len(found["node"]), object)
    genes[found["named"]] = found["genes"]
    labels = {
        "contrast": (contrasts, found["contrast"]),
        "direction": (pd.Index(DIRECTIONS), found["direction"]),
        **{name: (pd.Index(sets.nodes[name]), found["node"]) for name in ("source", "id", "name")},
    }
    if sets.nodes["name"].equals(sets.nodes["id"]):
        del labels["name"]
    taken = parallel_map(lambda label: label[0].array.take(label[1]), list(labels.values()))
    texts = dict(zip(labels, taken, strict=True))
    columns: dict[str, Any] = {
        **found,
        "name": texts["id"].copy(),
        **texts,
        **{name: np.full(len(genes), np.nan) for name in ("p_labels", "seen_in")},
        "genes": pd.Series(genes, dtype=object, copy=False),
    }
    names = ["contrast", "direction", *(column.name for column in ACTIVITY_RESULT)]
    return pd.DataFrame({name: columns[name] for name in names}, copy=False)
