"""Run activity, which gives every gene set a signed score in a contrast."""

from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray

from annograph.analysis.activity_scores import SetScorer, SetScores, p_values
from annograph.analysis.differential.sample_test import label_p_values
from annograph.analysis.fdr import q_values, sorted_q_values
from annograph.analysis.registry import ActivityOptions
from annograph.core.arrays import Flags, Floats, Integers
from annograph.core.evidence import Evidence
from annograph.core.monitor import Advance, ignore
from annograph.core.order import cap_infinite
from annograph.core.ranking import Ranking

TOP_GENES = 10
"""How many of the genes that add most to a score are named."""
DIRECTIONS = ("up", "down", "abs")


def tested_sets(found: SetScores, evidence: Evidence, options: ActivityOptions) -> Flags:
    """Mark the sets that have a score and a suitable size, in each contrast."""
    return _within(found, options.min_size, options.largest(evidence))


def _within(found: SetScores, smallest: int, largest: Floats | float) -> Flags:
    suitable = (found.sizes >= smallest) & (found.sizes <= largest)
    tested: Flags = suitable & ~np.isnan(found.correlations)
    return tested


class Activity:
    """Scores each evidence node of a suitable size, and tests it on the genes and the samples."""

    def __init__(self, evidence: Evidence, options: ActivityOptions) -> None:
        options.check_sizes(options.min_size, options.max_size)
        self._evidence, self._options = evidence, options
        self._sources = pd.factorize(evidence.nodes["source"])[0]
        self._largest = options.largest(evidence)
        self._signed = SetScorer(evidence.signed)
        self._unsigned = self._signed
        if evidence.weights is not None:
            self._unsigned = SetScorer(abs(evidence.weights))

    def __call__(self, ranking: Ranking, advance: Advance = ignore) -> pd.DataFrame:
        """Return a row for each tested node, strongest first."""
        options = self._options
        directions = ranking.directions(options.direction)
        unsigned = directions == ["abs"]
        values = np.concatenate([ranking.values, () if ranking.others is None else ranking.others])
        values, columns = cap_infinite(values)[np.newaxis], np.arange(len(ranking.values))
        rows = self.rows(values, columns, unsigned)
        genes = self.top_genes(values, columns, rows, unsigned)
        table = pd.DataFrame(rows).assign(genes=[own[own >= 0] for own in genes])
        table["direction"] = np.array(DIRECTIONS)[rows["direction"]]
        if ranking.effects is not None:
            effects = np.where(np.isnan(ranking.values), np.nan, ranking.effects)
            table["effect"] = self._score(effects[np.newaxis], columns, unsigned).means[0][
                rows["node"]
            ]
        table["p_labels"] = self._label_p_values(ranking, rows, unsigned)
        # Without a sign, only a set that changes more than the other genes is a finding.
        table["significant"] = (rows["q_value"] <= options.alpha) & (
            (rows["score"] > 0) | (not unsigned)
        )
        table["held_back"] = table["significant"] & (table["p_labels"] > options.alpha)
        advance(1)
        return table[table["direction"].isin(directions)].reset_index(drop=True)

    def rows(self, values: Floats, columns: Integers, unsigned: bool) -> dict[str, NDArray[Any]]:
        """Test the sets in many contrasts, which are given as `SetScorer` takes them.

        Return the columns of a table that is sorted by `contrast` and then by strength.
        Its `direction` is a position in `DIRECTIONS`.
        """
        found = self._score(values, columns, unsigned)
        tested, scores = self._tested(found), found.scores()
        nodes = np.flatnonzero(tested.any(axis=0))
        nodes = nodes[_strongest_first(np.where(tested[:, nodes], np.abs(scores[:, nodes]), -1))]
        # The matrices lie in memory by set, and flat positions are the fastest way to their cells.
        cells = nodes * len(values) + np.arange(len(values))[:, np.newaxis]
        tested, scores = tested.T.take(cells), scores.T.take(cells)
        p, adjust = p_values(scores, found.measured), sorted_q_values
        if found.mostly_zero.any():
            overlap = self._overlap_p_values(values, columns, found, unsigned)
            p, adjust = np.maximum(p, overlap.T.take(cells)), q_values
        sources = np.where(tested, self._sources[nodes], -1)
        by_source = (np.where(sources == source, p, np.nan) for source in np.unique(self._sources))
        q = reduce(np.fmin, map(adjust, by_source))
        cells, node, score = cells[tested], nodes[tested], scores[tested]
        return {
            "contrast": np.repeat(np.arange(len(values)), tested.sum(axis=1)),
            "direction": np.full(len(node), 2, np.int8) if unsigned else (score < 0).view(np.int8),
            "node": node,
            "size": found.sizes.T.take(cells).astype(np.int64),
            "score": score,
            "effect": found.means.T.take(cells),
            "p_value": p[tested],
            "q_value": q[tested],
        }

    def matrices(self, values: Floats, columns: Integers) -> tuple[Floats, bool]:
        """Return the scores, p-values and q-values of `rows`, each as contrasts by sets.

        They are NaN where `rows` has no row. Also return whether infinite values were capped.
        """
        direction = self._options.direction
        found = self._score(values, columns, direction == "abs")
        scores, p, q = result = np.empty((3, *found.sizes.shape))
        scores[:] = np.where(self._tested(found), found.scores(), np.nan)
        p[:] = p_values(scores, found.measured)
        if found.mostly_zero.any():
            np.maximum(p, self._overlap_p_values(values, columns, found, direction == "abs"), out=p)
        for source in np.unique(self._sources):
            own = self._sources == source
            q[:, own] = q_values(p[:, own])
        if direction in ("up", "down"):
            result[:, (scores < 0) == (direction == "up")] = np.nan
        return result, bool(found.infinite.any())

    def top_genes(
        self, values: Floats, columns: Integers, rows: dict[str, NDArray[Any]], unsigned: bool
    ) -> Integers:
        """Find the genes that add most to the score of each of `rows`. -1 fills a shorter list."""
        members = (self._unsigned if unsigned else self._signed).members
        genes: Integers = _top_genes(
            (members.indptr, members.indices, members.data),
            np.abs(values) if unsigned else values,
            columns,
            (rows["contrast"], rows["node"], np.sign(rows["score"])),
        )
        return genes

    def _tested(self, found: SetScores) -> Flags:
        return _within(found, self._options.min_size, self._largest)

    def _score(self, values: Floats, columns: Integers, unsigned: bool) -> SetScores:
        if unsigned:
            return self._unsigned(np.abs(values), columns)
        return self._signed(values, columns)

    def _overlap_p_values(
        self, values: Floats, columns: Integers, found: SetScores, unsigned: bool
    ) -> Floats:
        if unsigned:
            return self._unsigned.overlap_p_values(np.abs(values), columns, found)
        return self._signed.overlap_p_values(values, columns, found)

    def _label_p_values(
        self, ranking: Ranking, rows: dict[str, NDArray[Any]], unsigned: bool
    ) -> Floats:
        """Apply the test on samples to each source's sets, in the direction of each score."""
        p_labels = np.full(len(rows["node"]), np.nan)
        if not ranking.replicated:
            return p_labels
        self._options.check_permutations(self._options.sample_permutations)
        weights, sources = self._evidence.signed, self._sources[rows["node"]]
        for source in np.unique(sources):
            own = np.flatnonzero(sources == source)
            own = own[np.argsort(rows["node"][own])]
            found = label_p_values(ranking, weights[:, rows["node"][own]], self._options)
            for direction, p in found.items():
                alike = rows["direction"][own] == DIRECTIONS.index(direction)
                p_labels[own[alike]] = p[alike]
        return p_labels


