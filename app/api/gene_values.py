"""One gene's values in all contrasts, from the contrast cache."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np
import pandas as pd

from annograph.analysis.across.ranks import has_direction
from annograph.api.matrix import Part, map_parts
from annograph.core.options import Direction
from annograph.queries.experiments import StoredContrast
from annograph.store.client.store import Store

_COLUMNS = {"values": "value", "effects": "effect", "padj": "padj", "ranks": "rank"}
_ABOUT = {"experiment": "experiment", "contrast": "name", "statistic": "statistic"}


def measurements(store: Store, contrasts: Sequence[StoredContrast], slot: int) -> pd.DataFrame:
    """Return a row for each contrast that measured a slot's gene, with its value and rank."""
    contrasts = contrasts if slot >= 0 else []
    columns = {name: np.full(len(contrasts), np.nan) for name in _COLUMNS.values()}

    def take(part: Part) -> None:
        for field, name in _COLUMNS.items():
            if slot < part.piece[field].shape[1]:
                own = part.piece[field][part.rows, slot]
                # By way of text, 0.1 in single precision becomes 0.1 and not 0.10000000149.
                columns[name][part.positions] = own.astype("S") if own.dtype == "f4" else own

    map_parts(store, contrasts, take)
    about = {key: list(map(attrgetter(name), contrasts)) for key, name in _ABOUT.items()}
    table = pd.DataFrame(about, dtype="str").assign(**columns)
    signed = np.array([contrast.signed for contrast in contrasts], bool)
    directions: list[Direction] = ["up", "down", "abs"]
    applies = [has_direction(columns["value"], d) & (signed != (d == "abs")) for d in directions]
    table = table.assign(
        direction=pd.array(directions, "str").take(
            np.select(applies, range(3), -1), allow_fill=True
        ),
        rank=table["rank"].where(table["rank"] > 0).astype("Int64"),
        measured=pd.array(np.array([contrast.measured for contrast in contrasts], int), "Int64"),
    )
    return table[table["value"].notna()].reset_index(drop=True)
