"""Rows and groups that are sorted as numbers come out as plain Python and pandas sort them."""

import numpy as np
import pandas as pd
import pytest

from annograph.loader.knowledge.build import rank_rows
from annograph.loader.knowledge.ortholog_table import build_orthologs


@pytest.mark.parametrize(("rows", "width", "values"), [(0, 2, 3), (500, 2, 4), (3000, 8, 10**6)])
def test_rows_are_ranked_as_pandas_sorts_them(rows, width, values):
    """The widest table has more possible rows than a 64-bit number can count."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(values, size=(rows, width))).astype("str")
    table["score"] = random.choice([np.nan, -1.5, 2.0], rows)
    table = pd.concat([table, table[::2]], ignore_index=True)
    positions, distinct = rank_rows(table)
    expected = table.drop_duplicates().sort_values(list(table.columns), ignore_index=True)
    pd.testing.assert_frame_equal(distinct, expected)
    pd.testing.assert_frame_equal(distinct.iloc[positions].reset_index(drop=True), table)


def test_groups_of_orthologs_are_numbered_in_the_order_of_their_records():
    random = np.random.default_rng(0)
    groups = [
        (int(random.integers(300)), *sorted({*random.integers(300, 303, size).tolist()}))
        for size in random.integers(1, 4, 3000)
    ]
    rows = pd.DataFrame(
        (number, "10090" if gene < 300 else "9606", f"{gene:03}", "")
        for number, group in enumerate(groups)
        for gene in group
    ).set_axis(["group", "organism", "xrefs", "symbol"], axis="columns")
    found = build_orthologs("file", rows.sample(frac=1, random_state=0))
    genes = found.links["start"].map(found.genes.set_index("id")["xrefs"]).astype(int)
    assert genes.groupby(found.links["end"].astype(int)).agg(tuple).tolist() == sorted({*groups})
