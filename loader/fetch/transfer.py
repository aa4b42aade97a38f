"""HTTP requests to the providers, or to the mirror in `ANNOGRAPH_MIRROR`."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import requests

from annograph.core.downloads import http_client
from annograph.core.errors import InputError
from annograph.core.monitor import command, parameter, progress

MAX_DOWNLOAD_BYTES = 2**32
_TIMEOUT_SECONDS = 120
_CHUNK = 2**16


def address(url: str) -> str:
    """Return the URL to request, which is MIRROR/host/path if `ANNOGRAPH_MIRROR` is set."""
    mirror = os.environ.get("ANNOGRAPH_MIRROR", "").strip()
    return f"{mirror.rstrip('/')}/{url.partition('://')[2]}" if mirror else url


@contextmanager
def request(url: str, conditions: Mapping[str, str] | None = None) -> Iterator[requests.Response]:
    """Open a response with status 200, or 304 if `conditions` show that a copy is up to date."""
    with (
        _network_errors(url),
        http_client() as client,
        client.get(
            address(url), headers=conditions, stream=True, timeout=_TIMEOUT_SECONDS
        ) as response,
    ):
        if response.status_code != 200 and not (conditions and response.status_code == 304):
            raise _status_error(url, response.status_code)
        yield response


@contextmanager
def _network_errors(url: str) -> Iterator[None]:
    """Turn the errors of `requests` into an `InputError` that names the address."""
    try:
        yield
    except requests.exceptions.ChunkedEncodingError, requests.exceptions.ContentDecodingError:
        raise InputError(f"the download of {_shown(url)} broke off. Try again.") from None
    except requests.RequestException as error:
        # The error's own text is left out, as it can hold the mirror's or a proxy's password.
        raise InputError(
            f"{_shown(url)} cannot be reached ({type(error).__name__}). Check the connection and "
            "try again. Without internet, run "
            f"{command('fetch', 'ORGANISM', download_only='DIR')} on another machine, and load "
            "the files here."
        ) from None


def read_text(url: str) -> str:
    """Download a short text, such as the name of the current release."""
    with request(url) as response:
        start = b""
        for chunk in response.iter_content(_CHUNK):
            start += chunk
            if len(start) >= _CHUNK:
                break
    return start.decode(errors="replace")


def read_page(url: str) -> requests.Response:
    """Download one page of a result into memory."""
    with request(url) as response:
        _ = response.content
    return response


def receive(response: requests.Response, url: str, path: Path, title: str) -> None:
    """Write the response's body to a file. Raise InputError unless it is known to be complete."""
    length = response.headers.get("Content-Length", "")
    total = int(length) if length.isdecimal() else None
    # Network errors are OSErrors, which the caller would report as a failure to write the file.
    with (
        _network_errors(url),
        path.open("wb") as file,
        progress(f"Downloading {title}", total) as advance,
    ):
        done = 0
        for chunk in response.iter_content(_CHUNK):
            file.write(chunk)
            # The length counts bytes as sent, which may be compressed on the way.
            advance(response.raw.tell() - done)
            done = response.raw.tell()
            if max(file.tell(), total or 0) > MAX_DOWNLOAD_BYTES:
                raise InputError(
                    f"{title} is larger than {MAX_DOWNLOAD_BYTES // 2**30} GB, which is the limit "
                    "for a download. Check ANNOGRAPH_MIRROR, or download and load it yourself."
                )
    with path.open("rb") as file:
        gzipped = file.read(2) == b"\x1f\x8b"
    if total is None and not response.raw.chunked and not gzipped:
        raise InputError(
            f"the server did not say how long {title} is, so a part could pass for the whole. "
            "Check any proxy or mirror, or download and load it yourself."
        )


def _status_error(url: str, status: int) -> InputError:
    release = f"Check {parameter('release')}, if given. " * ("geneontology.org" in url)
    remedy = (
        f"{release}If the file has moved, download it yourself and load it."
        if status in (403, 404, 410)
        else "Try again later."
    )
    return InputError(f"the server answered {status} for {_shown(url)}. {remedy}")


def _shown(url: str) -> str:
    mirrored = " at ANNOGRAPH_MIRROR" if address(url) != url else ""
    return url.partition("?")[0] + mirrored
