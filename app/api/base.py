"""What all of `Graph`'s methods share: the store, and the ways in which arguments are given."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from annograph.queries.experiments import StoredContrast, read_contrasts
from annograph.queries.selection import select_contrasts
from annograph.store.client.store import find_store

Where: TypeAlias = Mapping[str, object] | None
Several: TypeAlias = str | Iterable[str] | None
"""An option that the command line takes more than once."""
Location: TypeAlias = str | os.PathLike[str]


def several(given: Several) -> tuple[str, ...]:
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(str(item) for item in items if item is not None)


class Connected:
    """Opens its store when first needed, so that a bad file is refused without a server."""

    def __init__(
        self,
        home: Location | None = None,
        uri: str | None = None,
        auth: tuple[str, str] | None = None,
        database: str | None = None,
    ) -> None:
        self._store = find_store(home, uri, auth, database)

    def open(self) -> None:
        """Connect now, and start the private server if it is stopped. This makes no store."""
        if self._store.exists:
            self._store.connect()

    def close(self) -> None:
        """Close the connections. A private server runs on until it has been idle."""
        self._store.close()

    def _select(self, selectors: Sequence[str], where: Where = None) -> list[StoredContrast]:
        names = [name for selector in selectors for name in several(selector)]
        return select_contrasts(self._store.read(read_contrasts), names, where)
