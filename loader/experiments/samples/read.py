"""Reading a sample matrix from a table with a sample sheet, a GEO file or an AnnData."""

import os
import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from annograph.core.errors import InputError
from annograph.core.experiment import Experiment
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions
from annograph.core.text import series
from annograph.loader.experiments.columns.describe import DescribedTable, describe
from annograph.loader.experiments.columns.identifiers import find_identifiers
from annograph.loader.experiments.results.read import from_results
from annograph.loader.experiments.samples import anndata
from annograph.loader.experiments.samples.cls import is_cls, read_cls
from annograph.loader.experiments.samples.factors import factors, list_levels
from annograph.loader.experiments.samples.geo import is_geo, read_geo
from annograph.loader.experiments.samples.matrix import SampleMatrix, compare_samples
from annograph.loader.experiments.samples.sample_sheet import (
    HEADER_WORDS,
    match_sheet,
    sample_columns,
    sheet_from_names,
)
from annograph.loader.experiments.samples.scales import LARGEST_LOG, StatedScale
from annograph.loader.tables.dialect import DETECTED, Dialect
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.table import is_text, read_table, table_from_frame

SampleSheet = str | os.PathLike[str] | pd.DataFrame
_ROWS_SHOWN = 12
_LOG_GAP = 10
_INTENSITY = re.compile(r"(?i)intensit|LFQ|iBAQ")


def from_matrix(
    described: DescribedTable, samples: SampleSheet | None, options: AddOptions
) -> Experiment:
    """Compare the columns of a table, grouped as the sheet says. Groups are never guessed."""
    table = described.table
    if samples is None:
        raise _missing_sheet_error(described)
    sheet, notes = _read_sheet(samples, table.columns, sample_columns(described), table.name)
    identifiers, values = _split(described, sheet)
    scale = None
    if options.scale != "counts" and _are_intensities(described, values):
        zeros = values == 0
        # Whole intensities would otherwise be taken for counts.
        scale = StatedScale("linear") if (values > LARGEST_LOG).to_numpy().any() else None
        if undetected := int(zeros.to_numpy().sum()):
            values = values.mask(zeros)
            notes = [*notes, f"Intensities of 0 count as not measured ({undetected:,} values)."]
    return compare_samples(
        SampleMatrix(table.name, identifiers, values, sheet, notes, scale), options
    )


def from_geo(file: InputFile, samples: SampleSheet | None, options: AddOptions) -> Experiment:
    """Compare the samples of a GEO file, whose descriptions are the sheet unless one is given."""
    geo = read_geo(file)
    sheet, notes = _given_or_own(samples, geo.sheet, file.name)
    identifiers, values = _split(describe(geo.table, options), sheet)
    matrix = SampleMatrix(file.name, identifiers, values, sheet, notes, geo.scale, geo.taxon)
    return compare_samples(matrix, options)


def has_design(options: AddOptions) -> bool:
    given = (options.group, options.control, options.within, options.block, options.statistic)
    return (
        any(given)
        or bool(options.contrast or options.merge or options.pool or options.replicate)
        or options.scale == "counts"
    )


def from_anndata(
    adata: anndata.AnnData | InputFile,
    samples: SampleSheet | None,
    options: AddOptions,
    *,
    has_background: bool = False,
) -> Experiment:
    """Compare the groups of `obs`, or read scanpy's stored markers where none are named."""
    name = adata.name if isinstance(adata, InputFile) else "the AnnData"
    data = anndata.read_h5ad(adata) if isinstance(adata, InputFile) else adata
    grouped = samples is not None or has_design(options)
    if not grouped and not options.layer and "rank_genes_groups" in data.uns:
        described = describe(table_from_frame(anndata.markers(data), name), options)
        return from_results(described, options, "markers", has_background=has_background)
    values, scale = anndata.expression(data, options.layer)
    sheet, notes = _given_or_own(samples, anndata.observations(data), name)
    if len(sheet) < data.n_obs:
        values = values[:, data.obs_names.get_indexer(sheet.index)]
    if options.missing:
        values = anndata.dense(values)
        codes = pd.to_numeric(pd.Series(options.missing), errors="coerce")
        values = np.where(np.isin(values, codes), np.nan, values)
    identifiers = find_identifiers(describe(anndata.variables(data), options))
    return compare_samples(SampleMatrix(name, identifiers, values, sheet, notes, scale), options)


