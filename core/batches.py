"""Working through a long list in bounded memory."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def batches(items: Sequence[T], size: int = 25) -> Iterator[Sequence[T]]:
    """Consecutive slices. The default size suits contrasts with their vectors."""
    return (items[start : start + size] for start in range(0, len(items), size))
