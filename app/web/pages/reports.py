"""The report, as a page of the site and as a file to keep."""

import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse

from annograph.core.errors import InputError
from annograph.web.addresses import address
from annograph.web.limits import MAX_REPORTED_CONTRASTS
from annograph.web.rendering import render
from annograph.web.site import CurrentSite

routes = APIRouter()


@routes.get("/report")
def report(
    request: Request, site: CurrentSite, select: Annotated[list[str], Query()], file: bool = False
) -> Response:
    """Show the report on some contrasts. What they lack is analysed in memory."""
    graph = site.graph
    if (size := len(graph.contrasts(*select))) > MAX_REPORTED_CONTRASTS:
        raise InputError(
            f"a report on the site has at most {MAX_REPORTED_CONTRASTS} contrasts, and these are "
            f"{size:,}. Open them one at a time, or compare them."
        )
    runs = graph.runs(*select)
    page = site.computed(
        ("report", *select),
        "Writing the report",
        lambda: written(lambda out: graph.report(*select, out=out, analyse=True)),
        state=" ".join(runs.loc[runs["current"].astype(bool), "id"]),
    )
    if file:
        return as_file(page, select[0])
    experiment, _, contrast = select[0].partition("/")
    back = address("/experiment", name=experiment, contrast=contrast)
    return as_page(request, page, back=back, file=address("/report", select=select, file=1))


def written(write: Callable[[Path], object], extension: str = "html") -> bytes:
    with TemporaryDirectory(prefix="annograph-report-") as folder:
        write(out := Path(folder, f"file.{extension}"))
        return out.read_bytes()


def as_page(request: Request, report: bytes, **links: Any) -> Response:
    """Put the site's bar into a report, whose script then links names to the site's pages."""
    bar = bytes(render(request, "report_bar.html", **links).body)
    # The report has its own policy, in which its script is allowed by a checksum.
    policy = {"content-security-policy": "frame-ancestors 'none'"}
    return HTMLResponse(report.replace(b"<header>", bar + b"<header>", 1), headers=policy)


def as_file(content: bytes, name: str, extension: str = "html") -> Response:
    name = re.sub(r"[^A-Za-z0-9_.-]+", "_", name)[:80]
    headers = {"content-disposition": f'attachment; filename="{name}.{extension}"'}
    return Response(content, headers=headers, media_type=f"text/{extension}")
