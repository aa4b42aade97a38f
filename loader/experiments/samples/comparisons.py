"""Choosing the groups of samples to compare: each against a control, or as a formula says."""

import math
import re
from dataclasses import dataclass
from itertools import combinations, permutations

import pandas as pd

from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions
from annograph.core.text import listing
from annograph.loader.experiments.samples.factors import (
    check_level_spelling,
    factors,
    find_column,
    find_level,
    guess_control,
    level_sizes,
    list_levels,
)
from annograph.loader.experiments.samples.formula import UnknownLevelError, Weights, parse_formula
from annograph.loader.tables.vocabulary import normalise_name

_MAX_CROSSED_FACTORS = 8
"""Without the `group` option, pairs are tried among this many of the sheet's factors."""


@dataclass(frozen=True)
class Comparison:
    name: str
    groups: pd.Series[str]
    """The group of each sample that takes part."""
    weights: Weights
    meta: dict[str, str]
    columns: list[str]
    """The columns of the sample sheet that define its samples and groups."""


def find_comparisons(sheet: pd.DataFrame, options: AddOptions) -> list[Comparison]:
    """Return the comparisons that the options ask for."""
    within = find_column(sheet, options.within) if options.within else None
    if within:
        check_level_spelling(sheet[within])
    found = []
    if options.control or not options.contrast:
        found += _against_control(sheet, within, options)
    for contrast in options.contrast:
        found += _from_formula(sheet, within, contrast, options)
    names = pd.Index([comparison.name for comparison in found])
    if names.has_duplicates:
        raise InputError(
            f"two contrasts would be named {names[names.duplicated()][0]}. Give each its own "
            f"name, as in {parameter(contrast='NAME=A-B')}."
        )
    return found


def _group_columns(sheet: pd.DataFrame, group: str) -> list[str]:
    """Return the column that the `group` option names, or several separated by commas."""
    whole = normalise_name(group) in map(normalise_name, sheet.columns)
    return [find_column(sheet, name.strip()) for name in ([group] if whole else group.split(","))]


def _crossed(sheet: pd.DataFrame, columns: list[str], separator: str = "_") -> pd.Series[str]:
    """Join each sample's levels in these columns. The result is empty if any level is."""
    levels = [separator.join(row) if all(row) else "" for row in sheet[columns].to_numpy()]
    return pd.Series(levels, sheet.index, name=",".join(columns))


def _sole_factor(sheet: pd.DataFrame, within: str | None, options: AddOptions) -> str:
    """Return the only column that can define the groups, or raise InputError."""
    taken = [within, *(find_column(sheet, n) for n in (options.block, options.replicate) if n)]
    found = [name for name in factors(sheet) if name not in taken]
    if control := options.control:
        found = [name for name in found if find_level(sheet[name], control)] or found
    if len(found) == 1:
        return found[0]
    if not found:
        raise InputError(
            "no column of the sample sheet divides the samples into groups. Add one, and give "
            f"the sheet with {parameter('samples')} ({parameter(draft_samples='FILE')} writes one "
            "to edit)."
        )
    example = next((name for name in found if guess_control(sheet[name].unique())), found[0])
    control = guess_control(sheet[example].unique()) or "LEVEL"
    raise InputError(
        f"the samples can be grouped in several ways:{list_levels(sheet, found)}\n"
        f"Choose one, as in {parameter(group=example, control=control)}. Name a second factor "
        f"with {parameter('within')}, and pairs or batches with {parameter('block')}."
    )


def _against_control(
    sheet: pd.DataFrame, within: str | None, options: AddOptions
) -> list[Comparison]:
    columns = _group_columns(sheet, options.group or _sole_factor(sheet, within, options))
    groups = _crossed(sheet, columns)
    check_level_spelling(groups)
    levels, shown = level_sizes(groups), list_levels(groups.to_frame(), [str(groups.name)])
    control = find_level(levels, options.control) if options.control else guess_control(levels)
    if control is None and options.control:
        raise unknown_name(f"level of {groups.name}", options.control, levels)
    if control is None:
        raise InputError(
            f"it is not clear which group is the control:{shown}\nName it with "
            f"{parameter('control')}, or write a {parameter(contrast='NAME=A-B')}."
        )
    wanted = [
        (f"{level}_vs_{control}", {control: -1.0, level: 1.0})
        for level in levels
        if level != control
    ]
    return _in_strata(sheet, columns, groups, within, wanted)


