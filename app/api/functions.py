"""The analyses without a database."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from annograph.analysis.labelling import Labelling
from annograph.analysis.registry import (
    GIGA,
    IGA,
    KSD,
    PAGERANK,
    AnalysisOptions,
    DepthOptions,
    GigaOptions,
    IgaOptions,
    KsdOptions,
    Method,
    PagerankOptions,
)
from annograph.api.frames import align, to_evidence
from annograph.api.omissions import announce, count_omissions
from annograph.api.public import public
from annograph.core.arrays import Floats
from annograph.core.errors import InputError
from annograph.core.monitor import inform, parameter, progress, warn
from annograph.core.option_base import Options, option
from annograph.core.options import AddOptions, Directions, IonMode, Kernel, Location, PeakOptions


class _Inputs(Options):
    scores: "pd.Series[Any]" = option(
        "A signed statistic for each gene, indexed by the gene's name. A gene with several scores "
        "keeps that of largest magnitude."
    )
    evidence: "pd.DataFrame" = option(
        "A row for each link, with the columns ``gene`` and ``evidence``, and optionally the "
        "evidence's ``name`` and ``kind``. KSD and PageRank also read ``weight``. "
        "`Graph.evidence` gives such a table."
    )


@public(GigaOptions, _Inputs, columns=GIGA.columns)
def giga(
    scores: "pd.Series[Any]",
    evidence: pd.DataFrame,
    *,
    direction: Directions = GigaOptions.direction,
    classic: bool = False,
    max_size: int = GigaOptions.max_size,
    max_evidence: int = GigaOptions.max_evidence,
    permutations: int = GigaOptions.permutations,
    alpha: float = GigaOptions.alpha,
    seed: int = GigaOptions.seed,
) -> pd.DataFrame:
    """Find modules, which are groups of changed genes that evidence connects.

    n connected genes, all ranked m or better among N, have p = C(m, n) / C(N, n). The default
    search is annograph's own; `classic` is that of Breitling et al. 2004.

    Parameters
    ----------
    {options}

    Returns
    -------
    pandas.DataFrame
        A row for each module, with ``direction`` and:

        {columns}

    Examples
    --------
    >>> scores = pd.Series(range(100, -100, -1), index=[f"g{n}" for n in range(200)])
    >>> links = pd.DataFrame({"gene": scores.index, "evidence": [n // 10 for n in range(200)]})
    >>> ag.giga(scores, links, direction="up")["genes"][0][:3]
    ['g0', 'g1', 'g2']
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
    return analyse_scores(GIGA, scores, evidence, options)


@public(IgaOptions, _Inputs, columns=IGA.columns)
def iga(
    scores: "pd.Series[Any]",
    evidence: pd.DataFrame,
    *,
    direction: Directions = IgaOptions.direction,
    min_size: int = IgaOptions.min_size,
    max_size: int = IgaOptions.max_size,
    alpha: float = IgaOptions.alpha,
) -> pd.DataFrame:
    """Test each gene set for enrichment at an end of the ranking.

    The statistic is the smallest hypergeometric p-value over all rank cutoffs, and its p-value is
    exact.

    Parameters
    ----------
    {options}

    Returns
    -------
    pandas.DataFrame
        A row for each tested set, best first, with ``direction`` and:

        {columns}

    Examples
    --------
    >>> scores = pd.Series(range(100, -100, -1), index=[f"g{n}" for n in range(200)])
    >>> links = pd.DataFrame({"gene": scores.index, "evidence": [n // 10 for n in range(200)]})
    >>> ag.iga(scores, links, direction="down").loc[0, ["id", "hits"]].to_dict()
    {'id': '19', 'hits': 10}
    """
    options = IgaOptions(direction=direction, min_size=min_size, max_size=max_size, alpha=alpha)
    return analyse_scores(IGA, scores, evidence, options)


@public(KsdOptions, _Inputs, columns=KSD.columns)
def ksd(
    scores: "pd.Series[Any]",
    evidence: pd.DataFrame,
    *,
    direction: Directions = KsdOptions.direction,
    classic: bool = False,
    kernel: Kernel = KsdOptions.kernel,
    a: float = KsdOptions.a,
    p: int = KsdOptions.p,
    seed: int = KsdOptions.seed,
) -> pd.DataFrame:
    """Rank genes by kernelized spatial depth (Gao et al. 2009), and evidence by its z-score.

    A link weighs the magnitude of its gene's score, times its own ``weight``.

    Parameters
    ----------
    {options}
    classic
        Rank the evidence by its depth, as the paper does.

    Returns
    -------
    pandas.DataFrame
        A row for each gene and evidence node, with ``direction`` and:

        {columns}

    Examples
    --------
    >>> scores = pd.Series({"a": 3.0, "b": 1.0, "c": 2.0})
    >>> links = pd.DataFrame({"gene": ["a", "a", "b", "c"], "evidence": ["x", "y", "x", "y"]})
    >>> ag.ksd(scores, links).query("kind == 'gene'")["name"].tolist()
    ['a', 'c', 'b']
    """
    options = KsdOptions(direction=direction, classic=classic, kernel=kernel, a=a, p=p, seed=seed)
    return analyse_scores(KSD, scores, evidence, options)


@public(PagerankOptions, _Inputs, columns=PAGERANK.columns)
def pagerank(
    scores: "pd.Series[Any]",
    evidence: pd.DataFrame,
    *,
    direction: Directions = PagerankOptions.direction,
    damping: float = PagerankOptions.damping,
    generank: bool = False,
) -> pd.DataFrame:
    """Rank genes and evidence by PageRank or GeneRank, in the bigraph of `ksd`.

    Parameters
    ----------
    {options}

    Returns
    -------
    pandas.DataFrame
        A row for each gene and evidence node, with ``direction`` and:

        {columns}

    Examples
    --------
    >>> scores = pd.Series({"a": 3.0, "b": 1.0, "c": 2.0})
    >>> links = pd.DataFrame({"gene": ["a", "a", "b", "c"], "evidence": ["x", "y", "x", "y"]})
    >>> ag.pagerank(scores, links).query("kind == 'gene'")["name"].tolist()
    ['a', 'c', 'b']
    """
    options = PagerankOptions(direction=direction, damping=damping, generank=generank)
    return analyse_scores(PAGERANK, scores, evidence, options)


@public(DepthOptions)
def depth(
    adjacency: Any,
    *,
    kernel: Kernel = DepthOptions.kernel,
    a: float = DepthOptions.a,
    p: int = DepthOptions.p,
) -> Floats:
    """Compute the kernelized spatial depth of each vertex of any graph.

    With φ the kernel's feature map, the depth of vertex m among n is
    ``1 − ‖Σ_j (φ_j − φ_m) / ‖φ_j − φ_m‖‖ / (n − 1)``.

    Parameters
    ----------
    adjacency
        A symmetric matrix of weights, dense or sparse.
    {options}

    Returns
    -------
    numpy.ndarray
        The depth of each vertex, from 0 to 1.

    Examples
    --------
    >>> int(ag.depth([[0, 1, 0], [1, 0, 1], [0, 1, 0]]).argmax())
    1
    """
    from annograph.analysis.centrality.depth import depth as graph_depth

    with progress("Computing depths", 1) as advance:
        return graph_depth(adjacency, DepthOptions(kernel=kernel, a=a, p=p), advance)


@public(GigaOptions, PeakOptions, columns=GIGA.columns)
def peaks(
    file: Location | pd.DataFrame,
    *,
    ppm: float = PeakOptions.ppm,
    condensation: bool = False,
    ion_mode: IonMode = PeakOptions.ion_mode,
    column: str | None = None,
    direction: Directions = GigaOptions.direction,
    classic: bool = False,
    max_size: int = GigaOptions.max_size,
    permutations: int = GigaOptions.permutations,
    alpha: float = GigaOptions.alpha,
    seed: int = GigaOptions.seed,
) -> pd.DataFrame:
    """Find modules of mass peaks, linked where their difference is a known transformation.

    Nothing is stored.

    Parameters
    ----------
    file
        A table with a mass and a statistic for each peak.
    {options}

    Returns
    -------
    pandas.DataFrame
        A row for each module, in which peaks stand for genes, with ``contrast``, ``direction``
        and:

        {columns}

    Examples
    --------
    >>> masses = [100 + 14.01565 * n + 0.3 * (n // 8) for n in range(80)]
    >>> table = pd.DataFrame({"mass": masses, "logFC": [4 - n / 10 for n in range(80)]})
    >>> modules = ag.peaks(table, classic=True)
    """
    linking = PeakOptions(ppm=ppm, condensation=condensation, ion_mode=ion_mode, column=column)
    options = GigaOptions(
        direction=direction,
        classic=classic,
        max_size=max_size,
        permutations=permutations,
        alpha=alpha,
        seed=seed,
    )
    return analyse_peaks(file, linking, options)


def analyse_scores[OptionsT: AnalysisOptions](
    method: Method[OptionsT], scores: "pd.Series[Any]", table: pd.DataFrame, options: OptionsT
) -> pd.DataFrame:
    """Run any method on a Series of scores and a table of evidence."""
    weighted = options.export_options().terms == "close"
    evidence, ranking, input_ids = align(scores, table, weighted=weighted)
    with progress(f"Running {method.name}", 1) as advance:
        found = method.analysis(evidence, options)(ranking, advance)
    omissions = count_omissions(method, options, evidence, ranking, Counter(), len(found))
    announce(method, options, [omissions])
    return Labelling(evidence, method).table(found, ranking, input_ids)


def analyse_peaks(
    file: Location | pd.DataFrame, linking: PeakOptions, options: GigaOptions
) -> pd.DataFrame:
    from annograph.analysis.peaks import peak_evidence
    from annograph.loader.experiments.peaks import read_peaks

    reading = AddOptions(column=(linking.column,) if linking.column else ())
    masses, experiment = read_peaks(file, reading)
    for note in experiment.notes:
        inform(note)
    names = pd.Index(experiment.identifiers.iloc[:, 0])
    links = peak_evidence(pd.Series(masses, index=names), linking, pairwise=options.classic)
    if links.empty:
        raise InputError(
            "no two peaks differ by a known transformation. "
            f"Check {parameter('ppm')} and the masses."
        )
    evidence = to_evidence(links, weighted=False)
    rows = names.get_indexer(pd.Index(evidence.genes["id"]))
    analysis, labelling = GIGA.analysis(evidence, options), Labelling(evidence, GIGA)
    tables = {}
    with progress("Running giga", len(experiment.contrasts)) as advance:
        for contrast in experiment.contrasts:
            ranking = contrast.ranking.take(rows)
            found = analysis(ranking, advance)
            tables[contrast.name] = labelling.table(found, ranking, np.array(names[rows]))
    table = pd.concat(tables, names=["contrast"]).reset_index(0).reset_index(drop=True)
    if table.empty:
        warn(GIGA.empty_reason)
    return table
