"""Reading Cuffdiff's gene_exp.diff, which stacks its comparisons and gives each test a status."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from annograph.core.arrays import Floats
from annograph.core.options import AddOptions
from annograph.core.ranking import Ranking
from annograph.loader.experiments.results.statistic import RankedColumn, minus_log10, signed_by
from annograph.loader.experiments.results.tools import role_of
from annograph.loader.tables.table import Table

_INFINITE = 1e308
"""Cuffdiff 1 writes infinity as the largest float."""


def comparison_columns(table: Table) -> list[str]:
    """Return the columns that name each comparison, the numerator first."""
    return [table.require("sample_2"), table.require("sample_1")]


def rank_tests(table: Table, options: AddOptions) -> list[RankedColumn]:
    """Rank the tested rows by test_stat with the fold change's sign, or by the `column` option."""
    tested = (table.text(table.require("status")).str.upper() == "OK").to_numpy()

    def numbers(name: str) -> Floats:
        values = table.numbers(table.require(name))
        values = np.where(np.abs(values) > _INFINITE, np.copysign(np.inf, values), values)
        return np.where(tested, values, np.nan)

    fold = table.find("log2(fold_change)", "ln(fold_change)") or "log2(fold_change)"
    effects, sizes, p_values, padj = map(numbers, (fold, "test_stat", "p_value", "q_value"))
    # A gene that is absent from one sample has no statistic. Most such genes are barely
    # expressed in the other, so only the significant ones belong at the ends.
    for row in np.flatnonzero(np.isnan(sizes) & np.isinf(effects) & (p_values <= 1)):
        significant = padj[row] <= 0.05 or p_values[row] < 1e-300
        sizes[row] = np.inf if significant else NormalDist().inv_cdf(p_values[row] / 2)
    # Cuffdiff 1 and 2 give test_stat opposite signs.
    values = signed_by(sizes, effects)
    note = (
        f"Up is higher in sample_2. {np.count_nonzero(~tested):,} rows whose status is not OK "
        "count as not measured."
    )
    ranking = Ranking(values, effects, padj)
    rankings = []
    for column in map(table.require, options.column or ["test_stat"]):
        if column == table.find("test_stat"):
            statistic, own = column, values
        elif role_of(column) in ("p", "padj"):
            statistic = f"signed -log10 {column}"
            own = signed_by(minus_log10(table, column, numbers(column)), effects)
        else:
            statistic, own = column, numbers(column)
        label = column if options.column else ""
        rankings.append(
            RankedColumn(label, column, statistic, replace(ranking, values=own), p_values, note)
        )
    return rankings
