"""From a table to a report in one call."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from annograph.api.analyses import Analyses
from annograph.api.base import Location, Several, several
from annograph.api.experiments import Adding
from annograph.api.knowledge import Loading
from annograph.api.reports import Reporting
from annograph.core.progress import log
from annograph.queries.selection import split_evidence
from annograph.queries.sources import read_sources, taxa_of

if TYPE_CHECKING:
    from annograph.loader.experiments.read import Source


class Running(Loading, Adding, Analyses, Reporting):
    def run(
        self,
        file: "Source",
        *,
        organism: str | None = None,
        out: Location = "report.html",
        evidence: Several = None,
        **add_options: Any,
    ) -> Path:
        """From a table to a report: `add` with `add_options`, GiGA, iGA, KSD and `report`.

        An `organism` that has no annotations in the graph yet is fetched first.
        """
        from annograph.loader.tables.input_file import InputFile
        from annograph.report.tables import check_output

        check_output(Path(out), ["html", "htm"])
        if organism:
            if isinstance(file, str | Path):
                InputFile(file)
            if not (self._store.exists and self._is_annotated(organism)):
                for outcome in self.fetch(organism):
                    log.info("%s", outcome)
            # In a graph of one organism, another's table is best refused by how little matches.
            if len(taxa_of(self._store.read(read_sources).values())) > 1:
                add_options["taxon"] = add_options.get("taxon") or organism
        split_evidence(several(evidence), self._store.read(read_sources))
        added = self.add(file, **add_options)
        log.info("%s", added)
        self.giga(added.name, evidence=evidence)
        self.iga(added.name, evidence=evidence)
        self.ksd(added.name, evidence=evidence)
        return self.report(added.name, out=out)
