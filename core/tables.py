"""Going through long lists and tables."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def batches[T](items: Sequence[T], size: int = 25) -> Iterator[Sequence[T]]:
    """Yield consecutive slices. The default size suits contrasts with their vectors."""
    return (items[start : start + size] for start in range(0, len(items), size))


def joined(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Stack tables, without the empty ones, whose types would change those of the others."""
    import pandas as pd

    kept = [table for table in tables if len(table)] or tables[:1] or [pd.DataFrame()]
    return pd.concat(kept, ignore_index=True)


def row_tuples(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """Yield a table's rows one by one. This is faster than `itertuples` on text columns."""
    return zip(*(column.tolist() for _, column in table.items()), strict=True)


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """List a table's rows. This is several times faster than `to_dict` on text columns."""
    names = [str(name) for name in table.columns]
    return [dict(zip(names, row, strict=True)) for row in row_tuples(table)]
