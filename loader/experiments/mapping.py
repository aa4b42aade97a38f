"""Mapping an experiment's rows to genes, and collapsing the rows of each gene to one value."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats, Integers
from annograph.core.options import Collapse
from annograph.core.ranking import Ranking
from annograph.core.results import MAPPING_COLUMNS
from annograph.loader.experiments.matching import match_columns
from annograph.loader.genes.index import Match, NameIndex, matched_genes


class RowMapping:
    """The gene of each row of an experiment.

    The identifier column that matches the most genes is tried first. The other columns are used
    for the rows that it does not match, unless they name other genes where both match.
    """

    def __init__(self, identifiers: pd.DataFrame, index: NameIndex) -> None:
        self.used, self.disagreeing = match_columns(identifiers, index)
        first = self.used[0]
        best, self._matches, self._input_ids = (
            np.zeros(len(identifiers), int),
            first.matches,
            first.cells,
        )
        if len(self.used) > 1:
            priorities = [
                [_match_priority(*pair, index) for pair in zip(c.cells, c.matches, strict=True)]
                for c in self.used
            ]
            best = np.argmin(priorities, axis=0)
            chosen = list(enumerate(best.tolist()))
            self._matches = [self.used[column].matches[row] for row, column in chosen]
            self._input_ids = [self.used[column].cells[row] for row, column in chosen]
        self._index = index
        self.columns = pd.Series(pd.array([column.name for column in self.used], "str").take(best))
        """For each row, the column whose identifier was used."""
        self.gene_of_row = matched_genes(self._matches)
        """For each row, its gene's position in the index, or -1 if it is unmapped."""
        rows = np.array(sorted(range(len(best)), key=self._input_ids.__getitem__), np.int64)
        rows = rows[self.gene_of_row[rows] >= 0]
        self.genes, firsts, counts = np.unique(
            self.gene_of_row[rows], return_index=True, return_counts=True
        )
        """The genes that have a row."""
        self._rows = rows[firsts]
        self._has_duplicates = counts > 1
        self._duplicate_rows = rows[
            np.isin(self.gene_of_row[rows], self.genes[self._has_duplicates])
        ]

    def table(self) -> pd.DataFrame:
        """Return the `mapping` result, with a row for each row of the experiment."""
        genes, labels = self._index.genes, self._index.labels.iloc[self.gene_of_row]
        status, candidates = (np.full(len(labels), text, object) for text in ("mapped", ""))
        status[np.setdiff1d(self._duplicate_rows, self._rows)] = "duplicate"
        for row in np.flatnonzero(self.gene_of_row < 0).tolist():
            found, _, status[row] = self._matches[row]
            candidates[row] = ";".join(sorted(genes[gene].symbol for gene in found))
        ways = [match.matched_by for match in self._matches]
        ids, symbols = labels["id"].array, labels["symbol"].array
        columns = [self._input_ids, ids, symbols, ways, status, candidates]
        return pd.DataFrame(dict(zip(MAPPING_COLUMNS, columns, strict=True)), dtype="str")

    def collapse(self, ranking: Ranking, rule: Collapse) -> tuple[Ranking, Integers]:
        """Return one value for each of `genes`, and the strongest row of each gene with several."""
        duplicates = self._sort_duplicates(ranking)
        starts = np.flatnonzero(np.diff(self.gene_of_row[duplicates], prepend=-1))
        rows = self._rows.copy()
        rows[self._has_duplicates] = duplicates[starts]
        collapsed = replace(ranking, expression=None).take(rows)
        if rule != "strongest":
            for column, pooled in (
                (ranking.values, collapsed.values),
                (ranking.effects, collapsed.effects),
            ):
                if column is not None and pooled is not None:
                    groups = pd.Series(column[duplicates]).groupby(self.gene_of_row[duplicates])
                    pooled[self._has_duplicates] = groups.agg(rule)
        return collapsed, duplicates[starts]

    def _sort_duplicates(self, ranking: Ranking) -> Integers:
        """Sort the duplicate rows by gene, with the strongest row first.

        Rows are ordered by decreasing absolute statistic, then by decreasing absolute fold change,
        then by increasing padj. The order of the file therefore has no effect.
        """
        keys: list[Floats] = [] if ranking.padj is None else [ranking.padj[self._duplicate_rows]]
        for column in (ranking.effects, ranking.values):
            if column is not None:
                keys += [-column[self._duplicate_rows], -np.abs(column[self._duplicate_rows])]
        return self._duplicate_rows[np.lexsort([*keys, self.gene_of_row[self._duplicate_rows]])]


def _match_priority(identifier: str, match: Match, index: NameIndex) -> int:
    """Return the match priority, from 0 (known gene) to 4 (empty cell). The lowest is used."""
    if not match.failure:
        return int(index.genes[match.gene].is_placeholder)
    return 2 if match.failure != "unmapped" else 3 if identifier else 4


def background_genes(
    index: NameIndex, identifiers: Sequence[str], annotated: Collection[str]
) -> Integers:
    """Return the index positions of the genes that match `identifiers` or are in `annotated`.

    Public signatures hold thousands of other species' symbols. So names that only a gene set has
    are left out of the genome, if a source defines more than a third of the annotated genes.
    """
    listed = {*matched_genes(index.match_all(identifiers)).tolist()} - {-1}
    genes = index.genes if annotated else ()
    genome = [number for number, gene in enumerate(genes) if gene.id in annotated]
    defined = [number for number in genome if not index.genes[number].is_placeholder]
    listed.update(defined if 3 * len(defined) > len(genome) else genome)
    return np.array(sorted(listed), np.int64)
