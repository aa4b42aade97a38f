"""Inputs in which one name or value has two meanings."""

from pathlib import Path

import pandas as pd
import pytest

import annograph as ag
from annograph.core.options import AddOptions
from annograph.loader.experiments.read import read_experiment
from annograph.loader.experiments.samples.sample_sheet import tidy_sheet
from annograph.plot.tables import column_groups
from tests import toy


def test_two_sources_sets_of_one_id_stay_apart_in_an_export(annotated, write):
    for name, start in (("a", 0), ("b", 50)):
        genes = [f"TOY{n}" for n in range(start, start + 10)]
        annotated.load(write(f"{name}.gmt", "\t".join(["Apoptosis", "", *genes])))
    scores = ag.activity(toy.scores(), annotated.evidence(["a", "b"]))
    assert scores[["id", "size"]].to_numpy().tolist() == [
        ["Apoptosis (a)", 10],
        ["Apoptosis (b)", 10],
    ]


def test_metadata_is_selected_as_it_is_shown(annotated):
    annotated.add(toy.contrasts(2), name="e", meta={"dose": None})
    annotated.query("MATCH (c:Contrast) SET c.meta_control = c.name = 'c1'", write=True)
    found = annotated.contrasts(where={"control": True})
    assert found.filter(regex="^(contrast|meta)").to_numpy().tolist() == [["c1", "True"]]


def test_a_merge_of_doses_leaves_the_patients_alone():
    sheet = pd.DataFrame({"dose": list("012"), "patient": list("123")})
    assert tidy_sheet(sheet, ["2=1"], "dose").to_dict("list") == {
        "dose": list("011"),
        "patient": list("123"),
    }


def test_a_background_may_be_on_one_line(write):
    background = write("all.txt", ",".join(genes := toy.scores().index))
    assert read_experiment(toy.PLANTED, AddOptions(), background=background).background == (*genes,)


def test_either_one_sided_test_of_a_screen_keeps_its_sign():
    screen = Path(__file__).parents[1] / "loader/experiments/cases/mageck-rra.txt"
    for column in ("neg|p-value", "pos|p-value"):
        (contrast,) = read_experiment(screen, AddOptions(column=column)).contrasts
        assert contrast.ranking.signed


def test_contrasts_without_a_sign_are_left_out_with_a_message(annotated, caplog):
    annotated.add(toy.contrasts(2), name="signed")
    annotated.add(pd.DataFrame({"pvalue": 1 / toy.scores().rank()}), name="p", background="genome")
    assert set(annotated.giga(direction="up")["experiment"]) == {"signed"}
    assert "Left out 1 contrast: p/pvalue is ranked by" in caplog.text
    with pytest.raises(ag.InputError, match="have no sign"):
        annotated.coexpression("p", name="network")


def test_a_removed_run_is_no_negative_result(annotated, tmp_path):
    annotated.add(toy.scores(), name="e")
    annotated.giga()
    annotated.remove("run", annotated.runs().set_index("direction")["id"]["down"])
    assert "Not searched: down" in annotated.report(out=tmp_path / "r.html").read_text()


def test_groups_by_contrast_also_fit_columns_that_name_their_experiment():
    table = pd.DataFrame(columns=["a/x", "b/y", "b/z"])
    groups = column_groups(table, pd.Series({"x": "liver", "y": "brain", "z": "liver"}))
    assert [(own.name, own.columns) for own in groups] == [("liver", [0, 2]), ("brain", [1])]
