"""The four analyses, as a batch and the database-free functions run them."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple, Protocol

import pandas as pd

from annograph.core.evidence import Evidence
from annograph.core.options import AnalysisOptions, EvidenceOptions, GigaOptions, IgaOptions
from annograph.core.progress import Advance, ignore
from annograph.core.ranking import Ranking

DEFAULT_EVIDENCE = ("go", "substrates")
_MODULES = {
    "giga": "giga.method",
    "iga": "iga.method",
    "ksd": "centrality.ksd",
    "pagerank": "centrality.pagerank",
}
TOP = 100
"""How many genes and terms of a KSD or PageRank run get a relationship."""


class Analysis(Protocol):
    def __call__(self, ranking: Ranking, advance: Advance = ignore) -> pd.DataFrame: ...


class SizeLimit(NamedTuple):
    genes: int
    option: str


@dataclass(frozen=True)
class Method:
    name: str
    """giga, iga, ksd or pagerank."""
    options: AnalysisOptions

    def on(self, evidence: Evidence) -> Analysis:
        # Each kernel is imported when it is used: numba alone takes a third of a second.
        module = import_module(f"annograph.analysis.{_MODULES[self.name]}")
        build: Callable[..., Analysis] = getattr(module, self.name.title())
        return build(evidence, self.options)

    @property
    def has_scores(self) -> bool:
        """Whether it gives every gene a score."""
        return self.name in ("ksd", "pagerank")

    @property
    def classic(self) -> bool:
        """Whether it runs as in its paper."""
        return getattr(self.options, "classic", False)

    @property
    def size_limit(self) -> SizeLimit | None:
        """The most measured genes in an evidence node that is tested."""
        if isinstance(self.options, IgaOptions):
            return SizeLimit(self.options.max_size, "--max-size")
        if isinstance(self.options, GigaOptions) and not self.classic:
            return SizeLimit(self.options.max_evidence, "--max-evidence")
        return None

    @property
    def default_evidence(self) -> tuple[str, ...]:
        return ("go:mf",) if self.has_scores else DEFAULT_EVIDENCE

    def supported_rows(self, found: pd.DataFrame) -> pd.DataFrame:
        """All rows but the findings that the replicates do not support."""
        return found if self.has_scores else found[~found["held_back"]]

    def main_rows(self, found: pd.DataFrame) -> pd.DataFrame:
        """The findings, or the top vertices. Those that are supported are stored."""
        if isinstance(self.options, IgaOptions):
            return found[found["theme"] >= 0]
        return found.groupby(["direction", "kind"]).head(TOP) if self.has_scores else found

    def parameters(self, evidence: EvidenceOptions) -> str:
        """All that the results depend on besides the data, as JSON text."""
        shown = {"evidence", "exclude_codes"} | ({"c", "levels"} if self.has_scores else set())
        parameters = self.options.model_dump() | evidence.model_dump(include=shown)
        if self.name == "giga":
            parameters["propagate"] = evidence.terms == "propagated"
        return json.dumps(parameters, sort_keys=True)
