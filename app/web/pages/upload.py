"""From a dropped table or a pasted list to its report and, if the user says so, into the graph."""

import io
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import wait
from contextlib import ExitStack
from functools import partial
from typing import Annotated, Any, Literal, get_args, get_origin

from fastapi import APIRouter, Form, Query, Request, Response, UploadFile
from fastapi.responses import RedirectResponse

from annograph.core.errors import AnnographError, InputError
from annograph.core.option_base import several
from annograph.core.results import META, Outcome
from annograph.web.addresses import address
from annograph.web.limits import MAX_UPLOAD
from annograph.web.messages import messages
from annograph.web.pages.reports import as_file, as_page, written
from annograph.web.rendering import refusal_in_form, render
from annograph.web.site import CurrentSite, Site
from annograph.web.uploads import READING, Reading, Upload

routes = APIRouter(prefix="/uploads")
Options = Annotated[Reading, Query()]
Text = Annotated[str, Form()]
_PLACEHOLDER = re.compile(r"(NAME|OLD|COLUMN|LEVEL|VALUE|CHAR|N)(=|$)")
_CUMULATIVE = ("missing", "pool", "merge")
"""Advice on these options adds to the values that were given."""


@routes.get("")
def form(request: Request) -> Response:
    return render(request, "upload.html", most_bytes=MAX_UPLOAD)


@routes.post("")
def receive(
    site: CurrentSite,
    reading: Options,
    table: UploadFile | None = None,
    background_file: UploadFile | None = None,
    samples: UploadFile | None = None,
    pasted: Text = "",
    pasted_background: Text = "",
    pasted_samples: Text = "",
    earlier: Text = "",
) -> Response:
    """Keep the files. Those that are not sent again are taken from an `earlier` upload."""
    texts = {
        "table": ("pasted.txt", pasted),
        "background": ("background.txt", pasted_background),
        "samples": ("samples.txt", pasted_samples),
    }
    sent = {"table": table, "background": background_file, "samples": samples}
    if table and table.filename and pasted.strip():
        raise InputError("both a file and a pasted list were sent. Go back, and give one.")
    with ExitStack() as stack:
        paths = site.uploads.find(earlier).paths if earlier else {}
        files: dict[str, Any] = {
            r: (p.name, stack.enter_context(p.open("rb"))) for r, p in paths.items()
        }
        files |= {
            r: (n, io.BytesIO(text.encode())) for r, (n, text) in texts.items() if text.strip()
        }
        files |= {
            role: (own.filename, own.file) for role, own in sent.items() if own and own.filename
        }
        if "table" not in files:
            raise InputError("nothing was sent. Go back, and choose a file or paste a list.")
        upload = site.uploads.add(files)
    if "background" in files:
        reading.background = None
    return RedirectResponse(_address(upload, reading), 303)


@routes.get("/{key}")
def preview(request: Request, site: CurrentSite, key: str, reading: Options) -> Response:
    """Show how the table is read, or else what `add` would ask."""
    upload, outcome = site.uploads.find(key), None
    with refusal_in_form() as refused:
        outcome = _read(site, upload, reading)
    stored = list(site.graph.contrasts().columns) if site.options.write else []
    return render(
        request,
        "reading.html",
        upload=upload,
        outcome=outcome,
        question=list(_with_answers(refused.message, upload, reading)),
        mentioned=messages().syntax.mentioned,
        fields=_fields(reading),
        given=reading.model_dump(exclude_defaults=True),
        meta_keys=[name.removeprefix(META) for name in stored if name.startswith(META)],
        most_bytes=MAX_UPLOAD,
    )


def _read(site: Site, upload: Upload, reading: Reading) -> Outcome:
    work = partial(upload.pass_to, site.graph.add, reading, dry_run=True)
    return site.computed(_address(upload, reading), "Reading the table", work)


def _with_answers(text: str, upload: Upload, reading: Reading) -> Iterator[tuple[str, str]]:
    """Cut a message into parts, each with the address at which its advice is followed, if any."""
    links = {}
    for words, values in messages().syntax.offered.items():
        if "draft_samples" in values:
            links[words] = _address(upload, reading, "/draft")
        elif _is_answer(values):
            kept = {
                k: [*getattr(reading, k), *several(values[k])] for k in _CUMULATIVE if k in values
            }
            links[words] = _address(upload, reading, changes={**values, **kept})
    pattern = "|".join(map(re.escape, links)) or "$^"
    for part in filter(None, re.split(f"({pattern})", text)):
        yield part, links.get(part, "")


