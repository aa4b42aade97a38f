"""The first page, and the search."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from annograph.core.tables import records
from annograph.web.addresses import page_of
from annograph.web.hits import MOST_HITS, choice_among
from annograph.web.rendering import render
from annograph.web.site import CurrentSite

routes = APIRouter()
SUGGESTIONS = 10


@routes.get("/")
def home(request: Request, site: CurrentSite) -> Response:
    experiments = site.graph.experiments().sort_values("added_at", ascending=False)
    experiments = experiments.rename(columns={"name": "experiment"})
    experiments["added"] = experiments["added_at"].astype("str").str[:10]
    return render(request, "home.html", experiments=experiments, sources=site.graph.sources())


@routes.get("/search")
def search(request: Request, site: CurrentSite, q: str = "", every: bool = False) -> Response:
    """Open the one thing that has this very name, or else list the matches."""
    hits = records(site.graph.search(q, top=MOST_HITS))
    if len(exact := [hit for hit in hits if hit["exact"]]) == 1 and not every:
        return RedirectResponse(page_of(exact[0]["kind"], exact[0]["id"], exact[0]["source"]), 303)
    return choice_among(request, q, hits)


@routes.get("/suggestions")
def suggestions(request: Request, site: CurrentSite, q: str = "") -> Response:
    hits = records(site.graph.search(q, top=SUGGESTIONS))
    return render(request, "suggestions.html", text=q, hits=hits)


@routes.get("/open")
async def open_row(id: str, kind: str = "", source: str = "") -> Response:  # noqa: A002
    """Lead from a row of a table to the page for its kind."""
    return RedirectResponse(page_of(kind, id, source), 303)
