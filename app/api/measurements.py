"""The values of whole contrasts, with the names of their genes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd

from annograph.core.arrays import Integers
from annograph.core.measurements import MappedRows, Measurements, count_significant
from annograph.core.options import Selection
from annograph.core.ranking import Ranking
from annograph.core.tables import batches, row_tuples
from annograph.queries.experiment_reader import ExperimentReader, reader_of
from annograph.queries.experiments import StoredContrast, read_vectors
from annograph.queries.genes import read_measured_genes
from annograph.queries.selection import select_contrasts
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction


def rankings(store: Store, selection: Selection) -> pd.DataFrame:
    def read(tx: Transaction) -> list[pd.DataFrame]:
        contrasts = select_contrasts(tx, selection)
        genes = {taxon: read_measured_genes(tx, taxon) for taxon in {c.taxon for c in contrasts}}
        return [
            _ranked(contrast, vectors, genes[contrast.taxon])
            for batch in batches(contrasts)
            for contrast, (vectors, _) in zip(
                batch, read_vectors(tx, batch, with_padj=True), strict=True
            )
        ]

    return pd.concat(store.read(read), ignore_index=True)


def _ranked(contrast: StoredContrast, vectors: Ranking, genes: pd.DataFrame) -> pd.DataFrame:
    own = _of_genes(vectors, genes)
    about = {"experiment": contrast.experiment, "contrast": contrast.name}
    values = {"value": own.values, "effect": own.effects, "padj": own.padj}
    table = pd.DataFrame(
        about
        | {"statistic": contrast.statistic, "gene_id": genes["gene_id"], "symbol": genes["symbol"]}
        | {name: np.nan if column is None else column for name, column in values.items()}
    )
    return table.dropna(subset="value").sort_values(
        ["value", "effect"], ascending=False, kind="stable"
    )


def _of_genes(vectors: Ranking, genes: pd.DataFrame) -> Ranking:
    return vectors.take(vectors.within(genes["slot"].to_numpy(np.int64)))


def read_measurements(tx: Transaction, contrasts: Sequence[StoredContrast]) -> list[Measurements]:
    reader, mapped = reader_of(contrasts), dict[str, tuple[MappedRows, Integers]]()
    for taxon in {contrast.taxon for contrast in contrasts}:
        experiments = dict.fromkeys(c.experiment for c in contrasts if c.taxon == taxon)
        mapped |= _map_rows(tx, reader, list(experiments), reader.genes(tx, taxon))
    measurements = []
    for batch in batches(contrasts):
        for contrast, (vectors, own) in zip(batch, reader.vectors_and_rows(tx, batch), strict=True):
            rows, others = mapped[contrast.experiment]
            ranking = _of_genes(vectors, rows.genes)
            measurements.append(
                Measurements(rows, ranking, own.take(others), count_significant(own))
            )
    return measurements


def _map_rows(
    tx: Transaction, reader: ExperimentReader, experiments: Sequence[str], genes: pd.DataFrame
) -> dict[str, tuple[MappedRows, Integers]]:
    """Relate each experiment's rows to the genes that any of these experiments measured.

    Also return the numbers of the rows in `MappedRows.others`.
    """
    given: dict[str, set[str]] = defaultdict(set)
    measured, parts = np.zeros(len(genes), bool), {}
    for name in experiments:
        mapping, cells = reader.mapping(tx, name), list(row_tuples(reader.identifiers(tx, name)))
        ids = mapping["gene_id"].fillna("")
        for gene, names in zip(ids.tolist(), cells, strict=True):
            given[gene].update(names)
        apart = ((ids == "") | ids.duplicated(keep=False)).to_numpy()
        others = mapping.loc[apart, ["symbol", "status", "candidates"]].fillna("")
        others["identifiers"] = [list(filter(None, row)) for row in compress(cells, apart)]
        has_row = pd.Index(genes["gene_id"]).isin(ids)
        measured |= has_row | np.isin(genes["slot"], reader.background_slots(tx, name))
        parts[name] = has_row, others, np.flatnonzero(apart)
    genes = genes[measured].reset_index(drop=True)
    genes["identifiers"] = [
        sorted({*own, *given[gene]} - {"", symbol})
        for gene, symbol, own in row_tuples(genes[["gene_id", "symbol", "identifiers"]])
    ]
    return {
        name: (MappedRows(genes, has_row[measured], others), numbers)
        for name, (has_row, others, numbers) in parts.items()
    }
