"""The results behind a view across contrasts, all on the same evidence and parameters."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

import pandas as pd

from annograph.api.methods import Method
from annograph.api.runner import Job, analyse
from annograph.core.options import EvidenceOptions, GigaOptions, IgaOptions
from annograph.queries.experiments import StoredContrast
from annograph.queries.runs import read_results, read_runs
from annograph.queries.selection import split_evidence
from annograph.queries.sources import read_sources
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction


def comparable_results(
    store: Store,
    name: Literal["giga", "iga"],
    contrasts: Sequence[StoredContrast],
    evidence: Sequence[str],
) -> pd.DataFrame:
    """A method's stored rows for every contrast, on the given evidence or else the default.

    The current runs serve if all contrasts were analysed alike. Otherwise the default parameters
    are used: runs that are missing are computed, and become neither `latest` nor `current`.
    """
    method = Method(name, GigaOptions() if name == "giga" else IgaOptions())

    def read(tx: Transaction) -> pd.DataFrame | None:
        names = split_evidence(evidence or method.default_evidence, read_sources(tx))
        runs = [
            run
            for run in read_runs(tx, contrasts)
            if run["current"] and not run["classic"]
            if (run["method"], run["parameters"]["evidence"]) == (name, names)
        ]
        return read_results(tx, name, runs) if _analysed_alike(contrasts, runs) else None

    if (table := store.read(read)) is not None:
        return table
    options = EvidenceOptions(
        evidence=tuple(evidence), terms="direct" if name == "giga" else "propagated"
    )
    return analyse(store, Job(method, options, for_view=True), contrasts)


def _analysed_alike(contrasts: Sequence[StoredContrast], runs: Sequence[dict[str, Any]]) -> bool:
    """Whether the runs share parameters and version, and no contrast lacks a direction."""
    settings = [(run["parameters"], run["version"]) for run in runs]
    if not runs or any(other != settings[0] for other in settings):
        return False
    both = runs[0]["parameters"]["direction"] == "both"
    directions = Counter((run["experiment"], run["contrast"]) for run in runs)
    return all(directions[c.experiment, c.name] == 1 + (both and c.signed) for c in contrasts)
