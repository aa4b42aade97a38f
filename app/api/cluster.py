"""Computing on the workers of a Dask scheduler."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import pandas as pd
from distributed import Client, KilledWorker, WorkerPlugin, get_worker

from annograph.analysis.registry import Analysis
from annograph.core.errors import AnnographError, InputError
from annograph.core.monitor import Advance, parameter
from annograph.core.ranking import Ranking

_CONNECT_SECONDS = 10


class _AnalysisPlugin(WorkerPlugin):  # type: ignore[misc]
    """Keeps a batch's analysis, with its matrix, on the worker."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis


@contextmanager
def open_cluster(
    analysis: Analysis, scheduler: str
) -> Iterator[tuple[Callable[[Sequence[Ranking], Advance], list[pd.DataFrame]], int]]:
    """Give a function that analyses rankings on the workers, and the number of their threads."""
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError, ValueError:
        raise InputError(
            f"no Dask scheduler answers at {scheduler}. Start one, or leave out "
            f"{parameter('scheduler')}."
        ) from None
    name = f"annograph-{uuid.uuid4().hex}"

    def compute(rankings: Sequence[Ranking], advance: Advance) -> list[pd.DataFrame]:
        tasks = [client.submit(_on_worker, name, ranking, pure=False) for ranking in rankings]
        tables: list[pd.DataFrame] = client.gather(tasks)
        advance(len(tables))
        return tables

    with client:
        if not (threads := sum(client.nthreads().values())):
            raise InputError(f"the Dask scheduler at {scheduler} has no workers. Start some.")
        # The scheduler sends a plugin once to each worker, also to those that join later.
        client.register_plugin(_AnalysisPlugin(analysis), name=name)
        try:
            yield compute, threads
        except KilledWorker:
            raise AnnographError(
                "Dask workers keep dying, perhaps for lack of memory. Give them more, and run the "
                "command again: finished runs are kept."
            ) from None
        finally:
            client.unregister_worker_plugin(name)


def _on_worker(plugin: str, ranking: Ranking) -> pd.DataFrame:
    analysis: Analysis = get_worker().plugins[plugin].analysis
    return analysis(ranking)
