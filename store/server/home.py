"""A home, which is the folder of a private store, and its `server.json`."""

import json
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock

from annograph.core.errors import InputError, StoreError
from annograph.core.monitor import command, parameter
from annograph.core.settings import Address

USERNAME = "neo4j"
DATABASE = "neo4j"


@dataclass(frozen=True)
class ServerRecord:
    """The contents of `server.json`: the server's password, process and ports.

    `pid` is None after a clean stop. `ready` is set once the server accepts connections, and `keep`
    turns off the idle timeout.
    """

    password: str = field(default_factory=lambda: secrets.token_hex(16), repr=False)
    host: str = field(default_factory=socket.gethostname)
    pid: int | None = None
    started: float | None = None
    port: int | None = None
    browser_port: int | None = None
    ready: bool = False
    keep: bool = False

    @property
    def address(self) -> Address:
        return Address(f"bolt://127.0.0.1:{self.port}", (USERNAME, self.password), DATABASE)

    @property
    def browser_url(self) -> str:
        return f"http://127.0.0.1:{self.browser_port}/browser/"


class Home:
    """The paths inside a home. Hold its lock to start or stop its server."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.record_file = folder / "server.json"
        self.lock_file = folder / "server.lock"
        self.cache = folder / "cache"
        self.neo4j = folder / "neo4j"
        self.data = self.neo4j / "data"
        self.restored_data = self.neo4j / "restored"
        self.deleted_data = self.neo4j / "deleted"
        self.never_started = self.data / "never-started"
        self.store_lock = self.data / "databases" / "store_lock"
        self.heartbeat = self.neo4j / "heartbeat"
        self.former_ids = self.data / "former-ids"
        self.compacting = self.neo4j / "compacting"
        self.staging = self.neo4j / "trial"
        self.class_list = self.neo4j / "classes.txt"
        self.console = self.neo4j / "console.log"
        self.last_use = self.neo4j / "last-use"
        self.server_arguments = self.neo4j / "server.args"
        self.admin_arguments = self.neo4j / "admin.args"

    @property
    def has_store(self) -> bool:
        """Whether there is a graph here. An interrupted first start does not count."""
        with self._explain_os_errors():
            started = self.data.is_dir() and not self.never_started.exists()
            return started or self.restored_data.is_dir()

    def require_store(self) -> None:
        if not self.has_store:
            raise InputError(
                f"there is no store in {self.folder}. If yours is elsewhere, check "
                f"{parameter('home')} and ANNOGRAPH_HOME. To start one here, use "
                f"{command('fetch', 'ORGANISM')} or {command('load', 'FILE')}, or "
                f"{command('run', 'FILE', organism='ORGANISM')}."
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Create the folder and hold its file lock, which is released if the process dies."""
        with self._explain_os_errors():
            self._refuse_other_neo4j()
            self.neo4j.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.lock_file):
                yield

    @contextmanager
    def locked_store(self) -> Iterator[None]:
        """Hold the lock. If there is no store, raise InputError and create nothing."""
        with self._explain_os_errors():
            # The lock's holder may be making or replacing the store just now.
            if not (self.lock_file.exists() and self.neo4j.is_dir()):
                self.require_store()
        with self.locked():
            self.require_store()
            yield

    def _refuse_other_neo4j(self) -> None:
        """A start would replace its settings and users. Docker's volumes often have this layout."""
        ours = (self.last_use, self.record_file, self.server_arguments)
        theirs = (self.data / "databases", self.neo4j / "conf")
        # A first start makes ours before theirs, so they are looked for in the other order.
        if any(map(Path.exists, theirs)) and not any(map(Path.exists, ours)):
            raise InputError(
                f"{self.neo4j} holds a Neo4j that annograph did not set up. Choose another folder "
                f"with {parameter('home')}. To use that Neo4j, start it and set "
                "ANNOGRAPH_NEO4J_URI."
            )

    @contextmanager
    def _explain_os_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(
                f"cannot write the store in {self.folder}: {error.strerror}. Free some space or "
                f"fix the permissions there, or choose another folder with {parameter('home')}."
            ) from error

    def read_console(self) -> str:
        return self.console.read_text(encoding="utf-8", errors="replace")

    def read_record(self) -> ServerRecord | None:
        """Return the record, or None if it is missing or damaged.

        Without a record, the next start sets a new password and keeps the graph.
        """
        try:
            return ServerRecord(**json.loads(self.record_file.read_bytes()))
        except FileNotFoundError, ValueError, TypeError:
            return None
        except OSError as error:
            raise StoreError(
                f"cannot read {self.record_file}: {error.strerror}. Choose a folder of your own "
                f"with {parameter('home')}."
            ) from error

    def write_record(self, record: ServerRecord) -> ServerRecord:
        """Replace the record atomically, with a file that only its owner can read."""
        # Not `replacing`: its temporary file starts with the default permissions, in a folder
        # that other users may read, and they could keep it open until the password is written.
        draft = self.neo4j / "record.json"
        with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            json.dump(asdict(record), file, indent=2)
        draft.replace(self.record_file)
        return record
