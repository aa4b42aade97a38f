"""Where a batch is computed: on this machine's cores, or on Dask workers."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import pandas as pd

from annograph.api.methods import Analysis
from annograph.core.errors import AnnographError, InputError
from annograph.core.progress import Advance
from annograph.core.ranking import Ranking
from annograph.core.threads import cores

_CONNECT_SECONDS = 10


class Workers(NamedTuple):
    compute: Callable[[Sequence[Ranking], Advance], list[pd.DataFrame]]
    threads: int
    """How many calls of `compute` at once keep the workers busy."""


@contextmanager
def workers_for(analysis: Analysis, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        yield Workers(lambda rankings, advance: [analysis(r, advance) for r in rankings], cores())
        return
    try:
        from distributed import Client, KilledWorker

        from annograph.api.cluster import Holder, compute_on_worker
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install annograph with its dask extra: pip install '.[dask]'."
        ) from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"no Dask scheduler answers at {scheduler}. Start one, or leave out --scheduler."
        ) from None
    name = f"annograph-{uuid.uuid4().hex}"

    def compute(rankings: Sequence[Ranking], advance: Advance) -> list[pd.DataFrame]:
        tasks = [
            client.submit(compute_on_worker, name, ranking, pure=False) for ranking in rankings
        ]
        tables: list[pd.DataFrame] = client.gather(tasks)
        advance(len(tables))
        return tables

    with client:
        if not (threads := sum(client.nthreads().values())):
            raise InputError(f"the Dask scheduler at {scheduler} has no workers. Start some.")
        # The scheduler sends a plugin once to each worker, also to those that join later.
        client.register_plugin(Holder(analysis), name=name)
        try:
            yield Workers(compute, 2 + threads // 10)
        except KilledWorker:
            raise AnnographError(
                "Dask workers keep dying, perhaps for lack of memory. Give them more, and run the "
                "command again: finished runs are kept."
            ) from None
        finally:
            client.unregister_worker_plugin(name)
