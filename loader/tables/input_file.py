"""Opening, decompressing and decoding a user's file, within the size limits."""

import hashlib
import io
import math
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import charset_normalizer
from xopen import xopen

from annograph.core.errors import InputError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MAX_BYTES = 2**31
"""The largest decompressed size of a file that is held in memory."""
MAX_LINE = 5_000_000
_HEAD_BYTES = 2**18
_BLOCK_BYTES = 2**22
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}


_lower_limit: ContextVar[float] = ContextVar("lower_limit", default=math.inf)


@contextmanager
def at_most_bytes(limit: int) -> Iterator[None]:
    """Within the block, refuse any file that unpacks to more than this."""
    with _lower_limit.set(limit):
        yield


def check_byte_limit(name: str, size: int, limit: int = MAX_BYTES) -> None:
    """Raise InputError if a file's decompressed size exceeds the limit."""
    if size > (most := min(limit, _lower_limit.get())):
        shown = f"{most / 2**30:g} GB" if most >= 2**30 else f"{most / 2**20:g} MB"
        raise InputError(
            f"{name} holds more than {shown}, which is the limit. "
            "Split it, or keep only the rows that you need."
        )


def without_compression(path: Path) -> Path:
    """Return a file's name without a compression suffix such as .gz."""
    return Path(path.stem if path.suffix.lower() in _COMPRESSED else path.name)


class InputFile:
    """A file to read. Every failure to read it is an `InputError` that names it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        self.name = self.path.name
        if not os.path.isfile(self.path):  # noqa: PTH113 (Path fails on an over-long name)
            problem = "is not a file" if os.path.lexists(self.path) else "does not exist"
            raise InputError(f"{self.path} {problem}. Check the path.")
        with self.open() as stream:
            self.head_bytes = stream.read(_HEAD_BYTES)
        if not self.head_bytes.strip():
            raise InputError(f"{self.name} is empty. Save or download it again.")

    @property
    def plain_name(self) -> Path:
        """The name without a compression suffix."""
        return without_compression(self.path)

    @contextmanager
    def open(self, limit: int = MAX_BYTES) -> Iterator[BinaryIO]:
        """Open a stream of the decompressed bytes, which raises InputError after `limit` bytes."""
        try:
            with io.FileIO(self.path) as raw, io.BufferedReader(raw) as buffered:
                # Browsers unpack a download and leave its ".gz", so the name must be ignored.
                raw.name = ""
                with xopen(buffered, "rb", threads=0) as stream:
                    yield io.BufferedReader(_Limited(stream, self.name, limit), 2**16)
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror or error}.") from None

    def read(self) -> bytes:
        """Return all the decompressed bytes."""
        with self.open() as stream:
            return b"".join(iter(lambda: stream.read(2**24), b""))

    def text(self) -> str:
        """Return all the text, with "\n" at the end of each line."""
        return "".join(self.blocks())

    def blocks(self, limit: int = MAX_BYTES) -> Iterator[str]:
        """Yield the text in blocks of whole lines, so that a large file needs little memory."""
        ending = b"\r" if b"\r" in self.head_bytes and b"\n" not in self.head_bytes else b"\n"
        # Blocks are cut at the byte of a line feed, which in UTF-16 can be half of any character.
        whole = ending == b"\r" or b"\0" in self.head_bytes
        with self.open(min(limit, MAX_BYTES) if whole else limit) as stream:
            while data := stream.read(-1 if whole else _BLOCK_BYTES) + stream.readline(MAX_LINE):
                # Only the last line of a block can be longer than the limit.
                if len(data) - data.rfind(ending, 0, -2) > MAX_LINE:
                    raise InputError(
                        f"{self.name} has a line of more than {MAX_LINE:,} bytes, which is the "
                        "limit. Check that it is the right file."
                    )
                yield self._decode(data)

    @cached_property
    def head(self) -> str:
        """The first lines, by which a format is recognised."""
        data = self.head_bytes
        if len(data) == _HEAD_BYTES and (cut := data.rfind(b"\n")) > 0:
            # An even length ends on a whole character in UTF-16 too.
            data = data[: cut + cut % 2]
        return self._decode(data)

    @cached_property
    def sha256(self) -> str:
        """The checksum of the file as it is on disk."""
        with self.path.open("rb") as raw:
            return hashlib.file_digest(raw, "sha256").hexdigest()

    def _decode(self, data: bytes) -> str:
        # With no sample to score, the first encoding that is valid wins. Scoring would read
        # the minus signs of a short UTF-8 table as the Windows-1252 text "âˆ’".
        match = charset_normalizer.from_bytes(
            data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        if match is None or "\0" in (text := str(match)):
            raise InputError(f"{self.name} is not a text file. Save it as UTF-8 text.")
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
        return unicodedata.normalize("NFC", text)


class _Limited(io.RawIOBase):
    """A decompressing stream that names the file when it is damaged or too large."""

    def __init__(self, stream: BinaryIO, name: str, limit: int) -> None:
        self._stream, self._name, self._limit, self._read = stream, name, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WriteableBuffer) -> int:
        view = memoryview(buffer)
        try:
            data = self._stream.read(len(view))
        except Exception as error:  # noqa: BLE001 (each decompressor has errors of its own)
            raise InputError(
                f"{self._name} is cut short or damaged ({error}). Download or copy it again."
            ) from None
        self._read += len(data)
        check_byte_limit(self._name, self._read, self._limit)
        view[: len(data)] = data
        return len(data)
