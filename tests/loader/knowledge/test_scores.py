"""`min_score` either filters the links or is refused. It is never ignored."""

import pandas as pd
import pytest

from annograph.core.errors import InputError
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.detect import knowledge_from_frame
from tests.loader.knowledge.samples import SAMPLES, read, rows

pytestmark = pytest.mark.usefixtures("shell_syntax")


@pytest.mark.parametrize("content", [SAMPLES["sif"], SAMPLES["biogrid"], "source,target\nA,B\n"])
def test_a_network_without_scores_is_refused(write, content):
    with pytest.raises(InputError, match="no column of scores"):
        read(write("a", content), min_score=0.5)


def test_biogrid_is_filtered_by_score(write):
    header, *lines = SAMPLES["biogrid"].splitlines()
    scored = [f"{line}\tLow\t{s}" for line, s in zip(lines, ("0.9", "-", "1"), strict=True)]
    found = read(write("a", "\n".join([header, *scored, ""])), min_score=0.5)
    assert rows(found.links, "start", "end", "label") == {("11", "12", "physical")}


@pytest.mark.parametrize("column", ["pathway", "substrate"])
def test_a_table_of_evidence_is_filtered_by_score(write, column):
    path = write("a.csv", f"gene,{column},score\nAAA,x,0.9\nBBB,x,0.2\nCCC,x,\n")
    assert set(read(path, min_score=0.5).links["start"]) == {"AAA"}
    assert len(read(path).links) == 3


def test_a_frame_is_filtered_by_score():
    frame = pd.DataFrame({"gene": ["A", "B"], "evidence": ["C", "C"], "Score": [0.9, 0.2]})
    options = LoadOptions(format="edges", min_score=0.5)
    links = knowledge_from_frame(frame, "ours", options).links
    assert rows(links, "start", "end", "score") == {("A", "C", 0.9)}


def test_a_frame_of_regulons_is_filtered_by_the_size_of_its_weights():
    frame = pd.DataFrame({"gene": ["A", "B"], "evidence": ["C", "C"], "weight": [-0.9, 0.2]})
    options = LoadOptions(format="regulons", min_score=0.5)
    links = knowledge_from_frame(frame, "ours", options).links
    assert rows(links, "start", "weight") == {("A", -0.9)}
