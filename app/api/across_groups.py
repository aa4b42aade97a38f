"""The groups of contrasts that `consensus` tests, and the units that count as their replicates."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from annograph.analysis.across.consensus import FEWEST_UNITS, Group
from annograph.api.across_values import signed_only
from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import command, parameter, warn
from annograph.core.options import ConsensusOptions, Selection
from annograph.core.text import count, listing
from annograph.queries.experiments import StoredContrast, read_samples
from annograph.queries.selection import select_contrasts
from annograph.store.client.transaction import Transaction


class Groups:
    """One group of signed contrasts or two, each contrast with its unit."""

    def __init__(self, tx: Transaction, selection: Selection, options: ConsensusOptions) -> None:
        first, second = _select(tx, selection, options)
        self.contrasts = signed_only(first + second)
        signed = {contrast.node for contrast in self.contrasts}
        groups = {"group": first, "against": second} if second else {"group": first}
        self._groups = {k: [c for c in own if c.node in signed] for k, own in groups.items()}
        several = len({contrast.experiment for contrast in self.contrasts}) > 1
        self.unit = options.unit or ("experiment" if several else "contrast")
        self._units = _units(self.contrasts, self.unit)
        self.sizes = {
            name: dict(Counter(self._units[contrast] for contrast in own))
            for name, own in self._groups.items()
        }
        """For "group" and perhaps "against", the number of contrasts in each unit."""
        self._check_sizes()
        self.sharing = self._sharing(read_samples(tx, self.contrasts))
        """Some units that have a sample in common, if there are any."""

    def numbered(self) -> list[Group]:
        """Give the groups as rows of a matrix of `contrasts`."""
        rows = {contrast: row for row, contrast in enumerate(self.contrasts)}
        numbers = {unit: n for n, unit in enumerate(dict.fromkeys(self._units.values()))}
        return [
            Group(
                np.array([rows[c] for c in own]), np.array([numbers[self._units[c]] for c in own])
            )
            for own in self._groups.values()
        ]

    def announce(self) -> None:
        """Say what the units are, and what limits the test."""
        warn(self._summary())
        if self.sharing:
            warn(
                f"{listing(self.sharing, 3)} share samples, such as controls, so they are not "
                "independent. The result has their means, and no p-values. For a test, give "
                f"{parameter('unit')} a key that is the same wherever samples are shared."
            )

    def _summary(self) -> str:
        """Say what the units are, and how many contrasts each one averages."""
        parts = []
        for sizes in self.sizes.values():
            part = f"{count(len(sizes), 'unit')} of one contrast each"
            if max(sizes.values()) > 1:
                shown = listing(f"{unit} ({n})" for unit, n in Counter(sizes).most_common())
                part = f"{count(len(sizes), 'unit')} that average {sum(sizes.values()):,} contrasts"
                part += f": {shown}"
            parts.append(part)
        pairs = len(self.sizes["group"].keys() & self.sizes.get("against", {}).keys())
        if not pairs:
            paired = ""
        elif all(len(sizes) == pairs for sizes in self.sizes.values()):
            paired = f" Tested as pairs: the {count(pairs, 'unit')} in both groups."
        else:
            paired = (
                f" Both groups have {pairs:,} of them, so the test is that for partially "
                "overlapping samples."
            )
        return f"The unit is the {self.unit}. There are {'; against '.join(parts)}.{paired}"

    def _check_sizes(self) -> None:
        for name, sizes in self.sizes.items():
            if len(sizes) >= FEWEST_UNITS:
                continue
            group = f"the group of {parameter('against')}" if name == "against" else "the group"
            remedy = "Select more contrasts."
            if len(self._groups[name]) >= FEWEST_UNITS:
                remedy = (
                    f"Select more or, if its {len(self._groups[name]):,} contrasts are "
                    f"independent of one another, give {parameter(unit='contrast')}."
                )
            raise InputError(
                f"a consensus needs {FEWEST_UNITS} units in a group, and {group} has {len(sizes)}"
                f"{f' ({listing(sizes)})' if sizes else ''}. The unit is the {self.unit}. {remedy}"
            )

    def _sharing(self, samples: Sequence[Sequence[int]]) -> list[str]:
        users: dict[tuple[str, int], set[str]] = defaultdict(set)
        for contrast, own in zip(self.contrasts, samples, strict=True):
            for sample in own:
                users[contrast.experiment, sample].add(self._units[contrast])
        return next((sorted(units) for units in users.values() if len(units) > 1), [])


def _select(
    tx: Transaction, selection: Selection, options: ConsensusOptions
) -> tuple[list[StoredContrast], list[StoredContrast]]:
    """Select both groups. Without `where`, the first is all that is not in the second."""
    first = select_contrasts(tx, selection)
    if not (options.against or options.against_contrasts):
        return first, []
    within = options.against_contrasts or selection.selectors
    second = select_contrasts(tx, Selection(selectors=within, where=options.against))
    nodes = {contrast.node for contrast in second}
    is_named = selection.where or (options.against_contrasts and selection.selectors)
    if is_named and (both := [contrast for contrast in first if contrast.node in nodes]):
        raise InputError(f"{listing(both, 3)} cannot be in both groups. Narrow one of the two.")
    return [contrast for contrast in first if contrast.node not in nodes], second


def _units(contrasts: Sequence[StoredContrast], key: str) -> dict[StoredContrast, str]:
    keys = {key for contrast in contrasts for key in contrast.meta}
    if key in ("experiment", "contrast"):
        return {c: c.experiment if key == "experiment" else str(c) for c in contrasts}
    if key not in keys:
        raise unknown_name("metadata key", key, [*sorted(keys), "experiment", "contrast"])
    if lacking := [contrast for contrast in contrasts if key not in contrast.meta]:
        raise InputError(
            f"no {key} is known for {listing(lacking, 3)}. Give it with "
            f"{command('describe', str(lacking[0]), meta={key: 'VALUE'})}, or select other "
            "contrasts."
        )
    return {contrast: contrast.meta[key] for contrast in contrasts}
