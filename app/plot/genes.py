"""Figures of the values of all genes in one contrast."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.figure import Figure

from annograph.api.public import public
from annograph.core.option_base import Several, several
from annograph.plot.style import Style, draw
from annograph.plot.tables import Choice, Tables, checked_top, genes_of, known_genes
from annograph.report.figures import genes as charts


@public(Tables, Choice, Style)
def volcano(
    ranking: "pd.DataFrame | pd.Series[float]",
    *,
    contrast: str | None = None,
    top: int = 8,
    genes: Several = None,
    ax: Axes | None = None,
    figsize: tuple[float, float] | None = None,
    cmap: str | Colormap | None = None,
    colors: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    title: str | None = None,
    fontsize: float = Style.fontsize,
) -> Figure:
    """Draw each gene's log fold change against its significance, and name the top genes.

    Without fold changes, the values are drawn against their rank.

    Parameters
    ----------
    ranking
        The result of `Graph.rankings`, or a Series of values by gene.
    top
        How many genes of each direction to name.
    genes
        The genes to name instead.
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> ranking = graph.rankings("yeast_stress/diauxic_shift_1230min")
    >>> ag.plot.volcano(ranking, genes=["HSP12", "CIT1"]).savefig("volcano.pdf")
    """
    measured = genes_of(ranking, contrast)
    named = known_genes(several(genes), measured.symbols)
    chart = partial(charts.volcano, genes=measured, top=checked_top(top), named=named)
    return draw(chart, ax, figsize, cmap, colors, labels, title, fontsize)


@public(Tables, Choice, Style)
def running_score(
    ranking: "pd.DataFrame | pd.Series[float]",
    genes: Several,
    *,
    contrast: str | None = None,
    ax: Axes | None = None,
    figsize: tuple[float, float] | None = None,
    cmap: str | Colormap | None = None,
    colors: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    title: str | None = None,
    fontsize: float = Style.fontsize,
) -> Figure:
    """Draw where the genes of a set lie in a ranking, as GSEA's unweighted running sum.

    The score at a rank is the share of the set's genes down to it, less the share of the others.

    Parameters
    ----------
    ranking
        The result of `Graph.rankings`, or a Series of values by gene.
    genes
        The symbols of all genes of the set, and not only of its hits.
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> ranking = graph.rankings("yeast_stress/diauxic_shift_1230min")
    >>> members = graph.query(
    ...     "MATCH (g:Gene)-[:ANNOTATED_WITH]->(:Term {id: 'GO:0006099'}) RETURN g.symbol AS symbol"
    ... )
    >>> ag.plot.running_score(ranking, members["symbol"], title="TCA cycle").savefig("tca.svg")
    """
    measured = genes_of(ranking, contrast)
    members = known_genes(several(genes), measured.symbols)
    chart = partial(charts.running_score, genes=measured, members=members)
    return draw(chart, ax, figsize, cmap, colors, labels, title, fontsize)
