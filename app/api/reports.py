"""Stored results as a report, figures and network files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from annograph.api.base import Connected, Location, Where
from annograph.api.current import (
    REPORTED,
    Run,
    current_runs,
    on_default_evidence,
    outdated_results,
)
from annograph.api.methods import DEFAULT_EVIDENCE
from annograph.api.snapshot import until_current
from annograph.api.views import comparable_results
from annograph.core.batches import batches
from annograph.core.choices import FigureFormat
from annograph.core.errors import InputError
from annograph.core.organisms import organism_name
from annograph.core.progress import log, progress
from annograph.core.results import RUN_KEY, SIGNIFICANT, Findings
from annograph.core.settings import named_folder
from annograph.queries.experiments import (
    StoredContrast,
    contrast_keys,
    read_columns,
    read_experiments,
    read_mapping,
)
from annograph.queries.runs import read_dag, read_named_results, read_runs
from annograph.store.client.transaction import Transaction

_COMPARED: tuple[tuple[Literal["giga", "iga"], Literal["modules", "themes"]], ...] = (
    ("giga", "modules"),
    ("iga", "themes"),
)


class Reporting(Connected):
    def findings(self, *selectors: str, where: Where = None) -> Findings:
        """The current results of some contrasts as tables, and a list of the outdated ones."""
        contrasts = self._select(selectors, where)
        return self._store.read(lambda tx: _read_findings(tx, contrasts))

    def report(
        self,
        *selectors: str,
        out: Location = "report.html",
        where: Where = None,
        figures: Location | None = None,
        format: FigureFormat = "svg",  # noqa: A002
    ) -> Path:
        """Write the current results as one HTML file, and each figure to the folder `figures`.

        The heatmaps across contrasts compute the runs that they lack, as `compare` does.
        """
        from annograph.report.html.page import write_report
        from annograph.report.tables import check_output

        check_output(Path(out), ["html", "htm"])
        folder = None if figures is None else named_folder(figures, "figures")
        with progress("Writing the report"):
            findings = until_current(lambda: self._compared(self._select(selectors, where)))
            write_report(findings, Path(out))
        if len(findings.outdated):
            log.warning("%s", _outdated_notice(findings.outdated))
        elif findings.runs.empty:
            log.warning("These contrasts have no current results. Run giga, iga or ksd on them.")
        if folder is not None:
            from annograph.report.figures.write import write_figures

            write_figures(findings, folder, format)
        return Path(out)

    def export(self, *selectors: str, out: Location, where: Where = None) -> Path:
        """Write the current modules as GraphML or GMT, by the extension of `out`."""
        from annograph.report.export import write_export

        contrasts = self._select(selectors, where)

        def read(tx: Transaction) -> tuple[list[Run], pd.DataFrame]:
            runs = [run for run in read_runs(tx, contrasts) if run["method"] == "giga"]
            return runs, read_named_results(tx, "giga", current_runs(runs, "giga"))

        runs, modules = self._store.read(read)
        outdated = outdated_results(runs)
        if not any(run["current"] for run in runs):
            remedy = _outdated_notice(outdated) if len(outdated) else "Run giga on them first."
            raise InputError(f"these contrasts have no current modules. {remedy}")
        if len(outdated):
            log.warning("%s", _outdated_notice(outdated))
        write_export(modules, Path(out), ",".join(sorted(DEFAULT_EVIDENCE)))
        return Path(out)

    def _compared(self, contrasts: Sequence[StoredContrast]) -> Findings:
        """The findings, with a comparison for GiGA and for iGA if any contrast has such a run."""
        from annograph.analysis.across.compare import compare

        findings = self._store.read(lambda tx: _read_findings(tx, contrasts))
        comparisons: dict[str, tuple[str, pd.DataFrame]] = {}
        for method, of in _COMPARED if len(contrasts) > 1 else ():
            runs = [
                {str(column): cell for column, cell in run.items()}
                for run in findings.runs.to_dict("records")
                if run["method"] == method and not run["classic"]
            ]
            if not runs:
                continue
            times = Counter(run["evidence"] for run in runs)
            lead = min(runs, key=lambda r: (not on_default_evidence(r), -times[r["evidence"]]))
            try:
                evidence = lead["parameters"]["evidence"]
                table = comparable_results(self._store, method, contrasts, evidence)
            except InputError as error:
                log.warning("The report has no heatmap of %s: %s", of, error)
                continue
            if len(matrix := compare(table, findings.contrasts, of)):
                comparisons[of] = lead["evidence"], matrix
        return replace(findings, comparisons=comparisons)


def _outdated_notice(outdated: pd.DataFrame) -> str:
    more = " `annograph list runs` marks the other outdated results." if len(outdated) > 1 else ""
    first = outdated.iloc[0]
    return (
        f"The {first['method']} result of {first['experiment']}/{first['contrast']} is outdated, "
        f"as its {first['changed']} have changed. Repeat it with `{first['command']}`.{more}"
    )


def _significant(tx: Transaction, contrasts: Sequence[StoredContrast]) -> list[int | None]:
    """How many rows of each of the user's tables are significant, if it has adjusted p-values."""
    return [
        None if own.padj is None or np.isnan(own.padj).all() else (own.padj <= SIGNIFICANT).sum()
        for batch in batches(contrasts, 50)
        for own in read_columns(tx, batch)
    ]


def _read_findings(tx: Transaction, contrasts: Sequence[StoredContrast]) -> Findings:
    stored = read_runs(tx, contrasts)
    current = {method: current_runs(stored, method) for method in REPORTED}
    giga, iga, ksd = (read_named_results(tx, method, runs) for method, runs in current.items())
    experiments = read_experiments(tx)
    names = list(dict.fromkeys(contrast.experiment for contrast in contrasts))
    mappings = {name: read_mapping(tx, name) for name in names}
    return Findings(
        contrasts=contrast_keys(contrasts).assign(
            organism=[organism_name(contrast.taxon) for contrast in contrasts],
            statistic=[contrast.statistic for contrast in contrasts],
            measured=[contrast.measured for contrast in contrasts],
            has_effects=[contrast.has_effects for contrast in contrasts],
            significant=pd.array(_significant(tx, contrasts), "Int64"),
        ),
        giga=giga,
        iga=iga,
        ksd=ksd,
        runs=pd.DataFrame(
            [run for runs in current.values() for run in runs],
            columns=[
                *RUN_KEY,
                "method",
                "version",
                "parameters",
                "sources",
                "evidence",
                "classic",
                "held_back",
                "skipped_sets",
            ],
        ),
        mapping=pd.concat(mappings, names=["experiment"]).reset_index(0).reset_index(drop=True),
        dag=read_dag(tx, sorted(set(iga["id"]))),
        notes={name: experiments[name]["notes"] for name in names},
        outdated=outdated_results(stored),
    )
