"""Running any method on stored contrasts: select, export, compute and write back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd

from annograph.analysis.labelling import Labelling
from annograph.analysis.registry import AnalysisOptions, Method
from annograph.api.evidence_organism import announce_shared
from annograph.api.executors import Executor, open_executor
from annograph.api.omissions import LARGE, Omissions, announce, count_omissions
from annograph.api.outdated import retry_if_outdated
from annograph.api.snapshot import Snapshot, export_for
from annograph.core.errors import InputError
from annograph.core.monitor import Advance, inform, parameter, progress, warn
from annograph.core.options import BatchOptions, Direction, Selection
from annograph.core.tables import batches, joined
from annograph.core.text import count
from annograph.core.threads import cores, parallel_map
from annograph.queries.experiments import StoredContrast
from annograph.queries.rankings import AlignedRanking
from annograph.queries.runs import Run, read_results, read_runs
from annograph.queries.selection import select_contrasts
from annograph.queries.write_back import NewRun, RunWriter
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction


@dataclass(frozen=True)
class _Job:
    method: Method[Any]
    options: AnalysisOptions
    batch: BatchOptions
    stored_only: bool
    """Whether the result holds only the rows that are stored."""
    resume: bool
    """Whether runs that are stored already are read back, and not computed again."""
    mark_newest: bool


class _ContrastResult(NamedTuple):
    table: pd.DataFrame
    omissions: Omissions
    new_runs: list[NewRun]
    resumed: bool
    unstored_runs: Sequence[Run] = ()


class UnstoredRuns(NamedTuple):
    """Runs of one method that exist only in memory."""

    method: str
    runs: list[Run]
    table: pd.DataFrame
    """Their rows, as `read_named_results` gives those of stored runs."""


def keeps_runs(store: Store, contrasts: Sequence[StoredContrast]) -> bool:
    """Tell whether runs on these contrasts can be stored."""
    return not store.read_only and all(contrast.node for contrast in contrasts)


def analyse[OptionsT: AnalysisOptions](
    store: Store,
    method: Method[OptionsT],
    selection: Selection,
    options: OptionsT,
    batch: BatchOptions,
    *,
    is_shown: bool = True,
) -> pd.DataFrame:
    """Analyse the selected contrasts, store the runs, and return the result table.

    Unless the table `is_shown` to the user, nothing is said of what it holds.
    """

    def attempt() -> tuple[_Job, list[_ContrastResult]]:
        contrasts = store.read(lambda tx: select_contrasts(tx, selection))
        stored_only = not method.stored_rows or (len(contrasts) > LARGE and not batch.all_rows)
        # Held-back findings are not stored, so only a new run can give them.
        resume = stored_only and len(contrasts) > 1 and not (batch.force or batch.all_findings)
        job = _Job(method, options, batch, stored_only, resume, mark_newest=True)
        return job, _run(store, job, contrasts)

    job, results = retry_if_outdated(attempt)
    announce(method, options, [result.omissions for result in results], batch.all_findings)
    if not is_shown:
        return _concatenate(results)
    if resumed := sum(result.resumed for result in results):
        inform(
            f"{resumed:,} of the contrasts had this run already; "
            f"{parameter(force=True)} repeats it."
        )
    if job.stored_only and method.stored_rows:
        warn(
            "The result holds each contrast's stored rows; "
            f"{parameter(all_rows=True)} gives every row."
        )
    table = _concatenate(results)
    if table.empty:
        warn(method.empty_reason)
    return table


def analyse_for_comparison[OptionsT: AnalysisOptions](
    store: Store, method: Method[OptionsT], contrasts: Sequence[StoredContrast], options: OptionsT
) -> pd.DataFrame:
    """Return a method's stored rows, computing the missing runs without making them current."""
    job = _Job(method, options, BatchOptions(), stored_only=True, resume=True, mark_newest=False)
    results = _run(store, job, contrasts)
    if computed := sum(not result.resumed for result in results):
        warn(f"Ran {method.name} on {count(computed, 'contrast')} to compare them.")
    return _concatenate(results)


def analyse_in_memory[OptionsT: AnalysisOptions](
    store: Store, method: Method[OptionsT], contrasts: Sequence[StoredContrast], options: OptionsT
) -> UnstoredRuns:
    """Compute what would be stored, for contrasts whose runs cannot be."""
    job = _Job(method, options, BatchOptions(), stored_only=True, resume=False, mark_newest=False)
    results = _run(store, job, contrasts)
    announce(method, options, [result.omissions for result in results])
    runs = [run for result in results for run in result.unstored_runs]
    tables = [
        result.table.assign(run_evidence=run["evidence"], classic=run["classic"])
        for result in results
        for run in result.unstored_runs[:1]
    ]
    return UnstoredRuns(method.name, runs, joined(tables))


def _run(store: Store, job: _Job, contrasts: Sequence[StoredContrast]) -> list[_ContrastResult]:
    unsigned = [contrast for contrast in contrasts if not contrast.signed]
    if job.options.direction in ("up", "down") and unsigned:
        problem = (
            f"{unsigned[0]} is ranked by {unsigned[0].statistic}, which has no sign. "
            f"Use {parameter(direction='abs')}."
        )
        if len(unsigned) == len(contrasts):
            raise InputError(problem)
        warn(f"Left out {count(len(unsigned), 'contrast')}: {problem}")
    # All evidence is exported first, so that nothing is stored if some of it is missing.
    parts, results = [], []
    for taxon in dict.fromkeys(contrast.taxon for contrast in contrasts):
        own = [contrast for contrast in contrasts if contrast.taxon == taxon]
        parts += [(snapshot, own) for snapshot in export_for(store, job.method, job.options, own)]
    with progress(f"Running {job.method.name}", sum(len(own) for _, own in parts)) as advance:
        for snapshot, own in parts:
            analysis = job.method.analysis(snapshot.evidence_for(own[0].taxon), job.options)
            with open_executor(analysis, job.batch.scheduler) as executor:
                results += _Batch(store, job, snapshot, executor, advance).run(own)
    return results


