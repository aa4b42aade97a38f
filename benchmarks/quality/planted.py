"""How well each method recovers gene sets that were shifted in an otherwise random ranking.

The sets come from another source than the evidence. The default search was tuned on the sets whose
checksum is even, with other seeds; only those whose checksum is odd are planted here.
"""

import zlib
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from annograph.analysis.giga import Giga
from annograph.analysis.giga.index import restrict
from annograph.analysis.iga.method import Iga
from annograph.analysis.registry import GigaOptions, IgaOptions
from annograph.core.evidence import Evidence
from annograph.core.ranking import Ranking
from benchmarks.quality.inputs import Inputs, Rows

RUNS, SLOW_RUNS, PEER_RUNS = 300, 60, 10
SEED = 2004

Method = Callable[[pd.Series], list[set[str]]]


class Case(NamedTuple):
    title: str
    taxon: str
    evidence: str
    source: str
    terms: str = "direct"
    count: int = 3
    shift: float = 2


CASES = [
    Case("Reactome, on human GO", "human", "go", "reactome"),
    Case("GO processes, on yeast substrates", "yeast", "substrates", "go:bp"),
    Case("GO components, on yeast STRING", "yeast", "string", "go:cc"),
    Case("WikiPathways, on human GO", "human", "go", "wikipathways"),
    Case("propagated processes, on substrates", "yeast", "substrates", "go:bp", "propagated"),
    Case("propagated components, on STRING", "yeast", "string", "go:cc", "propagated"),
    Case("ten Reactome sets by 3 sd, on human GO", "human", "go", "reactome", count=10, shift=3),
]


class Trial:
    """One case's universe, and the sets of 10 to 40 of its genes."""

    def __init__(self, inputs: Inputs, case: Case) -> None:
        self.case, self.evidence = case, inputs.evidence(case.taxon, case.evidence)
        everything = np.ones(len(self.evidence.genes), bool)
        self.graph = restrict(self.evidence.matrix, everything, GigaOptions().max_evidence)
        self.genes = pd.Index(self.evidence.genes["id"].iloc[self.graph.universe])
        links = inputs.links(case.taxon, case.source, terms=case.terms)
        sets = links[links["gene"].isin(self.genes)].groupby("evidence")["gene"].apply(frozenset)
        names = _tuning_names(inputs, case.taxon)
        self.sets = sorted(
            sorted(genes)
            for genes in set(sets)
            if 10 <= len(genes) <= 40
            and zlib.crc32(" ".join(sorted(names.get(g, g) for g in genes)).encode()) % 2
        )

    def rankings(self, runs: int) -> Iterator[tuple[pd.Series, list[set[str]]]]:
        for run in range(runs):
            rng = np.random.default_rng([SEED, run])
            chosen = rng.choice(len(self.sets), self.case.count, replace=False)
            planted = [set(self.sets[index]) for index in chosen]
            shifted = self.genes.isin(set().union(*planted))
            scores = rng.normal(size=len(shifted)) + self.case.shift * shifted
            yield pd.Series(scores, self.genes), planted

    def measure(self, name: str, method: Method, runs: int) -> dict[str, Any]:
        best, fits = [], []
        for scores, planted in self.rankings(runs):
            f1 = np.array([[_f1(found, s) for s in planted] for found in method(scores)])
            f1 = f1.reshape(-1, len(planted))
            best.append(f1.max(axis=0, initial=0).mean())
            fits.extend(f1.max(axis=1))
        return {
            "planted": f"{self.case.title} ({len(self.sets)} sets)",
            "method": name,
            "runs": runs,
            "F1 of sets": f"{np.mean(best):.2f} ± {np.std(best, ddof=1) / runs**0.5:.2f}",
            "groups a run": f"{len(fits) / runs:.1f}",
            "F1 of groups": f"{np.mean(fits):.2f}" if fits else "",
        }


def planted_sets(inputs: Inputs) -> Rows:
    for case in CASES:
        trial = Trial(inputs, case)
        evidence = trial.evidence
        yield trial.measure("default", _ours(Giga(evidence, GigaOptions()), evidence), RUNS)
        if case not in CASES[:3]:
            continue
        pairs = inputs.evidence(case.taxon, case.evidence, pairwise=True)
        classic = Giga(pairs, GigaOptions(classic=True))
        iga = Iga(evidence, IgaOptions())
        for name, method in {
            "classic": _ours(classic, pairs),
            "classic, `p_adjusted` ≤ 0.05": _ours(classic, pairs, "p_adjusted <= 0.05"),
            "iGA, q ≤ 0.05": _ours(iga, evidence, "theme >= 0"),
            "iGA, one set a theme": _ours(iga, evidence, "theme == node"),
        }.items():
            yield trial.measure(name, method, SLOW_RUNS)


def peer_on_planted_sets(inputs: Inputs) -> Rows:
    """blitzgsea is slow, so it gets few rankings, and the default search the same ones."""
    if not find_spec("blitzgsea"):
        yield {"method": "blitzgsea is not installed; it is in the dependency group `peers`"}
        return
    for case in CASES[:3]:
        trial = Trial(inputs, case)
        default = _ours(Giga(trial.evidence, GigaOptions()), trial.evidence)
        yield trial.measure("default", default, PEER_RUNS)
        links = inputs.links(case.taxon, case.evidence)
        yield trial.measure("blitzgsea, FDR ≤ 0.05", _leading_edges(links), PEER_RUNS)


def _ours(analysis: Giga | Iga, evidence: Evidence, condition: str | None = None) -> Method:
    names = evidence.genes["id"].to_numpy()

    def groups(scores: pd.Series) -> list[set[str]]:
        found = analysis(Ranking(scores.reindex(names).to_numpy()))
        return [set(names[rows]) for rows in (found.query(condition) if condition else found).genes]

    return groups


def _leading_edges(links: pd.DataFrame) -> Method:
    import blitzgsea

    library = links.groupby("evidence")["gene"].apply(list).to_dict()

    def groups(scores: pd.Series) -> list[set[str]]:
        signature = pd.DataFrame({0: scores.index.to_numpy(object), 1: scores.to_numpy()})
        found = blitzgsea.gsea(signature, library, max_size=500, processes=2)
        return [set(edge.split(",")) for edge in found.query("fdr <= 0.05")["leading_edge"]]

    return groups


def _tuning_names(inputs: Inputs, taxon: str) -> dict[str, str]:
    """Checksums are taken over symbols for human genes, and over locus names for yeast."""
    loci = inputs.graph.query(
        "MATCH (g:Gene {taxon: '559292'}) UNWIND g.xrefs + g.aliases AS name "
        "WITH g, name WHERE name =~ 'Y[A-P][LR][0-9]{3}[WC](-[A-Z])?|Q[0-9]{4}' "
        "RETURN g.symbol AS symbol, head(collect(name)) AS locus"
    )
    return dict(zip(loci["symbol"], loci["locus"], strict=True)) if taxon == "yeast" else {}


def _f1(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))
