"""Finding the sign of a contrast whose own columns have none."""

import re

import numpy as np

from annograph.core.arrays import Floats
from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.text import count, listing
from annograph.loader.experiments.columns.column import Column
from annograph.loader.experiments.columns.describe import DescribedTable
from annograph.loader.experiments.columns.directions import may_hold_directions, read_directions

_DOWN = re.compile(r"(?i)down([-_ ]?reg[a-z]*)?(?![a-z])")
_WORD = re.compile(r"[^\W_]+")


def find_signs(
    described: DescribedTable, label: str, values: Floats | None, *, chosen: bool
) -> tuple[Floats | None, str]:
    """Return the signs that a column of up and down gives to some values, and a note.

    There are none if the table has no such column, or if the values have their own signs.
    `chosen` says that the user has selected the values, so that nothing is asked about them.
    """
    table, column = described.table, _direction_column(described, label)
    if values is not None and (values < 0).any():
        if (
            column
            and not chosen
            and have_opposite_signs(values, read_directions(table, column.name))
        ):
            raise InputError(
                f"{table.name}: the values and {column.name} have opposite signs, so it is unclear "
                f"which genes are up. Choose the values with {parameter('column')}, and add "
                f"{parameter(flip=True)} if {column.name} is right."
            )
        return None, ""
    if column is None and values is not None and _DOWN.match(label):
        return -np.ones(len(values)), f"The values of {label} have no sign, and count as down."
    if column is None:
        if not chosen:
            _refuse_unread_directions(described)
        return None, ""
    signs = read_directions(table, column.name)
    if values is not None and not (signs < 0).any():
        return None, ""
    note = f"Up and down are taken from {column.name}."
    if neither := int((signs == 0).sum()):
        words = listing(map(repr, table.text(column.name)[signs == 0].unique()))
        note += f" Where it says {words} ({count(neither, 'row')}), the value is 0."
    return signs, note


def signed_by(sizes: Floats, signs: Floats) -> Floats:
    """Give each size the sign of another value. The result is NaN where either is missing."""
    values = np.where(signs == 0, 0, np.copysign(sizes, signs))
    return np.where(np.isnan(sizes) | np.isnan(signs), np.nan, values + 0.0)


def have_opposite_signs(values: Floats, others: Floats) -> bool:
    agreement = np.sign(values) * np.sign(others)
    agreement = agreement[np.abs(agreement) == 1]
    return bool(len(agreement) > 2 and agreement.mean() < -0.5)


def _direction_column(described: DescribedTable, label: str) -> Column | None:
    """Return the column of up and down that has a contrast's label, or else the only one."""
    columns = described.directions
    if len(columns) > 1:
        words = set(_WORD.findall(label.lower()))
        columns = [c for c in columns if words <= set(_WORD.findall(c.name.lower()))]
        return min(columns, key=lambda c: (len(c.name), c.name), default=None)
    return columns[0] if columns else None


def _refuse_unread_directions(described: DescribedTable) -> None:
    table = described.table
    if columns := described.directions:
        raise InputError(
            f"{table.name} has up and down in {listing(c.name for c in columns)}, and it is "
            "unclear to which contrast each belongs. Put the contrast's name into their headers."
        )
    for column in described.of("text", "genes"):
        if may_hold_directions(table, column.name):
            words = listing(filter(None, table.text(column.name).unique()), 4)
            raise InputError(
                f"{table.name}: column {column.name} ({words}) seems to give each gene's "
                "direction, but does not say which is up. Write up and down in it, or remove it."
            )
