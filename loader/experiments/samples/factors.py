"""The factors of a sample sheet, and checks for misspelled levels and pooled factors."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

import pandas as pd

from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import parameter
from annograph.core.text import listing
from annograph.loader.tables.vocabulary import normalise_name

REPLICATE = re.compile(r"(bio|biological|tech|technical)?rep(licate)?s?(no|num|number|id)?")
_CONTROL = re.compile(
    r"(controls?|ctrl|ctl|mock|untreated|untrt|unstimulated|uninfected|normal|healthy|vehicle"
    r"|dmso|wt|wildtype|baseline)+(tissue|samples?|donors?|cells?)?"
)


def level_sizes(column: pd.Series[str]) -> dict[str, int]:
    """Count the samples of each level, in the sheet's order."""
    counts = column[column != ""].value_counts(sort=False)
    return dict(zip(counts.index, counts.tolist(), strict=True))


def factors(sheet: pd.DataFrame) -> list[str]:
    """Return the columns that divide the samples into groups, except replicate numbers."""
    return [
        name
        for name in sheet.columns
        if 1 < len(levels := level_sizes(sheet[name])) < max(3, sum(levels.values()))
        and not REPLICATE.fullmatch(normalise_name(name))
    ]


def list_levels(sheet: pd.DataFrame, names: Iterable[str]) -> str:
    """Format a line for each of these columns, with its levels and their sizes."""
    lines = []
    for name in list(names)[:30]:
        levels = (f"{level} ({size})" for level, size in level_sizes(sheet[name]).items())
        lines.append(f"\n  {name}: {listing(levels)}")
    return "".join(lines)


def find_column(sheet: pd.DataFrame, name: str) -> str:
    """Return the column that a user has named, whatever its case and punctuation."""
    if name in sheet.columns:
        return name
    for column in sheet.columns:
        if normalise_name(name) and normalise_name(column) == normalise_name(name):
            return column
    raise unknown_name("column in the sample sheet", name, sheet.columns)


def find_level(levels: Iterable[str], name: str) -> str | None:
    """Return the level that a user has named, in any letter case."""
    name = " ".join(name.split())
    matching = [level for level in levels if level.casefold() == name.casefold()]
    return name if name in matching else next(iter(matching), None)


def guess_control(levels: Iterable[str]) -> str | None:
    """Return the level with a name such as "control" or "mock", if there is exactly one."""
    controls = [level for level in levels if _CONTROL.fullmatch(normalise_name(level))]
    return controls[0] if len(controls) == 1 else None


def check_level_spelling(column: pd.Series[str], named: Sequence[str] | None = None) -> None:
    """Raise InputError if a level looks like a misspelling of another, or has a lone sample.

    If a formula has `named` some levels, two similar levels are an error only when it names one of
    them and not the other.
    """
    counts = level_sizes(column)
    replicated = [level for level, size in counts.items() if size > 1]
    commonest = {_normalise_level(level): level for level in sorted(counts, key=counts.__getitem__)}
    mostly_replicated = 2 * len(replicated) >= len(counts)
    for level, size in counts.items():
        similar, alone = commonest[_normalise_level(level)], size == 1 and mostly_replicated
        if similar == level:
            similar = _nearest(level, replicated) if alone else ""
        if (
            (similar or alone)
            if named is None
            else similar and (level in named) != (similar in named)
        ):
            raise _misspelled(column, level, similar)


def _normalise_level(level: str) -> str:
    """Remove case and separators, but keep signs (CD4+, CD4-) and decimal points."""
    return re.sub(r"[ _]|(?<=[a-z])[-.](?=\w)", "", level.casefold())


def _nearest(level: str, others: Sequence[str]) -> str:
    """Return the most similar level that contains the same numbers, or "" if none is close."""

    def similarity(other: str) -> float:
        if re.findall(r"\d+", level) != re.findall(r"\d+", other):
            return 0
        matcher = SequenceMatcher(None, level.casefold()[:150], other.casefold()[:150])
        run = matcher.find_longest_match().size
        return max(matcher.ratio(), run / min(len(level), len(other)) if run > 3 else 0)

    best = max(others[:100], key=similarity)
    return best if similarity(best) >= 0.7 else ""


def _misspelled(column: pd.Series[str], level: str, similar: str) -> InputError:
    samples = column.index[column == level]
    # Suggest keeping a much shorter name, even if the long one is more common.
    merge = (
        f"{similar}={level}"
        if len(similar) > 2 * len(level) + 10
        else f"{level}={similar or 'GROUP'}"
    )
    subject = f"only {samples[0]} has" if len(samples) == 1 else f"{listing(samples, 4)} have"
    resemblance = f", which looks like {similar!r}" if similar else ""
    return InputError(
        f"{subject} the {column.name} {level!r}{resemblance}."
        f"{list_levels(column.to_frame(), [str(column.name)])}\nIf that is one "
        f"group spelled in two ways, add {parameter(merge=merge)}. Otherwise name the groups to "
        f"compare with {parameter('contrast')}, or edit the sample sheet "
        f"({parameter(draft_samples='FILE')} writes one)."
    )


def pooled_factors(sheet: pd.DataFrame, units: Sequence[pd.Series[str]]) -> list[str]:
    """Return the factors that vary within the groups and also within the blocks (`units`).

    A column of mostly distinct values, such as age or a file name, does not count as a factor.
    """
    return [
        name
        for name in factors(sheet)
        if 2 * len(level_sizes(sheet[name])) <= len(sheet)
        and all(sheet[name].groupby(unit).nunique().max() > 1 for unit in units)
    ]
