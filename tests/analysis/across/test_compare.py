import pandas as pd
import pytest

from annograph.analysis.across.compare import compare

KEY = ["experiment", "contrast", "direction"]


def contrasts_of(*names):
    return pd.DataFrame({"experiment": "heat", "contrast": names})


def table_of(columns, *rows):
    table = pd.DataFrame([("heat", *row) for row in rows], columns=[*KEY, *columns])
    return table.assign(genes=table["genes"].map(list)) if "genes" in table else table


MODULES = table_of(
    ["label", "log10_p", "genes"],
    ("5min", "up", "folding", -9.0, "ABCD"),
    ("10min", "up", "chaperone", -12.0, "BCDE"),
    ("60min", "down", "folding", -4.0, "BCD"),
    ("10min", "down", "ribosome", -50.0, "RSTU"),
    ("5min", "up", "folding", -5.0, "AXYZ"),
)
TERMS = table_of(
    ["id", "name", "theme", "log10_p", "genes"],
    ("a", "up", "T2", "a refolding", "folding", -8.0, "ABC"),
    ("a", "up", "T1", "folding", "folding", -8.0, "ABCD"),
    ("b", "down", "T2", "a refolding", "a refolding", -6.0, "ABC"),
    ("c", "up", "T1", "folding", "folding", -3.0, "WX"),
    ("b", "up", "T3", "transport", "", -1.0, "KL"),
)


def test_modules_are_aligned_by_their_genes_in_the_order_of_the_contrasts():
    found = compare(MODULES, contrasts_of("0min", "5min", "10min", "60min"), "modules")
    assert list(found) == ["label", "genes", "0min", "5min", "10min", "60min"]
    assert found.to_numpy().tolist() == [
        ["folding", list("BCDEA"), 0, 9, 12, -4],
        ["ribosome", list("RSTU"), 0, 0, -50, 0],
        ["folding", list("AXYZ"), 0, 5, 0, 0],
    ]


def test_a_module_joins_the_one_it_grows_into_and_none_is_hidden():
    table = table_of(
        ["label", "log10_p", "genes"],
        ("late", "up", "whole", -30.0, "ABCDEFGHIJKLMNOP"),
        ("early", "up", "start", -5.0, "ABC"),
        ("early", "up", "end", -4.0, "NOP"),
    )
    found = compare(table, contrasts_of("early", "late"), "modules").drop(columns="genes")
    assert found.to_numpy().tolist() == [["whole", 5, 30], ["end", 4, 0]]


def test_the_order_of_rows_changes_nothing():
    contrasts = contrasts_of("5min", "10min", "60min")
    expected = compare(MODULES, contrasts, "modules")
    assert compare(MODULES[::-1], contrasts, "modules").equals(expected)


def test_a_row_does_not_drift_along_a_chain_of_overlaps():
    chain = [(str(i), "up", "m", i - 20.0, "ABCDEFGH"[2 * i : 2 * i + 4]) for i in range(3)]
    found = compare(
        table_of(["label", "log10_p", "genes"], *chain), contrasts_of(*"012"), "modules"
    )
    assert found[["0", "1", "2"]].to_numpy().tolist() == [[20, 19, 0], [0, 0, 18]]


def test_themes_match_by_their_best_term_or_its_genes():
    found = compare(TERMS, contrasts_of("a", "b", "c"), "themes")
    assert found.drop(columns="genes").to_numpy().tolist() == [["folding", 8, -6, 3]]


def test_terms_match_by_id_and_only_significant_ones_count():
    found = compare(TERMS, contrasts_of("a", "b", "c"), "terms").drop(columns="genes")
    assert found.to_numpy().tolist() == [["a refolding", 8, -6, 0], ["folding", 8, 0, 3]]


@pytest.mark.parametrize(
    ("table", "of"), [(MODULES[:0], "modules"), (MODULES, "modules"), (TERMS[4:], "themes")]
)
def test_nothing_found_keeps_the_columns(table, of):
    found = compare(table, contrasts_of("b"), of)
    assert found.empty
    assert list(found) == ["label", "genes", "b"]


def test_columns_name_the_experiment_where_they_must():
    two = pd.DataFrame({"experiment": ["heat", "cold"], "contrast": "5min"})
    assert list(compare(MODULES, two, "modules"))[2:] == ["heat/5min", "cold/5min"]
    assert list(compare(MODULES, contrasts_of("genes"), "modules"))[2:] == ["heat/genes"]