def _strongest_first(strengths: Floats) -> Integers:
    """Sort each row's positions by decreasing strength, and those that tie by position.

    Strengths tie if they agree to ten digits. The position replaces their last bits, so that one
    sort of integers does both.
    """
    bits = max(18, strengths.shape[1].bit_length())
    keys = np.ascontiguousarray(strengths + 1).view(np.int64)
    keys = -((keys + (1 << bits - 1)) >> bits) << bits | np.arange(strengths.shape[1])
    keys.sort(axis=1)
    return keys & (1 << bits) - 1


@njit(cache=True, nogil=True)
def _top_genes(
    members: tuple[Integers, Integers, Floats],
    values: Floats,
    columns: Integers,
    rows: tuple[Integers, Integers, Floats],
) -> Integers:
    """Keep each row's members with the largest positive sign × weight × value, by insertion."""
    (starts, genes, weights), (contrasts, nodes, signs) = members, rows
    top = np.full((len(nodes), TOP_GENES), -1, np.int32)
    for row, node in enumerate(nodes):
        best, own = np.zeros(TOP_GENES), values[contrasts[row]]
        for link in range(starts[node], starts[node + 1]):
            if columns[genes[link]] < 0:
                continue
            added, place = signs[row] * weights[link] * own[columns[genes[link]]], TOP_GENES - 1
            if added > best[place]:
                while place and added > best[place - 1]:
                    best[place], top[row, place] = best[place - 1], top[row, place - 1]
                    place -= 1
                best[place], top[row, place] = added, genes[link]
    return top
