"""Matching the identifier columns of an experiment to genes, and deciding which of them to use."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from annograph.core.arrays import Integers
from annograph.loader.genes.index import Match, NameIndex, matched_genes
from annograph.loader.genes.variants import date_of_serial_number
from annograph.loader.tables.vocabulary import IDENTIFIER_COLUMN, normalise_name

_PROTEIN_COLUMN = re.compile(r"protein(name|id)?s?|entry(name)?")
_ENTRY_NAME = re.compile(r"[A-Z0-9]{1,5}")
_ENTREZ_COLUMN = re.compile(r"entrez|ncbi|gene")


class MatchedColumn(NamedTuple):
    name: str
    cells: list[str]
    matches: list[Match]
    genes: Integers
    """Each row's gene, or -1. So is a placeholder, as another column may have its real gene."""
    matched: int
    """The number of rows that match a gene or a placeholder."""
    numbered: bool
    """Whether it holds integers that the header does not call genes, such as probe numbers."""

    @property
    def distinct(self) -> int:
        return int(np.count_nonzero(np.bincount(self.genes[self.genes >= 0])))

    @property
    def named(self) -> bool:
        return bool(IDENTIFIER_COLUMN.fullmatch(normalise_name(self.name)))


def match_columns(
    identifiers: pd.DataFrame, index: NameIndex
) -> tuple[list[MatchedColumn], list[MatchedColumn]]:
    """Return the columns to use, the best first, and those that name other genes than the best."""
    columns = [_match(str(name), text, index) for name, text in identifiers.items()]
    columns.sort(
        key=lambda c: (not c.distinct, c.numbered, -c.distinct, -c.matched, not c.named, c.name)
    )
    first, *others = columns
    agreeing = [column for column in others if _agree(first, column)]
    names = {column.name for column in agreeing}
    return [first, *agreeing], [column for column in others if column.name not in names]


def _agree(first: MatchedColumn, other: MatchedColumn) -> bool:
    both = (first.genes >= 0) & (other.genes >= 0)
    if not both.any():
        return other.named or not other.distinct
    return bool(np.mean(first.genes[both] == other.genes[both]) >= 0.5)


def _match(name: str, text: pd.Series[str], index: NameIndex) -> MatchedColumn:
    """Match a column's cells as the kind of identifier that its header and other cells show."""
    word, cells = normalise_name(name), text.tolist()
    numeric, matches = _is_numbered(text), index.match_all(cells)
    for row in possible_dates(text):
        if (date := index.match(date_of_serial_number(cells[row]))).candidates:
            # Among symbols, 44256 is what a spreadsheet makes of MARCH1, and also an Entrez id.
            either = [*date.candidates, *matches[row].candidates]
            matches[row] = Match(either, "", "damaged") if matches[row].candidates else date
    if _PROTEIN_COLUMN.fullmatch(word):
        matches = [_without_aliases(*pair, index) for pair in zip(cells, matches, strict=True)]
    genes = matched_genes(matches)
    defined, matched = np.where(index.placeholders[genes], -1, genes), int((genes >= 0).sum())
    numbered = numeric and not _ENTREZ_COLUMN.search(word)
    return MatchedColumn(name, cells, matches, defined, matched, numbered)


def _is_numbered(text: pd.Series[str]) -> bool:
    return bool(2 * text.str.isdecimal().sum() > (text != "").sum())


def possible_dates(text: pd.Series[str]) -> list[int]:
    """Return the rows of the integers among names, which a spreadsheet may have made of dates."""
    return [] if _is_numbered(text) else np.flatnonzero(text.str.isdecimal()).tolist()


def _without_aliases(cell: str, match: Match, index: NameIndex) -> Match:
    """UniProt's entry names are often the aliases of other genes, so only a symbol may match."""
    if match.failure or match.matched_by in ("id", "symbol") or not _ENTRY_NAME.fullmatch(cell):
        return match
    return match if index.genes[match.gene].symbol.upper() == cell else Match()
