"""The analyses of stored contrasts. Each writes its runs back, and gives its result table."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from annograph.api.base import Connected, Several, Where, several
from annograph.api.methods import Method
from annograph.api.runner import Job, analyse
from annograph.api.snapshot import until_current
from annograph.core.choices import Directions, Kernel
from annograph.core.errors import unknown_name
from annograph.core.options import (
    EvidenceOptions,
    GigaOptions,
    IgaOptions,
    KsdOptions,
    PagerankOptions,
)

_CODES = (
    *("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"),
    *("IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA"),
    *("TAS", "NAS", "IC", "ND", "IEA", "NR"),
)


def evidence_options(evidence: Several, exclude_codes: Several, **form: Any) -> EvidenceOptions:
    codes = {code.strip().upper() for item in several(exclude_codes) for code in item.split(",")}
    for code in codes - set(_CODES):
        raise unknown_name("evidence code", code, _CODES)
    return EvidenceOptions(evidence=several(evidence), exclude_codes=tuple(sorted(codes)), **form)


class Analyses(Connected):
    """A selector is `experiment` or `experiment/contrast`, with globs; none means all."""

    def giga(
        self,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        exclude_codes: Several = None,
        propagate: bool = False,
        direction: Directions = "both",
        classic: bool = False,
        max_size: int = 40,
        max_evidence: int = 500,
        permutations: int = 1000,
        alpha: float = 0.05,
        seed: int = 0,
        all_findings: bool = False,
        force: bool = False,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Modules: groups of changed genes that evidence connects (Breitling 2004)."""
        options = GigaOptions(
            direction=direction,
            classic=classic,
            max_size=max_size,
            max_evidence=max_evidence,
            permutations=permutations,
            alpha=alpha,
            seed=seed,
        )
        terms = "propagated" if propagate else "direct"
        export = evidence_options(evidence, exclude_codes, terms=terms, pairwise=classic)
        job = Job(Method("giga", options), export, False, force, scheduler, all_findings)
        return self._analyse(job, selectors, where)

    def iga(
        self,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        exclude_codes: Several = None,
        direction: Directions = "both",
        min_size: int = 5,
        max_size: int = 500,
        permutations: int = 1000,
        alpha: float = 0.05,
        seed: int = 0,
        all_findings: bool = False,
        all_rows: bool = False,
        force: bool = False,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Terms, substrates and gene sets whose genes gather at an end of the ranking."""
        options = IgaOptions(
            direction=direction,
            min_size=min_size,
            max_size=max_size,
            permutations=permutations,
            alpha=alpha,
            seed=seed,
        )
        export = evidence_options(evidence, exclude_codes, terms="propagated")
        job = Job(Method("iga", options), export, all_rows, force, scheduler, all_findings)
        return self._analyse(job, selectors, where)

    def ksd(
        self,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        exclude_codes: Several = None,
        direction: Directions = "both",
        classic: bool = False,
        kernel: Kernel = "walk",
        a: float = 2,
        p: int = 1,
        c: float = 0.2,
        levels: int = 1,
        seed: int = 0,
        all_rows: bool = False,
        force: bool = False,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Genes by their kernelized spatial depth (Gao 2009), and functions by the z of theirs."""
        options = KsdOptions(
            direction=direction, classic=classic, kernel=kernel, a=a, p=p, seed=seed
        )
        export = evidence_options(
            evidence, exclude_codes, terms="close", c=c, levels=levels, through_hubs=classic
        )
        job = Job(Method("ksd", options), export, all_rows, force, scheduler)
        return self._analyse(job, selectors, where)

    def pagerank(
        self,
        *selectors: str,
        where: Where = None,
        evidence: Several = None,
        exclude_codes: Several = None,
        direction: Directions = "both",
        classic: bool = False,
        damping: float = 0.85,
        generank: bool = False,
        c: float = 0.2,
        levels: int = 1,
        all_rows: bool = False,
        force: bool = False,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Genes and functions by PageRank, or by GeneRank, in KSD's bigraph."""
        options = PagerankOptions(
            direction=direction, classic=classic, damping=damping, generank=generank
        )
        export = evidence_options(
            evidence, exclude_codes, terms="close", c=c, levels=levels, through_hubs=classic
        )
        job = Job(Method("pagerank", options), export, all_rows, force, scheduler)
        return self._analyse(job, selectors, where)

    def _analyse(self, job: Job, selectors: Sequence[str], where: Where) -> pd.DataFrame:
        return until_current(lambda: analyse(self._store, job, self._select(selectors, where)))
