"""Whether KSD's top functions depend on the experiment."""

from itertools import combinations

import numpy as np
import pandas as pd

from annograph.analysis.centrality.ksd import Ksd
from annograph.analysis.registry import KsdOptions
from annograph.core.evidence import Evidence
from annograph.core.ranking import Ranking
from benchmarks.quality.false_modules import share
from benchmarks.quality.inputs import Inputs, Rows, Study

RUNS, PLANTED, SHIFT = 100, 3, 2


def _ksd(inputs: Inputs, taxon: str, classic: bool) -> tuple[Ksd, Evidence]:
    evidence = inputs.evidence(taxon, "go:mf", terms="close", classic=classic)
    return Ksd(evidence, KsdOptions(direction="up", classic=classic)), evidence


def _top(found: pd.DataFrame, count: int) -> set[int]:
    return set(found.loc[found["kind"] == "term", "index"].head(count))


def planted_functions(inputs: Inputs) -> Rows:
    """Values are standard normal, and the genes of functions with 10 to 40 are shifted."""
    for title, own, taxon in [
        ("human, GO 2019", inputs.release(2019), "human"),
        ("human, GO 2026", inputs.release(2026), "human"),
        ("yeast", inputs, "yeast"),
    ]:
        for classic in (False, True):
            ksd, evidence = _ksd(own, taxon, classic)
            direct, rng = (evidence.matrix == 1).tocsc(), np.random.default_rng(2009)
            sizes = direct.sum(axis=0)
            found = []
            for _ in range(RUNS):
                terms = rng.choice(np.flatnonzero((sizes >= 10) & (sizes <= 40)), PLANTED, False)
                values = rng.normal(size=direct.shape[0]) + SHIFT * (direct[:, terms].sum(1) > 0)
                top = _top(ksd(Ranking(values)), 10)
                found += [term in top for term in terms]
            yield {
                "genes": title,
                "order": "`--classic`" if classic else "default",
                "planted functions in the top ten": share(found),
            }


def shared_functions(inputs: Inputs) -> Rows:
    """The top 20 functions of the genes that went up, in pairs of studies."""
    inputs = inputs.release(2019)
    for classic in (False, True):
        ksd, evidence = _ksd(inputs, "human", classic)
        tops = [(study, _top(ksd(study.on(evidence)), 20)) for study in inputs.studies]
        pairs = pd.DataFrame(
            (one.disease == other.disease, len(ours & theirs), one, other)
            for (one, ours), (other, theirs) in combinations(tops, 2)
        )
        for same, group in pairs.groupby(0):
            shared, over = group[1], group[group[1] > 4].to_numpy()
            yield {
                "order": "`--classic`" if classic else "default",
                "studies of": "one disease" if same else "two diseases",
                "pairs": len(shared),
                "shared, mean": f"{shared.mean():.1f}",
                "most": shared.max(),
                "pairs that share more than 4": len(over),
                "which": "" if same or classic else "; ".join(_pair(*row[1:]) for row in over),
            }


def _pair(shared: int, one: Study, other: Study) -> str:
    first, second = (pd.Series(study.ranking.values, study.genes) for study in (one, other))
    names = " and ".join(f"{study.name} ({study.disease})" for study in (one, other))
    return f"{names}: {shared}, with t correlating at {first.corr(second):.2f}"
