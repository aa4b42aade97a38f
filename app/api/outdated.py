"""Starting work again when a concurrent write has changed its inputs."""

from collections.abc import Callable

from annograph.core.errors import StoreError
from annograph.core.monitor import inform

_ATTEMPTS = 25


class OutdatedError(Exception):
    """A concurrent write changed the sources or a contrast, so the work must start again."""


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
