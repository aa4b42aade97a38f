"""Cypher for users."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from annograph.api.base import Connected


class Asking(Connected):
    def query(
        self,
        cypher: str,
        param: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        timeout: float = 60,
        **parameters: Any,
    ) -> pd.DataFrame:
        """Run Cypher. It can only read, unless `write` is given."""
        given = {**(param or {}), **parameters}
        return self._store.query(cypher, given, write=write, timeout=timeout)
