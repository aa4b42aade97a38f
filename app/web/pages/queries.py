"""The library's queries as forms, and free Cypher."""

from typing import Any

import pandas as pd
from fastapi import APIRouter, Request, Response
from pydantic import TypeAdapter, ValidationError

from annograph.core.errors import InputError, unknown_name
from annograph.queries.catalog import NamedQuery, library
from annograph.web.limits import limited_query
from annograph.web.parameters import query_parameter
from annograph.web.pictures import neighbourhood, paths, without_vectors
from annograph.web.rendering import refusal_in_form, render
from annograph.web.site import CurrentSite

routes = APIRouter()


@routes.get("/queries")
def queries(request: Request) -> Response:
    return render(request, "queries.html", queries=library().values())


@routes.get("/queries/{name}")
def query(request: Request, site: CurrentSite, name: str) -> Response:
    """Show a query's form and text, and its result once the form has what it needs."""
    if name not in library():
        raise unknown_name("query", name, library())
    named, graph = library()[name], site.graph
    typed = {key: request.query_params.get(key, "").strip() for key in named.parameters}
    table, values = None, {}
    with refusal_in_form() as refused:
        if all(typed[key] for key in named.parameters if key not in named.defaults):
            given = {key: _converted(named, key, text) for key, text in typed.items() if text}
            table, values = limited_query(graph, name, given), given
    return render(
        request,
        "query.html",
        refused.status,
        query=named,
        typed=typed,
        text=graph.query_text(name, values),
        problem=refused.message,
        table=table,
        picture=table is not None and "via" in table and neighbourhood(table),
    )


def _converted(query: NamedQuery, name: str, text: str) -> Any:
    is_list = isinstance(query.defaults.get(name), list)
    given = [item.strip() for item in text.split(";")] if is_list else text
    try:
        return TypeAdapter(query_parameter(query, name).annotation).validate_python(given)
    except ValidationError as error:
        raise InputError(f"{name} cannot be {text!r}. {error.errors()[0]['msg']}.") from None


@routes.get("/cypher")
def cypher(request: Request, site: CurrentSite, query: str = "") -> Response:
    site.require_cypher()
    table: pd.DataFrame | None = None
    with refusal_in_form() as refused:
        if query.strip():
            # The lab's own nodes change without annograph's knowing, so a result has no state.
            job = site.jobs.start(
                ("cypher", query),
                "Running the query",
                None,
                lambda: limited_query(site.graph, query, {}),
            )
            table = job.result()
    return render(
        request,
        "cypher.html",
        refused.status,
        query=query,
        problem=refused.message,
        table=None if table is None else table.map(without_vectors),
        picture=table is not None and paths(table),
    )
