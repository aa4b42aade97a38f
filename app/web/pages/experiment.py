"""The page of an experiment, opened at one of its contrasts."""

import pandas as pd
from fastapi import APIRouter, Request, Response

from annograph.api.graph import Graph
from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import warn
from annograph.core.results import LISTED
from annograph.core.tables import records
from annograph.report.contrasts import shown_statistic
from annograph.web.limits import MAX_REPORTED_CONTRASTS, limited_query
from annograph.web.messages import Messages
from annograph.web.rendering import render
from annograph.web.site import CurrentSite

routes = APIRouter()
_TOP_GENES, _TOP_REGULATORS = 15, 6
_LEAST_SCORE = 3


@routes.get("/experiment")
def experiment(
    request: Request,
    site: CurrentSite,
    name: str,
    contrast: str = "",
    elsewhere: bool = False,
    opposite: bool = False,
) -> Response:
    graph, stored = site.graph, site.graph.contrasts()
    contrasts = stored[stored["experiment"] == name].dropna(axis="columns", how="all")
    if contrasts.empty:
        raise unknown_name("experiment", name, stored["experiment"].unique())
    names = contrasts["contrast"].tolist()
    if (contrast := contrast or names[0]) not in names:
        raise unknown_name(f"contrast of {name}", contrast, names)
    own = records(contrasts[contrasts["contrast"] == contrast].dropna(axis="columns"))[0]
    selector, is_list = f"{name}/{contrast}", own["statistic"] == LISTED
    similar = _similar(graph, selector, opposite, elsewhere)
    modules = limited_query(graph, "contrast_modules", {"experiment": name, "contrast": contrast})
    return render(
        request,
        "experiment.html",
        own=own,
        contrasts=contrasts,
        is_reportable=len(contrasts) <= MAX_REPORTED_CONTRASTS,
        elsewhere=elsewhere,
        statistic=shown_statistic(own),
        opposite=opposite,
        # A list's genes count as up, though they may have gone down.
        similar=similar.rename(columns={"up": "genes"}) if is_list else similar,
        ends=["genes"] if is_list else ["up", "down"],
        genes=_top_genes(graph, selector, is_list),
        regulators=(_regulators_of_list if is_list else _regulators)(graph, selector),
        modules=modules.assign(experiment=name, contrast=contrast, taxon=own["taxon"]),
        was_searched=len(modules) or _has_giga_run(graph, selector),
    )


def _similar(graph: Graph, contrast: str, opposite: bool, elsewhere: bool) -> pd.DataFrame:
    try:
        return graph.similar(contrast, opposite=opposite, elsewhere=elsewhere)
    except InputError as error:
        warn(f"No similar contrasts can be found, since {error}")
        return pd.DataFrame()


def _regulators(graph: Graph, contrast: str) -> dict[str, list[str]]:
    """Name the strongest regulators of each direction, if any can be scored."""
    try:
        with Messages():
            table = graph.compare(contrast, evidence="regulators", top=4 * _TOP_REGULATORS)
    except InputError:
        return {}
    scores = table.set_index("label").iloc[:, -1]
    titles = "Regulators that score up", "Regulators that score down"
    return _by_sign(scores[scores.abs() >= _LEAST_SCORE], *titles)


def _regulators_of_list(graph: Graph, contrast: str) -> dict[str, list[str]]:
    """Name those of a stored run, since one listed gene can give a small regulon a high score."""
    found = graph.findings(contrast)
    evidence = found.runs.loc[found.runs["collection"] == "regulators", "evidence"]
    rows = found.results["activity"]
    scores = rows[rows["run_evidence"].isin(evidence)].set_index("name")["score"]
    titles = "Regulators that activate its genes", "Regulators that repress its genes"
    return _by_sign(scores.sort_values(key=abs, ascending=False), *titles)


def _by_sign(scores: pd.Series[float], positive: str, negative: str) -> dict[str, list[str]]:
    sides = {positive: scores.index[scores > 0], negative: scores.index[scores < 0]}
    return {
        side: own.unique().tolist()[:_TOP_REGULATORS] for side, own in sides.items() if len(own)
    }


def _top_genes(graph: Graph, contrast: str, is_list: bool) -> dict[str, list[dict[str, str]]]:
    ranking = graph.rankings(contrast)
    highest, lowest = ranking[ranking["value"] > 0], ranking[ranking["value"] < 0][::-1]
    titles = ("Highest", "Lowest")
    if is_list:
        titles = ("Up", "Down") if len(lowest) else ("Listed", "")
    # A list has no order, so the page says that it shows only some of the genes.
    return {
        title + f" ({len(shown)} of {len(own):,})" * (is_list and len(own) > len(shown)): shown
        for title, own in zip(titles, (highest, lowest), strict=True)
        if (shown := records(own.head(_TOP_GENES)))
    }


def _has_giga_run(graph: Graph, contrast: str) -> bool:
    runs = graph.runs(contrast)
    return bool(runs.loc[runs["method"] == "giga", "current"].any())
