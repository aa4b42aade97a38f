"""The page of a term, a substrate, a gene set or a regulon."""

import re
from functools import partial
from typing import Annotated, Any

import pandas as pd
from fastapi import APIRouter, Query, Request, Response

from annograph.api.graph import Graph
from annograph.core.tables import records
from annograph.plot.tables import genes_of
from annograph.report.figures.genes import running_score
from annograph.report.html.svg import chart_svg
from annograph.web import questions
from annograph.web.hits import Hit, choice_among, exact_hits
from annograph.web.limits import limited_query
from annograph.web.rendering import render
from annograph.web.site import CurrentSite

routes = APIRouter()
_KINDS = ("term", "set", "regulator", "substrate")


@routes.get("/set")
def evidence(
    request: Request,
    site: CurrentSite,
    id: str = "",  # noqa: A002
    name: str = "",
    source: str = "",
    contrast: str = "",
    c: Annotated[float, Query(ge=0, le=1)] = 0.2,
) -> Response:
    """Show the evidence with this id or name and, for a `contrast`, its genes' values there."""
    graph, key = site.graph, id
    if not key:
        if len(hits := _named(graph, name, source)) != 1:
            return choice_among(request, name, hits)
        key, source = hits[0]["id"], hits[0]["source"]
    found = records(limited_query(graph, "evidence_details", {"id": key, "source": source or None}))
    if len(found) > 1 and found[0]["kind"] == "set":
        return choice_among(request, key, exact_hits(graph, key, _KINDS))
    # This refuses an unknown id.
    scores = graph.active_in(key, source=source or None)
    own, ancestors = found[0], None
    if own["kind"] == "term":
        genes = limited_query(graph, "term_genes", {"term": key})
        ancestors = limited_query(graph, "ancestors", {"term": key, "c": c}).iloc[1:]
    else:
        genes = limited_query(graph, "evidence_genes", {"evidence": key})
        genes = genes[genes["evidence"] == own["name"]]
        genes = genes[genes["source"] == own["source"]] if own["kind"] == "set" else genes
    return render(
        request,
        "evidence.html",
        evidence={key: value if pd.notna(value) else "" for key, value in own.items()},
        genes=genes.drop_duplicates("id"),
        ancestors=ancestors,
        c=c,
        scores=scores,
        contrast=contrast,
        **_in_contrast(graph, genes.filter(["id", "weight"]), contrast) if contrast else {},
    )


@routes.get("/genes")
def genes_of_row(
    request: Request,
    site: CurrentSite,
    gene: Annotated[list[str], Query()],
    label: str = "",
    contrast: str = "",
) -> Response:
    """Show genes that are no stored set, as those that a heatmap pools from a label's modules."""
    genes = pd.DataFrame({"symbol": gene})
    values = _in_contrast(site.graph, genes, contrast) if contrast else {}
    return render(request, "genes.html", label=label, genes=genes, contrast=contrast, **values)


def _named(graph: Graph, name: str, source: str) -> list[Hit]:
    """Find evidence by its whole name. `compare` tells namesakes apart by a source or an id."""
    bare = re.fullmatch(r"(.*) \((.*)\)", name)
    for text, mark in [(name, source), *([bare.groups()] if bare else [])]:
        if hits := exact_hits(graph, text, _KINDS):
            hits = [hit for hit in hits if mark and mark in (hit["source"], hit["id"])] or hits
            return [hit for hit in hits if hit["name"] == text] or hits
    return []


def _in_contrast(graph: Graph, genes: pd.DataFrame, contrast: str) -> dict[str, Any]:
    """Give the values of genes, which are named in the first column by `id` or by `symbol`."""
    ranking, members = questions.rankings(graph, contrast), genes.drop_duplicates(genes.columns[0])
    values = ranking.rename(columns={"gene_id": "id"}).merge(members)
    # Members with a negative weight move the other way, and would cancel the others.
    rising = values[~(values["weight"] < 0)] if "weight" in values else values
    chart = partial(running_score, genes=genes_of(ranking, None), members=rising["symbol"])
    return {
        "values": values.sort_values("value", key=abs, ascending=False),
        "caption": "Without the genes of negative weight." * (len(rising) < len(values)),
        "chart": chart_svg(chart, "running", "Where the set's genes lie in the ranking"),
    }
