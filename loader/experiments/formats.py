"""Any experiment that a user brings, recognised from its content."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.experiment import Experiment
from annograph.core.options import AddOptions
from annograph.loader.experiments.background import Background, with_background
from annograph.loader.experiments.columns import holds_samples
from annograph.loader.experiments.geo import is_geo
from annograph.loader.experiments.results import from_results
from annograph.loader.files import InputFile
from annograph.loader.knowledge import gaf, gmt, obo, sbml
from annograph.loader.table import Table, is_text, read_table, table_from_frame

if TYPE_CHECKING:
    from anndata import AnnData

    from annograph.loader.experiments.samples import SampleSheet

Source: TypeAlias = (
    "str | os.PathLike[str] | pd.Series[Any] | pd.DataFrame | Sequence[str] | AnnData"
)


def read_experiment(
    source: Source,
    options: AddOptions,
    *,
    samples: "SampleSheet | None" = None,
    background: Background | None = None,
) -> Experiment:
    """The rows and contrasts of a file, a pandas or AnnData object, or a list of gene names."""
    return with_background(_read(source, options, samples, background is not None), background)


def _read(
    source: Source, options: AddOptions, sheet: "SampleSheet | None", has_background: bool
) -> Experiment:
    if isinstance(source, str | os.PathLike):
        file = InputFile(source)
        if is_text(file):
            if is_geo(file):
                from annograph.loader.experiments.samples import from_geo

                return from_geo(file, sheet, options)
            _refuse_knowledge(file)
        table, stem = read_table(file, options.sheet), file.plain_name.stem
    elif type(source).__name__ == "AnnData":
        from annograph.loader.experiments.samples import from_anndata

        return from_anndata(source, sheet, options)
    else:
        table, stem = _object_table(source), "contrast"
    if sheet is not None or _has_design(options) or holds_samples(table, options):
        from annograph.loader.experiments.samples import from_matrix

        return from_matrix(table, sheet, options)
    return from_results(table, options, stem, has_background=has_background)


def _has_design(options: AddOptions) -> bool:
    given = (options.group, options.control, options.within, options.block, options.statistic)
    return any(given) or bool(options.contrasts or options.merge) or options.scale == "counts"


def _object_table(source: object) -> Table:
    if isinstance(source, pd.DataFrame | pd.Series):
        return table_from_frame(source, f"the {type(source).__name__}")
    if isinstance(source, list | tuple | set | frozenset | pd.Index):
        return table_from_frame(pd.DataFrame({"gene": list(source)}), "the list")
    raise InputError(
        f"an experiment cannot be read from a {type(source).__name__}. "
        "Give a path, a Series, a DataFrame, an AnnData or a list of gene names."
    )


def _refuse_knowledge(file: InputFile) -> None:
    for form in (obo.FORMAT, sbml.FORMAT, gaf.FORMAT, gmt.FORMAT):
        if form.recognise(file):
            raise InputError(
                f"{file.name} holds {form.description}, not an experiment. "
                "Use `annograph load` for it."
            )
