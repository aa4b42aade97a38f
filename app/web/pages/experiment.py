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
        genes={} if is_list else _top_genes(graph, selector),
        regulators={} if is_list else _regulators(graph, selector),
        modules=limited_query(
            graph, "contrast_modules", {"experiment": name, "contrast": contrast}
        ).assign(experiment=name, contrast=contrast, taxon=own["taxon"]),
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
    scores = table.iloc[:, -1]
    sides = {
        "up": table["label"][scores >= _LEAST_SCORE],
        "down": table["label"][scores <= -_LEAST_SCORE],
    }
    return {side: own.tolist()[:_TOP_REGULATORS] for side, own in sides.items() if len(own)}


def _top_genes(graph: Graph, contrast: str) -> dict[str, list[dict[str, str]]]:
    ranking = graph.rankings(contrast)
    highest, lowest = ranking[ranking["value"] > 0], ranking[ranking["value"] < 0][::-1]
    ends = {"Highest": highest, "Lowest": lowest}
    return {title: records(own.head(_TOP_GENES)) for title, own in ends.items() if len(own)}
