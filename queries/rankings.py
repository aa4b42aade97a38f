"""Reading stored contrasts, aligned to a list of genes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd
from numpy.typing import NDArray

from annograph.analysis.across.orthologs import Projection
from annograph.analysis.differential.normalisation import mean_by_gene
from annograph.core.arrays import Floats, Integers
from annograph.core.ranking import Ranking
from annograph.queries.experiment_reader import STORED, ExperimentReader
from annograph.queries.experiments import StoredContrast
from annograph.store.client.transaction import Transaction


class AlignedRanking(NamedTuple):
    ranking: Ranking
    input_ids: NDArray[Any]
    """Each gene's identifier in the user's file."""


class _Rows(NamedTuple):
    """One experiment's rows, mapped to the reader's genes.

    `row_ids` and `genes` give each row's identifier and the position of its gene, or -1.
    `input_ids` and `expression` have an entry for each gene.
    """

    row_ids: NDArray[Any]
    genes: Integers
    input_ids: NDArray[Any]
    expression: Floats | None


class RankingReader:
    """Reads contrasts in the order of `genes`, a table with `id`, `symbol` and `slot`."""

    def __init__(
        self, genes: pd.DataFrame, reader: ExperimentReader = STORED, *, all_genes: bool = False
    ) -> None:
        """With `all_genes`, each ranking also has the values of the genes outside the table."""
        self._genes, self._reader = genes, reader
        self._take = Ranking.with_others if all_genes else Ranking.take
        self._slots = reader.with_slots(genes)["slot"].to_numpy()
        self._last: tuple[tuple[str, int], _Rows] | None = None

    def read(self, tx: Transaction, contrasts: Sequence[StoredContrast]) -> list[AlignedRanking]:
        aligned, vectors = [], self._reader.vectors(tx, contrasts)
        for contrast, (ranking, chosen) in zip(contrasts, vectors, strict=True):
            rows = self._rows(tx, contrast.experiment)
            ranking = self._take(ranking, ranking.within(self._slots))
            if ranking.design:
                ranking = replace(ranking, expression=rows.expression)
            input_ids = rows.input_ids
            if len(chosen := chosen[rows.genes[chosen] >= 0]):
                input_ids = input_ids.copy()
                input_ids[rows.genes[chosen]] = rows.row_ids[chosen]
            aligned.append(AlignedRanking(ranking, input_ids))
        return aligned

    def _rows(self, tx: Transaction, experiment: str) -> _Rows:
        if (last := self._last) and last[0] == (experiment, tx.revision):
            return last[1]
        mapping = self._reader.mapping(tx, experiment)
        genes = pd.Index(self._genes["id"]).get_indexer(pd.Index(mapping["gene_id"]))
        row_ids = mapping["input_id"].to_numpy(object)
        # A gene that is only in the background has no row, so its symbol is used.
        input_ids = self._genes["symbol"].to_numpy(object, copy=True)
        input_ids[genes[genes >= 0]] = row_ids[genes >= 0]
        expression = self._reader.expression(tx, experiment)
        if expression is not None:
            expression = mean_by_gene(expression, genes, len(self._genes))
        rows = _Rows(row_ids, genes, input_ids, expression)
        self._last = (experiment, tx.revision), rows
        return rows


class ProjectedReader:
    """Reads another organism's contrasts in the order of `genes`, through pairs of orthologs.

    The measured genes of such a contrast are all that have a measured ortholog.
    """

    def __init__(self, genes: pd.DataFrame, pairs: pd.DataFrame, reader: ExperimentReader) -> None:
        pairs = pairs[pairs["slot"] >= 0]
        own = pairs.drop_duplicates("gene").sort_values("gene")
        self._reader = RankingReader(own.assign(id=own["gene"], symbol=own["gene"]), reader)
        positions = pd.Index(own["gene"]).get_indexer(pd.Index(pairs["gene"]))
        self._project = Projection(pairs.assign(slot=positions))
        self._rows = self._project.genes.get_indexer(pd.Index(genes["id"]))
        self._symbols = genes["symbol"].to_numpy(object)

    def read(self, tx: Transaction, contrasts: Sequence[StoredContrast]) -> list[AlignedRanking]:
        return [
            AlignedRanking(self._projected(ranking).with_others(self._rows), self._symbols)
            for ranking, _ in self._reader.read(tx, contrasts)
        ]

    def _projected(self, own: Ranking) -> Ranking:
        return replace(
            own,
            values=self._project(own.values),
            effects=None if own.effects is None else self._project(own.effects),
            expression=None if own.expression is None else self._project(own.expression.T).T,
        )
