"""Whether a server that was started under another host name still runs.

A home may be on a shared disk, where two servers would corrupt the store. But the name also changes
with every new container or batch job, whose server is killed before it can record that it stopped.
"""

import socket
import sys
import time
from pathlib import Path

import psutil

from annograph.core.errors import StoreError
from annograph.core.monitor import progress
from annograph.store.server.home import Home

HEARTBEAT_SECONDS = 2

_MISSED_HEARTBEATS = 10
_CLOCK_DIFFERENCE_SECONDS = 3600
_LOCAL_FILE_SYSTEMS = frozenset(
    {"apfs", "btrfs", "ext2", "ext3", "ext4", "f2fs", "hfs", "overlay", "tmpfs", "xfs", "zfs"}
)


def check_host(home: Home) -> None:
    """Raise StoreError unless the server of another host, if there was one, is known to be gone."""
    record = home.read_record()
    if record and record.pid and record.host != socket.gethostname() and not _is_gone(home):
        raise StoreError(
            f"the store in {home.folder} is in use on {record.host}. Run `annograph server stop` "
            f"there. If nothing runs there any more, delete {home.record_file}."
        )


def write_heartbeat(home: Home) -> None:
    """Show other hosts that the server runs. The content counts, as NFS caches a file's times."""
    home.heartbeat.write_text(f"{time.time()}\n")


def _is_gone(home: Home) -> bool:
    # Some network file systems keep each machine's locks to itself.
    return _is_unlocked(home.store_lock) and (_is_local(home.folder) or _is_silent(home))


def _is_unlocked(file: Path) -> bool:
    """Return whether the file that a running Neo4j keeps locked is there, and is not locked."""
    try:
        with file.open("r+b") as stream:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
                msvcrt.locking(stream.fileno(), msvcrt.LK_UNLCK, 1)
            else:
                import fcntl

                fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def _is_local(folder: Path) -> bool:
    mounts = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    kind = next((mounts[path] for path in (folder, *folder.parents) if path in mounts), None)
    return kind in _LOCAL_FILE_SYSTEMS


def _is_silent(home: Home) -> bool:
    """Return whether the server had a heartbeat, and that has stopped."""
    try:
        last = home.heartbeat.read_bytes()
        if time.time() - home.heartbeat.stat().st_mtime > _CLOCK_DIFFERENCE_SECONDS:
            return True
        with progress("Checking that the store's last server is gone"):
            for _ in range(_MISSED_HEARTBEATS):
                time.sleep(HEARTBEAT_SECONDS)
                if home.heartbeat.read_bytes() != last:
                    return False
    except OSError:
        return False
    return True
