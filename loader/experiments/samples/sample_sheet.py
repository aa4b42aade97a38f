"""Matching, tidying and drafting sample sheets, which have a row a sample and a column a factor."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import parameter
from annograph.core.text import listing
from annograph.loader.experiments.columns.column import RESULTS
from annograph.loader.experiments.columns.describe import DescribedTable
from annograph.loader.tables.table import Table
from annograph.loader.tables.vocabulary import GENE_FACT_COLUMNS, MISSING_LEVELS

HEADER_WORDS = ("treatment", "strain", "genotype", "batch", "replicate", "time", "patient", "run")
_RAW_FILE = r"\.(bam|sam|raw|mzml|wiff2?|d|dia|htrms)"
_FILE_NAME = re.compile(
    rf"(?i)^.*[/\\](?=.*{_RAW_FILE}$)|^\[?\d+\] |({_RAW_FILE}|\.cel|\.txt)(\.gz)?$"
)


def sample_columns(described: DescribedTable) -> dict[str, str]:
    """Return the columns of a matrix that are samples, each with the sample's own name.

    Of a tool's several measures, such as LFQ intensity and iBAQ, the preferred one is taken.
    """
    if own := described.of("samples"):
        best = min(column.preference for column in own)
        return {column.name: column.label for column in own if column.preference == best}
    table = described.table
    return {
        column.name: column.name
        for column in described.of("numbers", *RESULTS)
        if not table.is_empty(column.name)
        and table.normalised_names[column.name] not in GENE_FACT_COLUMNS
    }


def match_sheet(
    table: Table, columns: Sequence[str], samples: Mapping[str, str], matrix: str
) -> tuple[pd.DataFrame, list[str]]:
    """Return the sheet's rows in the order of the matrix's `columns`, and notes on those left out.

    Either the sheet or the matrix may have extra `samples`. If both do, a name is probably
    misspelled, and InputError is raised.
    """
    found = {name: _matches(table.text(name), columns, samples) for name in table.columns}
    key = max(found, key=lambda name: found[name].nunique())
    matched, names = found[key], table.text(key)
    if matched.nunique() < 2:
        raise InputError(
            f"no column of {table.name} holds the sample names of {matrix} "
            f"({listing(samples, 4)}). A sample is a column of the matrix and a row of the sheet. "
            f"{parameter(draft_samples='FILE')} writes a sheet to edit."
        )
    if not table.has_header:
        raise InputError(f"{table.name} has no header. Add a first row such as: sample, group.")
    unmatched, named = names[matched.isna() & (names != "")].tolist(), set(matched.dropna())
    absent = [sample for sample in samples if sample not in named]
    if twice := [name for name in named if f"{name} (2)" in absent]:
        raise InputError(
            f"{matrix} has several columns named {listing(sorted(twice))}. "
            "Give each sample a name of its own, in both files."
        )
    if unmatched and absent:
        raise InputError(
            f"{table.name} names {listing(unmatched, 4)}, which {matrix} does not have, and "
            f"does not name its {listing(absent, 4)}. Spell the samples alike in both files."
        )
    sheet = table.frame.assign(**{key: matched}).dropna(subset=key).drop_duplicates().set_index(key)
    if sheet.index.has_duplicates:
        raise InputError(
            f"{table.name} describes {listing(sheet.index[sheet.index.duplicated()].unique())} "
            "in two ways. Keep one row for each sample."
        )
    notes = [f"Not in {table.name}, and left out: {listing(absent)}."] if absent else []
    notes += [f"Not in {matrix}, and left out: {listing(unmatched)}."] if unmatched else []
    return sheet.loc[[column for column in columns if column in named]], notes


def _matches(
    names: pd.Series[str], columns: Sequence[str], samples: Mapping[str, str]
) -> pd.Series[str]:
    """Match each name to a column: exactly, or else by a unique match of normalised names."""
    keys = {(_normalise_sample_name(column), column) for column in columns}
    keys |= {(_normalise_sample_name(own), column) for column, own in samples.items()}
    counts, exact = Counter(key for key, _ in keys), set(columns)
    loose_matches = {key: column for key, column in keys if counts[key] == 1}
    taken = exact.intersection(names)
    loose_matches = {
        key: column for key, column in loose_matches.items() if key and column not in taken
    }
    found = {
        name: name if name in exact else loose_matches.get(_normalise_sample_name(name))
        for name in names.unique()
    }
    return names.map(found)


def _normalise_sample_name(name: str) -> str:
    """Remove what R, spreadsheets and counting tools add to a sample's name or change in it."""
    return re.sub(r"^x(?=\d)", "", re.sub(r"[\W_]+", ".", _FILE_NAME.sub("", name).casefold()))


def tidy_sheet(sheet: pd.DataFrame, merges: Sequence[str], group: str | None) -> pd.DataFrame:
    """Collapse whitespace, blank the missing values and apply each merge, written OLD=NEW."""
    sheet = sheet.map(lambda cell: " ".join(cell.split())).replace(list(MISSING_LEVELS), "")
    for merge in merges:
        levels = set(np.ravel(sheet)) - {""}
        splits = [(merge[: m.start()], merge[m.end() :]) for m in re.finditer("=", merge)]
        pairs = [(" ".join(old.split()), " ".join(new.split())) for old, new in splits]
        if not pairs or not pairs[-1][1]:
            raise InputError(
                f"{parameter(merge=merge)} lacks a new name. Write it as "
                f"{parameter(merge='OLD=NEW')}."
            )
        old, new = next((pair for pair in reversed(pairs) if pair[0] in levels), pairs[0])
        if old not in levels:
            raise unknown_name("level in the sample sheet", old, sorted(levels))
        column = _merged_column(sheet, old, new, group)
        sheet[column] = sheet[column].replace(old, new)
    return sheet


def _merged_column(sheet: pd.DataFrame, old: str, new: str, group: str | None) -> str:
    """Find the one column that a merge is about. A dose and a patient may both be called 2."""
    having = [name for name in sheet.columns if (sheet[name] == old).any()]
    named = [name for name in having if name.casefold() == (group or "").casefold()]
    found = named or [name for name in having if (sheet[name] == new).any()] or having
    if len(found) > 1:
        raise InputError(
            f"{old!r} is in the columns {listing(found)}. Name the one in which to merge it with "
            f"{parameter('group')}, or edit the sample sheet."
        )
    return found[0]


def sheet_from_names(samples: Mapping[str, str]) -> pd.DataFrame:
    """Guess factors from sample names such as WT_NaCl_Rep1, for the user to check."""
    names = [_FILE_NAME.sub("", name) for name in samples.values()]
    ends = [
        re.fullmatch(r"(?is)(.*?)[-_. ]?(?:(?<![a-z])r|rep(?:licate)?)?[-_. ]?\d{1,2}", name[:200])
        for name in names
    ]
    stems = [end[1] if end else name for end, name in zip(ends, names, strict=True)]
    splits = ([re.split(marks, stem) for stem in stems] for marks in ("_", r"[-_. ]"))
    parts = next((s for s in splits if len(set(map(len, s))) == 1 < len(s[0])), stems)
    sheet = pd.DataFrame(parts, index=pd.Index(list(samples), name="sample"))
    sheet = sheet.loc[:, sheet.nunique().between(2, len(samples) - 1)]
    if sheet.empty:
        return sheet.assign(group="")
    several = [f"factor{number}" for number in range(1, sheet.shape[1] + 1)]
    return sheet.set_axis(several if len(several) > 1 else ["group"], axis=1)
