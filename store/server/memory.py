"""How much memory the private server may take, and how it is divided."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import psutil

from annograph.core.errors import InputError

VARIABLE = "ANNOGRAPH_MEMORY"

_MEGABYTE = 2**20
_SIZE = re.compile(r"\s*(\d+(?:\.\d+)?)\s*([MGT])(?:i?B)?\s*", re.IGNORECASE)
_UNITS = {"M": 1, "G": 2**10, "T": 2**20}
_OWN_CGROUPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")

# These are in megabytes.
_FOR_OTHERS = 2048  # Python and the operating system.
_JAVA_RESIDENT = 400  # Java's classes, compiled code and threads.
_JAVA_RESERVED = 1300  # The addresses that Java reserves for them.
_LEAST_ROOM = 300


@dataclass(frozen=True)
class Limit:
    """A limit on memory, and what sets it."""

    megabytes: int
    origin: str
    room: int
    """The megabytes that it leaves for the heap and the page cache."""

    def __str__(self) -> str:
        return f"{self.megabytes / 1024:.1f} GB ({self.origin})"


@dataclass(frozen=True)
class ServerMemory:
    """The megabytes of Java's heap and of Neo4j's page cache, and the limit that they follow."""

    heap: int
    page_cache: int
    limit: Limit

    @property
    def heap_flags(self) -> list[str]:
        """Java's flags. Only the part of the heap that is used takes memory."""
        heap = self.heap
        return [f"-Xms{min(heap, 3000)}m", f"-Xmx{heap}m", f"-Xmn{min(heap // 4, 768)}m"]


def server_memory(servers: int = 1) -> ServerMemory:
    """Divide the memory that the tightest limit leaves, among so many servers."""
    limit = min(_limits(), key=lambda limit: limit.room)
    room = max(limit.room // servers, _LEAST_ROOM)
    heap = min(room * 5 // 6, max(limit.megabytes * 2 // 5 // servers, _LEAST_ROOM), 30_000)
    return ServerMemory(heap, min(room // 6, 4096), limit)


def address_space() -> int | None:
    """Return the megabytes that `ulimit -v` allows each process, or None without that limit."""
    if sys.platform == "win32":
        return None
    import resource

    allowed, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if allowed == resource.RLIM_INFINITY else allowed // _MEGABYTE


def configured_megabytes(variable: str) -> int | None:
    """Return the size that an environment variable gives, or None if it is unset."""
    if not (text := os.environ.get(variable)):
        return None
    size = _SIZE.fullmatch(text)
    if not (megabytes := size and int(float(size[1]) * _UNITS[size[2].upper()])):
        raise InputError(f"{variable} is {text!r}. Give a size with its unit, such as 4G or 3500M.")
    return megabytes


def _limits() -> Iterator[Limit]:
    yield _shared(psutil.virtual_memory().total // _MEGABYTE, "this machine's memory")
    for allowed in _cgroup_limits():
        yield _shared(allowed // _MEGABYTE, "the limit of this container or job")
    if configured := configured_megabytes(VARIABLE):
        yield _shared(configured, VARIABLE)
    if addresses := address_space():
        yield Limit(addresses, "ulimit -v", addresses - _JAVA_RESERVED)


def _shared(megabytes: int, origin: str) -> Limit:
    """Return a limit that the server shares with the commands that use it."""
    return Limit(megabytes, origin, max(megabytes - _FOR_OTHERS, megabytes // 2) - _JAVA_RESIDENT)


def _cgroup_limits() -> Iterator[int]:
    """Yield the bytes that this process's cgroup and each cgroup above it allow."""
    try:
        lines = _OWN_CGROUPS.read_text().splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, path = line.split(":", 2)
        if not controllers:
            root, files = _CGROUPS, ["memory.max", "memory.high"]
        elif "memory" in controllers.split(","):
            root, files = _CGROUPS / "memory", ["memory.limit_in_bytes"]
        else:
            continue
        group = PurePosixPath(path.lstrip("/"))
        # A container sees its own cgroup as the root, whatever the path says.
        for file in (root / level / name for level in (group, *group.parents) for name in files):
            with suppress(OSError, ValueError):
                yield int(file.read_text())
