"""Computing an experiment's contrasts from a sample matrix and its sample sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from annograph.analysis.differential.normalisation import MIN_COUNT, expressed
from annograph.analysis.differential.statistics import rank_genes
from annograph.core.errors import InputError
from annograph.core.experiment import Contrast, Experiment
from annograph.core.monitor import parameter, progress
from annograph.core.options import AddOptions
from annograph.core.ranking import Design
from annograph.core.text import count, listing
from annograph.loader.experiments.samples.anndata import Matrix, dense
from annograph.loader.experiments.samples.comparisons import Comparison, find_comparisons
from annograph.loader.experiments.samples.design import choose_statistic, make_design
from annograph.loader.experiments.samples.factors import find_column, level_sizes
from annograph.loader.experiments.samples.pseudobulk import are_cells, combine
from annograph.loader.experiments.samples.replicates import ReplicateDesign, find_replicates
from annograph.loader.experiments.samples.sample_sheet import tidy_sheet
from annograph.loader.experiments.samples.scales import Logs, StatedScale, as_logs

_STATISTICS = {
    "logfc": "log2 fold change",
    "t": "t",
    "moderated-t": "moderated t",
    "rank-products": "signed -log10 rank product",
}
_CONTRASTS_NOTED = 24
_MIN_CELLS = 10
"""A sum of fewer cells of one type is mostly zeros."""


@dataclass(frozen=True)
class SampleMatrix:
    name: str
    identifiers: pd.DataFrame
    values: pd.DataFrame | Matrix
    """Rows by samples, as read: a table's columns, or the array of an AnnData."""
    sheet: pd.DataFrame
    """A row for each column of `values`, in the same order."""
    notes: Sequence[str]
    scale: StatedScale | None = None
    taxon: str | None = None


def compare_samples(matrix: SampleMatrix, options: AddOptions) -> Experiment:
    """Return an experiment with a contrast for each comparison that the options ask for."""
    _refuse_other_options(options)
    sheet = tidy_sheet(matrix.sheet, options.merge, options.group).rename_axis(None)
    values = matrix.values.to_numpy() if isinstance(matrix.values, pd.DataFrame) else matrix.values
    comparisons, replicates, skipped = _plan(sheet, options, cells=are_cells(values, sheet.index))
    scale, stated, summed, cell_types = options.scale, matrix.scale, [], None
    if replicates:
        values, scale, note = combine(values, replicates, matrix.name, scale, stated)
        sheet, comparisons = replicates.sheet, replicates.comparisons
        stated, summed = StatedScale(scale), [note]
        if replicates.cells and options.within:
            cell_types = sheet[find_column(sheet, options.within)]
    elif not isinstance(matrix.values, pd.DataFrame):
        values = dense(values)
    samples = pd.DataFrame(np.asarray(values), columns=sheet.index, copy=False)
    designs = [make_design(comparison, sheet, options) for comparison in comparisons]
    logs = as_logs(samples, matrix.name, scale, stated, cell_types)
    contrasts = []
    with progress("Comparing samples", len(designs)) as advance:
        for comparison, design in zip(comparisons, designs, strict=True):
            contrasts.append(_contrast(comparison, design, logs, options))
            advance(1)
    notes = [
        *summed,
        f"Read {len(sheet)} samples as {logs.note}.",
        *matrix.notes,
        *skipped,
        *_design_notes(comparisons, contrasts, sheet, options),
    ]
    if logs.scale == "counts":
        notes.append(
            f"A contrast ranks the genes that have {MIN_COUNT} normalised reads in at least as "
            "many of its samples as its smallest group has."
        )
    return Experiment(
        matrix.identifiers, tuple(contrasts), samples, taxon=matrix.taxon, notes=tuple(notes)
    )


def _refuse_other_options(options: AddOptions) -> None:
    names = ("flip", "column", "p_column", "effect_column", "split_by")
    if wrong := [parameter(name) for name in names if getattr(options, name)]:
        raise InputError(
            f"{wrong[0]} is for tables of results, and this is a sample matrix. Choose what to "
            f"compare with {parameter('group')} and {parameter('control')}, or with "
            f"{parameter('contrast')}."
        )


def _contrast(comparison: Comparison, design: Design, logs: Logs, options: AddOptions) -> Contrast:
    statistic = choose_statistic(comparison.name, design, options)
    measured = np.ones(len(logs.values), bool)
    if logs.scale == "counts":
        measured = expressed(
            logs.values[:, design.samples], min(level_sizes(comparison.groups).values())
        )
    ranking = rank_genes(logs.values, design, statistic, measured, logs.trend)
    if len(np.unique(ranking.values[~np.isnan(ranking.values)])) < 2:
        raise InputError(
            f"{comparison.name} ranks no gene above another: too few are measured in its samples, "
            f"or its groups are copies. Check the matrix, {parameter('scale')} and "
            f"{parameter('missing')}."
        )
    return Contrast(comparison.name, _STATISTICS[statistic], ranking, comparison.meta)


def _plan(
    sheet: pd.DataFrame, options: AddOptions, *, cells: bool
) -> tuple[list[Comparison], ReplicateDesign | None, list[str]]:
    """Return the comparisons, any sums of observations, and notes on what `within` leaves out."""
    comparisons = find_comparisons(sheet, options)
    replicates = find_replicates(sheet, comparisons, options, cells=cells)
    if not options.within or not all("within" in each.meta for each in comparisons):
        return comparisons, replicates, []
    within, notes = find_column(sheet, options.within), []
    if replicates and replicates.cells:
        sizes = replicates.members.map(replicates.members.value_counts())
        few = (sizes < _MIN_CELLS) & (replicates.members != "")
        if few.any() and sizes[replicates.members != ""].median() >= _MIN_CELLS:
            small = replicates.members[few].nunique()
            notes = [f"Left out {count(small, 'sum')} of fewer than {_MIN_CELLS} cells."]
            kept = sheet.assign(**{within: sheet[within].mask(few, "")})
            comparisons = find_comparisons(kept, options)
            named = replace(options, replicate=replicates.column)
            replicates = find_replicates(kept, comparisons, named, cells=cells)
    compared = {comparison.meta["within"] for comparison in comparisons}
    if skipped := [level for level in level_sizes(sheet[within]) if level not in compared]:
        notes.append(f"Not compared, as a group has no sample left: {listing(skipped)}.")
    return comparisons, replicates, notes


def _design_notes(
    comparisons: list[Comparison],
    contrasts: list[Contrast],
    sheet: pd.DataFrame,
    options: AddOptions,
) -> list[str]:
    notes = []
    blocked = f", in blocks of {options.block}" if options.block else ""
    for comparison, contrast in zip(comparisons[:_CONTRASTS_NOTED], contrasts, strict=False):
        counts = level_sizes(comparison.groups)
        higher, lower = (
            " and ".join(
                f"{level} ({counts[level]})"
                for level in counts
                if sign * comparison.weights[level] > 0
            )
            for sign in (1, -1)
        )
        genes = np.count_nonzero(~np.isnan(contrast.ranking.values))
        notes.append(
            f"{contrast.name}: {higher} against {lower}{blocked}; "
            f"{genes:,} rows ranked by {contrast.statistic}."
        )
    if len(contrasts) > _CONTRASTS_NOTED:
        notes.append(f"There are {len(contrasts) - _CONTRASTS_NOTED:,} more contrasts.")
    used = {sample for comparison in comparisons for sample in comparison.groups.index}
    if unused := [sample for sample in sheet.index if sample not in used]:
        notes.append(f"In no contrast: {listing(unused, 4)}.")
    return notes
