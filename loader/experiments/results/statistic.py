"""Choosing and computing the statistic by which a contrast's rows are ranked."""

from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation

import numpy as np

from annograph.core.arrays import Floats, Integers
from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions
from annograph.core.ranking import Ranking
from annograph.loader.experiments.results.ratios import (
    log_ratios,
    named_log_ratio,
    named_ratio,
    require_log,
)
from annograph.loader.experiments.results.tools import (
    FOLDS,
    ContrastColumns,
    tool_of,
    without_label,
)
from annograph.loader.tables.table import Table
from annograph.loader.tables.vocabulary import Role, normalise_name

_PREFERRED: tuple[Role, ...] = ("signed", "p", "logp", "unsigned", "padj", "logpadj", *FOLDS)


@dataclass(frozen=True)
class RankedColumn:
    """A ranking of a table's rows, with the column and the statistic that it comes from."""

    label: str
    column: str
    statistic: str
    ranking: Ranking
    p_values: Floats | None = None
    """The raw p-values, or else the adjusted ones. They show whether the table was filtered."""
    note: str = ""

    def take(self, rows: Integers) -> "RankedColumn":
        """Return the given rows, in that order. Row -1 is not measured."""
        p_values = None if self.p_values is None else self.p_values[rows[rows >= 0]]
        return replace(self, ranking=self.ranking.take(rows), p_values=p_values)


def rank_contrast(
    table: Table, contrast: ContrastColumns, options: AddOptions, chosen: Role | None = None
) -> RankedColumn:
    """Rank by the signed statistic, or else the signed -log10 p-value, or else the fold change.

    `chosen` is the role of a column that the user has selected instead.
    """
    columns = {role: contrast.columns[role] for role in _PREFERRED if role in contrast.columns}
    columns = {r: c for r, c in columns.items() if r == chosen or not table.is_empty(c)} or columns
    read = {role: _read(table, column, role, options) for role, column in columns.items()}
    linear = _take_logs(table, columns, read, options)
    if not contrast.label or chosen:
        read |= {role: _apply_direction_column(table, read[role]) for role in FOLDS if role in read}
    effects = next((read[role] for role in FOLDS if role in read), None)
    role = chosen or next(iter(read))
    converted = linear and ("log" not in read or role == "fold")
    note = "The fold changes are linear, so their log2 is used." if converted else ""
    if role == "signed" and _lacks_sign(read[role], effects, columns[role], tested=len(read) > 1):
        read["unsigned"], columns["unsigned"] = np.abs(read[role]), columns[role]
        role = "unsigned" if chosen or "p" not in read else "p"
    elif role == "signed" and effects is not None and _have_opposite_signs(read[role], effects):
        effects, note = None, "" if chosen else _discard_effects(table, columns[role])
    column = columns[role]
    if role in FOLDS:
        values, prefix, signed = read[role], "log2 " if linear and role == "fold" else "", True
    else:
        values, prefix, signed = _test_values(table, column, role, read[role], effects)
    padj = read.get("padj", 10 ** -np.abs(read["logpadj"]) if "logpadj" in read else None)
    statistic = prefix + without_label(column, contrast.label)
    ranking = Ranking(values, effects, padj, signed)
    return RankedColumn(contrast.label, column, statistic, ranking, read.get("p", padj), note)


def _take_logs(
    table: Table, columns: dict[Role, str], read: dict[Role, Floats], options: AddOptions
) -> bool:
    """Convert linear fold changes in `read` to log2, and return whether there were any."""
    if "fold" not in read:
        return False
    if (logs := log_ratios(table, columns["fold"], read["fold"], options.scale)) is not None:
        read["fold"] = logs
    return logs is not None


def _apply_direction_column(table: Table, effects: Floats) -> Floats:
    """Give unsigned fold changes their sign from a column of "up" and "down", if there is one."""
    if (effects < 0).any() or (column := table.find("regulation", "direction")) is None:
        return effects
    down = table.text(column).str.lower().str.startswith("down").to_numpy()
    return np.where(down, -effects, effects)


def _have_opposite_signs(values: Floats, effects: Floats) -> bool:
    agreement = (np.sign(values) * np.sign(effects))[~np.isnan(values) & ~np.isnan(effects)]
    return bool(len(agreement) > 2 and agreement.mean() < -0.5)


