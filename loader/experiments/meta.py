"""Reading the `contrast_meta` table, which has a row of metadata for each contrast."""

import os
from collections.abc import Sequence

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.text import listing
from annograph.loader.tables.header import unique_names
from annograph.loader.tables.table import open_table

_HEADER_WORDS = ("contrast", "comparison", "column", "array", "treatment", "time", "tissue")


def read_contrast_meta(
    source: str | os.PathLike[str] | pd.DataFrame, contrasts: Sequence[str]
) -> dict[str, dict[str, str]]:
    """Return the metadata of each contrast that has a row, by column and without empty cells."""
    table = open_table(source, header_words=_HEADER_WORDS)
    key = max(table.columns, key=lambda column: len(set(contrasts) & set(table.text(column))))
    names = table.text(key)
    if not names.isin(contrasts).any():
        raise InputError(
            f"no column of {table.name} names a contrast. Its first has {listing(names, 3)}; the "
            f"contrasts are {listing(contrasts, 3)}. Give each contrast a row under its exact name."
        )
    frame = table.frame.copy()
    if not table.has_header:
        if names.iloc[0] in contrasts:
            raise InputError(f"{table.name} has no header. Add a first row that names each column.")
        frame.columns = pd.Index(unique_names(frame.iloc[0]))
        key = frame.columns[table.columns.index(key)]
    rows = frame[names.isin(contrasts)].drop_duplicates().set_index(key)
    if rows.index.has_duplicates:
        raise InputError(
            f"{table.name} describes {listing(rows.index[rows.index.duplicated()].unique())} "
            "in more than one way. Keep one row for each contrast."
        )
    return {
        str(name): {str(column): cell for column, cell in cells.items() if cell not in ("", "NA")}
        for name, cells in rows.to_dict("index").items()
    }


def checked_meta(key: object, value: object) -> tuple[str, str]:
    if not isinstance(key, str) or not key.strip() or not key.isprintable():
        raise InputError(f"{parameter('meta')} cannot have the key {key!r}. Give it a name.")
    return key, "" if value is None else str(value)
