"""Runs and their results, into the graph and back."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic.alias_generators import to_camel

from annograph.core.arrays import Integers
from annograph.core.evidence import Evidence
from annograph.core.results import RESULT_COLUMNS, RUN_KEY
from annograph.queries.cypher import Properties, create_links, cypher
from annograph.queries.experiments import StoredContrast
from annograph.queries.sources import Source
from annograph.store.client.transaction import Transaction

_FLOATS = {"log10_p", "log10_pc", "p_adjusted", "p_labels", "q_value", "score", "weight", "z"}


class NewRun(NamedTuple):
    """One contrast in one direction. Vertices number the genes, and then the evidence nodes."""

    id: str
    contrast: StoredContrast
    properties: Properties
    rows: list[Properties]
    """Its modules, or what it scored, by the names of the result's columns."""
    vertices: Sequence[Integers]
    """For each row, the vertices that it is about."""


def source_properties(sources: Sequence[Source]) -> Properties:
    """What a run keeps of its sources, which it outlives."""
    return {
        "sources": [f"{source.name}@{source.sha256}" for source in sources],
        "sourceKinds": [source.kind for source in sources],
        "releases": [source.properties.get("release") or "" for source in sources],
    }


def write_runs(tx: Transaction, runs: Sequence[NewRun], evidence: Evidence) -> None:
    """Store runs of one method, in the place of those with the same ids."""
    if not runs:
        return
    modular = runs[0].properties["method"] == "giga"
    names = {column: to_camel(column) for run in runs for row in run.rows[:1] for column in row}
    # NaN is the only value that differs from itself. It is stored as no value.
    rows = [
        [{names[k]: v if v == v else None for k, v in r.items()} for r in run.rows] for run in runs
    ]
    written = tx.rows(
        cypher("writes/merge_runs"),
        runs=[
            {
                "id": run.id,
                "contrast": run.contrast.node,
                "properties": run.properties | {"found": len(own)},
                "modules": own if modular else [],
            }
            for run, own in zip(runs, rows, strict=True)
        ],
    )
    elements = [*evidence.genes["element"].tolist(), *evidence.nodes["element"].tolist()]
    groups = [vertices for run in runs for vertices in run.vertices]
    ends = np.concatenate([np.empty(0, np.int64), *groups])
    row_of_end = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    # An interaction is a relationship, so nothing can point to it.
    is_node = np.array([bool(element) for element in elements], bool)[ends]
    if modular:
        modules = [module for run in written for module in run["modules"]]
        is_gene = ends < len(evidence.genes)
        for link_type, kept in (("CONTAINS", is_gene), ("LINKED_BY", is_node & ~is_gene)):
            starts, blank = (modules, row_of_end[kept]), np.zeros(kept.sum(), np.int64)
            create_links(tx, link_type, starts, (elements, ends[kept]), ([{}], blank))
    else:
        run_of_row = np.repeat(np.arange(len(runs)), [len(own) for own in rows])
        starts = [run["run"] for run in written], run_of_row[is_node]
        scored = [row for own in rows for row in own], row_of_end[is_node]
        create_links(tx, "SCORED", starts, (elements, ends[is_node]), scored)


def mark_newest(tx: Transaction, ids: Sequence[str], sources: Sequence[Source]) -> None:
    """Make runs on these sources `latest` and `current`."""
    tx.run(cypher("writes/mark_newest"), ids=ids, sources=source_properties(sources))


def promote_runs(tx: Transaction, removed: str) -> None:
    """Let earlier runs become `latest` and `current` in place of this one."""
    tx.run(cypher("writes/promote_runs"), id=removed)


def retire_runs(tx: Transaction, ids: Sequence[str]) -> None:
    tx.run(cypher("writes/retire_runs"), ids=ids)


def run_ids(tx: Transaction) -> list[str]:
    ids: list[str] = tx.row(cypher("reads/run_ids"))["ids"]
    return ids


def read_runs(tx: Transaction, contrasts: Sequence[StoredContrast]) -> list[dict[str, Any]]:
    """The contrasts' runs, in their order, up before down."""
    runs = tx.rows(cypher("reads/runs"), contrasts=[contrast.node for contrast in contrasts])
    for run in runs:
        run["parameters"] = json.loads(run["parameters"])
        # Earlier versions kept the evidence as it was typed.
        run["parameters"]["evidence"] = run.pop("evidence_names")
        run["sources"] = [
            {"name": name, "kind": kind, "release": release, "sha256": sha256}
            for (name, _, sha256), kind, release in zip(
                (source.rpartition("@") for source in run["sources"]),
                run.pop("kinds"),
                run.pop("releases"),
                strict=True,
            )
        ]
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


def read_results(tx: Transaction, method: str, runs: Sequence[dict[str, Any]]) -> pd.DataFrame:
    """The stored rows of some runs of one method, as its result table."""
    return _read_results(tx, method, runs)[0]


def _read_results(
    tx: Transaction, method: str, runs: Sequence[dict[str, Any]]
) -> tuple[pd.DataFrame, list[int]]:
    """The table, and how many of its rows each run has."""
    columns = RESULT_COLUMNS[method]
    found = tx.rows(
        cypher("reads/modules" if method == "giga" else "reads/scored"),
        runs=[run["id"] for run in runs],
        columns=[to_camel(column) for column in columns],
    )
    rows = [
        [*(run[key] for key in RUN_KEY), *row]
        for run, own in zip(runs, found, strict=True)
        for row in own["rows"]
    ]
    table = pd.DataFrame(rows, columns=[*RUN_KEY, *columns])
    table = table.astype(dict.fromkeys(_FLOATS.intersection(columns), "float64"))
    return table, [len(own["rows"]) for own in found]


def read_named_results(
    tx: Transaction, method: str, runs: Sequence[dict[str, Any]]
) -> pd.DataFrame:
    """The same table for runs on any evidence, which its last columns name."""
    table, counts = _read_results(tx, method, runs)
    return table.assign(
        run_evidence=pd.array([run["evidence"] for run in runs], dtype="str").repeat(counts),
        classic=np.array([run["classic"] for run in runs], bool).repeat(counts),
    )


def read_dag(tx: Transaction, terms: Sequence[str]) -> pd.DataFrame:
    """The ontology above some terms."""
    return tx.table(cypher("reads/dag"), terms=terms)
