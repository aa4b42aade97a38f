"""Downloading an organism's public knowledge into the user's cache."""

import hashlib
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from pydantic import BaseModel

from annograph.core.errors import InputError, unknown_name
from annograph.core.files import replacing
from annograph.core.monitor import inform, parameter
from annograph.core.organisms import ORGANISMS, Organism, find_organism
from annograph.core.settings import cache_folder
from annograph.core.text import listing
from annograph.loader.fetch import providers, uniprot
from annograph.loader.fetch.providers import Remote
from annograph.loader.fetch.transfer import address, receive, request
from annograph.loader.knowledge.registry import FILE_FORMATS
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import MAX_STREAMED_BYTES

DEFAULT_SOURCES = ("go", "names", "substrates")
SOURCES = (*DEFAULT_SOURCES, "string", "reactome")


class Download(NamedTuple):
    """A complete, verified file that is ready to load."""

    path: Path
    name: str
    """The source's name, which stays the same from one release to the next."""
    taxon: str | None
    release: str | None
    format: str
    sha256: str


class _Receipt(BaseModel):
    """The record of a download, saved beside the file."""

    url: str
    release: str | None
    sha256: str
    conditions: dict[str, str]
    """The headers of a conditional request, which asks whether the file has changed."""


def download(
    organism: str,
    sources: Sequence[str] = (),
    release: str | None = None,
    folder: Path | None = None,
    on_failure: Callable[[str, InputError], None] | None = None,
) -> list[Download]:
    """Download each source's files to the cache, and copy them to `folder` if it is given.

    An item of `sources` may list several, with commas. `release` is the date of a GO release.
    With `on_failure`, a source other than GO that cannot be downloaded is passed to it, and left
    out.
    """
    known = find_organism(organism)
    if known is None:
        mistake = unknown_name("organism to fetch", organism, (one.name for one in ORGANISMS))
        raise InputError(f"{mistake} For another organism, load its own gene-term table.")
    downloads = []
    for source, remotes in _remotes(known, sources, release).items():
        try:
            downloads += _download_all(remotes, known, folder)
        except InputError as error:
            if on_failure is None or source == "go":
                raise
            on_failure(source, error)
    return downloads


def _download_all(remotes: list[Remote], organism: Organism, folder: Path | None) -> list[Download]:
    try:
        return [_download(remote, organism, folder) for remote in remotes]
    except OSError as error:
        raise InputError(
            f"a download cannot be saved in {error.filename or folder or cache_folder()}: "
            f"{error.strerror or error}. Make room, or choose another folder with "
            f"{parameter('download_only')} or ANNOGRAPH_CACHE."
        ) from None


def _remotes(
    organism: Organism, sources: Sequence[str], release: str | None
) -> dict[str, list[Remote]]:
    wanted = set(" ".join(sources).replace(",", " ").lower().split() or DEFAULT_SOURCES)
    if unknown := sorted(wanted - set(SOURCES)):
        raise unknown_name("source to fetch", unknown[0], SOURCES)
    if release and "go" not in wanted:
        raise InputError(
            f"{parameter('release')} is a date of GO's, and {listing(sorted(wanted))} can only be "
            f"fetched as they are now. Leave it out, or add go to {parameter('sources')}."
        )
    others = {
        "names": providers.name_files,
        "substrates": providers.substrate_files,
        "reactome": providers.reactome_files,
        "string": providers.string_files,
    }
    remotes = {"go": providers.go_files(organism, release)} if "go" in wanted else {}
    return remotes | {name: find(organism) for name, find in others.items() if name in wanted}


def _download(remote: Remote, organism: Organism, folder: Path | None) -> Download:
    key = hashlib.sha256(address(remote.url).encode()).hexdigest()[:12]
    path = cache_folder() / "knowledge" / f"{remote.name}-{key}" / (remote.name + remote.suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(".lock")):
        receipt = _refresh(remote, path)
        if folder is not None:
            path = _copy(path, receipt, Path(folder).expanduser())
    taxon = None if remote.format == "obo" else organism.taxon
    return Download(path, remote.name, taxon, receipt.release, remote.format, receipt.sha256)


def _refresh(remote: Remote, path: Path) -> _Receipt:
    """Update the cached file at `path`. One from a fixed release is used without a request."""
    cached = _cached(path)
    if cached and remote.release:
        return cached
    starting = f"Downloading {remote.name} from {remote.url.split('/')[2]}."
    if remote.format == "uniprot":
        if cached and cached.release and cached.release == uniprot.current_release(remote.url):
            return cached
        inform(starting)
        with replacing(path) as draft:
            headers = uniprot.receive_pages(remote.url, draft, remote.name)
            checksum = _verify(draft, remote)
    else:
        with request(remote.url, cached.conditions if cached else None) as response:
            if cached and response.status_code == 304:
                return cached
            inform(starting)
            with replacing(path) as draft:
                receive(response, remote.url, draft, remote.name)
                checksum = _verify(draft, remote)
        headers = response.headers
    validators = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
    conditions = {
        condition: headers[header] for condition, header in validators.items() if header in headers
    }
    release = remote.release or _release(headers)
    receipt = _Receipt(url=remote.url, release=release, sha256=checksum, conditions=conditions)
    _write_receipt(path, receipt)
    return receipt


def _cached(path: Path) -> _Receipt | None:
    """Return a file's receipt, or None if the file is absent or no longer has its checksum."""
    with suppress(OSError, ValueError):
        receipt = _Receipt.model_validate_json(_receipt_path(path).read_bytes())
        if _matches_receipt(path, receipt):
            return receipt
    return None


def _verify(path: Path, remote: Remote) -> str:
    """Return a download's checksum, or raise InputError if it is truncated or in another format."""
    form = FILE_FORMATS[remote.format]
    with suppress(InputError):
        file = InputFile(path)
        with file.open(MAX_STREAMED_BYTES) as stream:
            while stream.read(2**22):
                pass
        if form.recognise(file):
            return file.sha256
    raise InputError(
        f"the download of {remote.name} is cut short, or is something other than "
        f"{form.description}, such as an error or login page. Nothing was kept. Try again later."
    )


def _release(headers: Mapping[str, str]) -> str | None:
    if stated := headers.get(uniprot.RELEASE_HEADER):
        return stated
    with suppress(ValueError):
        return parsedate_to_datetime(headers.get("Last-Modified", "")).date().isoformat()
    return None


def _copy(path: Path, receipt: _Receipt, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / path.name
    if target.exists() and not _cached(target) and not _matches_receipt(target, receipt):
        raise InputError(
            f"{target} exists, and is not a file that annograph downloaded. "
            "Move it, or choose another folder."
        )
    with replacing(target) as draft:
        shutil.copyfile(path, draft)
    _write_receipt(target, receipt)
    return target


def _matches_receipt(path: Path, receipt: _Receipt) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == receipt.sha256


def _write_receipt(path: Path, receipt: _Receipt) -> None:
    _receipt_path(path).write_text(receipt.model_dump_json(indent=2), encoding="utf-8")


def _receipt_path(path: Path) -> Path:
    """Return the receipt's path. It is hidden, so that DIR/* matches only the files to load."""
    return path.with_name(f".{path.name}.json")
