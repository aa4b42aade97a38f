"""The routes under /api, which give tables as JSON lists of rows."""

import inspect
import json
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Annotated, Any, get_args

import pandas as pd
from fastapi import APIRouter, Depends, Path, Query, Request, Response, UploadFile
from fastapi.security import HTTPBearer

from annograph.core.errors import InputError, unknown_name
from annograph.queries.catalog import library
from annograph.report.cells import json_records
from annograph.web.limits import within_limits
from annograph.web.messages import messages
from annograph.web.parameters import with_parameters
from annograph.web.questions import Question, questions
from annograph.web.site import CurrentSite, Site
from annograph.web.uploads import Reading, Upload

NOTES_HEADER = "Annograph-Notes"
_MOST_NOTE_CHARACTERS = 600
_TABLE: dict[int | str, dict[str, Any]] = {
    200: {
        "description": f"The rows. The header {NOTES_HEADER} has any messages, as a JSON list.",
        "content": {"application/json": {"schema": {"type": "array", "items": {"type": "object"}}}},
    },
    "4XX": {"description": "The request was refused. `detail` says why."},
}


def api_routes(site: Site) -> APIRouter:
    # `Access` has checked the token. This only declares it in the OpenAPI description.
    routes = APIRouter(prefix="/api", dependencies=[Depends(HTTPBearer(auto_error=False))])
    for question in questions(site.graph, free_cypher=site.options.cypher):
        routes.add_api_route(
            question.path,
            _endpoint(site, question),
            name=question.name,
            operation_id=question.name,
            description=question.description,
            responses=_TABLE,
        )
    if not site.options.cypher:
        routes.get("/cypher", include_in_schema=False)(site.require_cypher)
    routes.get("/queries", responses=_TABLE)(queries)
    routes.get("/queries/{name}", responses=_TABLE)(other_query)
    routes.post("/analyses", dependencies=[Depends(_only_files)])(analyse)
    routes.post("/experiments", status_code=201, dependencies=[Depends(_only_files)])(add)
    return routes


def _endpoint(site: Site, question: Question) -> Callable[..., Response]:
    def answer(request: Request, **values: Any) -> Response:
        question.refuse_unknown(request.query_params)
        with site.jobs.slot() if question.is_long else nullcontext():
            return _response(_rows(question.answer(**values)))

    def located(own: inspect.Parameter) -> inspect.Parameter:
        kind, *marks = get_args(own.annotation)
        (about,), limits = (
            [m for m in marks if m.description],
            [m for m in marks if not m.description],
        )
        place = Path if f"{{{own.name}:" in question.path else Query
        return own.replace(
            annotation=Annotated[kind, *limits, place(description=about.description)]
        )

    request = inspect.Parameter("request", inspect.Parameter.KEYWORD_ONLY, annotation=Request)
    return with_parameters(answer, [request, *map(located, question.parameters)])


def _rows(table: pd.DataFrame) -> list[dict[str, Any]]:
    return json_records(within_limits(table))


def _response(content: object, status: int = 200) -> Response:
    notes = json.dumps([text[:_MOST_NOTE_CHARACTERS] for text in messages().texts[:4]])
    return Response(json.dumps(content), status, {NOTES_HEADER: notes}, "application/json")


def queries(site: CurrentSite) -> Response:
    """List the library of named queries."""
    return _response(_rows(site.graph.queries()))


def other_query(name: str) -> Response:
    """Run a query of the library. Each is described under its own path, with its parameters."""
    raise unknown_name("query", name, library())


async def _only_files(request: Request) -> None:
    for name in (await request.form()).keys() - {"table", "background_file", "samples"}:
        raise InputError(f"the form has only files. Give {name} in the query string.")


def _received(
    site: CurrentSite,
    table: UploadFile,
    background_file: UploadFile | None = None,
    samples: UploadFile | None = None,
) -> Iterator[Upload]:
    """Keep a request's files while it lasts, and count it as a running analysis."""
    files = {"table": table, "background": background_file, "samples": samples}
    with site.jobs.slot():
        upload = Upload({role: (f.filename or "", f.file) for role, f in files.items() if f})
        try:
            yield upload
        finally:
            upload.delete()


Received = Annotated[Upload, Depends(_received, scope="function")]


def analyse(site: CurrentSite, reading: Annotated[Reading, Query()], upload: Received) -> Response:
    """Analyse a table, and store nothing. Give each method's rows, and `similar` by contrast.

    A list needs a `background_file`, or `background=genome`.
    """
    found = upload.pass_to(site.graph.analyse, reading)
    similar = {name: _rows(own) for name, own in (found.similar or {}).items()}
    results = {name: _rows(own) for name, own in found.results.items()}
    return _response({"notes": messages().texts, **results, "similar": similar})


def add(site: CurrentSite, reading: Annotated[Reading, Query()], upload: Received) -> Response:
    """Store a table as an experiment. This needs a site that was started with --write."""
    site.require_write()
    with site.open_for_writing() as graph:
        return _response(vars(upload.pass_to(graph.add, reading)), 201)
