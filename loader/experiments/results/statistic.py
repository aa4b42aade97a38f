"""Choosing and computing the statistic by which a contrast's rows are ranked."""

from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from statistics import NormalDist

import numpy as np

from annograph.core.arrays import Floats, Integers
from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions
from annograph.core.ranking import Ranking
from annograph.loader.experiments.columns.column import EFFECTS, P_VALUES, Column, Role
from annograph.loader.experiments.columns.describe import DescribedTable
from annograph.loader.experiments.results.grouping import ContrastColumns
from annograph.loader.experiments.results.ratios import log_ratios
from annograph.loader.experiments.results.signs import find_signs, have_opposite_signs, signed_by
from annograph.loader.tables.table import Table

_PREFERRED: tuple[Role, ...] = (
    *("signed", "size", "p", "logp", "unsigned", "padj", "logpadj"),
    *EFFECTS,
)
_INFINITE = 1e308
"""Some tools write infinity as the largest float."""


@dataclass(frozen=True)
class RankedColumn:
    """A ranking of a table's rows, with the column and the statistic that it comes from."""

    label: str
    column: Column
    statistic: str
    ranking: Ranking
    p_values: Floats | None = None
    """The raw p-values, or else the adjusted ones. They show whether the table was filtered."""
    notes: tuple[str, ...] = ()
    listed: bool = False
    """Whether the values only say which genes are in a list."""

    def take(self, rows: Integers) -> RankedColumn:
        """Return the given rows, in that order. Row -1 is not measured."""
        p_values = None if self.p_values is None else self.p_values[rows[rows >= 0]]
        return replace(self, ranking=self.ranking.take(rows), p_values=p_values)


def rank_contrast(
    described: DescribedTable,
    contrast: ContrastColumns,
    options: AddOptions,
    chosen: Role | None = None,
) -> RankedColumn:
    """Rank by the signed statistic, or else the signed -log10 p-value, or else the fold change.

    `chosen` is the role of a column that the user has selected instead.
    """
    table, tool = described.table, described.tool
    columns = {role: contrast.columns[role] for role in _PREFERRED if role in contrast.columns}
    filled = {r: c for r, c in columns.items() if r == chosen or not table.is_empty(c.name)}
    columns = filled or columns
    read = {role: _read(described, column) for role, column in columns.items()}
    side = _pick_sides(described, contrast, read)
    role = chosen or next((r for r in read if tool and r == tool.rank_by), next(iter(read)))
    notes = _take_logs(table, columns, read, options, ranked=role == "fold")
    prefix = "log2 " if notes and role == "fold" else ""
    effects, signs, note = _effects_and_signs(described, contrast, read, role, chosen is not None)
    if role == "signed" and _lacks_sign(read, effects, columns[role]):
        read["unsigned"], columns["unsigned"] = np.abs(read[role]), columns[role]
        role = "unsigned" if chosen or "p" not in read else "p"
    elif role == "signed" and effects is not None and have_opposite_signs(read[role], effects):
        effects, note = None, "" if chosen else _discard_effects(described, columns[role])
    p_values, padj = (_probabilities(read, *roles) for roles in (P_VALUES[:2], P_VALUES[2:]))
    if role == "size" and effects is not None and p_values is not None:
        _fill_in_infinite(read[role], effects, p_values, padj)
    signs = signs if side is None else side
    if role in EFFECTS:
        values, signed = read[role], signs is not None
    else:
        values, prefix, signed = _test_values(table, columns[role], role, read[role], signs)
    return RankedColumn(
        contrast.label,
        columns[role],
        prefix + columns[role].title,
        Ranking(values, effects, padj, signed),
        padj if p_values is None else p_values,
        tuple(filter(None, (*notes, note))),
    )


def _read(described: DescribedTable, column: Column) -> Floats:
    table, name = described.table, column.name
    if column.role in ("p", "padj"):
        # A p-value of 0 is a result, also where 0 marks a missing fold change.
        values = table.numbers(name, [cell for cell in described.missing if cell.strip("0.")])
        if (outside := (values < 0) | (values > 1 + 1e-9)).any():
            problem = (
                "is not a p-value, which lies between 0 and 1. Correct it, or rename its column."
            )
            raise table.cell_error(name, int(np.argmax(outside)), problem)
        values = np.minimum(values, 1)
    else:
        values = described.numbers(name)
        values = np.where(np.abs(values) > _INFINITE, np.copysign(np.inf, values), values)
    if described.tool and described.tool.tested:
        status, tested = described.tool.tested
        values[(table.text(table.require(status)).str.upper() != tested).to_numpy()] = np.nan
    return values