def _discard_effects(table: Table, column: str) -> str:
    """Handle fold changes that contradict the statistic: a note for scanpy, otherwise an error."""
    if tool_of(table.columns) != "scanpy":
        raise InputError(
            f"{table.name}: {column} and the fold change have opposite signs, so it is unclear "
            f"which genes are up. Choose the column that is right with {parameter('column')}."
        )
    return "The fold changes contradict the scores, as on scaled data, and are left out."


def rank_column(
    table: Table, column: str, values: Floats, options: AddOptions, *, beside_logs: bool
) -> RankedColumn:
    """Rank by a column that is a contrast of its own."""
    ranked = RankedColumn(column, column, column, Ranking(values))
    if (options.scale == "linear" and not named_log_ratio(column)) or named_ratio(column):
        if (logs := log_ratios(table, column, values, options.scale)) is not None:
            note = "The values are linear ratios, so their log2 is used."
            return replace(ranked, statistic="log2 ratio", ranking=Ranking(logs, logs), note=note)
    elif options.scale is None and _holds_ranks(column, values):
        ranking = Ranking(np.nanmax(values) + 1 - values, signed=False)
        note = "Rank 1 comes first. Ranks have no sign, so the only direction is abs."
        return replace(ranked, statistic=f"reversed {column}", ranking=ranking, note=note)
    elif options.scale is None:
        require_log(table, column, values, beside_logs=beside_logs)
    return replace(ranked, ranking=Ranking(values, values)) if named_log_ratio(column) else ranked


def _holds_ranks(column: str, values: Floats) -> bool:
    """Return whether a column holds ranks (1, 2, 3). GSEA's column "rank" holds scores instead."""
    if normalise_name(column) not in ("rank", "ranks", "ranking", "position", "order"):
        return False
    ranks = values[~np.isnan(values)]
    return bool(len(ranks) and 1 <= ranks.min() <= 2 and (2 * ranks == np.round(2 * ranks)).all())


def _read(table: Table, column: str, role: Role, options: AddOptions) -> Floats:
    if role not in ("p", "padj"):
        return table.numbers(column, options.missing)
    # A p-value of 0 is a result, also where 0 marks a missing fold change.
    values = table.numbers(column, [cell for cell in options.missing if cell.strip("0.")])
    if (outside := (values < 0) | (values > 1 + 1e-9)).any():
        problem = "is not a p-value, which lies between 0 and 1. Correct it, or the column's name."
        raise table.cell_error(column, int(np.argmax(outside)), problem)
    return np.minimum(values, 1)


def _lacks_sign(values: Floats, effects: Floats | None, column: str, *, tested: bool) -> bool:
    """Return whether a statistic is unsigned, as DESeq2's stat is after a likelihood ratio test."""
    if effects is None:
        return tested and "stat" in normalise_name(column) and not (values < -0.01).any()
    # Rounding can leave a likelihood ratio just below zero.
    negative = np.count_nonzero(values < -0.01)
    return bool(np.count_nonzero((values > 0) & (effects < 0)) > 20 * negative)


def _test_values(
    table: Table, column: str, role: Role, values: Floats, effects: Floats | None
) -> tuple[Floats, str, bool]:
    """Return a test's values for ranking, a prefix for their name, and whether they are signed."""
    logged = role in ("logp", "logpadj")
    if role == "signed" or (logged and (values < 0).any() and (values > 0).any()):
        return values, "", True
    prefix = ""
    if role in ("p", "padj"):
        values, prefix = minus_log10(table, column, values), "-log10 "
    if effects is None:
        return np.abs(values), prefix, False
    return signed_by(values, effects), f"signed {prefix}", True


def signed_by(sizes: Floats, effects: Floats) -> Floats:
    """Give each size the sign of its fold change. The result is NaN where either is missing."""
    values = np.where(effects == 0, 0, np.copysign(sizes, effects))
    return np.where(np.isnan(sizes) | np.isnan(effects), np.nan, values + 0.0)


def minus_log10(table: Table, column: str, p_values: Floats) -> Floats:
    """Return -log10 of a column's p-values, which is infinite for 0."""
    with np.errstate(divide="ignore"):
        values = np.abs(np.log10(p_values))
    if len(zeros := np.flatnonzero(p_values == 0)):
        # 1e-400 is too small for a float, but its logarithm can be taken from the text.
        for row, cell in zip(zeros, table.text(column).iloc[zeros], strict=True):
            try:
                values[row] = -float(Decimal(cell.replace(",", ".")).log10())
            except InvalidOperation:
                continue
    return values
