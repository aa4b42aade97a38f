"""A contrast's values with all the names of its genes, as a report shows and searches them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annograph.core.arrays import Flags
from annograph.core.ranking import Ranking
from annograph.core.results import SIGNIFICANT


@dataclass(frozen=True, eq=False)
class MappedRows:
    """How the rows of one experiment's file relate to genes."""

    genes: pd.DataFrame
    """`gene_id`, `symbol`, `name` and the lists `identifiers` and `aliases`. The experiments of
    one organism share this table."""
    has_row: Flags
    """For each of those genes, whether the file has it."""
    others: pd.DataFrame
    """The rows that match no gene, or share theirs with another row: `symbol`, `status`,
    `candidates` and the list `identifiers`."""


@dataclass(frozen=True, eq=False)
class Measurements:
    rows: MappedRows
    ranking: Ranking
    """The values of `rows.genes`."""
    others: Ranking
    """The values of `rows.others`."""
    significant_rows: int | None


def count_significant(ranking: Ranking) -> int | None:
    """Count the adjusted p-values up to `SIGNIFICANT`, or return None if there are no p-values."""
    if ranking.padj is None or np.isnan(ranking.padj).all():
        return None
    return int((ranking.padj <= SIGNIFICANT).sum())
