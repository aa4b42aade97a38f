"""Storing runs: their ids, their properties, and their modules or scores."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import astuple
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic.alias_generators import to_camel

from annograph.analysis.labelling import Labelling
from annograph.analysis.registry import AnalysisOptions, Method
from annograph.core.arrays import Integers
from annograph.core.options import Direction
from annograph.core.order import changed_directions
from annograph.queries.cypher import Properties, create_links, cypher
from annograph.queries.evidence import Export
from annograph.queries.experiments import StoredContrast
from annograph.queries.rankings import AlignedRanking
from annograph.queries.runs import Run, sources_of
from annograph.store.client.transaction import Transaction


class NewRun(NamedTuple):
    """The result of one contrast in one direction."""

    id: str
    contrast: StoredContrast
    properties: Properties
    rows: list[Properties]
    """The properties of its modules, or of its SCORED relationships."""
    vertices: Sequence[Integers]
    """For each row, its vertex numbers. Genes are numbered first, and then evidence nodes."""


class RunWriter:
    """Stores the runs of one method, with one set of options, on one export."""

    def __init__(
        self, method: Method[Any], options: AnalysisOptions, export: Export, labelling: Labelling
    ) -> None:
        self._method, self._options = method, options
        self._export, self._labelling = export, labelling
        # A run outlives its sources, so it keeps their names and releases.
        self._sources: dict[str, list[str]] = {
            "sources": [f"{source.name}@{source.sha256}" for source in export.sources],
            "sourceKinds": [source.kind for source in export.sources],
            "releases": [source.properties.get("release") or "" for source in export.sources],
        }
        self._properties: Properties = {
            "method": method.name,
            "parameters": options.as_json(),
            "version": version("annograph"),
            "evidence": ",".join(options.evidence),
            "evidenceNames": list(options.evidence),
            "classic": options.is_classic,
            **self._sources,
        }

    def run_ids(self, contrast: StoredContrast, aligned: AlignedRanking) -> dict[Direction, str]:
        """Return each direction's run id, which is a hash of the options, data and version."""
        ranking, input_ids = aligned
        settings = [self._properties[key] for key in ("method", "parameters", "version")]
        data = [self._export.checksum, ranking.design and astuple(ranking.design)]
        if self._method.weighted:
            data.append(self._export.weights_checksum)
        digest = hashlib.sha256(json.dumps([str(contrast), *settings, *data]).encode())
        digest.update("\n".join(input_ids[~np.isnan(ranking.values)].tolist()).encode())
        for array in (ranking.values, ranking.effects, ranking.expression):
            digest.update(b"-" if array is None else array.tobytes())
        if ranking.others is not None:
            digest.update(ranking.others.tobytes())
        wanted = self._options.direction
        directions = (
            ranking.directions(wanted)
            if self._options.analyses_unchanged_directions
            else changed_directions(ranking, wanted)
        )
        return {direction: f"{digest.hexdigest()[:16]}-{direction}" for direction in directions}

    def new_runs(
        self,
        contrast: StoredContrast,
        ids: dict[Direction, str],
        found: pd.DataFrame,
        stored: pd.DataFrame,
        labelled: pd.DataFrame,
        held_back: dict[str, int] | None,
        skipped_sets: int,
    ) -> list[NewRun]:
        """Make a run of each direction.

        `found` is the analysis's whole table, `stored` the rows of it to store, and `labelled`
        those rows with names.
        """
        rows, vertices = _as_properties(labelled), self._labelling.vertices(stored)
        directions = [row.pop("direction") for row in rows]
        runs, taxon = [], self._export.taxon
        for direction, run in ids.items():
            positions = [number for number, other in enumerate(directions) if other == direction]
            properties = self._properties | {
                "direction": direction,
                "evidenceTaxon": None if contrast.taxon == taxon else taxon,
                "found": len(positions),
                "heldBack": _held_back(held_back, direction),
                "skippedSets": skipped_sets,
            }
            if self._method.shape == "vertices":
                properties["scores"] = self._gene_scores(found, direction)
            run_rows = self._ranked([rows[number] for number in positions])
            runs.append(
                NewRun(run, contrast, properties, run_rows, [vertices[n] for n in positions])
            )
        return runs

    def unstored_runs(
        self,
        contrast: StoredContrast,
        ids: dict[Direction, str],
        held_back: dict[str, int] | None,
        skipped_sets: int,
    ) -> list[Run]:
        """Describe runs that are not stored, as `read_runs` would if they were."""
        shared = {
            key: self._properties[key] for key in ("method", "version", "evidence", "classic")
        }
        shared |= {"experiment": contrast.experiment, "contrast": contrast.name}
        shared |= {"current": True, "outdated": None, "sequence": 1, "skipped_sets": skipped_sets}
        shared["parameters"] = json.loads(self._properties["parameters"])
        shared["sources"] = sources_of(*self._sources.values())
        return [
            shared | {"id": run, "direction": side, "held_back": _held_back(held_back, side)}
            for side, run in ids.items()
        ]

    def write(self, tx: Transaction, runs: Sequence[NewRun]) -> None:
        """Store runs, replacing those with the same ids."""
        if not runs:
            return
        has_modules = self._method.shape == "modules"
        written = tx.rows(
            cypher("writes/merge_runs"),
            runs=[
                {
                    "id": run.id,
                    "contrast": run.contrast.node,
                    "properties": run.properties,
                    "modules": run.rows if has_modules else [],
                }
                for run in runs
            ],
        )
        evidence = self._export.evidence
        elements = evidence.memory.get(
            RunWriter,
            lambda: [*evidence.genes["element"].tolist(), *evidence.nodes["element"].tolist()],
        )
        groups = [vertices for run in runs for vertices in run.vertices]
        ends = np.concatenate([np.empty(0, np.int64), *groups])
        row_of_end = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        # An interaction is a relationship, so nothing can point to it.
        is_node = np.array([bool(elements[end]) for end in ends.tolist()], bool)
        if has_modules:
            modules = [module for run in written for module in run["modules"]]
            is_gene = ends < len(evidence.genes)
            for link_type, kept in (("CONTAINS", is_gene), ("LINKED_BY", is_node & ~is_gene)):
                starts, blank = (modules, row_of_end[kept]), np.zeros(kept.sum(), np.int64)
                create_links(tx, link_type, starts, (elements, ends[kept]), ([{}], blank))
        else:
            run_of_row = np.repeat(np.arange(len(runs)), [len(run.rows) for run in runs])
            starts = [run["run"] for run in written], run_of_row[is_node]
            scored = [row for run in runs for row in run.rows], row_of_end[is_node]
            create_links(tx, "SCORED", starts, (elements, ends[is_node]), scored)

    def mark_newest(self, tx: Transaction, ids: Sequence[str]) -> None:
        """Make these runs `latest` and `current`."""
        tx.run(cypher("writes/mark_newest"), ids=ids, sources=self._sources)

    def _ranked(self, rows: list[Properties]) -> list[Properties]:
        if self._method.shape == "sets":
            # Every SCORED relationship has a rank and a score, whichever method made it.
            for rank, row in enumerate(rows, 1):
                row.setdefault("rank", rank)
                if row.get("log10P") is not None:
                    row.setdefault("score", -row["log10P"])
        return rows

    def _gene_scores(self, found: pd.DataFrame, direction: Direction) -> list[float]:
        """Return every gene's score in one direction, as a list indexed by slot."""
        genes = np.asarray(
            (found["kind"].array == "gene") & (found["direction"].array == direction)
        )
        slots = self._export.evidence.genes["slot"].to_numpy()
        scores = np.full(slots.max() + 1, np.nan)
        scores[slots[found["index"].to_numpy()[genes]]] = found["score"].to_numpy()[genes]
        vector: list[float] = scores.tolist()
        return vector


def _held_back(counts: dict[str, int] | None, direction: str) -> int | None:
    return None if counts is None else counts.get(direction, 0)


def _as_properties(table: pd.DataFrame) -> list[Properties]:
    names = [to_camel(str(name)) for name in table.columns]
    # NaN is the only value that differs from itself. It is stored as no value.
    columns = ([v if v == v else None for v in column.tolist()] for _, column in table.items())
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
