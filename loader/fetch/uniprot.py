"""Downloading the result of a UniProt search, page by page.

UniProt's `/stream` can fail halfway with status 200, so a part of it could pass for the whole.
"""

import gzip
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from annograph.core.errors import InputError
from annograph.core.monitor import progress
from annograph.loader.fetch.transfer import read_page

RELEASE_HEADER = "X-UniProt-Release"


def current_release(url: str) -> str | None:
    """Ask for no entries, to learn from the headers which release a search would give."""
    return read_page(f"{url}&size=0").headers.get(RELEASE_HEADER)


def receive_pages(url: str, path: Path, title: str) -> Mapping[str, str]:
    """Write all pages as one gzipped table, and return the first page's headers.

    Raise InputError unless the table has as many whole rows as UniProt announced.
    """
    page = first = read_page(f"{url}&size=500")
    announced = first.headers.get("X-Total-Results", "")
    total, received = int(announced) if announced.isdecimal() else 0, 0
    header = first.content.partition(b"\n")[0]
    with (
        path.open("wb") as raw,
        # Without a name and a time, the same rows give the same checksum.
        gzip.GzipFile("", "wb", fileobj=raw, mtime=0) as file,
        progress(f"Downloading {title}", total) as advance,
    ):
        file.write(header + b"\n")
        while page.headers.get(RELEASE_HEADER) == first.headers.get(RELEASE_HEADER):
            lines = page.content.splitlines()[1:]
            rows = [row + b"\n" for row in lines if row.count(b"\t") == header.count(b"\t")]
            file.writelines(rows)
            received += len(rows)
            advance(len(rows))
            if not rows or received >= total or "next" not in page.links:
                break
            # Only the link's query is used, so that every page comes from the same host or mirror.
            page = read_page(f"{url.partition('?')[0]}?{urlsplit(page.links['next']['url']).query}")
    if not received == total > 0:
        raise InputError(
            f"the download of {title} is cut short: UniProt sent {received:,} entries, and "
            f"announced {announced or 'no number'}. Nothing was kept. Try again later."
        )
    return first.headers
