"""What runs on a Dask worker."""

import pandas as pd
from distributed import WorkerPlugin, get_worker

from annograph.api.methods import Analysis
from annograph.core.ranking import Ranking


class Holder(WorkerPlugin):  # type: ignore[misc]
    """Keeps a batch's analysis, with its matrix, on the worker."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis


def compute_on_worker(holder: str, ranking: Ranking) -> pd.DataFrame:
    analysis: Analysis = get_worker().plugins[holder].analysis
    return analysis(ranking)
