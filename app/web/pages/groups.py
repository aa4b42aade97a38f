"""Picking contrasts into one or two groups, and the pages that compare them."""

from functools import partial
from typing import Annotated, Any

import pandas as pd
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from annograph.api.graph import Graph
from annograph.core.options import Compared, Features
from annograph.core.results import LISTED, META, SIGNIFICANT
from annograph.core.tables import records
from annograph.report.contrast_groups import grouped, groupings, value_order
from annograph.report.figures import charts
from annograph.report.figures.heatmaps import activity_heatmap
from annograph.report.html.across import heatmap_data, heatmap_layout
from annograph.report.html.svg import chart_svg
from annograph.web import questions
from annograph.web.limits import within_limits
from annograph.web.parameters import metadata
from annograph.web.rendering import refusal_in_form, render
from annograph.web.site import CurrentSite

routes = APIRouter()
_MOST_FILTER_VALUES, _MOST_DRAWN_CONTRASTS = 300, 60
_DECIMALS = 7
"""Scores are computed from values of single precision, so a download loses nothing."""


class Picked(BaseModel):
    """The selectors of two groups. Without any, the group is all that passes the filter."""

    a: list[str] = []
    b: list[str] = []
    where: list[str] = []
    evidence: str = ""

    @property
    def filter(self) -> list[str]:
        return [] if self.a or self.b else self.where

    @property
    def names(self) -> list[str]:
        return [self.evidence] if self.evidence else []


class ToCompare(Picked):
    of: Compared = "sets"


class ToTest(Picked):
    of: Features = "sets"
    unit: str = ""


@routes.get("/contrasts")
def contrasts(request: Request, site: CurrentSite, picked: Annotated[Picked, Query()]) -> Response:
    stored = site.graph.contrasts()
    wanted = metadata(picked.where)
    passing = stored
    # Unlike a selection for an analysis, a filter may leave nothing.
    for key, values in wanted.items():
        passing = passing[passing.reindex(columns=[META + key])[META + key].isin(values)]
    filters = {
        str(key).removeprefix(META): sorted(values.dropna().unique(), key=value_order)
        for key, values in stored.filter(regex=f"^{META}").items()
        if (passing[key].notna().any() and values.nunique() <= _MOST_FILTER_VALUES)
        or str(key).removeprefix(META) in wanted
    }
    return render(
        request,
        "contrasts.html",
        picked=picked,
        wanted=wanted,
        filters=filters,
        contrasts=passing,
        stored={name: own.tolist() for name, own in stored.groupby("experiment")["contrast"]},
    )


@routes.get("/compare")
def compare(request: Request, site: CurrentSite, picked: Annotated[ToCompare, Query()]) -> Response:
    form: dict[str, Any] = {"picked": picked, "choices": _evidence(site.graph)}
    with refusal_in_form() as refused:
        work = partial(_comparison, site.graph, picked)
        form |= site.computed(repr(picked), "Comparing the contrasts", work)
    return render(request, "compare.html", refused.status, problem=refused.message, **form)


def _comparison(graph: Graph, picked: ToCompare) -> dict[str, Any]:
    selection = [*picked.a, *picked.b], picked.filter
    table = within_limits(questions.compare(graph, *selection, picked.of, picked.names))
    selected = questions.contrasts(graph, *selection)
    full_names = selected["experiment"] + "/" + selected["contrast"]
    columns = set(table.columns[2:])
    compared = full_names.isin(columns) | selected["contrast"].isin(columns)
    selected, full_names = selected[compared], full_names[compared]
    groups = groupings(selected)
    if picked.a and picked.b:
        named = graph.contrasts(*picked.a)
        is_first = full_names.isin(named["experiment"] + "/" + named["contrast"])
        sides = is_first.map({True: "group A", False: "group B"}).tolist()
        groups = {"group": grouped(groups[""][0].names, sides)} | groups
    positions = {name: position for position, name in enumerate(table.columns[2:])}
    about = heatmap_layout(groups) | {
        "heatmaps": {picked.of: heatmap_data(table, positions, _DECIMALS)} if len(table) else {},
        "contrasts": records(selected[["experiment", "contrast"]]),
    }
    chart = partial(activity_heatmap, comparison=table, groups=next(iter(groups.values())))
    is_drawn = len(table) and len(selected) <= _MOST_DRAWN_CONTRASTS
    return {
        "about": about,
        "groupings": list(groups),
        "total": len(selected),
        "lists": full_names[selected["statistic"] == LISTED].tolist(),
        "chart": chart_svg(chart, "heatmap", "Heatmap of the strongest rows") if is_drawn else "",
    }


@routes.get("/consensus")
def consensus(request: Request, site: CurrentSite, picked: Annotated[ToTest, Query()]) -> Response:
    graph = site.graph
    units = [key.removeprefix(META) for key in graph.contrasts().columns if key.startswith(META)]
    form: dict[str, Any] = {"picked": picked, "choices": _evidence(graph), "units": units}
    with refusal_in_form() as refused:
        form |= site.computed(repr(picked), "Testing the groups", partial(_tested, graph, picked))
    return render(request, "consensus.html", refused.status, problem=refused.message, **form)


def _tested(graph: Graph, picked: ToTest) -> dict[str, Any]:
    of_genes = picked.of == "genes"
    table: pd.DataFrame = questions.consensus(
        graph,
        picked.a or picked.b,
        picked.filter,
        against_contrasts=picked.b if picked.a else (),
        of=picked.of,
        unit=picked.unit or None,
        evidence=() if of_genes else picked.names,
    )
    chart = partial(charts.consensus, features=records(table), genes=of_genes)
    return {
        "tested": int(table["q_value"].notna().sum()),
        "significant": int((table["q_value"] <= SIGNIFICANT).sum()),
        "level": SIGNIFICANT,
        "table": table.assign(kind="gene" if of_genes else "set"),
        "chart": chart_svg(chart, "consensus", "Consensus of the strongest rows"),
    }


def _evidence(graph: Graph) -> list[str]:
    sources = graph.sources()
    sets = sources.loc[sources["kind"].isin(["sets", "network"]), "name"].tolist()
    return ["go:bp", "go:mf", "go:cc"] * ("annotations" in set(sources["kind"])) + sets
