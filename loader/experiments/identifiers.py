"""Finding the columns of a table that hold gene identifiers."""

import re
from collections.abc import Collection

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.text import listing
from annograph.loader.experiments.results.tools import role_of
from annograph.loader.tables.table import Table
from annograph.loader.tables.vocabulary import (
    IDENTIFIER_COLUMN,
    MISSING_IDENTIFIERS,
    MISSING_OR_SYMBOL,
    normalise_name,
)

_DESCRIPTION_COLUMN = re.compile(
    r"title|descr|definition|function|product|biotype|genetype|note|comment|sequence|location"
    r"|^(locus|status|direction|regulation|significant|sig|go|goid|goterms?|platformorf)$"
)
_ROW_NUMBER_COLUMN = re.compile(r"column\d+|x|index|row|rownumber|no|nr|n|number|")
_UNNAMED = re.compile(r"column \d+|X|\.\.\.1")
_DECORATED_NUMBER = r"[-+(<>~≤≥ ]*\d*[.,]\d+([eE][-+]?\d+)?[-)%*x ]*|[-+<>]?\d+ ?%|[-<>]\d+"
_SAMPLE_ROWS = 2000
_MAX_ROW_NUMBER = 100_000
"""No results table has more rows than this, while a genome's Entrez ids go far beyond it."""


def label_columns(table: Table, id_column: str | None) -> list[str]:
    """Return the columns that are not measurements: text, numeric gene ids and row numbers."""
    labels = {column for column in table.columns if _is_label(table, column)}
    if id_column:
        labels.add(table.require(id_column))
    first = table.columns[0]
    if first not in labels and not role_of(first) and _is_integers(_sample(table, first)):
        unnamed = _is_unnamed(first) and len(table.columns) > len(labels) + 1
        counting = len(table.columns) > 2 and _is_row_numbers(table.text(first))
        if not labels or unnamed or counting:
            labels.add(first)
    return [column for column in table.columns if column in labels]


def _is_label(table: Table, column: str) -> bool:
    word = normalise_name(column)
    row_names = table.has_header and column == "column 1"
    if row_names or IDENTIFIER_COLUMN.fullmatch(word):
        return True
    if table.is_numeric(column):
        return False
    if _DESCRIPTION_COLUMN.search(word):
        return True
    if role_of(column) or table.is_empty(column):
        return False
    # A column of 5%, <0.01 or (1.5) is meant as numbers, so it must reach the parser and fail.
    return (
        column == table.columns[0]
        or _sample(table, column).str.fullmatch(_DECORATED_NUMBER).mean() < 0.3
    )


def find_identifiers(
    table: Table, id_column: str | None, taken: Collection[str] = ()
) -> pd.DataFrame:
    """Return every column that may hold gene identifiers, except those in `taken`."""
    if id_column:
        return pd.DataFrame({table.require(id_column): _names(table, table.require(id_column))})
    labels = [column for column in label_columns(table, None) if column not in taken]
    samples = {column: _sample(table, column) for column in labels}
    found = [column for column in labels if _may_hold_identifiers(column, samples[column])]
    found = found or [column for column in labels[:1] if len(samples[column])]
    if not found:
        raise InputError(
            f"{table.name} has no column of gene names among {listing(table.columns)}. Save it "
            f"with its row names, or name the column with {parameter('id_column')}."
        )
    names = {column: _names(table, column) for column in found}
    first, *others = found
    if others and _is_row_label(first, names[first], [names[column] for column in others]):
        del names[first]
    names = {
        c: text for c, text in names.items() if not _is_row_numbers(text, unnamed=_is_unnamed(c))
    }
    if not names:
        raise InputError(
            f"{table.name} names its rows only by their numbers ({listing(samples[first][:3])}), "
            "which are not gene ids. Save it with a column of gene names. If they are the ids "
            f"after all, say so with {parameter(id_column=first)}."
        )
    kept: dict[str, pd.Series[str]] = {}
    for column, text in names.items():
        if not any(text.equals(other) for other in kept.values()):
            kept[column] = text
    return pd.DataFrame(kept)


def without_placeholders(identifiers: pd.DataFrame) -> pd.DataFrame:
    """Blank words such as NA and nan where they fill three or more rows of a column.

    In fewer rows they may be a gene's symbol.
    """
    for word in MISSING_OR_SYMBOL:
        found = identifiers == word
        identifiers = identifiers.mask(found & (found.sum() > 2), "")
    return identifiers


def _sample(table: Table, column: str) -> "pd.Series[str]":
    text = table.text(column)
    text = text[~text.isin(["", "NA", *MISSING_IDENTIFIERS])]
    return text.iloc[:: len(text) // _SAMPLE_ROWS + 1]


def _names(table: Table, column: str) -> "pd.Series[str]":
    text = table.text(column)
    # A column of Entrez ids with a gap becomes 7157.0 in pandas.
    return text.mask(text.isin(MISSING_IDENTIFIERS), "").str.replace(
        r"^(\d+)[.,]0+$", r"\1", regex=True
    )


def _is_integers(text: "pd.Series[str]") -> bool:
    return bool(text.str.fullmatch(r"\d+(\.0)?|\d[.,]\d+E\+\d+").mean() > 0.9)


def _may_hold_identifiers(column: str, sample: "pd.Series[str]") -> bool:
    word = normalise_name(column)
    if sample.empty or _DESCRIPTION_COLUMN.search(word):
        return False
    prose = sample.str.replace(r"\s*(///?|[,;|])\s*", "", regex=True).str.contains(r"\s")
    varied = sample.nunique() > min(len(sample) / 2, 100)
    return bool(prose.mean() < 0.4 and (varied or IDENTIFIER_COLUMN.fullmatch(word)))


def _is_unnamed(column: str) -> bool:
    return bool(_ROW_NUMBER_COLUMN.fullmatch(normalise_name(column)))


def _is_row_numbers(text: "pd.Series[str]", *, unnamed: bool = False) -> bool:
    """Return whether a column holds row numbers, possibly reordered or with gaps."""
    if not text.str.fullmatch(r"0|[1-9][0-9]{0,8}").all() or not text.is_unique:
        return False
    numbers = text.astype("int64")
    spacing = numbers.max() / len(numbers)
    # A filtered table's row numbers are sparse, but start early and end before Entrez ids do.
    filtered = len(numbers) >= 100 and numbers.min() <= 10 * spacing
    sparse = spacing <= 5 or (filtered and numbers.max() < _MAX_ROW_NUMBER)
    return bool(spacing <= 1.5 or (unnamed and sparse))


def _is_row_label(column: str, text: "pd.Series[str]", others: list["pd.Series[str]"]) -> bool:
    """Return whether a column is R's row names: numbers, or another column's names made unique."""
    if not _is_unnamed(column):
        return False
    if text.str.fullmatch(r"[0-9]{1,9}").all() and text.astype("int64").max() < _MAX_ROW_NUMBER:
        return True
    if not _UNNAMED.fullmatch(column):
        return False
    step = len(text) // _SAMPLE_ROWS + 1
    labels = list(map(normalise_name, text.iloc[::step]))
    for other in others:
        pairs = zip(labels, map(normalise_name, other.iloc[::step]), strict=True)
        if all(name and name in label for label, name in pairs):
            return True
    return False
