"""What the site accepts, and its refusals of more."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from annograph.api.graph import Graph
from annograph.core.errors import InputError
from annograph.store.client.query_results import at_most_rows

MEGABYTE = 2**20
MAX_UPLOAD = 100 * MEGABYTE
MAX_UNPACKED = 300 * MEGABYTE
MAX_ROWS = 100_000
MAX_CELLS = 2_000_000
MAX_REPORTED_CONTRASTS = 200
MAX_JOBS = 4
QUERY_SECONDS = 30


class BusyError(InputError):
    """As many analyses are running as the site allows."""


def within_limits(table: pd.DataFrame) -> pd.DataFrame:
    if len(table) > MAX_ROWS or table.size > MAX_CELLS:
        raise InputError(
            f"the result has {len(table):,} rows and {table.size:,} cells, and the site gives at "
            f"most {MAX_ROWS:,} rows and {MAX_CELLS:,} cells. Ask for less."
        )
    return table


def limited_query(graph: Graph, text: str, values: Mapping[str, Any]) -> pd.DataFrame:
    with at_most_rows(MAX_ROWS):
        return within_limits(graph.query(text, values, timeout=QUERY_SECONDS))
