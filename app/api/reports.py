"""Stored results as tables, a report, figures and network files."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from annograph.analysis.registry import GIGA, IGA, METHODS
from annograph.api.current_runs import (
    current_runs,
    outdated_runs,
    outdated_table,
    repeat_command,
)
from annograph.api.heatmaps import comparisons
from annograph.api.measurements import read_measurements
from annograph.api.outdated import OutdatedError, check_unchanged, retry_if_outdated
from annograph.api.runner import UnstoredRuns
from annograph.api.set_collections import collection_of
from annograph.api.standard import Analysed, analyse_standard
from annograph.core.errors import InputError
from annograph.core.measurements import count_significant
from annograph.core.monitor import command, current_monitor, parameter, progress, warn
from annograph.core.options import Location, ReportOptions, Selection
from annograph.core.organisms import organism_name
from annograph.core.results import RUN_KEY, Findings
from annograph.core.settings import named_folder
from annograph.core.tables import batches, joined
from annograph.queries.experiment_reader import reader_of
from annograph.queries.experiments import StoredContrast, contrast_keys, contrast_metadata
from annograph.queries.originals import read_columns
from annograph.queries.runs import Run, read_dag, read_named_results, with_whole_runs
from annograph.queries.selection import select_contrasts
from annograph.queries.sources import read_sources
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

_SIMILAR = 5
_RUN_COLUMNS = [
    *RUN_KEY,
    *("method", "version", "parameters", "sources", "evidence", "classic"),
    *("held_back", "skipped_sets", "collection"),
]


def findings(store: Store, selection: Selection) -> Findings:
    def read(tx: Transaction) -> Findings:
        contrasts = select_contrasts(tx, selection)
        columns = (own for batch in batches(contrasts) for own in read_columns(tx, batch))
        significant = [count_significant(own) for own in columns]
        return _read_findings(tx, contrasts, *_read_results(tx, contrasts), significant)

    return store.read(read)


def report(store: Store, selection: Selection, options: ReportOptions) -> Path:
    def prepare() -> tuple[list[StoredContrast], Analysed]:
        contrasts = store.read(lambda tx: select_contrasts(tx, selection))
        if options.analyse:
            return contrasts, analyse_standard(store, contrasts, only_missing=True)
        return contrasts, Analysed()

    return write(store, prepare, options)


def write(
    store: Store,
    prepare: Callable[[], tuple[Sequence[StoredContrast], Analysed]],
    options: ReportOptions,
) -> Path:
    """Write the report on the contrasts that `prepare` selects and analyses."""
    from annograph.report.html.page import write_report
    from annograph.report.tables import REPORT_EXTENSIONS, check_output

    check_output(Path(options.out), REPORT_EXTENSIONS)
    figures = options.figures
    folder = None if figures is None else named_folder(figures, parameter("figures"))

    def attempt() -> tuple[list[Run], Findings, list[str]]:
        contrasts, analysed = prepare()
        with progress("Writing the report"):
            runs, found = whole_findings(store, contrasts, analysed, similar=options.similar)
            compared, missing = comparisons(store, contrasts, found.runs, analysed.unstored)
            found = replace(found, comparisons=compared)
            write_report(found, Path(options.out), [*analysed.notices, *missing])
        return runs, found, missing

    runs, found, missing = retry_if_outdated(attempt)
    for notice in missing:
        warn(notice)
    if outdated := outdated_runs(runs):
        warn(_outdated_notice(outdated))
    elif found.runs.empty:
        warn("These contrasts have no current results. Run giga, iga, ksd or activity on them.")
    if folder:
        from annograph.report.figures.write import write_figures

        write_figures(found, folder, options.format)
    return Path(options.out)


def whole_findings(
    store: Store, contrasts: Sequence[StoredContrast], analysed: Analysed, *, similar: bool
) -> tuple[list[Run], Findings]:
    """Give all runs, and the findings with the contrasts' values and any unstored results."""

    def read(tx: Transaction) -> tuple[list[Run], Findings]:
        check_unchanged(tx, contrasts)
        runs, results = _read_results(tx, contrasts, analysed.unstored)
        unstored = [run for own in analysed.unstored for run in own.runs]
        # Another client may have stored the same runs meanwhile.
        if {run["id"] for run in runs if run["current"]} & {run["id"] for run in unstored}:
            raise OutdatedError
        measured = read_measurements(tx, contrasts)
        significant = [own.significant_rows for own in measured]
        found = _read_findings(tx, contrasts, runs := [*runs, *unstored], results, significant)
        return runs, replace(found, measurements=measured)

    runs, found = store.read(read)
    return runs, replace(found, similar=_similar(store, contrasts) if similar else None)


