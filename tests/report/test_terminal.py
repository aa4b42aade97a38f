import io
import re

import numpy as np
import pandas as pd
import pytest
from rich.cells import cell_len

from annograph.report.terminal.tables import print_table
from tests.report.made_up import findings

MADE = findings(contrasts=6)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def shown(table):
    print_table(table, stream := Terminal())
    text = re.sub(r"\x1b\[[0124]m", "", stream.getvalue())
    assert max(map(cell_len, text.splitlines())) <= 80
    return text


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (MADE.giga, ["stress/time 0, down", "p_adjusted", "genes", "0.001", "40 of 72 rows"]),
        (MADE.iga, ["q_value", "1.0e-30", "--out"]),
        (MADE.ksd, ["stress/time 0, up, genes", "annotation_rank", "0.29999"]),
        (MADE.mapping, ["1-Mar", "damaged", "25 of 1,001 rows"]),
        (MADE.giga.drop(columns=["experiment", "contrast"]).assign(p_adjusted=np.nan), ["log10_p"]),
        (MADE.giga[:0], ["module", "genes"]),
    ],
)
def test_results_fit_and_show_what_matters(table, expected):
    text = shown(table)
    assert [word for word in expected if word not in text] == []


def test_a_wide_matrix_shows_whole_numbers_and_says_what_is_left_out():
    table = pd.DataFrame(np.full((3, 173), -12.25), columns=[f"array {i}" for i in range(173)])
    text = shown(table)
    columns = int(re.search(r"(\d+) of 173 columns", text)[1])
    assert text.count("-12.25") == 3 * columns > 0


def test_a_gene_symbol_is_never_truncated():
    text = shown(MADE.giga.assign(genes=[["ATP20"] * 30] * len(MADE.giga)))
    assert set(re.findall(r"\bA\w*", text)) == {"ATP20"}


def test_maps_and_lists_from_a_query_are_readable():
    assert "{symbol: CIT1, xrefs: a, b}" in shown(
        pd.DataFrame({"g": [{"symbol": "CIT1", "xrefs": ["a", "b"]}]})
    )


def test_markup_and_control_characters_are_not_interpreted():
    text = shown(pd.DataFrame({"[red]x": ["[bold]a[/bold] :smile: \x1b[2J\x9b\r遺伝子" * 9]}))
    assert "[bold]a[/bold] :smile:" in text
    assert "[red]x" in text
    assert not re.search("[\x1b\x9b\r]", text)


def test_anything_but_a_terminal_gets_the_whole_table():
    print_table(MADE.ksd, stream := io.StringIO())
    assert pd.read_csv(io.StringIO(stream.getvalue()), sep="\t").shape == MADE.ksd.shape


def test_names_stay_whole_so_that_they_can_be_copied():
    names = {column: [f"{column}-basic_2022-05-16.yeast"] for column in ("name", "file", "a", "b")}
    assert "name-basic_2022-05-16.yeast" in shown(pd.DataFrame(names))
