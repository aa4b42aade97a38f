"""Where things are: the private store, the download cache, and a server of the user's."""

import os
import re
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal

from annograph.core.errors import InputError
from annograph.core.monitor import parameter

_VARIABLES = {
    "uri": "ANNOGRAPH_NEO4J_URI",
    "auth": "ANNOGRAPH_NEO4J_USERNAME and ANNOGRAPH_NEO4J_PASSWORD",
    "database": "ANNOGRAPH_NEO4J_DATABASE",
}


@dataclass(frozen=True)
class Address:
    """How to reach a Neo4j database. Without a name, it is the user's default database."""

    uri: str
    auth: tuple[str, str] | None = field(default=None, repr=False)
    database: str | None = None
    from_environment: bool = False

    def setting(self, name: Literal["uri", "auth", "database"]) -> str:
        """Name the variable or the parameter that a field came from, for a message."""
        return _VARIABLES[name] if self.from_environment else parameter(name)

    @property
    def shown(self) -> str:
        """The address for messages, without any login that was typed into it."""
        return re.sub(r"(^|(?<=//))(?!.*://).*@", "", self.uri)


def named_folder(given: str | os.PathLike[str], what: str) -> Path:
    """Expand a folder's path. Refuse an empty name, which `Path` takes as the current folder."""
    if not os.fspath(given).strip():
        raise InputError(f"{what} is blank. Name a folder, or write . for the current one.")
    try:
        return Path(given).expanduser()
    except RuntimeError:
        raise InputError(
            f"{what} starts with the folder of an unknown user: {given}. Write the path in full."
        ) from None


def home_folder(home: str | os.PathLike[str] | None = None) -> Path:
    """Find the private store's folder: `home`, `ANNOGRAPH_HOME`, or the user's data folder."""
    from platformdirs import user_data_path

    if home is not None:
        return named_folder(home, "home").resolve()
    return _configured_folder("ANNOGRAPH_HOME", user_data_path("annograph", False))


class CacheSubfolder(StrEnum):
    """The folders of a store's derived copies. What else lies beside them is not annograph's."""

    CONTRASTS = "contrasts-1"
    EVIDENCE = "evidence"
    SHUFFLES = "shuffles"
    GENES = "genes"
    NAMES = "names"


def cache_folder() -> Path:
    """Find the folder of downloads, which all of a user's stores share."""
    from platformdirs import user_cache_path

    return _configured_folder("ANNOGRAPH_CACHE", user_cache_path("annograph", False))


def _configured_folder(variable: str, default: Path) -> Path:
    """An empty variable counts as unset, as it does for the system's own folders."""
    return named_folder(os.environ.get(variable) or default, variable).resolve()


def users_server(
    home: str | os.PathLike[str] | None = None,
    uri: str | None = None,
    auth: tuple[str, str] | None = None,
    database: str | None = None,
) -> Address | None:
    """Find the server that the arguments or the environment name. None means the private one."""
    if home is not None and uri:
        raise InputError("a home and a server's address name two different stores. Give one.")
    configured = os.environ.get("ANNOGRAPH_NEO4J_URI") if home is None else None
    if uri and uri != configured:
        # The environment's password belongs to the environment's server, and goes to no other.
        return Address(uri, auth, database)
    if not configured:
        if auth or database:
            raise InputError(
                f"a login or a database name needs the server's {parameter('uri')} too."
            )
        return None
    if auth is None and (password := os.environ.get("ANNOGRAPH_NEO4J_PASSWORD")):
        auth = (os.environ.get("ANNOGRAPH_NEO4J_USERNAME") or "neo4j", password)
    database = database or os.environ.get("ANNOGRAPH_NEO4J_DATABASE") or None
    return Address(configured, auth, database, from_environment=True)
