"""Recognising the kind of an experiment from its content, and passing it to its reader."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.experiment import Experiment
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions
from annograph.loader.experiments.background import Background, one_gene_a_row, with_background
from annograph.loader.experiments.columns.contaminants import without_contaminants
from annograph.loader.experiments.columns.describe import describe
from annograph.loader.experiments.columns.identifiers import could_be_row_numbers
from annograph.loader.experiments.results.choice import holds_samples, refuse_results
from annograph.loader.experiments.results.read import from_results
from annograph.loader.experiments.samples.anndata import AnnData, is_anndata
from annograph.loader.experiments.samples.geo import is_geo
from annograph.loader.experiments.samples.read import (
    SampleSheet,
    from_anndata,
    from_geo,
    from_matrix,
    has_design,
)
from annograph.loader.experiments.unsupported import checking_file_kind, not_an_experiment
from annograph.loader.tables.dialect import Dialect
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.table import Table, is_text, read_table, table_from_frame

type ExperimentInput = (
    str | os.PathLike[str] | pd.Series[Any] | pd.DataFrame | Sequence[str] | AnnData
)


def read_experiment(
    source: ExperimentInput,
    options: AddOptions,
    *,
    samples: SampleSheet | None = None,
    background: Background | None = None,
    name: str = "contrast",
) -> Experiment:
    """Read an experiment from a file, a pandas or AnnData object, or a list of gene names.

    A contrast that the table does not name is called `name`.
    """
    given = InputFile(source) if isinstance(source, str | os.PathLike) else source
    return with_background(_read(given, options, samples, name, background is not None), background)


def _read(
    source: Any, options: AddOptions, samples: SampleSheet | None, name: str, has_background: bool
) -> Experiment:
    dialect = Dialect.of(options)
    if is_anndata(source):
        dialect.refuse("an AnnData")
        return from_anndata(source, samples, options, has_background=has_background)
    if options.layer:
        raise InputError(f"only an AnnData has layers. Leave out {parameter('layer')}.")
    if not isinstance(source, InputFile):
        dialect.refuse(f"a {type(source).__name__}")
        return _from_table(_object_table(source), options, samples, name, has_background)
    text = is_text(source)
    if text and is_geo(source):
        dialect.refuse("a GEO file")
        return from_geo(source, samples, options)
    with checking_file_kind(source) if text else nullcontext():
        table = read_table(source, options.sheet, dialect=dialect)
        return _from_table(table, options, samples, name, has_background)


def _from_table(
    table: Table, options: AddOptions, samples: SampleSheet | None, name: str, has_background: bool
) -> Experiment:
    if not any(map(table.is_numeric, table.columns)):
        table = _gene_list(table)
    described, dropped = without_contaminants(describe(table, options))
    if samples is None and has_design(options):
        refuse_results(described)
    if samples is not None or has_design(options) or holds_samples(described, options):
        experiment = from_matrix(described, samples, options)
    else:
        experiment = from_results(described, options, name, has_background=has_background)
    column, text = next(iter(experiment.identifiers.items()))
    unconfirmed = not options.id_column and could_be_row_numbers(str(column), text)
    return replace(experiment, unconfirmed_numbers=unconfirmed, notes=(*experiment.notes, *dropped))


def _object_table(source: object) -> Table:
    if isinstance(source, pd.DataFrame | pd.Series):
        return table_from_frame(source, f"the {type(source).__name__}")
    if isinstance(source, list | tuple | set | frozenset | pd.Index):
        names = sorted(source, key=str) if isinstance(source, set | frozenset) else list(source)
        return table_from_frame(pd.DataFrame({"gene": names}), "the list")
    raise InputError(
        f"an experiment cannot be read from a {type(source).__name__}. "
        "Give a path, a Series, a DataFrame, an AnnData or a list of gene names."
    )


def _gene_list(table: Table) -> Table:
    """Treat a table without numbers as a gene list. Genes on a single line become one a row."""
    if any(table.text(column).str.match(r"GO:\d{7}").mean() > 0.5 for column in table.columns[:2]):
        raise not_an_experiment(table.name, "GO annotations")
    return one_gene_a_row(table)
