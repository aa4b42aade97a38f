"""Recognising a Neo4j dump, and the store that it was taken from.

Neo4j gives each new database a random id, which a dump and a load preserve. It is the start of the
file `neostore`. A dump is a signature, and then a compressed header and tar archive of such files.
"""

import tarfile
from contextlib import suppress
from pathlib import Path

from annograph.core.errors import InputError
from annograph.store.server.home import DATABASE, Home

_COMPRESSION = {b"DZV1": "zstd", b"DGV1": "gzip"}
_SIGNATURE_BYTES = 4
_HEADER_BYTES = 24
_ID_FILE = "neostore"
_ID_BYTES = 18  # The two halves of a UUID, each after a byte that marks its record as used.


def is_dump(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(_SIGNATURE_BYTES) in _COMPRESSION
    except OSError as error:
        raise InputError(f"cannot use {path}: {error.strerror}. Name a backup file.") from error


def store_id(home: Home) -> bytes:
    """The id of a home's store."""
    with (home.data / "databases" / DATABASE / _ID_FILE).open("rb") as file:
        return file.read(_ID_BYTES)


def dumped_store_id(dump: Path) -> bytes | None:
    """The id of the store in a dump; None if the dump is too damaged to tell."""
    import pyarrow

    with dump.open("rb") as file, suppress(OSError, tarfile.TarError):
        stream = pyarrow.CompressedInputStream(file, _COMPRESSION[file.read(_SIGNATURE_BYTES)])
        stream.read(_HEADER_BYTES)
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                if member.name == f"./{_ID_FILE}" and (content := archive.extractfile(member)):
                    return content.read(_ID_BYTES)
    return None
