"""Grouping observations, such as a donor's cells or a sample's runs, into biological replicates."""

import re
from dataclasses import dataclass, replace

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions
from annograph.core.text import listing
from annograph.loader.experiments.samples.comparisons import Comparison
from annograph.loader.experiments.samples.factors import (
    REPLICATE,
    factors,
    find_column,
    level_sizes,
    list_levels,
)
from annograph.loader.tables.vocabulary import normalise_name

_INDIVIDUAL = re.compile(
    r"((bio)?sample|specimen|donor|patient|subject|participant|individual|ind|animal|mouse|rat"
    r"|origident|bio(logical)?rep(licate)?)(id|name|no|num|number)?"
)
_TECHNICAL = re.compile(r"(lane|run|flowcell|tech(nical)?rep(licate)?)(id|no|num|number)?")
_MIN_CELLS_PER_SAMPLE = 20
"""If an individual has this many observations in one group, they are treated as cells."""


@dataclass(frozen=True)
class ReplicateDesign:
    """A design whose samples are each made of several observations."""

    column: str
    members: pd.Series[str]
    """The sample of each observation, or "" for one that is in no contrast."""
    cells: bool
    sheet: pd.DataFrame
    comparisons: list[Comparison]


def find_replicates(
    sheet: pd.DataFrame, comparisons: list[Comparison], options: AddOptions, *, cells: bool
) -> ReplicateDesign | None:
    """Return a design with one sample for each replicate and group, or None if it is so already."""
    design = list(dict.fromkeys(name for each in comparisons for name in each.columns))
    rows = sheet[sheet.index.isin([s for each in comparisons for s in each.groups.index])]
    groups = _joined(rows, design)
    if options.replicate:
        # A drafted sheet calls the observations' own names "sample".
        if normalise_name(options.replicate) == "sample" and "sample" not in map(
            normalise_name, sheet.columns
        ):
            return None
        column: str | None = find_column(sheet, options.replicate)
    else:
        column = _guess_replicate_column(rows.drop(columns=design), groups, options, cells)
    if column is None:
        if cells:
            raise _missing_replicate_error(rows.drop(columns=design), design)
        return None
    if len(unassigned := rows.index[rows[column] == ""]):
        raise InputError(
            f"the sample sheet gives no {column} for {listing(unassigned, 4)}, so they cannot be "
            "summed by it. Fill it in, or leave them out."
        )
    members = _joined(rows, list(dict.fromkeys([column, *design])))
    if members.is_unique:
        return None
    by_sample = rows.groupby(members, sort=False)
    mixed = [name for name, most in by_sample.nunique().max().items() if most > 1]
    _check_mixed(rows[mixed], column, options, list(sheet.columns))
    summed = by_sample.first().assign(**dict.fromkeys(map(str, mixed), ""))
    merged = [
        replace(each, groups=each.groups.groupby(members, sort=False).first())
        for each in comparisons
    ]
    if any(
        each.groups.to_frame("").assign(of=summed[column]).duplicated().any() for each in merged
    ):
        raise InputError(
            f"these contrasts divide the observations of one {column} in different ways. "
            "Add each of them as an experiment of its own."
        )
    cells = cells or members.value_counts().median() >= _MIN_CELLS_PER_SAMPLE
    return ReplicateDesign(
        column, members.reindex(sheet.index, fill_value=""), cells, summed, merged
    )


def _joined(rows: pd.DataFrame, columns: list[str]) -> pd.Series[str]:
    joined = rows[columns[0]]
    for column in columns[1:]:
        joined = joined + ", " + rows[column]
    return joined.rename(None)


def _guess_replicate_column(
    rows: pd.DataFrame, groups: pd.Series[str], options: AddOptions, cells: bool
) -> str | None:
    """Return the column whose name says that it holds replicates, if they should be summed.

    If there are columns of both donors and samples, the donors are used, as they are independent.
    """
    found = {}
    pooled = set(map(normalise_name, options.pool))
    for name in filter(_is_replicate_column, rows.columns):
        given = rows[rows[name] != ""]
        levels = given.groupby([groups, name]).ngroups
        individual = bool(_INDIVIDUAL.fullmatch(normalise_name(name)))
        # A replicate's number starts again at 1 in each strain or batch.
        apart = [] if cells or individual else factors(rows)
        counts = given.groupby([groups, name, *apart]).size()
        single_cells = cells or counts.median() >= _MIN_CELLS_PER_SAMPLE
        requested = individual and not pooled.isdisjoint({"all", normalise_name(name)})
        # With one level in each group, the column may only describe the groups.
        if (single_cells or requested) and levels > groups.nunique() and counts.max() > 1:
            found[name] = (not individual, levels)
    return min(sorted(found), key=found.__getitem__, default=None)


def _is_replicate_column(name: str) -> bool:
    plain = normalise_name(name)
    named = _INDIVIDUAL.fullmatch(plain) or REPLICATE.fullmatch(plain)
    return bool(named and not _TECHNICAL.fullmatch(plain))


def _is_measurement(column: pd.Series[str]) -> bool:
    """Return whether a column holds a number for each observation, such as a cell's depth."""
    levels = pd.Series(list(level_sizes(column)))
    return len(levels) > _MIN_CELLS_PER_SAMPLE and bool(
        pd.to_numeric(levels, errors="coerce").notna().all()
    )


def _check_mixed(mixed: pd.DataFrame, column: str, options: AddOptions, known: list[str]) -> None:
    """Raise InputError if a sum would mix blocks, or levels of a factor that is not in `pool`."""
    names = pd.DataFrame(columns=known)
    if options.block and (block := find_column(names, options.block)) in mixed:
        raise InputError(
            f"one {column} has observations of several {block} in a group, and they are summed. "
            f"Leave out {parameter(block=block)}."
        )
    if "all" in options.pool:
        return
    allowed = [find_column(names, name) for name in options.pool]
    unexpected = [
        name
        for name in factors(mixed)
        if name not in allowed
        and 2 * len(level_sizes(mixed[name])) <= len(mixed)
        and not (_is_replicate_column(name) or _TECHNICAL.fullmatch(normalise_name(name)))
        and not _is_measurement(mixed[name])
    ]
    if unexpected:
        first = unexpected[0]
        every = f" ({parameter(pool='all')} for every column)" * (len(unexpected) > 1)
        apart = f"{parameter(within=first)} to compare within each level, or "
        raise InputError(
            f"the observations of each {column} are summed, but they differ in "
            f"{' and '.join(unexpected[:30])}:{list_levels(mixed, unexpected)}\nAdd "
            f"{'' if options.within else apart}{parameter(pool=first)} "
            f"to sum over the levels{every}, so that a change in their shares counts as a change "
            "in expression."
        )


def _missing_replicate_error(rows: pd.DataFrame, design: list[str]) -> InputError:
    choices = [name for name in factors(rows) if not _is_measurement(rows[name])]
    shown = f" The sheet has:{list_levels(rows, choices)}\n" if choices else " "
    return InputError(
        f"the {len(rows):,} observations look like single cells, which are not "
        f"replicates.{shown}Name the column of donors, animals or samples with "
        f"{parameter('replicate')}, to sum the cells of each. If each group is one sample, "
        f"{parameter(replicate=design[0])} ranks by fold change. If they are not cells but "
        f"separate samples, add {parameter(replicate='sample')}."
    )
