"""Reading the columns that name a table's genes, and refusing those that only seem to."""

import re
from collections.abc import Collection, Sequence

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.text import listing
from annograph.loader.experiments.columns.column import Column
from annograph.loader.experiments.columns.describe import STATED, DescribedTable
from annograph.loader.experiments.columns.question import question
from annograph.loader.genes.variants import ACCESSION
from annograph.loader.tables.table import Table
from annograph.loader.tables.vocabulary import (
    MISSING_IDENTIFIERS,
    MISSING_OR_SYMBOL,
    NUMBERED_GENE_COLUMN,
    normalise_name,
)

_UNNAMED = re.compile(r"column \d+|X|\.\.\.1")
_NUMBERING_DATABASE = re.compile(r"(hgnc|mgi|rgd)(gene)?(ids?)?")
_SAMPLE_ROWS = 2000
_MAX_ROW_NUMBER = 100_000
"""No results table has more rows than this, while a genome's Entrez ids go far beyond it."""


def gene_columns(described: DescribedTable, taken: Collection[str] = ()) -> list[Column]:
    """Return the columns that may name the genes, or only the one that the user has named."""
    found = [column for column in described.of("genes") if column.name not in taken]
    if not found:
        numbered = [
            c.name for c in described.columns.values() if described.shape(c.name) == "whole"
        ]
        raise question(
            described,
            f"{described.table.name} has no column of gene names. Save it with its row names.",
            {parameter(id_column=name): f"if {name} holds Entrez ids" for name in numbered},
        )
    found.sort(key=lambda column: min(column.preference, 0))
    return found[:1] if found[0].preference == STATED else found


def find_identifiers(described: DescribedTable, taken: Collection[str] = ()) -> pd.DataFrame:
    """Return the text of every column that may name the genes, except those in `taken`."""
    table, columns = described.table, gene_columns(described, taken)
    names = {column.name: gene_names(table, column.name) for column in columns}
    if columns[0].preference == STATED:
        return pd.DataFrame(names)
    first = table.columns[0]
    others = [text for name, text in names.items() if name != first]
    if first in names and _UNNAMED.fullmatch(first) and _repeats_names(names[first], others):
        del names[first]
    kept: dict[str, pd.Series[str]] = {}
    for name, text in names.items():
        if not _are_row_numbers(table, name, text) and not any(map(text.equals, kept.values())):
            kept[name] = text
    if not kept:
        name = columns[0].name
        raise row_numbers_error(table.name, name, names[name].tolist())
    _refuse_entry_names(described, kept)
    return pd.DataFrame(kept)


def gene_names(table: Table, column: str) -> pd.Series[str]:
    """Return a column's identifiers. Bare numbers get the database that its header names."""
    text = table.text(column)
    database = _NUMBERING_DATABASE.fullmatch(table.normalised_names[column])
    prefix = f"{database[1].upper()}:" if database else ""
    # A column of Entrez ids with a gap becomes 7157.0 in pandas.
    return text.mask(text.isin(MISSING_IDENTIFIERS), "").str.replace(
        r"^(\d+)(?:[.,]0+)?$", rf"{prefix}\1", regex=True
    )


def without_placeholders(identifiers: pd.DataFrame) -> pd.DataFrame:
    """Blank words such as NA and nan where they fill three or more rows of a column.

    In fewer rows they may be a gene's symbol.
    """
    for word in MISSING_OR_SYMBOL:
        found = identifiers == word
        identifiers = identifiers.mask(found & (found.sum() > 2), "")
    return identifiers


def could_be_row_numbers(name: str, text: pd.Series[str]) -> bool:
    """Return whether a column has distinct small integers, under a header that names no gene."""
    if NUMBERED_GENE_COLUMN.search(name) or (numbers := _distinct_integers(text)) is None:
        return False
    return bool(numbers.max() < _MAX_ROW_NUMBER)


def row_numbers_error(file: str, column: str, numbers: Sequence[str]) -> InputError:
    return InputError(
        f"{file} names its rows only by their numbers ({listing(numbers[:3])}), which would be "
        "taken for Entrez ids. Save it with a column of gene names. If they are Entrez ids, say "
        f"so with {parameter(id_column=column)}."
    )


def _distinct_integers(text: pd.Series[str]) -> pd.Series[int] | None:
    pattern = r"0|[1-9][0-9]{0,8}"
    if text[:1].str.fullmatch(pattern).all() and text.str.fullmatch(pattern).all():
        return text.astype("int64") if text.is_unique else None
    return None


def _are_row_numbers(table: Table, name: str, text: pd.Series[str]) -> bool:
    """Return whether a column holds row numbers, possibly reordered or with gaps."""
    if "entrez" in name.lower() or (numbers := _distinct_integers(text)) is None:
        return False
    spacing = numbers.max() / len(numbers)
    if spacing <= 1.5 or len(table.columns) == 1 or not could_be_row_numbers(name, text):
        return bool(spacing <= 1.5)
    # The rows of a filtered table are sparse. They still rise, or else they start early.
    early = len(numbers) >= 100 and numbers.min() <= 10 * spacing
    return bool(spacing <= 5 or early or (len(numbers) > 4 and numbers.is_monotonic_increasing))


def _repeats_names(text: pd.Series[str], others: list[pd.Series[str]]) -> bool:
    """Return whether row names are another column's names, which R has made unique."""
    step = len(text) // _SAMPLE_ROWS + 1
    labels = list(map(normalise_name, text.iloc[::step])) if others else []
    for other in others:
        pairs = zip(labels, map(normalise_name, other.iloc[::step]), strict=True)
        if all(name and name in label for label, name in pairs):
            return True
    return False


def _refuse_entry_names(described: DescribedTable, names: dict[str, pd.Series[str]]) -> None:
    """Raise InputError if the only names are UniProt's entry names without their species.

    Many of those are the symbols of other genes: THRB is prothrombin, whose gene is F2.
    """
    table, tool = described.table, described.tool
    proteins = {table.find("entry name"), *(tool.find(table, tool.accessions) if tool else ())}
    name, text = next(iter(names.items()))
    if len(names) > 1 or name not in proteins:
        return
    if text.str.contains(rf"{ACCESSION}|_|\d{{5}}|^Y[A-P][LR]\d{{3}}").mean() < 0.5:
        raise InputError(
            f"{table.name}: column {name} has no accessions, and seems to hold UniProt entry names "
            f"({listing(text[:3])}). Those are not gene symbols: the entry THRB is the gene F2. "
            "Save the table with accessions or gene names. If they are gene symbols, say so with "
            f"{parameter(id_column=name)}."
        )