def draft_sheet(
    source: SampleSheet | anndata.AnnData, sheet: str | None = None, dialect: Dialect = DETECTED
) -> pd.DataFrame:
    """Draft a sample sheet from a file's own descriptions, or else from its sample names.

    `sheet` is the worksheet that holds the matrix.
    """
    given = InputFile(source) if isinstance(source, str | os.PathLike) else source
    if anndata.is_anndata(given):
        data = anndata.read_h5ad(given) if isinstance(given, InputFile) else given
        return anndata.observations(data).reset_index()
    if not isinstance(given, InputFile):
        return _draft(
            describe(table_from_frame(given, "the DataFrame"), AddOptions())
        ).reset_index()
    if is_geo(given):
        return read_geo(given).sheet.reset_index()
    return _draft(describe(read_table(given, sheet, dialect=dialect), AddOptions())).reset_index()


def _draft(described: DescribedTable) -> pd.DataFrame:
    table = described.table
    if not table.has_header or len(columns := sample_columns(described)) < 2:
        raise InputError(
            f"{table.name} is not a sample matrix, which has a header, the genes in its first "
            "column and two or more columns of numbers. Check that it is the right file."
        )
    return sheet_from_names(columns)


def _missing_sheet_error(described: DescribedTable) -> InputError:
    table, tool, draft = described.table, described.tool, _draft(described)
    if tool and tool.intensities:
        otherwise = (
            f"In {tool.name}'s table, {series(['0', *tool.missing])} will count as not measured, "
            f"as with {parameter(missing=['0', *tool.missing])}."
        )
    else:
        otherwise = f"If it is a table of results, name what ranks it with {parameter('column')}."
    found = list_levels(draft, factors(draft))
    lines = draft.head(_ROWS_SHOWN).to_csv(lineterminator="\n").splitlines()
    lines += [f"... and {len(draft) - _ROWS_SHOWN:,} more"] * (len(draft) > _ROWS_SHOWN)
    return InputError(
        f"{table.name} has a column for each sample, and needs a sample sheet that says which to "
        f"compare.{f' The names suggest:{found}' if found else ''}\nA draft:\n  "
        + "\n  ".join(lines)
        + f"\nSave it with {parameter(draft_samples='samples.csv')} and check it. Then add "
        f"{parameter(samples='samples.csv', group='COLUMN', control='LEVEL')}.\n{otherwise}"
    )


def _given_or_own(
    samples: SampleSheet | None, own: pd.DataFrame, matrix: str
) -> tuple[pd.DataFrame, Sequence[str]]:
    names = list(own.index)
    if samples is None:
        return own, []
    return _read_sheet(samples, names, {name: name for name in names}, matrix)


def _read_sheet(
    samples: SampleSheet, columns: Sequence[str], expected: Mapping[str, str], matrix: str
) -> tuple[pd.DataFrame, Sequence[str]]:
    if isinstance(samples, pd.DataFrame):
        table = table_from_frame(samples, "the sample sheet")
    elif is_text(file := InputFile(samples)) and is_cls(file):
        return read_cls(file, list(expected), matrix), []
    else:
        table = read_table(file, header_words=HEADER_WORDS)
    return match_sheet(table, columns, expected, matrix)


def _split(described: DescribedTable, sheet: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split a table into its identifiers and the values of the sheet's samples."""
    values = {sample: described.numbers(sample) for sample in sheet.index}
    return find_identifiers(described, values), pd.DataFrame(values)


def _are_intensities(described: DescribedTable, values: pd.DataFrame) -> bool:
    """Return whether the samples are a mass spectrometer's, where 0 means "not detected"."""
    tool, matrix = described.tool, values.to_numpy()
    if (matrix < 0).any():
        return False
    if tool and tool.intensities and not described.of("samples"):
        return True
    columns = [described.columns[name] for name in values.columns]
    if all(column.role == "samples" or _INTENSITY.search(column.name) for column in columns):
        return True
    # Whatever the columns are called, counts and their logarithms have no gap above zero.
    smallest = matrix.min(initial=np.inf, where=matrix > 0)
    logs = not (matrix > LARGEST_LOG).any() and not float(smallest).is_integer()
    return bool((matrix == 0).any() and smallest >= (_LOG_GAP if logs else 2**_LOG_GAP))