def _is_answer(values: Mapping[str, object]) -> bool:
    """Tell whether advice gives options of the site real values, and no placeholder."""
    return all(
        value == "genome"
        if name == "background"
        else name in READING and not any(map(_PLACEHOLDER.match, several(value)))
        for name, value in values.items()
    )


def _fields(reading: Reading) -> list[dict[str, Any]]:
    described = []
    for name, field in READING.items():
        kinds = [field.type, *get_args(field.type)]
        choices = [value for k in kinds if get_origin(k) is Literal for value in get_args(k)]
        described.append(
            {
                "name": name,
                "about": field.metadata["description"],
                "value": getattr(reading, name),
                "is_flag": field.type is bool,
                "is_repeated": field.default == (),
                "choices": choices,
            }
        )
    return described


def _address(
    upload: Upload, reading: Reading, page: str = "", changes: Mapping[str, object] | None = None
) -> str:
    # A header in row 0 is a value too, so all are turned into text.
    given = reading.model_dump(exclude_defaults=True) | dict(changes or {})
    return address(f"/uploads/{upload.id}{page}", **{k: several(v) for k, v in given.items()})


@routes.get("/{key}/draft")
def draft(site: CurrentSite, key: str, reading: Options) -> Response:
    """Give a sample sheet for the matrix, to check and to send back."""
    upload = site.uploads.find(key)
    sheet = site.computed(
        _address(upload, reading, "/draft"),
        "Drafting a sample sheet",
        lambda: written(
            lambda out: upload.pass_to(site.graph.add, reading, draft_samples=out), "csv"
        ),
    )
    return as_file(sheet, "samples", "csv")


@routes.get("/{key}/report")
def report(request: Request, site: CurrentSite, key: str, reading: Options) -> Response:
    upload = site.uploads.find(key)
    page = _report(site, upload, reading, similar=True)
    links = {"back": _address(upload, reading), "file": _address(upload, reading, "/file")}
    return as_page(request, page, unstored=True, **links)


@routes.get("/{key}/file")
def report_file(site: CurrentSite, key: str, reading: Options) -> Response:
    """A file gets sent around, so it does not name the lab's other experiments."""
    upload = site.uploads.find(key)
    return as_file(_report(site, upload, reading, similar=False), upload.paths["table"].stem)


def _report(site: Site, upload: Upload, reading: Reading, *, similar: bool) -> bytes:
    return site.computed(
        (_address(upload, reading), similar),
        f"Analysing {upload.paths['table'].name}",
        lambda: written(
            lambda out: upload.pass_to(site.graph.run, reading, out=out, similar=similar)
        ),
    )


@routes.post("/{key}/store")
def store(
    site: CurrentSite,
    key: str,
    reading: Options,
    experiment: Text,
    meta_key: Annotated[list[str], Form()] = [],  # noqa: B006
    meta_value: Annotated[list[str], Form()] = [],  # noqa: B006
) -> Response:
    """Add the table and run the analyses, which the page then waits for."""
    site.require_write()
    upload, name = site.uploads.find(key), experiment.strip()
    if not name:
        raise InputError("the experiment needs a name. Go back, and give one.")
    if _is_stored(site, name):
        raise InputError(
            f"an experiment named {name} is stored already. Go back, and choose another name."
        )
    pairs = zip(map(str.strip, meta_key), map(str.strip, meta_value), strict=False)
    reading.meta += [f"{key}={value}" for key, value in pairs if key or value]

    def work() -> None:
        with site.open_for_writing() as graph:
            written(lambda out: upload.pass_to(graph.run, reading, out=out, name=name))

    job = site.jobs.start(object(), f"Storing {name}", "", work)
    return RedirectResponse(address(f"/uploads/{key}/stored", job=job.id, name=name), 303)


@routes.get("/{key}/stored")
def stored(request: Request, site: CurrentSite, job: str, name: str) -> Response:
    """Wait until the table is stored and analysed, and go on to its page."""
    storing, page = site.jobs.find(job), address("/experiment", name=name)
    try:
        storing.result()
    except AnnographError as error:
        # A job that was cancelled may still be committing the table.
        wait([storing.future])
        if not _is_stored(site, name):
            raise
        return render(request, "half_analysed.html", name=name, page=page, reason=str(error))
    return RedirectResponse(page, 303)


def _is_stored(site: Site, name: str) -> bool:
    return name in set(site.graph.experiments()["name"])
