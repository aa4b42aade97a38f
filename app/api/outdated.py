"""Starting work again when a concurrent write has changed its inputs."""

from collections.abc import Callable, Sequence

from annograph.core.errors import StoreError
from annograph.core.monitor import inform
from annograph.queries.experiments import StoredContrast, read_revisions
from annograph.store.client.transaction import Transaction

_ATTEMPTS = 25


class OutdatedError(Exception):
    """A concurrent write changed the sources or a contrast, so the work must start again."""


def check_unchanged(tx: Transaction, contrasts: Sequence[StoredContrast]) -> None:
    """Raise `OutdatedError` if a stored contrast has been removed, or has new values."""
    stored = [contrast for contrast in contrasts if contrast.node]
    if read_revisions(tx, stored) != [contrast.revision for contrast in stored]:
        raise OutdatedError


def retry_if_outdated[T](work: Callable[[], T]) -> T:
    """Call `work`, and retry if a concurrent write changes its inputs."""
    for _ in range(_ATTEMPTS):
        try:
            return work()
        except OutdatedError:
            inform("The graph changed meanwhile; starting again from its new state.")
    raise StoreError(
        f"another client changed these contrasts or their evidence during each of {_ATTEMPTS} "
        "attempts. Try again when it has finished."
    )
