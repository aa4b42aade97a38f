"""The site as an ASGI application: its routes, and its answers when something goes wrong."""

from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from annograph.core.errors import AnnographError, CancelledError, StoreError, UnknownNameError
from annograph.web.access import Access, Token
from annograph.web.jobs import PendingError
from annograph.web.json_api import api_routes
from annograph.web.limits import MAX_UPLOAD, MEGABYTE, BusyError
from annograph.web.messages import collecting_messages
from annograph.web.pages import (
    evidence,
    experiment,
    gene,
    groups,
    progress,
    queries,
    reports,
    search,
    upload,
)
from annograph.web.rendering import assets, render
from annograph.web.site import Site
from annograph.web.turns import Turns

_STATUSES: dict[type[Exception], int] = {
    UnknownNameError: 404,
    CancelledError: 409,
    BusyError: 429,
    StoreError: 503,
}
_TITLES = {404: "Not found", 409: "Cancelled", 429: "The site is busy", 503: "No database"}
_TOO_LARGE = (
    f"the upload is larger than {MAX_UPLOAD // MEGABYTE} MB, which is the site's limit. "
    "Compress it with gzip, or add it with `annograph add`."
)


def routes_of(site: Site) -> FastAPI:
    """Make the application without its access control."""
    app = FastAPI(
        title="annograph",
        version=version("annograph"),
        description="A lab's experiments and their findings. Send `Authorization: Bearer TOKEN`.",
        dependencies=[Depends(own, scope="function") for own in (collecting_messages, Turns())],
        # The interactive descriptions would load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=MAX_UPLOAD,
        form_limits={"max_part_size": MAX_UPLOAD, "max_files": 3},
    )
    app.state.site = site
    app.include_router(api_routes(site))
    pages = [search, gene, evidence, experiment, groups, reports, upload, queries, progress]
    for routes in (*(page.routes for page in pages), _asset_routes):
        app.include_router(routes, include_in_schema=False)
    for kind in (AnnographError, HTTPException, RequestValidationError, PendingError):
        app.add_exception_handler(kind, _failure)
    return app


def application(site: Site, token: Token) -> ASGIApp:
    app = routes_of(site)

    async def refusing_large_uploads(scope: Scope, receive: Receive, send: Send) -> None:
        # The framework's own refusal, which also covers a body of unstated size, names no limit.
        request = Request({**scope, "app": app}) if scope["type"] == "http" else None
        if request and int(request.headers.get("content-length", 0)) > MAX_UPLOAD:
            return await _failure(request, HTTPException(413, _TOO_LARGE))(scope, receive, send)
        return await app(scope, receive, send)

    options = site.options
    return Access(refusing_large_uploads, token, [*options.allowed_host, options.host])


_asset_routes = APIRouter()


@_asset_routes.get("/site.css")
@_asset_routes.get("/site.js")
async def _asset(request: Request) -> Response:
    name = request.url.path.lstrip("/")
    kind = "text/css" if name.endswith("css") else "text/javascript"
    # Pages ask for it with a checksum of its content.
    return Response(assets()[name], 200, {"cache-control": "private, max-age=604800"}, kind)


def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, PendingError):
        return render(request, "progress.html", 202, job=error.job)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        status, message = 422, f"“{problem['loc'][:2][-1]}”: {problem['msg']}."
    else:
        status, message = (
            next((n for k, n in _STATUSES.items() if isinstance(error, k)), 400),
            str(error),
        )
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": message}, status)
    title = _TITLES.get(status, "That did not work")
    return render(request, "failure.html", status, title=title, message=message, code=status)
