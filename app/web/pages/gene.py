"""The page of a gene."""

import pandas as pd
from fastapi import APIRouter, Request, Response

from annograph.core.errors import InputError
from annograph.core.results import LISTED, META
from annograph.core.tables import records
from annograph.report.contrasts import shown_statistic
from annograph.web.hits import choice_among, exact_hits
from annograph.web.limits import limited_query
from annograph.web.pictures import neighbourhood
from annograph.web.rendering import render
from annograph.web.site import CurrentSite

routes = APIRouter()


@routes.get("/gene")
def gene(request: Request, site: CurrentSite, name: str, taxon: str = "") -> Response:
    graph = site.graph
    try:
        facts = graph.gene(name, taxon)
    except InputError:
        if not (genes := exact_hits(graph, name, ["gene"])):
            raise
        return choice_among(request, name, genes)
    own = records(facts.head(1))[0]
    arguments = {"gene": own["gene_id"], "taxon": own["taxon"]}
    neighbours = limited_query(graph, "neighborhood", arguments)
    kinds = {kind: facts[facts["kind"] == kind] for kind in ("xref", "alias", "ortholog")}
    evidence = facts[facts["kind"].isin(["term", "set", "substrate", "partner"])]
    return render(
        request,
        "gene.html",
        gene=own,
        identifiers=[own["gene_id"], *kinds["xref"]["id"]],
        aliases=kinds["alias"]["name"].tolist(),
        orthologs=records(kinds["ortholog"].drop_duplicates("id")),
        values=_values(facts[facts["kind"] == "contrast"], graph.contrasts()),
        modules=limited_query(graph, "gene_modules", arguments),
        regulators=limited_query(graph, "gene_regulators", arguments),
        evidence=evidence[["kind", "name", "id", "namespace", "codes", "source"]],
        neighbours=neighbours,
        picture=neighbourhood(neighbours),
    )


def _values(measured: pd.DataFrame, contrasts: pd.DataFrame) -> pd.DataFrame:
    """Order the measurements by their rank, which compares across statistics."""
    columns = ["symbol", "taxon", "experiment", "contrast", "direction", "rank", "measured"]
    table = measured[[*columns, "value", "statistic", "effect", "padj"]]
    # A list's genes have the value 1, though it may be a list of genes that went down.
    is_listed = (table["statistic"] == LISTED) & (table["value"] > 0)
    table["direction"] = table["direction"].mask(is_listed, LISTED)
    table["rank"] = table["rank"].mask(table["statistic"] == LISTED)
    table = table.sort_values(["rank", "value"], ascending=[True, False])
    table["statistic"] = [shown_statistic(row) for row in records(table[["contrast", "statistic"]])]
    return table.merge(contrasts.filter(regex=f"^(experiment$|contrast$|{META})"), how="left")