def _concatenate(results: Sequence[_ContrastResult]) -> pd.DataFrame:
    return joined([result.table for result in results])


class _Batch:
    """The contrasts of one organism, analysed in chunks. Each chunk is one transaction."""

    def __init__(
        self, store: Store, job: _Job, snapshot: Snapshot, executor: Executor, advance: Advance
    ) -> None:
        self._store, self._job, self._snapshot = store, job, snapshot
        self._executor, self._advance = executor, advance
        self._labelling = Labelling(snapshot.evidence, job.method)
        used = snapshot.options
        options = replace(job.options, evidence=used.evidence, exclude_codes=used.exclude_codes)
        self._writer = RunWriter(job.method, options, snapshot.export, self._labelling)
        self._stored: dict[str, Run] = {}
        self._shared: list[int] = []

    def run(self, contrasts: Sequence[StoredContrast]) -> list[_ContrastResult]:
        if self._job.resume:
            runs = self._store.read(lambda tx: read_runs(tx, contrasts))
            self._stored = {run["id"]: run for run in runs}
        size = min(self._executor.chunk_size, -(-len(contrasts) // cores()))
        # One of the threads is mostly waiting for the server.
        chunks = parallel_map(self._chunk, list(batches(contrasts, size)), cores() + 1)
        announce_shared(contrasts[0].taxon, self._snapshot.taxon, self._shared)
        return list(chain.from_iterable(chunks))

    def _chunk(self, contrasts: Sequence[StoredContrast]) -> list[_ContrastResult]:
        aligned = dict(zip(contrasts, self._snapshot.read(contrasts), strict=True))
        if self._snapshot.orthologs:
            self._shared += [own.ranking.measured for own in aligned.values()]
        ids = {c: self._writer.run_ids(c, aligned[c]) for c in contrasts}
        resumed = [c for c in contrasts if ids[c] and self._stored.keys() >= {*ids[c].values()}]
        new = [contrast for contrast in contrasts if contrast not in resumed]
        found = self._executor.compute([aligned[c].ranking for c in new], self._advance)
        computed = {
            c: self._computed(c, aligned[c], ids[c], table)
            for c, table in zip(new, found, strict=True)
        }

        def read_resumed(tx: Transaction) -> dict[StoredContrast, _ContrastResult]:
            self._snapshot.check(tx, contrasts)
            return {c: self._resumed(tx, aligned[c], ids[c]) for c in resumed}

        def write(tx: Transaction) -> dict[StoredContrast, _ContrastResult]:
            read_back = read_resumed(tx)
            self._writer.write(tx, [run for own in computed.values() for run in own.new_runs])
            if self._job.mark_newest:
                self._writer.mark_newest(tx, [run for own in ids.values() for run in own.values()])
            return read_back

        if keeps_runs(self._store, contrasts):
            results = computed | self._store.write(write, revise=False)
        else:
            results = computed | self._store.read(read_resumed)
        self._advance(len(resumed))
        return [results[contrast]._replace(new_runs=[]) for contrast in contrasts]

    def _computed(
        self,
        contrast: StoredContrast,
        aligned: AlignedRanking,
        ids: dict[Direction, str],
        found: pd.DataFrame,
    ) -> _ContrastResult:
        method = self._job.method
        findings = method.stored_rows(found) if method.stored_rows else found
        stored = self._supported(findings)
        held_back = Counter(() if stored is findings else findings["direction"].drop(stored.index))
        omissions = self._omissions(aligned, held_back, len(stored))
        table = self._labelling.table(stored, *aligned)
        left_out, runs, unstored = (omissions.held_back, len(omissions.oversized)), [], []
        if keeps_runs(self._store, [contrast]):
            runs = self._writer.new_runs(contrast, ids, found, stored, table, *left_out)
        else:
            unstored = self._writer.unstored_runs(contrast, ids, *left_out)
        if self._job.batch.all_findings:
            shown = findings if self._job.stored_only else found
            table = self._labelling.table(shown, *aligned)
            table["held_back"] = shown["held_back"].to_numpy()
        elif not self._job.stored_only:
            table = self._labelling.table(self._supported(found), *aligned)
        table.insert(0, "contrast", contrast.name)
        table.insert(0, "experiment", contrast.experiment)
        return _ContrastResult(table, omissions, runs, False, unstored)

    def _resumed(
        self, tx: Transaction, aligned: AlignedRanking, ids: dict[Direction, str]
    ) -> _ContrastResult:
        runs = [self._stored[run] for run in ids.values()]
        table = read_results(tx, self._job.method, runs)
        held_back = Counter({run["direction"]: run["held_back"] or 0 for run in runs})
        return _ContrastResult(table, self._omissions(aligned, held_back, len(table)), [], True)

    def _supported(self, found: pd.DataFrame) -> pd.DataFrame:
        some = self._job.method.uses_replicates and found["held_back"].to_numpy().any()
        return found[~found["held_back"]] if some else found

    def _omissions(self, aligned: AlignedRanking, held_back: Counter[str], kept: int) -> Omissions:
        job, evidence = self._job, self._snapshot.evidence
        return count_omissions(job.method, job.options, evidence, aligned.ranking, held_back, kept)
