"""One contrast, as the analyses take it."""

from dataclasses import dataclass, replace

import numpy as np

from annograph.core.arrays import Flags, Floats, Integers
from annograph.core.options import Direction, Directions

FEWEST_REPLICATES = 3
"""The test on samples needs this many replicates in each group."""


@dataclass(frozen=True)
class Design:
    """How a contrast is computed from the columns of a sample matrix."""

    samples: tuple[int, ...]
    """The columns that the model is fitted on."""
    groups: tuple[int, ...]
    """For each of those samples, its group: an index into `weights`."""
    weights: tuple[float, ...]
    """Each group's coefficient in the contrast, such as (-1, 1) or (1, -1, -1, 1)."""
    blocks: tuple[int, ...] | None = None
    """For each of those samples, its pair or batch."""

    @property
    def replicates(self) -> int:
        """The size of the smallest group, counting only blocks that hold several groups."""
        groups = np.array(self.groups)
        blocks = np.array(self.blocks or [0] * len(groups))
        mixed = [block for block in np.unique(blocks) if np.ptp(groups[blocks == block])]
        return int(np.bincount(groups[np.isin(blocks, mixed)], minlength=len(self.weights)).min())


@dataclass(frozen=True)
class Ranking:
    """A value for each row: the rows of a user's table, or the genes of an evidence matrix."""

    values: Floats
    """NaN is not measured. Zero is measured, and neither up nor down."""
    effects: Floats | None = None
    """Log fold changes, which break ties."""
    padj: Floats | None = None
    signed: bool = True
    """False for a statistic without a sign, which has only the direction `abs`."""
    expression: Floats | None = None
    """The experiment's normalised log values, rows by samples, where `design` is given."""
    design: Design | None = None
    others: Floats | None = None
    """The values of the measured genes that have no row, for a method that uses all genes."""

    @property
    def replicated(self) -> bool:
        """Whether it has enough replicates to test whether the conditions differ."""
        if self.design is None or self.expression is None:
            return False
        return self.design.replicates >= FEWEST_REPLICATES

    @property
    def measured(self) -> int:
        """The number of measured genes, with the `others`."""
        return int((~np.isnan(self.values)).sum()) + (
            0 if self.others is None else len(self.others)
        )

    def take(self, rows: Integers) -> Ranking:
        """Select rows, in the given order. Row -1 gives an unmeasured gene."""

        def pick(column: Floats) -> Floats:
            picked = np.full((len(rows), *column.shape[1:]), np.nan)
            picked[rows >= 0] = column[rows[rows >= 0]]
            return picked

        effects, padj, expression = (
            None if column is None else pick(column)
            for column in (self.effects, self.padj, self.expression)
        )
        return Ranking(pick(self.values), effects, padj, self.signed, expression, self.design)

    def within(self, rows: Integers) -> Integers:
        """Turn the rows beyond its end into -1, as for genes that were first measured later."""
        return np.where(rows < len(self.values), rows, -1)

    def with_others(self, rows: Integers) -> Ranking:
        """Select rows as `take` does, and keep the values of the other measured rows."""
        left = ~np.isnan(self.values)
        left[rows[rows >= 0]] = False
        # Sorted, they do not depend on the order in which genes were stored.
        return replace(self.take(rows), others=np.sort(self.values[left]))

    def directions(self, wanted: Directions) -> list[Direction]:
        """List the directions to analyse. A ranking without a sign has only `abs`."""
        if not self.signed:
            return ["abs"] if wanted in ("abs", "both") else []
        return ["up", "down"] if wanted == "both" else [wanted]


def is_mostly_zero(zeros: Integers | int, measured: Integers | int) -> Flags:
    """Tell whether over half of the measured values are 0, as in a list with its background."""
    return np.asarray(2 * zeros > measured)


def oriented(values: Floats, direction: Direction) -> Floats:
    """Transform the values so that a larger one is a stronger change in this direction."""
    return np.abs(values) if direction == "abs" else values if direction == "up" else -values
