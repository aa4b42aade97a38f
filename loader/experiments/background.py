"""Detecting tables that hold only selected genes, and adding the background genes to them."""

import os
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats
from annograph.core.errors import InputError
from annograph.core.experiment import Experiment
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions
from annograph.core.ranking import Ranking
from annograph.loader.experiments.columns.describe import describe
from annograph.loader.experiments.columns.identifiers import find_identifiers, without_placeholders
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.table import Table, read_table, table_from_frame

Background = str | os.PathLike[str] | Iterable[str]

_MIN_P_VALUES, _MIN_VALUES, _MIN_ONE_SIGNED = 5, 20, 50
"""With fewer rows than these, a whole table could look filtered by chance."""
_CHANCE = 0.005


def sign_of_filtering(
    ranking: Ranking, p_values: Floats | None, min_effect: float | None
) -> str | None:
    """Return the reason to think that a contrast holds only selected genes, or None.

    `min_effect` is the tool's default filter. Its tables are checked however few rows they have.
    """
    p_values = np.zeros(0) if p_values is None else p_values[~np.isnan(p_values)]
    if len(p_values) >= (1 if min_effect else _MIN_P_VALUES) and p_values.max() <= 0.1:
        return f"no p-value is above {p_values.max():.2g}"
    if ranking.effects is None:
        values = ranking.values[np.isfinite(ranking.values)]
        gap = (values > 0).any() and (values < 0).any() and _has_gap_at_zero(values)
        return f"no value is within {np.abs(values).min():.2g} of zero" if gap else None
    if not len(effects := ranking.effects[np.isfinite(ranking.effects)]):
        return None
    smallest = np.abs(effects).min()
    if _has_gap_at_zero(effects) or (min_effect and smallest >= 0.99 * min_effect):
        return f"no log fold change is within {smallest:.2g} of zero"
    if len(effects) >= (1 if min_effect else _MIN_ONE_SIGNED) and np.ptp(np.sign(effects)) == 0:
        return "all genes change in one direction" if smallest else None
    return None


def _has_gap_at_zero(values: Floats) -> bool:
    """Return whether values keep further from zero than those of all genes could by chance."""
    if len(values) < _MIN_VALUES or not (smallest := np.abs(values).min()):
        return False
    # Rounded values without their zeros keep away by one step of the rounding.
    if len(steps := np.diff(np.unique(np.abs(values)))) and smallest < 1.5 * steps.min():
        return False
    # Values that thin out away from zero have at least half this share below the smallest.
    share = smallest / np.median(np.abs(values))
    chance = (1 - share / 2) ** len(values)
    # A narrow gap must be beyond all chance, since a table may have thousands of contrasts.
    return bool(chance < _CHANCE if share >= 0.25 else share >= 0.05 and chance < _CHANCE**4)


def background_error(problem: str, otherwise: str = "") -> InputError:
    """Make the error that asks for a background, after the sentence `problem`."""
    return InputError(
        f"{problem} Give the genes that were measured with {parameter(background='FILE')}, or use "
        f"every annotated gene with {parameter(background='genome')}.{otherwise}"
    )


def with_background(experiment: Experiment, background: Background | None) -> Experiment:
    """Return the experiment with its background: the other genes, which tie at zero."""
    if background is None:
        return experiment
    if isinstance(background, str) and background.lower() == "genome":
        note = "Every other annotated gene ties at zero."
        return replace(experiment, genome=True, notes=(*experiment.notes, note))
    if isinstance(background, str | os.PathLike):
        names = _read_names(InputFile(background), experiment.identifiers)
    else:
        names = [str(name).strip() for name in background]
    genes = tuple(dict.fromkeys(filter(None, names)))
    if not genes:
        raise InputError("the background names no gene. List the genes that were measured.")
    note = f"The background has {len(genes):,} identifiers. Those without a value tie at zero."
    return replace(experiment, background=genes, notes=(*experiment.notes, note))


def one_gene_a_row(table: Table) -> Table:
    """Turn a list whose genes are all on a single line into a column."""
    if len(table) == 1 and not table.has_header:
        return table_from_frame(pd.DataFrame({"gene": table.frame.to_numpy()[0]}), table.name)
    return table


def _read_names(file: InputFile, identifiers: pd.DataFrame) -> list[str]:
    """Read the column of a background file that shares the most identifiers with the experiment."""
    table = one_gene_a_row(read_table(file))
    columns = without_placeholders(find_identifiers(describe(table, AddOptions())))
    listed = set(identifiers.to_numpy().ravel()) - {""}
    best = max(columns.columns, key=lambda column: len(listed.intersection(columns[column])))
    return columns[best].tolist()
