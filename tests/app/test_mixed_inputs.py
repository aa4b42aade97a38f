"""Inputs in which one name or value has two meanings."""

from pathlib import Path

import pandas as pd

import annograph as ag
from annograph.core.options import AddOptions
from annograph.loader.experiments.read import read_experiment
from annograph.loader.experiments.samples.sample_sheet import tidy_sheet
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