def export(store: Store, selection: Selection, out: Location) -> Path:
    from annograph.report.export import write_export

    stored, results = store.read(
        lambda tx: _read_results(tx, select_contrasts(tx, selection), methods=[GIGA.name])
    )
    runs, modules = [run for run in stored if run["method"] == GIGA.name], results[GIGA.name]
    outdated = outdated_runs(runs)
    if not any(run["current"] for run in runs):
        remedy = _outdated_notice(outdated) if outdated else "Run giga on them first."
        raise InputError(f"these contrasts have no current modules. {remedy}")
    if outdated:
        warn(_outdated_notice(outdated))
    write_export(modules, Path(out), ",".join(sorted(GIGA.default_evidence)))
    return Path(out)


def _outdated_notice(outdated: Sequence[Run]) -> str:
    first, repeat = outdated[0], repeat_command(outdated[0], current_monitor().syntax)
    more = f" `{command('list runs')}` marks the other outdated results." * (len(outdated) > 1)
    more += " Evidence that was removed must be loaded first." * (first["outdated"] == "sources")
    return (
        f"The {first['method']} result of {first['experiment']}/{first['contrast']} is outdated, "
        f"as its {first['outdated']} have changed. Repeat it with `{repeat}`.{more}"
    )


def _similar(store: Store, contrasts: Sequence[StoredContrast]) -> dict[str, pd.DataFrame]:
    from annograph.api.across_similar import similar_elsewhere

    tables = {}
    with progress("Searching the other experiments", len(contrasts)) as advance:
        for contrast in contrasts:
            tables[str(contrast)] = similar_elsewhere(store, contrast, _SIMILAR)
            advance(1)
    return tables


def _read_results(
    tx: Transaction,
    contrasts: Sequence[StoredContrast],
    unstored: Sequence[UnstoredRuns] = (),
    methods: Iterable[str] = METHODS,
) -> tuple[list[Run], dict[str, pd.DataFrame]]:
    """Give the stored runs, and each method's rows of the current and the unstored ones."""

    def table(name: str, runs: Sequence[Run]) -> pd.DataFrame:
        stored = read_named_results(tx, METHODS[name], current_runs(runs, name))
        return joined([stored, *(own.table for own in unstored if own.method == name)])

    return with_whole_runs(
        tx, contrasts, lambda runs: (runs, {name: table(name, runs) for name in methods})
    )


def _read_findings(
    tx: Transaction,
    contrasts: Sequence[StoredContrast],
    runs: Sequence[Run],
    results: dict[str, pd.DataFrame],
    significant: Sequence[int | None],
) -> Findings:
    reader, sources = reader_of(contrasts), read_sources(tx)
    experiments = reader.properties(tx, {contrast.experiment for contrast in contrasts})
    shown = [
        run | {"collection": collection_of(run["parameters"]["evidence"], sources)}
        for name in METHODS
        for run in current_runs(runs, name)
    ]
    names = list(dict.fromkeys(contrast.experiment for contrast in contrasts))
    mappings = {name: reader.mapping(tx, name) for name in names}
    return Findings(
        contrasts=contrast_keys(contrasts)
        .assign(
            organism=[organism_name(contrast.taxon) for contrast in contrasts],
            statistic=[contrast.statistic for contrast in contrasts],
            measured=[contrast.measured for contrast in contrasts],
            has_effects=[contrast.has_effects for contrast in contrasts],
            significant=pd.array(list(significant), "Int64"),
            collapse=[experiments[contrast.experiment]["collapse"] for contrast in contrasts],
            genome=[experiments[contrast.experiment]["genome"] for contrast in contrasts],
        )
        .join(contrast_metadata(contrasts)),
        results=results,
        methods=tuple(method.info for method in METHODS.values()),
        runs=pd.DataFrame(shown, columns=_RUN_COLUMNS),
        mapping=pd.concat(mappings, names=["experiment"]).reset_index(0).reset_index(drop=True),
        dag=read_dag(tx, sorted(set(results[IGA.name]["id"]))),
        notes={name: experiments[name]["notes"] for name in names},
        outdated=outdated_table(outdated_runs(runs)),
    )
