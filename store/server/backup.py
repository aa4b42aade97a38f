"""Backups of a private store, as the dump files that any Neo4j can load."""

import os
import shutil
import tarfile
from contextlib import closing, suppress
from os import PathLike
from pathlib import Path

from annograph.core.errors import InputError, StoreError
from annograph.core.files import replacing
from annograph.core.monitor import parameter, progress
from annograph.store.server import earlier, java, process
from annograph.store.server.class_archive import archive_flags
from annograph.store.server.home import DATABASE, Home, ServerRecord
from annograph.store.server.jars import install_jars
from annograph.store.server.other_host import check_host
from annograph.store.server.private import Server
from annograph.store.server.staging import staging_home

_ADMIN_TOOL = "org.neo4j.cli.AdminTool"
_DUMP = f"{DATABASE}.dump"
_COMPRESSION = {b"DZV1": "zstd", b"DGV1": "gzip"}
_SIGNATURE_BYTES = 4
_HEADER_BYTES = 24
_ID_FILE = "neostore"
_ID_BYTES = 18  # The two halves of a UUID, each after a byte that marks its record as used.


def backup(server: Server, file: str | PathLike[str], *, replace: bool = False) -> str:
    """Write the whole graph to one file, and return the message to show.

    An existing backup of this store is replaced atomically. A backup of another store is replaced
    only with `replace`.
    """
    home, target = server.home, Path(file).expanduser()
    with home.locked_store(), progress("Backing up"):
        earlier.recover(home)
        _check_target(home, target, replace=replace)
        with process.paused(home):
            _dump(home)
            _move_dump(home.neo4j / _DUMP, target)
    return f"Backed up {home.folder} to {target} ({target.stat().st_size / 1e6:,.1f} MB)."


def restore(server: Server, file: str | PathLike[str]) -> str:
    """Replace the graph by a backup, and return the message to show.

    The backup is first loaded and opened in a staging home, so a bad one changes nothing.
    """
    home, source = server.home, Path(file).expanduser()
    if not is_dump(source):
        raise InputError(f"{source} is not a backup. Give a file that `server backup` wrote.")
    with home.locked(), progress("Restoring"):
        if not process.running(home):
            check_host(home)
        home.last_use.touch()
        password = (home.read_record() or ServerRecord()).password
        with staging_home(home, password) as staging:
            _load_and_check(staging, source)
            with process.paused(home):
                kept = earlier.replace_store(home, staging.data)
                home.write_record(ServerRecord(password))
    return f"Restored {source} into {home.folder}.{earlier.kept_as_message(kept)}"


def _check_target(home: Home, target: Path, *, replace: bool) -> None:
    if not target.parent.is_dir():
        raise InputError(f"there is no folder {target.parent}. Make it, or choose another.")
    if not target.exists():
        return
    if is_dump(target):
        if not replace and dumped_store_id(target) not in store_ids(home):
            raise InputError(
                f"{target} is a backup of another store than the one in {home.folder}, or is "
                f"damaged. Check {parameter('home')}, name a new file, or give "
                f"{parameter(replace=True)} to overwrite it."
            )
    elif target.stat().st_size:
        raise InputError(f"{target} exists and is not a backup. Name a new file, such as lab.dump.")


def _dump(home: Home) -> None:
    """Dump the stopped database into the home.

    Neo4j dumps only a database with no write since its last checkpoint. A server may have been
    killed after one: by a crash, or by any stop on Windows. A start recovers the writes and makes a
    checkpoint, so the stop that follows leaves a clean store even if it is a kill.
    """
    failure = _run_admin(home, "dump", f"--to-path={home.neo4j}")
    if failure and "recover" in failure.lower():
        process.start(home)
        process.stop(home)
        failure = _run_admin(home, "dump", f"--to-path={home.neo4j}")
    if failure:
        raise StoreError(f"the backup failed: {java.explain_failure(failure)}")


def _run_admin(home: Home, command: str, path_option: str) -> str | None:
    """Run `neo4j-admin database COMMAND`. Return its output if it fails, or else None."""
    options = [path_option, "--overwrite-destination"]
    jars = install_jars()
    arguments = [*archive_flags(jars), _ADMIN_TOOL, "database", command, DATABASE, *options]
    variables = {"NEO4J_HOME": str(home.neo4j), "NEO4J_CONF": str(home.neo4j / "conf")}
    log = home.neo4j / "admin.log"
    with log.open("wb") as output:
        tool = java.launch(home.admin_arguments, jars, arguments, output, variables)
    try:
        failed = tool.wait()
    finally:
        tool.kill()
    return (log.read_text("utf-8", "replace") or "\n") if failed else None


def _move_dump(dump: Path, target: Path) -> None:
    """Move a dump to `target`, which is replaced only when the copy is complete and on disk."""
    try:
        with replacing(target) as draft, dump.open("rb") as original, draft.open("wb") as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            os.fsync(copy.fileno())
    finally:
        dump.unlink()


def _load_and_check(staging: Home, source: Path) -> None:
    """Load the backup into the staging home, and check that this version can open it."""
    from annograph.store.client.schema import read_store_node
    from annograph.store.client.sessions import Sessions

    shutil.copyfile(source, staging.neo4j / _DUMP)
    if failure := _run_admin(staging, "load", f"--from-path={staging.neo4j}"):
        remedy = "The file is damaged or cut short. Copy it again, or use another backup."
        raise InputError(
            f"cannot unpack {source}, and the store is unchanged: "
            f"{java.explain_failure(failure, remedy)}"
        )
    sessions = Sessions(process.start(staging).address, f"the temporary Neo4j for {source}")
    with closing(sessions), sessions.open(write=False) as session:
        if read_store_node(session) is None:
            raise InputError(f"{source} holds no annograph store. Use another backup.")
    process.stop(staging)


def is_dump(path: Path) -> bool:
    """Return whether the file starts with the signature of a Neo4j dump."""
    try:
        with path.open("rb") as file:
            return file.read(_SIGNATURE_BYTES) in _COMPRESSION
    except OSError as error:
        raise InputError(f"cannot use {path}: {error.strerror}. Name a backup file.") from error


def store_id(home: Home) -> bytes:
    """Return the id that Neo4j gave the home's database."""
    with (home.data / "databases" / DATABASE / _ID_FILE).open("rb") as file:
        return file.read(_ID_BYTES)


def store_ids(home: Home) -> list[bytes]:
    """Return the id of the home's database, and the ids that it had before it was compacted."""
    former = home.former_ids.read_text().split() if home.former_ids.exists() else []
    return [store_id(home), *map(bytes.fromhex, former)]


def dumped_store_id(dump: Path) -> bytes | None:
    """Return the id of the database in a dump, or None if the dump is too damaged to tell."""
    import pyarrow

    with dump.open("rb") as file, suppress(OSError, tarfile.TarError):
        stream = pyarrow.CompressedInputStream(file, _COMPRESSION[file.read(_SIGNATURE_BYTES)])
        stream.read(_HEADER_BYTES)
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                if member.name == f"./{_ID_FILE}" and (content := archive.extractfile(member)):
                    return content.read(_ID_BYTES)
    return None
