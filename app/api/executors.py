"""Where a batch is computed: in this process, or on Dask workers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import pandas as pd

from annograph.analysis.registry import Analysis
from annograph.core.errors import InputError
from annograph.core.monitor import Advance, parameter
from annograph.core.ranking import Ranking

CHUNK_SIZE = 20


class Executor(NamedTuple):
    compute: Callable[[Sequence[Ranking], Advance], list[pd.DataFrame]]
    chunk_size: int
    """How many contrasts to give it at once."""


@contextmanager
def open_executor(analysis: Analysis, scheduler: str | None) -> Iterator[Executor]:
    if scheduler is None:
        yield Executor(lambda chunk, advance: [analysis(r, advance) for r in chunk], CHUNK_SIZE)
        return
    try:
        from annograph.api.cluster import open_cluster
    except ImportError:
        raise InputError(
            f"{parameter('scheduler')} needs Dask. Install annograph with its dask extra: "
            "pip install '.[dask]'."
        ) from None
    with open_cluster(analysis, scheduler) as (compute, threads):
        yield Executor(compute, max(CHUNK_SIZE, threads))
