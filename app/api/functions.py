"""The analyses without a database.

`scores` is a Series indexed by gene. `evidence` is a DataFrame with the columns `gene` and
`evidence`, and optionally its `name` and `kind` and, for KSD and PageRank, `weight`.
"""

import os
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from annograph.analysis.labelling import Labelling
from annograph.api.frames import align, to_evidence
from annograph.api.methods import Method
from annograph.api.omissions import announce, omissions
from annograph.core.arrays import Floats
from annograph.core.choices import Directions, IonMode, Kernel
from annograph.core.errors import InputError
from annograph.core.options import (
    AddOptions,
    GigaOptions,
    IgaOptions,
    KsdOptions,
    PagerankOptions,
    PeakOptions,
)
from annograph.core.progress import log, progress


def giga(
    scores: "pd.Series[Any]",
    evidence: pd.DataFrame,
    *,
    direction: Directions = "both",
    classic: bool = False,
    max_size: int = 40,
    max_evidence: int = 500,
    permutations: int = 1000,
    alpha: float = 0.05,
    seed: int = 0,
) -> pd.DataFrame:
    """Modules of genes that evidence connects.

    n connected genes, all ranked m or better among N, score p = C(m, n) / C(N, n).
    """
    options = GigaOptions(
        direction=direction,
        classic=classic,
        max_size=max_size,
        max_evidence=max_evidence,
        permutations=permutations,
        alpha=alpha,
        seed=seed,
    )
    return _analyse(Method("giga", options), scores, evidence)


def iga(
    scores: "pd.Series[Any]",
    evidence: pd.DataFrame,
    *,
    direction: Directions = "both",
    min_size: int = 5,
    max_size: int = 500,
    alpha: float = 0.05,
) -> pd.DataFrame:
    """Each evidence node's smallest hypergeometric tail over the ranking, with its exact p."""
    options = IgaOptions(direction=direction, min_size=min_size, max_size=max_size, alpha=alpha)
    return _analyse(Method("iga", options), scores, evidence)


def ksd(
    scores: "pd.Series[Any]",
    evidence: pd.DataFrame,
    *,
    direction: Directions = "both",
    classic: bool = False,
    kernel: Kernel = "walk",
    a: float = 2,
    p: int = 1,
    seed: int = 0,
) -> pd.DataFrame:
    """The `depth` of genes and evidence, where a link weighs |score| times its `weight`.

    Evidence is ranked by `z`, or with `classic` by its depth.
    """
    options = KsdOptions(direction=direction, classic=classic, kernel=kernel, a=a, p=p, seed=seed)
    return _analyse(Method("ksd", options), scores, evidence)


def pagerank(
    scores: "pd.Series[Any]",
    evidence: pd.DataFrame,
    *,
    direction: Directions = "both",
    damping: float = 0.85,
    generank: bool = False,
) -> pd.DataFrame:
    """PageRank in KSD's bigraph. GeneRank restarts at genes, in proportion to their scores."""
    options = PagerankOptions(direction=direction, damping=damping, generank=generank)
    return _analyse(Method("pagerank", options), scores, evidence)


def depth(adjacency: Any, *, kernel: Kernel = "walk", a: float = 2, p: int = 1) -> Floats:
    """The kernelized spatial depth of each vertex of any symmetric matrix, dense or sparse.

    With φ the kernel's feature map, it is 1 − |Σ_j (φ_j − φ_m) / |φ_j − φ_m|| / (n − 1).
    """
    from annograph.analysis.centrality.depth import depth as graph_depth

    with progress("Computing depths", 1) as advance:
        return graph_depth(adjacency, KsdOptions(kernel=kernel, a=a, p=p), advance)


def peaks(
    file: str | os.PathLike[str] | pd.DataFrame,
    *,
    ppm: float = 5,
    condensation: bool = False,
    ion_mode: IonMode = "neutral",
    column: str | None = None,
    direction: Directions = "both",
    classic: bool = False,
    max_size: int = 40,
    permutations: int = 1000,
    alpha: float = 0.05,
    seed: int = 0,
) -> pd.DataFrame:
    """GiGA on mass peaks, linked where their difference is a known transformation."""
    from annograph.analysis.peaks import peak_evidence
    from annograph.loader.experiments.peaks import read_peaks

    linking = PeakOptions(ppm=ppm, condensation=condensation, ion_mode=ion_mode)
    options = GigaOptions(
        direction=direction,
        classic=classic,
        max_size=max_size,
        permutations=permutations,
        alpha=alpha,
        seed=seed,
    )
    masses, experiment = read_peaks(file, AddOptions(columns=(column,) if column else ()))
    for note in experiment.notes:
        log.info("%s", note)
    names = pd.Index(experiment.identifiers.iloc[:, 0])
    links = peak_evidence(pd.Series(masses, index=names), linking, pairwise=classic)
    if links.empty:
        raise InputError(
            "no two peaks differ by a known transformation. Check --ppm and the masses."
        )
    evidence = to_evidence(links, weighted=False)
    rows = names.get_indexer(pd.Index(evidence.genes["id"]))
    analysis, labelling = Method("giga", options).on(evidence), Labelling(evidence)
    tables = {}
    with progress("Running giga", len(experiment.contrasts)) as advance:
        for contrast in experiment.contrasts:
            ranking = contrast.ranking.take(rows)
            found = analysis(ranking, advance)
            tables[contrast.name] = labelling.table("giga", found, ranking, np.array(names[rows]))
    return pd.concat(tables, names=["contrast"]).reset_index(0).reset_index(drop=True)


def _analyse(method: Method, scores: "pd.Series[Any]", table: pd.DataFrame) -> pd.DataFrame:
    evidence, ranking, input_ids = align(scores, table, weighted=method.has_scores)
    with progress(f"Running {method.name}", 1) as advance:
        found = method.on(evidence)(ranking, advance)
    announce(method, [omissions(method, evidence, ranking, Counter(), len(found))])
    return Labelling(evidence).table(method.name, found, ranking, input_ids)
