"""Whether the genes of modules agree between studies of a disease, and with its known pathway."""

from itertools import combinations

import numpy as np
import pandas as pd

from annograph.analysis.giga import Giga
from annograph.analysis.registry import GigaOptions
from annograph.core.ranking import Ranking
from benchmarks.quality.inputs import Inputs, Rows, Study

Genes = set[tuple[str, bool]]
"""Each with whether it went up."""


def real_studies(inputs: Inputs) -> Rows:
    evidence = inputs.evidence("human", "go")
    names = evidence.genes["id"].to_numpy()
    default = Giga(evidence, GigaOptions())
    classic = Giga(evidence, GigaOptions(classic=True, permutations=0))
    chosen: dict[str, list[Genes]] = {"default": [], "as many top genes": [], "classic": []}
    for study in inputs.studies:
        values = study.on(evidence).values
        rows = [
            [row for genes in search(Ranking(values))["genes"] for row in genes]
            for search in (default, classic)
        ]
        rows.insert(1, np.argsort(-np.abs(values))[: len(rows[0])].tolist())
        for found, own in zip(chosen.values(), rows, strict=True):
            found.append({(names[row], values[row] > 0) for row in own})
    for title, found in chosen.items():
        same, other = _overlaps(inputs.studies, found)
        targets = [
            _target_percentile(study, {gene for gene, _ in genes}, inputs.kegg)
            for study, genes in zip(inputs.studies, found, strict=True)
            if study.target
        ]
        yield {
            "genes": title,
            "median number": int(np.median([len(genes) for genes in found])),
            "overlap, one disease": f"{same.mean():.3f} ({len(same)} pairs)",
            "overlap, two diseases": f"{other.mean():.3f} ({len(other)} pairs)",
            "AUC": f"{np.mean([_percentile(overlap, other) for overlap in same]):.2f}",
            "target's mean percentile": f"{100 * np.mean(targets):.0f}",
            "targets in the top fifth": f"{sum(p >= 0.8 for p in targets)} of {len(targets)}",
        }


def _overlaps(studies: list[Study], found: list[Genes]) -> tuple[np.ndarray, np.ndarray]:
    """Jaccard indices of the pairs of one disease, and of two. Parts of one series are left out."""
    overlaps: dict[bool, list[float]] = {True: [], False: []}
    for (one, ours), (other, theirs) in combinations(zip(studies, found, strict=True), 2):
        if _series(one) != _series(other):
            overlap = len(ours & theirs) / max(len(ours | theirs), 1)
            overlaps[one.disease == other.disease].append(overlap)
    return np.array(overlaps[True]), np.array(overlaps[False])


def _series(study: Study) -> str:
    return study.name.split("_")[0].rstrip("AC")


def _target_percentile(study: Study, found: set[str], kegg: pd.Series) -> float:
    """Where the share of the target's genes that were found stands among pathways of its size."""
    measured = set(study.genes)
    sizes = kegg.map(lambda genes: len(genes & measured))
    shares = kegg.map(lambda genes: len(genes & found)) / sizes
    alike = sizes.between(sizes[study.target] / 2, sizes[study.target] * 2)
    return _percentile(shares[study.target], shares[alike].drop(study.target).to_numpy())


def _percentile(value: float, others: np.ndarray) -> float:
    return float(np.mean(others < value) + np.mean(others == value) / 2)
