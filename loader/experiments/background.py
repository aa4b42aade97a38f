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
from annograph.loader.experiments.identifiers import find_identifiers, without_placeholders
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.table import read_table

Background = str | os.PathLike[str] | Iterable[str]

_MIN_P_VALUES, _MIN_EFFECTS = 10, 50
"""With fewer rows than these, a whole table could look filtered by chance."""


def sign_of_filtering(
    effects: Floats | None, p_values: Floats | None, tool: str | None
) -> str | None:
    """Return the reason to think that a contrast holds only selected genes, or None."""
    p_values = np.zeros(0) if p_values is None else p_values[~np.isnan(p_values)]
    effects = np.zeros(0) if effects is None else effects[np.isfinite(effects)]
    sizes, seurat = np.abs(effects), tool == "Seurat"
    if len(p_values) >= (1 if seurat else _MIN_P_VALUES) and p_values.max() <= 0.1:
        return f"no p-value is above {p_values.max():.2g}"
    if len(sizes) >= (1 if seurat else _MIN_EFFECTS):
        # Seurat leaves out fold changes below 0.1 unless it is told not to.
        if sizes.min() >= (0.099 if seurat else max(0.25, np.median(sizes) / 4)):
            return f"no log fold change is within {sizes.min():.2g} of zero"
        if (effects > 0).all() or (effects < 0).all():
            return "all genes change in one direction"
    return None


def background_error(problem: str) -> InputError:
    """Make the error that asks for a background, after the sentence `problem`."""
    return InputError(
        f"{problem} Give the genes that were measured with {parameter(background='FILE')}, or use "
        f"every annotated gene with {parameter(background='genome')}."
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


def _read_names(file: InputFile, identifiers: pd.DataFrame) -> list[str]:
    """Read the column of a background file that shares the most identifiers with the experiment."""
    columns = without_placeholders(find_identifiers(read_table(file), None))
    listed = set(identifiers.to_numpy().ravel()) - {""}
    best = max(columns.columns, key=lambda column: len(listed.intersection(columns[column])))
    return columns[best].tolist()
