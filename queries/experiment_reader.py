"""One way to read an experiment, whether it is in the graph or only in memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats, Integers
from annograph.core.experiment import Experiment
from annograph.core.ranking import Ranking
from annograph.queries import originals
from annograph.queries.cypher import Properties
from annograph.queries.experiments import StoredContrast, Vectors, read_experiments, read_vectors
from annograph.queries.genes import read_measured_genes
from annograph.store.client.transaction import Transaction


class ExperimentReader:
    """Reads the experiments in the graph."""

    def with_slots(self, table: pd.DataFrame, ids: str = "id") -> pd.DataFrame:
        """Give a table of genes, whose ids are in the column `ids`, the `slot` of each."""
        return table

    def genes(self, tx: Transaction, taxon: str) -> pd.DataFrame:
        return read_measured_genes(tx, taxon)

    def properties(self, tx: Transaction, names: Iterable[str]) -> dict[str, Properties]:
        return read_experiments(tx, names)

    def mapping(self, tx: Transaction, name: str) -> pd.DataFrame:
        return originals.read_mapping(tx, name)

    def identifiers(self, tx: Transaction, name: str) -> pd.DataFrame:
        return originals.read_identifiers(tx, name)[0]

    def background_slots(self, tx: Transaction, name: str) -> Integers:
        return originals.read_background_slots(tx, name)

    def expression(self, tx: Transaction, name: str) -> Floats | None:
        return originals.read_expression(tx, name)

    def vectors(self, tx: Transaction, contrasts: Sequence[StoredContrast]) -> list[Vectors]:
        return read_vectors(tx, contrasts)

    def vectors_and_rows(
        self, tx: Transaction, contrasts: Sequence[StoredContrast]
    ) -> list[tuple[Ranking, Ranking]]:
        return originals.read_vectors_and_rows(tx, contrasts)


@dataclass(eq=False)
class UnstoredExperiment(ExperimentReader):
    """An experiment that is mapped to genes, but not stored. Its genes have slots of its own."""

    experiment: Experiment
    node_properties: Properties
    measured_genes: pd.DataFrame
    """As `read_measured_genes` gives them."""
    row_mapping: pd.DataFrame
    background: Integers
    by_contrast: dict[str, tuple[Vectors, Ranking]]
    """Each contrast's values by slot, and as in the file."""

    def with_slots(self, table: pd.DataFrame, ids: str = "id") -> pd.DataFrame:
        slots = self.measured_genes.set_index("gene_id")["slot"]
        return table.assign(slot=np.asarray(slots.reindex(pd.Index(table[ids]), fill_value=-1)))

    def genes(self, tx: Transaction, taxon: str) -> pd.DataFrame:
        return self.measured_genes

    def properties(self, tx: Transaction, names: Iterable[str]) -> dict[str, Properties]:
        return dict.fromkeys(names, self.node_properties)

    def mapping(self, tx: Transaction, name: str) -> pd.DataFrame:
        return self.row_mapping

    def identifiers(self, tx: Transaction, name: str) -> pd.DataFrame:
        return self.experiment.identifiers

    def background_slots(self, tx: Transaction, name: str) -> Integers:
        return self.background

    def expression(self, tx: Transaction, name: str) -> Floats | None:
        matrices = (contrast.ranking.expression for contrast in self.experiment.contrasts)
        return next((matrix for matrix in matrices if matrix is not None), None)

    def vectors(self, tx: Transaction, contrasts: Sequence[StoredContrast]) -> list[Vectors]:
        return [self.by_contrast[contrast.name][0] for contrast in contrasts]

    def vectors_and_rows(
        self, tx: Transaction, contrasts: Sequence[StoredContrast]
    ) -> list[tuple[Ranking, Ranking]]:
        pairs = (self.by_contrast[contrast.name] for contrast in contrasts)
        return [(vectors.ranking, rows) for vectors, rows in pairs]


@dataclass(eq=False)
class UnstoredContrast(StoredContrast):
    """A contrast of an `UnstoredExperiment`. It has no `node`, and so no runs."""

    reader: UnstoredExperiment

    @property
    def values(self) -> Floats:
        return self.reader.by_contrast[self.name][0].ranking.values


STORED = ExperimentReader()


def reader_of(contrasts: Sequence[StoredContrast]) -> ExperimentReader:
    """Return what reads contrasts that are all stored, or all of one unstored experiment."""
    first = contrasts[0] if contrasts else None
    return first.reader if isinstance(first, UnstoredContrast) else STORED
