"""The result of a query takes bounded memory: it goes to a temporary file, or is refused."""

import io
import tracemalloc

import pandas as pd
import pytest

from annograph.core.errors import InputError
from annograph.core.spooled_table import SpooledTable
from annograph.report.tables import TABLE_EXTENSIONS, write_table
from annograph.report.terminal.tables import print_table
from annograph.store.client.query_results import VARIABLE, receive_spooled
from annograph.store.client.user_query import UserQuery
from tests.report.test_tables import read
from tests.store.steps import genes

ENORMOUS = "UNWIND range(1, 100000) AS i RETURN range(1, 20000)"
# The types of the first rows do not show what the later ones hold.
CHANGING = """
UNWIND range(1, 6000) AS i
WITH i, i > 5900 AS late
RETURN i, CASE WHEN late THEN null ELSE i END AS gaps, CASE WHEN late THEN 'a' END AS text,
  CASE WHEN late THEN 'a' ELSE i END AS mixed, CASE WHEN late THEN [0.5] ELSE [i] END AS numbers,
  CASE WHEN late THEN ['a'] ELSE [] END AS names, CASE WHEN late THEN {k: 1} END AS map,
  CASE WHEN late THEN ['a'] ELSE [1] END AS lists, CASE WHEN i > 1 THEN late END AS flag
"""


def spooled(store, cypher):
    return UserQuery(cypher, {}, 60).read_with(store.connect(), receive_spooled)


@pytest.mark.parametrize(
    ("run", "cypher", "refusal"),
    [
        (lambda store, cypher: store.query(cypher, {}), ENORMOUS, "larger than 8 MB.*command"),
        (spooled, ENORMOUS, "larger than 80 MB"),
        (spooled, "RETURN range(1, 5000000)", "one row of the result is larger than 0.4 MB"),
    ],
)
def test_an_enormous_result_is_refused_in_bounded_memory(store, monkeypatch, run, cypher, refusal):
    monkeypatch.setenv(VARIABLE, "8M")
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"{refusal}.*{VARIABLE}"):
            run(store, cypher)
        assert tracemalloc.get_traced_memory()[1] < 16e6
    finally:
        tracemalloc.stop()
    assert store.query("RETURN range(1, 50000) AS list", {})["list"][0][-1] == 50000


def test_a_write_whose_result_is_refused_is_rolled_back(store, monkeypatch):
    monkeypatch.setenv(VARIABLE, "1M")
    with pytest.raises(InputError, match="larger than"):
        store.query("CREATE (:Gene {id: 'a'}) RETURN range(1, 100000)", {}, write=True)
    assert genes(store) == []


def test_a_spooled_result_is_written_as_the_whole_table_is(store, monkeypatch, tmp_path):
    whole = store.query(CHANGING, {})
    monkeypatch.setenv(VARIABLE, "1M")
    parts = spooled(store, CHANGING)
    assert isinstance(parts, SpooledTable)
    for extension in TABLE_EXTENSIONS:
        write_table(whole, expected := tmp_path / f"whole.{extension}")
        write_table(parts, found := tmp_path / f"parts.{extension}")
        pd.testing.assert_frame_equal(read(found), read(expected))
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    print_table(parts, terminal)
    assert "of 6,000 rows" in terminal.getvalue()
