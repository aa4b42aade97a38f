"""Stored results as a report, figures and network files."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from annograph.api.base import Connected, Location, Where
from annograph.core.choices import FigureFormat
from annograph.core.errors import InputError
from annograph.core.findings import RUN_KEY, Findings
from annograph.core.organisms import organism_name
from annograph.core.progress import log, progress
from annograph.core.settings import named_folder
from annograph.queries.experiments import (
    StoredContrast,
    contrast_keys,
    read_experiments,
    read_mapping,
)
from annograph.queries.runs import read_dag, read_latest
from annograph.store.transaction import Transaction


class Reporting(Connected):
    def findings(self, *selectors: str, where: Where = None) -> Findings:
        """The latest stored results of some contrasts, as tables."""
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
        """Write the latest results as one HTML file, and each figure to the folder `figures`."""
        from annograph.report.page import write_report
        from annograph.report.tables import check_output

        check_output(Path(out), ["html", "htm"])
        folder = None if figures is None else named_folder(figures, "figures")
        with progress("Writing the report"):
            findings = self.findings(*selectors, where=where)
            write_report(findings, Path(out))
        if findings.runs.empty:
            log.warning("These contrasts have no current results. Run giga, iga or ksd on them.")
        if folder is not None:
            from annograph.report.figures.files import write_figures

            write_figures(findings, folder, format)
        return Path(out)

    def export(self, *selectors: str, out: Location, where: Where = None) -> Path:
        """Write the latest modules as GraphML or GMT, by the extension of `out`."""
        from annograph.report.export import write_export

        contrasts = self._select(selectors, where)
        runs, modules = self._store.read(lambda tx: read_latest(tx, "giga", contrasts))
        if not runs:
            raise InputError("these contrasts have no current modules. Run giga on them first.")
        write_export(modules, Path(out))
        return Path(out)


def _read_findings(tx: Transaction, contrasts: Sequence[StoredContrast]) -> Findings:
    latest = {method: read_latest(tx, method, contrasts) for method in ("giga", "iga", "ksd")}
    giga, iga, ksd = (table for _, table in latest.values())
    experiments = read_experiments(tx)
    names = list(dict.fromkeys(contrast.experiment for contrast in contrasts))
    mappings = {name: read_mapping(tx, name) for name in names}
    return Findings(
        contrasts=contrast_keys(contrasts).assign(
            organism=[organism_name(contrast.taxon) for contrast in contrasts],
            statistic=[contrast.statistic for contrast in contrasts],
            measured=[contrast.measured for contrast in contrasts],
            has_effects=[contrast.has_effects for contrast in contrasts],
        ),
        giga=giga,
        iga=iga,
        ksd=ksd,
        runs=pd.DataFrame(
            [run for runs, _ in latest.values() for run in runs],
            columns=[*RUN_KEY, "method", "version", "parameters", "sources"],
        ),
        mapping=pd.concat(mappings, names=["experiment"]).reset_index(0).reset_index(drop=True),
        dag=read_dag(tx, sorted(set(iga["id"]))),
        notes={name: experiments[name]["notes"] for name in names},
    )
