"""Changing the metadata of stored experiments and contrasts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.monitor import command, parameter
from annograph.core.options import DescribeOptions, Location, Selection
from annograph.core.results import Outcome
from annograph.core.text import count, listing
from annograph.loader.experiments.meta import checked_meta, read_contrast_meta
from annograph.queries.experiment_writes import write_metadata
from annograph.queries.experiments import Selected, StoredContrast, read_contrasts
from annograph.queries.selection import select_contrasts
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

Metadata = Mapping[str, str]


def describe(store: Store, selectors: Sequence[str], options: DescribeOptions) -> list[Outcome]:
    """Set and remove metadata in one transaction. No value changes, so no run is outdated."""
    if not selectors:
        raise InputError("name what to describe, as EXPERIMENT or EXPERIMENT/CONTRAST.")
    if not options.meta and options.contrast_meta is None:
        raise InputError(f"give {parameter('meta')} or {parameter('contrast_meta')}.")
    meta = dict(checked_meta(key, value) for key, value in (options.meta or {}).items())

    def write(tx: Transaction) -> list[Outcome]:
        contrasts = select_contrasts(tx, Selection(selectors=tuple(selectors)))
        # A selector without a slash names experiments, whose contrasts inherit their metadata.
        named = tuple(selector for selector in selectors if "/" not in selector)
        inside = select_contrasts(tx, Selection(selectors=named)) if named else []
        whole = {contrast.experiment for contrast in inside}
        rows = _rows(options.contrast_meta, contrasts)
        removed = {key: value for key, value in meta.items() if not value}
        own = {c: (removed if c.experiment in whole else meta) | rows.get(c, {}) for c in contrasts}
        changed = write_metadata(tx, dict.fromkeys(whole, meta), own)
        scope = [Selected(sorted({contrast.experiment for contrast in contrasts}))]
        stored = {contrast.node: contrast for contrast in read_contrasts(tx, scope)}
        now: dict[str, dict[StoredContrast, Metadata]] = defaultdict(dict)
        for contrast in contrasts:
            now[contrast.experiment][stored[contrast.node]] = rows.get(contrast, {})
        return [
            Outcome(
                name,
                "described" if name in changed else "unchanged",
                _notes(described, meta, has_table=options.contrast_meta is not None),
            )
            for name, described in now.items()
        ]

    return store.write(write, knowledge=False)


def _rows(
    table: Location | pd.DataFrame | None, contrasts: Sequence[StoredContrast]
) -> dict[StoredContrast, dict[str, str]]:
    """Read the table, whose rows name contrasts as CONTRAST or EXPERIMENT/CONTRAST."""
    if table is None:
        return {}
    rows = read_contrast_meta(table, [name for c in contrasts for name in (c.name, str(c))])
    return {c: rows.get(c.name, {}) | rows.get(str(c), {}) for c in contrasts}


def _notes(
    contrasts: Mapping[StoredContrast, Metadata], meta: Metadata, *, has_table: bool
) -> list[str]:
    """Tell where the metadata is not as given. `contrasts` has each one's row of the table."""
    notes = []
    if has_table and (lacking := [contrast.name for contrast, row in contrasts.items() if not row]):
        notes.append(f"The table has nothing on {listing(lacking)}.")
    for key, value in meta.items():
        other = [c for c, row in contrasts.items() if c.meta.get(key, "") != row.get(key, value)]
        if other:
            owner = "their own" if value else "their experiment's"
            selector = other[0].experiment + "/*" * bool(value)
            notes.append(
                f"{count(len(other), 'contrast')} kept {owner} {key}. To change that too: "
                f"{command('describe', selector, meta={key: value})}."
            )
    return notes