def _pick_sides(
    described: DescribedTable, contrast: ContrastColumns, read: dict[Role, Floats]
) -> Floats | None:
    """Keep each row's more significant one-sided test in `read`, and return that test's sign."""
    down = {role: _read(described, c) for role, c in contrast.down.items() if role in read}
    if (test := next((role for role in ("p", "padj") if role in down), None)) is None:
        return None
    signs = np.sign(down[test] - read[test])
    read |= {role: np.where(signs < 0, values, read[role]) for role, values in down.items()}
    return np.asarray(signs)


def _take_logs(
    table: Table,
    columns: dict[Role, Column],
    read: dict[Role, Floats],
    options: AddOptions,
    *,
    ranked: bool,
) -> list[str]:
    """Convert the linear fold changes in `read` to log2, if they are used, and return a note."""
    if "fold" not in read or ("log" in read and not ranked):
        return []
    if (logs := log_ratios(table, columns["fold"].name, read["fold"], options.scale)) is None:
        return []
    read["fold"] = logs
    return [f"The ratios in {columns['fold'].title} are linear, so their log2 is used."]


def _effects_and_signs(
    described: DescribedTable,
    contrast: ContrastColumns,
    read: dict[Role, Floats],
    ranked: Role,
    chosen: bool,
) -> tuple[Floats | None, Floats | None, str]:
    """Return the log fold changes, the values whose signs say up and down, and a note."""
    role = next((role for role in (ranked, *EFFECTS) if role in EFFECTS and role in read), None)
    if role is None:
        if ranked == "signed":
            return None, None, ""
        return None, *find_signs(described, contrast.label, None, chosen=chosen)
    signs, note = find_signs(described, contrast.label, read[role], chosen=chosen)
    if signs is not None:
        read[role] = signed_by(read[role], signs)
    elif contrast.columns[role].absolute:
        return None, None, ""
    return read[role], read[role], note


def _probabilities(read: dict[Role, Floats], plain: Role, logged: Role) -> Floats | None:
    return read.get(plain, 10 ** -np.abs(read[logged]) if logged in read else None)


def _discard_effects(described: DescribedTable, column: Column) -> str:
    """Handle fold changes that contradict the statistic: the tool's note, or else an error."""
    if described.tool and described.tool.unreliable_effects:
        return described.tool.unreliable_effects
    raise InputError(
        f"{described.table.name}: {column.name} and the fold change have opposite signs, so it is "
        f"unclear which genes are up. Choose the column that is right with {parameter('column')}."
    )


def _lacks_sign(read: dict[Role, Floats], effects: Floats | None, column: Column) -> bool:
    """Return whether a statistic is unsigned, as DESeq2's stat is after a likelihood ratio test."""
    # Rounding can leave a likelihood ratio just below zero.
    negative = np.count_nonzero(read["signed"] < -0.01)
    if effects is None:
        return len(read) > 1 and "stat" in column.title.lower() and not negative
    return bool(np.count_nonzero((read["signed"] > 0) & (effects < 0)) > 20 * negative)


def _fill_in_infinite(
    sizes: Floats, effects: Floats, p_values: Floats, padj: Floats | None
) -> None:
    """Give a statistic to the genes that have none because one group lacks them.

    Most such genes are barely expressed in the other, so only significant ones belong at the ends.
    """
    for row in np.flatnonzero(np.isnan(sizes) & np.isinf(effects) & (p_values <= 1)):
        significant = (padj is not None and padj[row] <= 0.05) or p_values[row] < 1e-300
        sizes[row] = np.inf if significant else NormalDist().inv_cdf(p_values[row] / 2)


def _test_values(
    table: Table, column: Column, role: Role, values: Floats, signs: Floats | None
) -> tuple[Floats, str, bool]:
    """Return a test's values for ranking, a prefix for their name, and whether they are signed."""
    logged = role in ("logp", "logpadj")
    if role == "signed" or (logged and (values < 0).any() and (values > 0).any()):
        return values, "", not column.absolute
    prefix = ""
    if role in ("p", "padj"):
        values, prefix = _minus_log10(table, column.name, values), "-log10 "
    if signs is None:
        return np.abs(values), prefix, False
    return signed_by(values, signs), prefix if role == "size" else f"signed {prefix}", True


def _minus_log10(table: Table, column: str, p_values: Floats) -> Floats:
    """Return -log10 of a column's p-values, which is infinite for 0."""
    with np.errstate(divide="ignore"):
        values = np.abs(np.log10(p_values))
    if len(zeros := np.flatnonzero(p_values == 0)):
        # 1e-400 is too small for a float, but its logarithm can be taken from the text.
        for row, cell in zip(zeros, table.text(column).iloc[zeros], strict=True):
            try:
                if (written := Decimal(cell.replace(",", "."))) < Decimal("1e-300"):
                    values[row] = -float(written.log10())
            except InvalidOperation:
                continue
    return values
