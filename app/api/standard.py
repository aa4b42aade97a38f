"""The analyses that a report shows: GiGA, iGA, KSD, and activity on each collection of sets."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from annograph.analysis.registry import ACTIVITY, GIGA, IGA, KSD, Method
from annograph.api.runner import UnstoredRuns, analyse, analyse_in_memory, keeps_runs
from annograph.api.set_collections import collection_of, loaded_collections
from annograph.core.errors import InputError
from annograph.core.monitor import warn
from annograph.core.options import BatchOptions, Selection
from annograph.queries.experiments import StoredContrast
from annograph.queries.runs import Run, read_runs
from annograph.queries.selection import evidence_sources, selectors_of, split_evidence
from annograph.queries.sources import read_sources
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

STANDARD_METHODS: tuple[Method[Any], ...] = (GIGA, IGA, KSD)
_ONLY_ACTIVITY = (
    "This organism has no annotations of its own, so only activity is scored, on human sets "
    "through orthologs."
)


@dataclass
class Analysed:
    """What a report must be told of the analyses before it."""

    notices: list[str] = field(default_factory=list)
    unstored: list[UnstoredRuns] = field(default_factory=list)

    def notice(self, text: str) -> None:
        self.notices.append(text)
        warn(text)


def analyse_standard(
    store: Store,
    contrasts: Sequence[StoredContrast],
    evidence: Sequence[str] = (),
    *,
    only_missing: bool = False,
) -> Analysed:
    """Run the analyses, and store them if the contrasts and the store can keep runs.

    With `only_missing`, a contrast is spared those of which it has a current run.
    """
    analysed = Analysed()
    current = store.read(lambda tx: read_runs(tx, contrasts)) if only_missing else []
    current = [run for run in current if run["current"] and not run["classic"]]
    for taxon in dict.fromkeys(contrast.taxon for contrast in contrasts):
        own = [contrast for contrast in contrasts if contrast.taxon == taxon]
        jobs = store.read(partial(_analyses, taxon=taxon, evidence=evidence))
        if all(method is ACTIVITY for method, _ in jobs):
            analysed.notice(_ONLY_ACTIVITY)
        for method, names in jobs:
            try:
                _apply(store, method, names, _lacking(own, current, method, names), analysed)
            except InputError as error:
                if method is not ACTIVITY:
                    raise
                analysed.notice(f"The sets of {names[0]} are not scored, since {error}")
    return analysed


def _analyses(
    tx: Transaction, taxon: str, evidence: Sequence[str]
) -> list[tuple[Method[Any], tuple[str, ...]]]:
    """List each method with its evidence. Activity has each collection, or those in `evidence`."""
    sources, collections = read_sources(tx), loaded_collections(tx, [taxon])
    methods = STANDARD_METHODS if evidence_sources(sources, taxon) or not collections else ()
    if (named := split_evidence(evidence, sources)) and "all" not in named:
        collections = [name for name in named if collection_of([name], sources) != "other"]
    standard = [(method, tuple(evidence)) for method in methods]
    return [*standard, *((ACTIVITY, (name,)) for name in collections)]


def _lacking(
    contrasts: Sequence[StoredContrast],
    current: Sequence[Run],
    method: Method[Any],
    evidence: Sequence[str],
) -> list[StoredContrast]:
    done = {
        (run["experiment"], run["contrast"])
        for run in current
        if run["method"] == method.name
        if not evidence or list(evidence) == run["parameters"]["evidence"]
    }
    return [contrast for contrast in contrasts if (contrast.experiment, contrast.name) not in done]


def _apply(
    store: Store,
    method: Method[Any],
    evidence: tuple[str, ...],
    contrasts: Sequence[StoredContrast],
    analysed: Analysed,
) -> None:
    options = method.options(evidence=evidence)
    if contrasts and keeps_runs(store, contrasts):
        selection = Selection(selectors=store.read(lambda tx: selectors_of(tx, contrasts)))
        analyse(store, method, selection, options, BatchOptions(), is_shown=False)
    elif contrasts:
        analysed.unstored.append(analyse_in_memory(store, method, contrasts, options))
