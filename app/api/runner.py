"""One analysis over many contrasts: export once, compute on every core, write back in turns."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from importlib.metadata import version
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from annograph.analysis.labelling import Labelling
from annograph.analysis.order import oriented
from annograph.api.executors import Workers, workers_for
from annograph.api.methods import Method
from annograph.api.omissions import Omissions, announce, held_back_in, omissions
from annograph.api.snapshot import Snapshot
from annograph.core.batches import batches
from annograph.core.choices import Direction
from annograph.core.errors import InputError
from annograph.core.options import EvidenceOptions
from annograph.core.progress import Advance, log, progress
from annograph.core.text import count
from annograph.queries.cypher import Properties
from annograph.queries.experiments import StoredContrast
from annograph.queries.rankings import Measured
from annograph.queries.runs import (
    NewRun,
    mark_newest,
    read_results,
    read_runs,
    source_properties,
    write_runs,
)
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

LARGE = 20
"""Above this many contrasts a result holds only the rows that are stored, unless all are asked."""
_CHUNK = 20


@dataclass(frozen=True)
class Job:
    method: Method
    evidence: EvidenceOptions
    all_rows: bool = False
    force: bool = False
    scheduler: str | None = None
    all_findings: bool = False
    """Whether the table also has the findings that the replicates do not support."""
    for_view: bool = False
    """Whether the runs only serve a view across contrasts, and so become neither `latest` nor
    `current`."""


class _Outcome(NamedTuple):
    table: pd.DataFrame
    runs: list[NewRun]


def analyse(store: Store, job: Job, contrasts: Sequence[StoredContrast]) -> pd.DataFrame:
    """Analyse the contrasts, store the runs, and give the result table."""
    direction = job.method.options.direction
    if direction in ("up", "down") and not any(contrast.signed for contrast in contrasts):
        raise InputError(
            f"{contrasts[0]} is ranked by {contrasts[0].statistic}, which has no sign. "
            "Use --direction abs."
        )
    stored_only = (
        job.for_view or job.method.name == "giga" or (len(contrasts) > LARGE and not job.all_rows)
    )
    # Held-back findings are not stored, so only a new run can give them.
    repeat = job.force or job.all_findings
    resume = job.for_view or (stored_only and len(contrasts) > 1 and not repeat)
    tables, left_out, skipped = [], [], 0
    with progress(f"Running {job.method.name}", len(contrasts)) as advance:
        for taxon in dict.fromkeys(contrast.taxon for contrast in contrasts):
            own = [contrast for contrast in contrasts if contrast.taxon == taxon]
            snapshot = Snapshot(store, taxon, job.evidence, job.method.default_evidence, own)
            with workers_for(job.method.on(snapshot.evidence), job.scheduler) as workers:
                batch = _Batch(store, job, snapshot, workers, stored_only, advance)
                tables += batch.run(own, resume)
            skipped += len(batch.skipped)
            left_out += batch.left_out
    if not job.for_view:
        announce(job.method, left_out, job.all_findings)
        if skipped:
            log.info(
                "%s of the contrasts had this run already; --force repeats it.", f"{skipped:,}"
            )
        if stored_only and job.method.name != "giga":
            log.warning("The result holds each contrast's stored rows; --all-rows gives every row.")
    elif computed := len(contrasts) - skipped:
        log.warning("Ran %s on %s to compare them.", job.method.name, count(computed, "contrast"))
    return pd.concat([t for t in tables if len(t)] or tables[:1], ignore_index=True)


class _Batch:
    """The contrasts of one organism."""

    def __init__(
        self,
        store: Store,
        job: Job,
        snapshot: Snapshot,
        workers: Workers,
        stored_only: bool,
        advance: Advance,
    ) -> None:
        method, self._for_view, self._all_findings = job.method, job.for_view, job.all_findings
        self._store, self._method, self._snapshot = store, method, snapshot
        self._workers, self._stored_only, self._advance = workers, stored_only, advance
        self._labelling = Labelling(snapshot.evidence)
        self._properties = {
            "method": method.name,
            "parameters": method.parameters(snapshot.options),
            "version": version("annograph"),
            "evidence": ",".join(snapshot.options.evidence),
            "evidenceNames": list(snapshot.options.evidence),
            "classic": method.classic,
            **source_properties(snapshot.export.sources),
        }
        self._finished: dict[str, Properties] = {}
        self.skipped: list[StoredContrast] = []
        self.left_out: list[Omissions] = []

    def run(self, contrasts: Sequence[StoredContrast], resume: bool) -> list[pd.DataFrame]:
        if resume:
            runs = self._store.read(lambda tx: read_runs(tx, contrasts))
            self._finished = {run["id"]: run for run in runs}
        threads = self._workers.threads
        size = min(_CHUNK, -(-len(contrasts) // threads))
        chunks = list(batches(contrasts, size))
        if len(chunks) == 1:
            return self._chunk(contrasts)
        pool = ThreadPoolExecutor(threads)
        try:
            return list(chain.from_iterable(pool.map(self._chunk, chunks)))
        finally:
            pool.shutdown(cancel_futures=True)

    def _chunk(self, contrasts: Sequence[StoredContrast]) -> list[pd.DataFrame]:
        """Analyse some contrasts and store their runs in one transaction."""
        measured = dict(zip(contrasts, self._snapshot.read(contrasts), strict=True))
        ids = {contrast: self._run_ids(contrast, own) for contrast, own in measured.items()}
        done = [
            c for c, own in ids.items() if own and all(i in self._finished for i in own.values())
        ]
        todo = [contrast for contrast in contrasts if contrast not in done]
        found = self._workers.compute([measured[c].ranking for c in todo], self._advance)
        outcomes = {
            contrast: self._outcome(contrast, measured[contrast], ids[contrast], table)
            for contrast, table in zip(todo, found, strict=True)
        }

        def write(tx: Transaction) -> dict[StoredContrast, pd.DataFrame]:
            self._snapshot.check(tx, contrasts)
            runs = [run for outcome in outcomes.values() for run in outcome.runs]
            write_runs(tx, runs, self._snapshot.evidence)
            if not self._for_view:
                newest = [run for own in ids.values() for run in own.values()]
                mark_newest(tx, newest, self._snapshot.export.sources)
            return {
                c: read_results(tx, self._method.name, [self._finished[i] for i in ids[c].values()])
                for c in done
            }

        earlier = self._store.write(write, revise=False)
        self.skipped += done
        for contrast in done:
            finished = [self._finished[run] for run in ids[contrast].values()]
            held_back = Counter({run["direction"]: run["held_back"] or 0 for run in finished})
            ranking, findings = measured[contrast].ranking, len(earlier[contrast])
            self.left_out.append(
                omissions(self._method, self._snapshot.evidence, ranking, held_back, findings)
            )
        self._advance(len(done))
        return [earlier[c] if c in earlier else outcomes[c].table for c in contrasts]

    def _run_ids(self, contrast: StoredContrast, measured: Measured) -> dict[Direction, str]:
        """An id for each direction with genes, which the same run on the same data gets again."""
        ranking, input_ids = measured
        about = [self._properties[key] for key in ("method", "parameters", "version")]
        data = [self._snapshot.export.checksum, ranking.design and astuple(ranking.design)]
        digest = hashlib.sha256(json.dumps([str(contrast), *about, *data]).encode())
        digest.update("\n".join(input_ids[~np.isnan(ranking.values)].tolist()).encode())
        for array in (ranking.values, ranking.effects, ranking.expression):
            digest.update(b"-" if array is None else array.tobytes())
        return {
            direction: f"{digest.hexdigest()[:16]}-{direction}"
            for direction in ranking.directions(self._method.options.direction)
            if (self._method.name == "giga" and self._method.classic)
            or (oriented(ranking.values, direction) > 0).any()
        }

    def _outcome(
        self,
        contrast: StoredContrast,
        measured: Measured,
        ids: dict[Direction, str],
        found: pd.DataFrame,
    ) -> _Outcome:
        def named(rows: pd.DataFrame) -> pd.DataFrame:
            return self._labelling.table(self._method.name, rows, *measured)

        main = self._method.main_rows(found)
        kept = self._method.supported_rows(main)
        left_out = omissions(
            self._method, self._snapshot.evidence, measured.ranking, held_back_in(found), len(kept)
        )
        self.left_out.append(left_out)
        table = named(kept)
        rows, vertices = _records(table), self._labelling.vertices(self._method.name, kept)
        directions = [row.pop("direction") for row in rows]
        runs = []
        for direction, run in ids.items():
            own = [number for number, other in enumerate(directions) if other == direction]
            properties = self._properties | {
                "direction": direction,
                **left_out.properties(direction),
            }
            if self._method.has_scores:
                properties["scores"] = self._scores(found, direction)
            elif self._method.name == "iga":
                for rank, number in enumerate(own, 1):
                    rows[number] |= {"score": -rows[number]["log10_p"], "rank": rank}
            runs.append(
                NewRun(
                    run, contrast, properties, [rows[n] for n in own], [vertices[n] for n in own]
                )
            )
        if self._all_findings:
            shown = main if self._stored_only else found
            table = named(shown).assign(held_back=shown["held_back"].to_numpy())
        elif not self._stored_only:
            table = named(self._method.supported_rows(found))
        table.insert(0, "contrast", contrast.name)
        table.insert(0, "experiment", contrast.experiment)
        return _Outcome(table, runs)

    def _scores(self, found: pd.DataFrame, direction: Direction) -> list[float]:
        genes = ((found["direction"] == direction) & (found["kind"] == "gene")).to_numpy()
        slots = self._snapshot.evidence.genes["slot"].to_numpy()
        scores = np.full(slots.max() + 1, np.nan)
        scores[slots[found["index"].to_numpy()[genes]]] = found["score"].to_numpy()[genes]
        vector: list[float] = scores.tolist()
        return vector


def _records(table: pd.DataFrame) -> list[Properties]:
    columns = {str(name): column.tolist() for name, column in table.items()}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
