import csv
import io
import json
import os
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annograph.core import spooled_table
from annograph.core.errors import InputError
from annograph.report.tables import TABLE_EXTENSIONS, check_output, write_table, write_tsv
from tests.report.made_up import AWKWARD

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", " =1", "-1;=A1"]
POOLS = []  # Arrow must not free a pool before the buffers that came from it.


def read(path, **options):
    if path.suffix == ".json":
        return pd.DataFrame(json.loads(path.read_text()))
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    if path.suffix == ".xlsx":
        return pd.read_excel(path, engine="openpyxl", **options)
    separator = "," if path.suffix == ".csv" else "\t"
    return pd.read_csv(path, sep=separator, **options)


def piped(table):
    stream = io.StringIO()
    write_tsv(table, stream)
    return stream.getvalue()


@pytest.mark.parametrize("extension", TABLE_EXTENSIONS)
def test_every_digit_is_kept(tmp_path, extension):
    values = [
        0.1 + 0.2,
        1e-310,
        -1.2345678901234567e200,
        np.nan,
        *np.random.default_rng(0).random(99),
    ]
    write_table(pd.DataFrame({"n": range(103), "x": values}), path := tmp_path / f"t.{extension}")
    # Older releases of pandas round the numbers of a text file as they parse them.
    cells = read(path, **({"dtype": object} if extension in ("csv", "tsv") else {}))["x"]
    np.testing.assert_array_equal(cells.astype(float), values)


@pytest.mark.parametrize("extension", ["tsv", "csv", "xlsx"])
def test_lists_are_joined_and_keep_their_length(tmp_path, extension):
    table = pd.DataFrame({"genes": [["a;b", "c"]], "effects": [np.array([-1.5, np.nan, 2e-7])]})
    write_table(table, path := tmp_path / f"t.{extension}")
    assert read(path).iloc[0].tolist() == ["a,b;c", "-1.5;;2e-07"]


@pytest.mark.parametrize("extension", ["json", "parquet"])
def test_lists_stay_lists_where_the_format_has_them(tmp_path, extension):
    write_table(pd.DataFrame({"genes": [["a;b", "=c"]]}), path := tmp_path / f"t.{extension}")
    assert list(read(path)["genes"][0]) == ["a;b", "=c"]


@pytest.mark.parametrize("extension", TABLE_EXTENSIONS)
def test_query_results_of_mixed_types_and_empty_tables_are_written(tmp_path, extension):
    table = pd.DataFrame({"any": [1, "a", None], "map": [{}, {"k": [1]}, {"k": np.inf}]})
    write_table(table, path := tmp_path / f"t.{extension}")
    assert read(path).shape == (3, 2)
    write_table(table[:0], path)
    assert read(path).empty


@pytest.mark.parametrize("extension", ["tsv", "csv"])
def test_formulas_are_escaped_in_text_files_but_numbers_are_not(tmp_path, extension):
    kept = ["-1.5", "-1;-2e-3;-inf", "+3", '"=1"', "a=b"]
    write_table(pd.DataFrame({"=name": FORMULAS + kept}), path := tmp_path / f"t.{extension}")
    assert read(path, dtype=str)["'=name"].tolist() == [f"'{text}" for text in FORMULAS] + kept


def test_text_is_text_in_a_workbook(tmp_path):
    texts = [*FORMULAS, *AWKWARD, "{=1}", "https://example.org", "<r><t>x</t></r>", "007"]
    write_table(pd.DataFrame({"=name": texts}), path := tmp_path / "t.xlsx")
    cells = openpyxl.load_workbook(path).active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(t, "s") for t in ["=name", *texts]]


def test_a_pipe_gets_text_unchanged():
    texts = FORMULAS + AWKWARD
    assert piped(pd.DataFrame({"name": texts})).splitlines() == ["name", *texts]


@given(st.lists(st.text('ab"\t\n;,é'), max_size=6))
def test_no_text_breaks_a_row_on_a_pipe(texts):
    text = piped(pd.DataFrame({"name": pd.Series(texts, dtype="str"), "n": range(len(texts))}))
    assert [line.count("\t") for line in text.splitlines()] == [1] * (len(texts) + 1)
    rows = list(csv.reader(io.StringIO(text), delimiter="\t"))[1:]
    assert [row[0] for row in rows] == [t.replace("\t", " ").replace("\n", " ") for t in texts]


def test_a_long_table_keeps_its_rows_across_batches():
    table = pd.concat([pd.DataFrame({"name": ["a", None] * 70_000, "n": range(140_000)})] * 2)
    back = pd.read_csv(io.StringIO(piped(table)), sep="\t")
    pd.testing.assert_frame_equal(back, table.reset_index(drop=True))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "t.xlsx").write_text("old")
    with pytest.raises(InputError, match="a cell of 40,000 characters"):
        write_table(pd.DataFrame({"text": ["x" * 40_000]}), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    (target := tmp_path / "t.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(target)
    write_table(pd.DataFrame({"n": [1]}), link)
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("n\n1\n", 0o600)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("t.txt", "End it in .tsv"), ("no/t.tsv", "no folder"), ("folder.tsv", "is a folder")],
)
def test_a_bad_path_is_refused_with_its_cause(tmp_path, name, cause):
    (tmp_path / "folder.tsv").mkdir()
    with pytest.raises(InputError, match=cause):
        check_output(tmp_path / name)


@pytest.mark.parametrize("extension", TABLE_EXTENSIONS)
def test_the_memory_for_writing_does_not_grow_with_the_table(tmp_path, monkeypatch, extension):
    def write(rows):
        table = pd.DataFrame({"genes": [[f"{n:0100}"] for n in range(rows)], "n": range(rows)})
        pool, former = pa.proxy_memory_pool(pa.default_memory_pool()), pa.default_memory_pool()
        POOLS.append(pool)
        pa.set_memory_pool(pool)
        tracemalloc.start()
        try:
            write_table(table, tmp_path / f"t.{extension}")
            return tracemalloc.get_traced_memory()[1] + pool.max_memory()
        finally:
            tracemalloc.stop()
            pa.set_memory_pool(former)

    monkeypatch.setattr(spooled_table, "_BATCH_CELLS", 1)
    write(1)
    assert write(10_000) < 1.5 * write(2_000)
