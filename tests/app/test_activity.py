"""Activity of stored contrasts: its evidence, its runs, and other organisms."""

import numpy as np
import pandas as pd
import pytest

import annograph as ag
from annograph.analysis.registry import ActivityOptions
from annograph.api.activity_matrix import activity_matrix
from annograph.queries.experiments import read_contrasts
from tests import toy
from tests.app.test_replicates import add_samples

# Regulator n represses the first six of its ten genes if n is even. Half of the genes have none.
REGULONS = pd.DataFrame(
    [(f"TOY{100 + n // 10}", f"TOY{n}", -1 if n % 20 < 6 else 2) for n in range(100)],
    columns=["tf", "target", "weight"],
)
LINKS = REGULONS.set_axis(["evidence", "gene", "weight"], axis=1)
NUMBERS = ["id", "size", "score", "effect", "p_value", "q_value", "genes"]
MOUSE = toy.scores(1, 1).rename(lambda name: name.replace("TOY", "Mus"))


@pytest.fixture
def regulated(annotated, write):
    annotated.load(write("net.csv", REGULONS.to_csv(index=False)))
    return annotated


@pytest.fixture
def with_mouse(regulated, write):
    rows = [
        toy.gaf_row(500 + n, toy.process(n // 10), taxon=10090, symbol=f"Mus{n}")
        for n in range(200)
    ]
    regulated.load(write("mouse.gaf", "\n".join(["!gaf-version: 2.2", *rows])))
    regulated.add(MOUSE, name="mouse", taxon="mouse")
    return regulated


def orthologs(write, genes=range(150)):
    pairs = "".join(f"TOY{n}\tMus{n}\n" for n in genes)
    return write("pairs.tsv", f"human_symbol\tmouse_symbol\n{pairs}")


def test_the_graph_scores_all_measured_genes_as_the_plain_function_does(regulated, command):
    regulated.add(toy.scores(0, 1), name="a")
    table = regulated.activity(evidence="regulators")
    assert " ".join(table.columns) == (
        "experiment contrast direction source id name size score effect p_value q_value p_labels "
        "seen_in genes"
    )
    pd.testing.assert_frame_equal(table[NUMBERS], ag.activity(toy.scores(0, 1), LINKS)[NUMBERS])
    assert table.loc[0, ["source", "name"]].tolist() == ["net", "TOY101"]
    exported = ag.activity(toy.scores(0, 1), regulated.evidence("net"))
    pd.testing.assert_frame_equal(exported[NUMBERS], table[NUMBERS])
    mixed = regulated.activity(evidence=["go", "net"])
    assert set(mixed["source"]) == {"go", "net"}
    np.testing.assert_allclose(mixed.query("source == 'net'")["q_value"], table["q_value"])
    assert "\tnet\tTOY101\t" in command("activity", "--evidence", "net").stdout.split("\n")[1]


def test_significant_rows_are_stored_and_resumed(regulated, caplog):
    regulated.add(toy.contrasts(22), name="many")
    first = regulated.activity(evidence="net")
    whole = regulated.activity(evidence="net", all_rows=True)
    significant = whole[whole["q_value"] <= 0.05].reset_index(drop=True)
    pd.testing.assert_frame_equal(first, significant)
    assert len(regulated.findings().results["activity"]) == len(first) > 5
    caplog.set_level("INFO", "annograph")
    pd.testing.assert_frame_equal(regulated.activity(evidence="net"), first)
    assert "22 of the contrasts had this run already" in caplog.text


def test_a_weight_changes_the_runs_of_activity_alone(regulated):
    regulated.add(toy.scores(), name="a")

    def run_both():
        regulated.activity(evidence="net")
        regulated.iga(evidence="net")
        return regulated.runs().query("current").groupby("method")["id"].agg(set)

    before = run_both()
    regulated.query("MATCH ()-[link:MEMBER_OF]->() SET link.weight = -link.weight", write=True)
    assert not regulated.runs().query("method == 'activity'")["current"].any()
    after = run_both()
    assert after["iga"] == before["iga"]
    assert after["activity"].isdisjoint(before["activity"])


def test_collections_select_their_sources_and_regulons_have_no_limit(regulated, write, caplog):
    members = "\t".join(f"TOY{n}" for n in range(501))
    regulated.load(write("large.gmt", f"large\t\t{members}\n"), taxon="human")
    targets = "".join(f"TOY{n // 501},TOY{n}\n" for n in range(504))
    regulated.load(write("tf.csv", f"tf,target\n{targets}"))
    regulated.add(pd.Series(np.arange(-300.0, 300)).add_prefix("TOY"), name="a")
    assert set(regulated.activity(evidence="regulators")["source"]) == {"net", "tf"}
    assert "Skipped" not in caplog.text
    assert set(regulated.activity(evidence="regulators", max_size=500)["source"]) == {"net"}
    assert regulated.activity(evidence="pathways").empty
    assert "Skipped 1 set with more than 500 measured genes (large)" in caplog.text
    with pytest.raises(ag.InputError, match="no evidence in signatures"):
        regulated.activity(evidence="signatures")
    regulated.load(write("own.gmt", f"own\t\t{members}\n"), taxon="human", name="pathways")
    assert regulated.activity(evidence="pathways", max_size=600)["id"].tolist() == ["own"]


def test_a_list_and_a_table_without_signs_are_scored(regulated):
    regulated.add([*toy.PLANTED[:6], "TOY150"], name="list", background=toy.scores().index)
    top = regulated.activity("list", evidence="net").iloc[0]
    assert (top["id"], top["score"] < 0, top["genes"]) == ("TOY100", True, toy.PLANTED[:6])
    assert regulated.findings("list").results["activity"]["direction"].tolist() == ["down"]
    regulated.add(pd.DataFrame({"pvalue": 10 ** -toy.scores().abs()}), name="p")
    unsigned = regulated.activity("p", evidence="net")
    wanted = ag.activity(toy.scores(), LINKS, direction="abs")
    assert set(unsigned["direction"]) == {"abs"}
    np.testing.assert_allclose(unsigned["score"], wanted["score"])


def test_replicates_decide_and_signs_count_in_their_test(annotated, write, caplog):
    repressed = "".join(f"TOY{100 + n // 10},TOY{n},-1\n" for n in range(200))
    annotated.load(write("net.csv", f"tf,target,weight\n{repressed}"))
    add_samples(annotated, "real", 12)
    add_samples(annotated, "none", 0)
    annotated.activity(evidence="net")
    stored = annotated.findings().results["activity"]
    assert stored[["experiment", "direction", "id"]].to_numpy().tolist() == [
        ["real", "down", "TOY100"]
    ]
    assert stored["effect"][0] == pytest.approx(-12, abs=2)
    assert "sets that the replicates do not support" in caplog.text
    assert annotated.activity("none", evidence="net", all_findings=True)["held_back"].any()


def test_seen_in_needs_ten_other_experiments(regulated):
    regulated.add(pd.DataFrame({"x": toy.scores(0, 1) + 99 * (toy.scores(0, 1) > 5)}), name="mine")
    for number in range(9):
        regulated.add(toy.scores(number + 1, 3), name=f"e{number}")
    assert regulated.activity("mine", evidence="net")["seen_in"].isna().all()
    stronger = (toy.scores(0, 1) > 5) * -1.0
    regulated.add(pd.DataFrame({"a": stronger, "b": toy.scores(0, 3)}), name="last")
    seen = regulated.activity("mine", evidence="net").set_index("id")["seen_in"]
    assert seen[["TOY101", "TOY103"]].tolist() == [0.05, 1]


def test_another_organism_needs_orthologs_and_nothing_is_stored_without(with_mouse):
    for evidence in ("regulators", "go,net"):
        with pytest.raises(ag.InputError, match=r"Mus musculus .* only through orthologs"):
            with_mouse.activity("mouse", evidence=evidence)
    assert with_mouse.runs().empty


def test_a_mouse_contrast_uses_human_sets(with_mouse, write, caplog):
    with_mouse.load(orthologs(write))
    table = with_mouse.activity("mouse", evidence="go,regulators")
    wanted = ag.activity(toy.scores(1, 1)[:150], LINKS)
    borrowed = table[table["source"] == "net"].reset_index(drop=True)
    pd.testing.assert_frame_equal(borrowed[NUMBERS], wanted[NUMBERS])
    assert table["score"].abs().is_monotonic_decreasing
    assert "Mus10" in table.query("source == 'go'")["genes"].iloc[0]
    assert "through 150 shared genes" in caplog.text

    with_mouse.add(toy.scores(), name="human", taxon="human")
    store = with_mouse._store
    matrix = activity_matrix(store, store.read(read_contrasts), ActivityOptions(evidence="net"))
    for row, own in zip(matrix.scores, (ag.activity(toy.scores(), LINKS), wanted), strict=True):
        np.testing.assert_allclose(row, own.set_index("id")["score"][matrix.sets["id"]], atol=1e-5)


def test_changed_orthologs_or_regulons_outdate_the_runs_that_use_them(with_mouse, write):
    with_mouse.load(orthologs(write))
    with_mouse.add(toy.scores(), name="human", taxon="human")

    def current_after(path, **options):
        with_mouse.activity(evidence="regulators")
        with_mouse.load(path, **options)
        return set(with_mouse.runs().query("current")["experiment"])

    pathways = write("sets.gmt", "set\t\t" + "\t".join(toy.PLANTED))
    assert current_after(pathways, taxon="human") == {"human", "mouse"}
    assert current_after(orthologs(write, range(140)), replace=True) == {"human"}
    assert current_after(write("more.csv", REGULONS[:50].to_csv(index=False))) == set()
