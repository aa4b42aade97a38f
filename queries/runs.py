"""Reading stored runs and their results, and removing runs."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pydantic.alias_generators import to_camel

from annograph.analysis.registry import Method
from annograph.core.results import RUN_KEY
from annograph.queries.cypher import cypher
from annograph.queries.experiments import StoredContrast
from annograph.store.client.revision import RUNS_METADATA, wait_for_commit
from annograph.store.client.transaction import Transaction

Run = dict[str, Any]
"""A row of `reads/runs.cypher`."""


def promote_runs(tx: Transaction, removed: str) -> None:
    """Pass `latest` and `current` from a run that is being removed to earlier runs."""
    tx.run(cypher("writes/promote_runs"), id=removed)


def retire_runs(tx: Transaction, ids: Sequence[str]) -> None:
    """Delete runs and their modules, or retire those that a user's relationship refers to."""
    tx.run(cypher("writes/retire_runs"), ids=ids)


def read_run_ids(tx: Transaction) -> list[str]:
    ids: list[str] = tx.row(cypher("reads/run_ids"))["ids"]
    return ids


def read_runs(tx: Transaction, contrasts: Sequence[StoredContrast]) -> list[Run]:
    """Return the contrasts' runs, sorted by contrast, method, direction (up first) and time."""
    runs = tx.rows(cypher("reads/runs"), contrasts=[c.node for c in contrasts if c.node])
    for run in runs:
        run["parameters"] = json.loads(run["parameters"])
        # Earlier versions stored the evidence in `parameters` as the user typed it.
        run["parameters"]["evidence"] = run.pop("evidence_names")
        run["sources"] = sources_of(run["sources"], run.pop("kinds"), run.pop("releases"))
    position = {(c.experiment, c.name): number for number, c in enumerate(contrasts)}
    return sorted(
        runs,
        key=lambda r: (
            position[r["experiment"], r["contrast"]],
            r["method"],
            r["direction"] != "up",
            r["created_at"],
        ),
    )


def with_whole_runs[T](
    tx: Transaction, contrasts: Sequence[StoredContrast], read: Callable[[list[Run]], T]
) -> T:
    """Call `read` with the contrasts' runs, and again if another client stores some meanwhile.

    Storing runs leaves the store's revision as it is, so that a batch restarts no other read.
    """
    runs = read_runs(tx, contrasts)
    while True:
        wait_for_commit(tx.driver_transaction, RUNS_METADATA)
        before, result = runs, read(runs)
        wait_for_commit(tx.driver_transaction, RUNS_METADATA)
        if (runs := read_runs(tx, contrasts)) == before:
            return result


def sources_of(
    sources: Sequence[str], kinds: Sequence[str], releases: Sequence[str]
) -> list[dict[str, str]]:
    """Join the three lists in which a run keeps its sources."""
    parts = (source.rpartition("@") for source in sources)
    return [
        {"name": name, "kind": kind, "release": release, "sha256": sha256}
        for (name, _, sha256), kind, release in zip(parts, kinds, releases, strict=True)
    ]


def read_results(tx: Transaction, method: Method[Any], runs: Sequence[Run]) -> pd.DataFrame:
    """Return the stored rows of some runs of one method, as that method's result table."""
    return _read_results(tx, method, runs)[0]


def _read_results(
    tx: Transaction, method: Method[Any], runs: Sequence[Run]
) -> tuple[pd.DataFrame, list[int]]:
    """Return the result table, and the number of rows of each run."""
    columns = method.column_names
    query = cypher("reads/modules" if method.shape == "modules" else "reads/scored")
    ids, properties = [run["id"] for run in runs], [to_camel(column) for column in columns]
    found = tx.rows(query, runs=ids, columns=properties) if runs else []
    rows = [
        [*(run[key] for key in RUN_KEY), *row]
        for run, result in zip(runs, found, strict=True)
        for row in result["rows"]
    ]
    table = pd.DataFrame(rows, columns=[*RUN_KEY, *columns])
    table = table.astype({column.name: float for column in method.columns if column.type is float})
    return table, [len(result["rows"]) for result in found]


def read_named_results(tx: Transaction, method: Method[Any], runs: Sequence[Run]) -> pd.DataFrame:
    """Return the table of `read_results` with the columns `run_evidence` and `classic` added."""
    table, counts = _read_results(tx, method, runs)
    return table.assign(
        run_evidence=pd.array([run["evidence"] for run in runs], dtype="str").repeat(counts),
        classic=np.array([run["classic"] for run in runs], bool).repeat(counts),
    )


def read_dag(tx: Transaction, terms: Sequence[str]) -> pd.DataFrame:
    """Return the ontology's edges between these terms and all their ancestors."""
    return tx.table(cypher("reads/dag"), terms=terms)
