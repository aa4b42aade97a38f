"""Pages from templates. They use the report's style sheet, tables, pictures and heatmaps."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import pandas as pd
from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment

from annograph.core.errors import InputError
from annograph.core.organisms import organism_name
from annograph.report.cells import json_rows
from annograph.report.html.environment import asset, environment
from annograph.report.html.tables import GLOSSARY
from annograph.web.addresses import address, column_links, page_of
from annograph.web.limits import BusyError, within_limits
from annograph.web.messages import messages

_SHARED_SCRIPTS = ("elements", "pictures", "keyboard", "filters", "tables", "heatmaps", "saving")
_OWN_SCRIPTS = ("links", "suggestions", "picking", "forms", "progress", "site")


def render(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    page = _templates().get_template(template)
    shared = {"options": request.app.state.site.options, "notes": messages().texts}
    return HTMLResponse(page.render(shared, request=request, **context), status)


@dataclass
class Refusal:
    message: str = ""
    status: int = 200


@contextmanager
def refusal_in_form() -> Iterator[Refusal]:
    """Catch a refusal, so that the page can show it beside the form in which it can be mended."""
    refusal = Refusal()
    try:
        yield refusal
    except BusyError:
        raise
    except InputError as error:
        refusal.message, refusal.status = str(error), 400


def table_data(
    table: pd.DataFrame,
    shown: Sequence[str] | None = None,
    links: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Give the page's script a table. The columns that are not `shown` can still be in links.

    Columns of metadata are always shown, after the others. `organism` names the `taxon`.
    """
    if shown and "organism" in shown:
        table = table.assign(organism=table["taxon"].map(organism_name, na_action="ignore"))
    names = [str(name) for name in within_limits(table).columns]
    meta = [name for name in names if name.startswith("meta_")]
    return {
        "columns": names,
        "shown": names if shown is None else [*shown, *meta],
        "rows": json_rows(table),
        "links": column_links(names) | dict(links or {}),
    }


@cache
def assets() -> dict[str, str]:
    """Return the style sheet and the script, by their file names."""
    own = files("annograph.web") / "templates"
    scripts = [asset(f"{name}.js") for name in _SHARED_SCRIPTS]
    scripts += [(own / f"{name}.js").read_text("utf-8") for name in _OWN_SCRIPTS]
    style = asset("report.css") + (own / "site.css").read_text("utf-8")
    return {"site.css": style, "site.js": "\n".join(scripts)}


@cache
def _templates() -> Environment:
    templates = environment("annograph.web")
    templates.filters["organism"] = organism_name
    templates.globals.update(
        address=address,
        page_of=page_of,
        table_data=table_data,
        GLOSSARY=GLOSSARY,
        ASSETS=hashlib.sha256("".join(assets().values()).encode()).hexdigest()[:12],
    )
    return templates
