"""The tables of `compare` that a report of several contrasts draws as heatmaps."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import pandas as pd

from annograph.analysis.registry import ACTIVITY
from annograph.api.across import COMPARED_METHODS, comparison_table
from annograph.api.current_runs import on_default_evidence
from annograph.api.runner import UnstoredRuns
from annograph.api.set_collections import loaded_collections
from annograph.core.errors import InputError
from annograph.core.options import CompareOptions
from annograph.core.tables import records
from annograph.core.text import series
from annograph.queries.experiments import StoredContrast
from annograph.queries.runs import Run
from annograph.store.client.store import Store


def comparisons(
    store: Store,
    contrasts: Sequence[StoredContrast],
    runs: pd.DataFrame,
    unstored: Sequence[UnstoredRuns],
) -> tuple[dict[str, tuple[str, pd.DataFrame]], list[str]]:
    """Return each heatmap's evidence and table, by a name that starts with what its rows are.

    The columns of scores are named experiment/contrast. Also return why any heatmap is missing.
    """
    contrasts = [contrast for contrast in contrasts if contrast.signed]
    columns = list(map(str, contrasts))
    if len(columns) < 2:
        return {}, []
    has_go = "go" in store.read(lambda tx: loaded_collections(tx, {c.taxon for c in contrasts}))
    tables, missing = {}, defaultdict(list)
    for name, evidence, options in _wanted([r for r in records(runs) if not r["classic"]], has_go):
        try:
            table = comparison_table(
                store, contrasts, options, _at_hand(contrasts, options, unstored)
            )
        except InputError as error:
            missing[str(error)].append(f"{options.of} on {evidence}")
            continue
        if len(table):
            tables[name] = evidence, table.set_axis([*table.columns[:2], *columns], axis="columns")
    return tables, [
        f"The report has no heatmap of {series(names)}: {reason}"
        for reason, names in missing.items()
    ]


def _at_hand(
    contrasts: Sequence[StoredContrast], options: CompareOptions, unstored: Sequence[UnstoredRuns]
) -> pd.DataFrame | None:
    """Return the findings that the rows come from, if all have just been computed in memory."""
    method, wanted = COMPARED_METHODS.get(options.of), {(c.experiment, c.name) for c in contrasts}
    for own in unstored:
        covered = {(run["experiment"], run["contrast"]) for run in own.runs}
        if method and own.method == method.name and wanted <= covered:
            return own.table[own.table["direction"] != "abs"]
    return None


def _wanted(runs: Sequence[Run], has_go: bool) -> Iterator[tuple[str, str, CompareOptions]]:
    """Yield the modules and themes, GO's sets or else all, and each other evidence of activity."""
    for of in ("modules", "themes"):
        if own := [run for run in runs if run["method"] == COMPARED_METHODS[of].name]:
            lead = _most_used(own)
            yield (
                of,
                lead["evidence"],
                CompareOptions(of=of, evidence=lead["parameters"]["evidence"]),
            )
    first = "go" if has_go else "all"
    yield "sets", first, CompareOptions(evidence=(first,))
    scored = {run["evidence"]: run for run in runs if run["method"] == ACTIVITY.name}
    for evidence, run in scored.items():
        if evidence != first:
            rows = "sets" if run["collection"] in ("go", "other") else run["collection"]
            name = rows if rows == evidence else f"{rows} {evidence}"
            yield name, evidence, CompareOptions(evidence=run["parameters"]["evidence"])


def _most_used(runs: Sequence[Run]) -> Run:
    """Return a run on the default evidence, or else on the evidence that most runs have."""
    times = Counter(run["evidence"] for run in runs)
    return min(runs, key=lambda run: (not on_default_evidence(run), -times[run["evidence"]]))
