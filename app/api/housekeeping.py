"""What is stored, and removing it."""

import json
from collections.abc import Sequence
from typing import Any, Literal

import pandas as pd

from annograph.api.base import Connected, Where
from annograph.core.errors import unknown_name
from annograph.core.progress import progress
from annograph.core.results import RUN_KEY
from annograph.queries.changes import review_evidence, review_values
from annograph.queries.cypher import delete_retired
from annograph.queries.experiments import (
    META,
    StoredContrast,
    read_contrasts,
    read_experiments,
    read_mapping,
)
from annograph.queries.runs import promote_runs, read_runs, retire_runs, run_ids
from annograph.queries.sources import read_sources
from annograph.store.client.transaction import Transaction


class Housekeeping(Connected):
    def sources(self) -> pd.DataFrame:
        """The loaded knowledge."""
        rows = [
            {**vars(source), **source.properties, "loaded_at": source.properties["loadedAt"]}
            for source in self._store.read(read_sources).values()
        ]
        columns = ["name", "kind", "taxon", "release", "genes", "nodes", "links", "file", "sha256"]
        return pd.DataFrame(rows, columns=[*columns, "loaded_at"])

    def experiments(self) -> pd.DataFrame:
        """The stored experiments, with their metadata."""
        experiments, contrasts = self._store.read(
            lambda tx: (read_experiments(tx), read_contrasts(tx))
        )
        counts = pd.Series([contrast.experiment for contrast in contrasts]).value_counts()
        rows = [
            {**node, "contrasts": counts.get(name, 0), "added_at": node["addedAt"]}
            for name, node in experiments.items()
        ]
        return _with_meta(
            rows, ["name", "taxon", "contrasts", "rows", "mapped", "file", "added_at"]
        )

    def contrasts(self, *selectors: str, where: Where = None) -> pd.DataFrame:
        """The stored contrasts, with their metadata."""
        chosen = self._listed(selectors, where)
        rows = [
            {**vars(c), "contrast": c.name, **{META + key: value for key, value in c.meta.items()}}
            for c in chosen
        ]
        return _with_meta(rows, ["experiment", "contrast", "taxon", "statistic", "measured"])

    def runs(self, *selectors: str, where: Where = None) -> pd.DataFrame:
        """The stored runs. `found` counts a run's modules, or its stored rows.

        Reports show the `current` runs. `outdated` says whether "values" or "sources" have changed.
        """
        chosen = self._listed(selectors, where)
        rows = [
            run
            | {
                "parameters": json.dumps(run["parameters"]),
                "sources": [source["name"] for source in run["sources"]],
            }
            for run in self._store.read(lambda tx: read_runs(tx, chosen))
        ]
        details = ["latest", "found", "parameters", "sources", "version", "created_at"]
        details += ["current", "evidence", "classic", "outdated", "held_back", "skipped_sets"]
        return pd.DataFrame(rows, columns=["id", *RUN_KEY, "method", *details])

    def mapping(self, experiment: str) -> pd.DataFrame:
        """For each row of an experiment, the gene that it is, or why it is none."""

        def read(tx: Transaction) -> pd.DataFrame:
            if experiment not in (known := read_experiments(tx)):
                raise unknown_name("experiment", experiment, known)
            return read_mapping(tx, experiment)

        return self._store.read(read)

    def remove(self, kind: Literal["source", "experiment", "run"], name: str) -> None:
        """Remove a source, an experiment with its runs, or one run by its id.

        A node that a result or someone else's relationship touches stays, marked `retired`.
        """
        from annograph.loader.experiments.add import remove_experiment
        from annograph.loader.knowledge.load import remove_source

        def remove_run(tx: Transaction) -> None:
            if name not in (known := run_ids(tx)):
                raise unknown_name("run", name, known)
            promote_runs(tx, name)
            retire_runs(tx, [name])
            delete_retired(tx)

        if kind == "source":
            remove_source(self._store, name)
        elif kind == "experiment":
            remove_experiment(self._store, name)
        elif kind == "run":
            self._store.write(remove_run)
        else:
            raise unknown_name("kind of thing to remove", kind, ["source", "experiment", "run"])

    def refresh(self) -> pd.DataFrame:
        """Notice edits that were made around annograph, as in Neo4j Browser.

        The runs that rested on edited values or evidence stop being current. The result has the
        `kind` and `name` of each contrast and source that has changed.
        """

        def review(tx: Transaction) -> list[tuple[str, str]]:
            contrasts = [("contrast", name) for name in review_values(tx)]
            return contrasts + [("source", name) for name in review_evidence(tx)]

        with progress("Comparing checksums"):
            return pd.DataFrame(self._store.write(review), columns=["kind", "name"])

    def _listed(self, selectors: Sequence[str], where: Where) -> list[StoredContrast]:
        """Unlike an analysis, a listing of an empty graph is no mistake."""
        if selectors or where:
            return self._select(selectors, where)
        return self._store.read(read_contrasts)


def _with_meta(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    meta = sorted({key for row in rows for key in row if key.startswith(META)})
    return pd.DataFrame(rows, columns=[*columns, *meta])