def _in_strata(
    sheet: pd.DataFrame,
    columns: list[str],
    groups: pd.Series[str],
    within: str | None,
    wanted: list[tuple[str, Weights]],
) -> list[Comparison]:
    """Make each wanted comparison in every level of `within` that has all its groups."""
    found, used = [], [*columns, within] if within else columns
    for stratum in level_sizes(sheet[within]) if within else [""]:
        inside = groups[sheet[within] == stratum] if within else groups
        present = set(inside)
        metadata = {"within": stratum, re.sub(r"\W+", "_", within): stratum} if within else {}
        for name, weights in wanted:
            if present.issuperset(weights):
                sides = {
                    side: "+".join(level for level in weights if sign * weights[level] > 0)
                    for side, sign in (("group", 1), ("control", -1))
                }
                label = re.sub(r"[\s*?\[\]]+", "_", f"{stratum}_{name}" if within else name)
                members = inside[inside.isin(list(weights))]
                found.append(Comparison(label, members, weights, metadata | sides, used))
    if not found:
        raise InputError(
            f"there are no two groups to compare{f' within one {within}' if within else ''}:"
            f"{list_levels(groups.to_frame(), [str(groups.name)])}\n"
            f"Check {parameter('group')} and {parameter('within')}."
        )
    return found


def _from_formula(
    sheet: pd.DataFrame, within: str | None, contrast: str, options: AddOptions
) -> list[Comparison]:
    name, _, formula = contrast.partition("=") if "=" in contrast else (contrast, "", contrast)
    columns, groups, weights = _read_formula(sheet, within, formula, options)
    weights = {level: weight for level, weight in weights.items() if weight}
    total = sum(map(abs, weights.values()))
    if not 1e-3 < total < 1e3 or not math.isclose(sum(weights.values()) / total, 0, abs_tol=1e-9):
        raise InputError(
            f"the contrast {formula!r} is not a difference: its weights are "
            f"{listing(f'{weight:g} for {level}' for level, weight in weights.items()) or 'all 0'}."
            " They must add up to 0, as in A-B or (A+B)/2-C."
        )
    for column in columns:
        check_level_spelling(sheet[column], sheet[column][groups.isin(list(weights))].tolist())
    wanted = [(name.strip() or formula.strip(), weights)]
    return _in_strata(sheet, columns, groups, None if within in columns else within, wanted)


def _read_formula(
    sheet: pd.DataFrame, within: str | None, formula: str, options: AddOptions
) -> tuple[list[str], pd.Series[str], Weights]:
    """Return the columns that a formula refers to, each sample's group and each group's weight."""
    failures: list[tuple[UnknownLevelError, list[str]]] = []
    for choices in _groupings(sheet, within, options):
        read = []
        for columns in choices:
            separators = "_.: " if len(columns) > 1 else "_"
            for order, separator in ((o, m) for o in permutations(columns[:3]) for m in separators):
                groups = _crossed(sheet, [*order, *columns[3:]], separator)
                try:
                    read.append(
                        (columns, groups, parse_formula(formula, list(level_sizes(groups))))
                    )
                    break
                except UnknownLevelError as error:
                    failures.append((error, list(level_sizes(groups))))
        if len(read) > 1:
            owners = " and of ".join(str(groups.name) for _, groups, _ in read)
            raise InputError(
                f"{formula!r} names levels of {owners}. Choose with {parameter('group')}."
            )
        if read:
            return read[0]
    if not failures:
        raise InputError(
            f"no column of the sample sheet holds groups. Name one with {parameter('group')}."
        )
    furthest = max(error.position for error, _ in failures)
    nearest = [(error, levels) for error, levels in failures if error.position == furthest]
    known = (level for _, levels in nearest for level in levels)
    raise unknown_name("group", nearest[0][0].level, known)


def _groupings(
    sheet: pd.DataFrame, within: str | None, options: AddOptions
) -> list[list[list[str]]]:
    """Return the candidate columns for a formula's levels: first single ones, then pairs."""
    found = factors(sheet)
    if not options.group:
        pairs = combinations(found[:_MAX_CROSSED_FACTORS], 2)
        return [[[name] for name in found], [list(pair) for pair in pairs]]
    group = _group_columns(sheet, options.group)
    others = [within] if within else found[:_MAX_CROSSED_FACTORS]
    return [[group], [[other, *group] for other in others if other not in group]]
