"""Signed sets: regulons, pathway footprints and signatures."""

import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annograph.core.errors import InputError
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.detect import knowledge_from_frame
from annograph.loader.knowledge.directions import read_directions
from annograph.loader.knowledge.formats import omnipath
from annograph.loader.knowledge.relationships import join_links
from annograph.loader.knowledge.weights import weight_notes
from annograph.loader.tables.input_file import InputFile
from tests.loader.knowledge.samples import SAMPLES, read, tabs

pytestmark = pytest.mark.usefixtures("shell_syntax")

TARGETS = "".join(f"TF1,G{n},{{0}}\n" for n in range(6))
RING = "".join(f"G{n},G{(n + 1) % 6},{(-1) ** n * (n + 1) / 10}\n" for n in range(6))


def weights(found):
    """Return the weights as they would be stored, by set and gene. None is no weight."""
    links = join_links(found.links).reindex(columns=["end", "start", "weight"])
    return {f"{s} {g}": None if pd.isna(w) else w for s, g, w in links.to_numpy().tolist()}


def halves(write, up, down, suffix=".gmt", **options):
    files = (t and InputFile(write(n + suffix, t)) for n, t in (("up", up), ("down", down)))
    return read_directions(*files, LoadOptions(**options))


@pytest.mark.parametrize(
    ("name", "collection", "expected"),
    [
        ("regulons", "regulators", {"AAA BBB": 1, "BBB AAA": -1, "AP1 CCC": 1}),
        ("trrust", "regulators", {"AAA BBB": -1, "AAA CCC": None, "BBB AAA": 1}),
        ("weighted-sets", "pathways", {"Hypoxia AAA": 2.5, "WNT BBB": -3}),
        ("progeny", "pathways", {"Hypoxia AAA": 2.5, "EGFR BBB": -3, "Hypoxia CCC": 1.5}),
        ("omnipath", "pathways", {"Hypoxia AAA": 2.5, "Hypoxia BBB": -3}),
        (
            "signatures",
            "signatures",
            {"drug AAA": 1, "drug BBB": 1, "other AAA": None}
            | {"drug CCC": -1, "drug DDD": -1, "drug EEE": -1},
        ),
    ],
)
def test_each_format_gives_its_weights(write, name, collection, expected):
    found = read(write("a", SAMPLES[name]))
    assert (found.collection, weights(found)) == (collection, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("source,target,weight\n" + TARGETS.format(0.5), "sets"),
        ("source,target,weight,resources,references\n" + TARGETS.format("1.0,HTRI,1;2"), "sets"),
        ("tf,confidence,target,mor\nA,A,B,1\n", "sets"),
        ("TF,target,importance\nA,B,3.5\nB,A,2\n", "sets"),
        ("source,target,score\n" + TARGETS.format(0.5), "network"),
        ("source,target\nA,B\nA,C\n", "network"),
        ("source,target,label\nA,B,activation\n", "network"),
        ("source,target,weight\n" + RING.replace("-", ""), "network"),
        ("gene1,gene2,weight\n" + RING, "network"),
        ("source,target,weight\n" + RING, None),
        ("source,target,weight\nA,B,1\nB,A,1\n", None),
        ("TF1;G1\nTF1;G2\n", None),
    ],
)
def test_sets_and_networks_are_told_apart_or_asked_about(write, text, expected):
    path = write("a.csv", text)
    if expected:
        assert read(path).kind == expected
        return
    with pytest.raises(InputError, match=r"(?s)(?=.*--format regulons)(?=.*--format edges)"):
        read(path)
    assert read(path, format="regulons").collection == "regulators"
    assert read(path, format="edges").kind == "network"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "tf,target,mode\nA,B,activation\nA,C,repression\nA,D,maybe\n",
            "row 4.*'maybe' is no sign",
        ),
        ("tf,target,rho\nA,B,-0.5\nA,C,0.5\n", "Head the column weight"),
        ("tf,target,weight\nA,B,inf\nA,C,1\n", "B an infinite weight"),
        ("tf,target,weight\nA,B,1\nA,C,1\nA,D,-1\nA,E,high\n", "row 5.*'high'"),
    ],
)
def test_a_doubtful_sign_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        read(write("a.csv", text))


def test_two_spellings_of_a_regulator_are_one_regulon(write):
    found = read(write("a", "tf,target,mor\nSTAT1,B,1\nStat1,C,-1\n"))
    assert weights(found) == {"STAT1 B": 1, "STAT1 C": -1}


def test_words_are_signs_and_min_score_takes_the_size_of_a_weight(write):
    found = read(write("a", "regulator,target,effect\nA,B,Inhibits\nA,C,+\nA,D,unknown\n"))
    assert weights(found) == {"A B": -1, "A C": 1, "A D": None}
    found = read(write("a", "tf,target,mode\nA,B,-\nA,C,N/A\nA,D,NaN\n"))
    assert weights(found) == {"A B": -1, "A C": None, "A D": None}
    found = read(write("b", "tf,target,weight\nA,B,-0.9\nA,C,0.1\n"), min_score=0.5)
    assert weights(found) == {"A B": -0.9}


@given(st.lists(st.tuples(*map(st.sampled_from, ("AB", "XYZ", [-1, 0.5, 1, None]))), min_size=1))
def test_a_link_gets_the_mean_of_its_distinct_weights(records):
    expected = {}
    for regulator, target, _ in records:
        stated = {w for r, t, w in records if (r, t) == (regulator, target)} - {None}
        expected[f"{regulator} {target}"] = sum(stated) / len(stated) if stated else None
    for columns, form in ((["tf", "target"], None), (["evidence", "gene"], "regulons")):
        frame = pd.DataFrame(records, columns=[*columns, "weight"])
        found = knowledge_from_frame(frame, "a", LoadOptions(format=form))
        assert weights(found) == pytest.approx(expected)


def test_members_with_no_weight_or_several_are_counted(write):
    found = read(write("a", "tf,target,mor\nA,B,1\nA,B,-1\nA,C,\nA,D,\nA,E,1\nA,E,\n"))
    assert re.findall(r"\d links?", " ".join(weight_notes(found.links))) == ["2 links", "1 link"]


def test_omnipath_interactions_are_read_by_symbol_with_their_consensus(write):
    text = tabs(
        "source | target | source_genesymbol | target_genesymbol | is_stimulation | is_inhibition"
        " | consensus_stimulation | consensus_inhibition | dorothea_level",
        "P1 | P2 | A | B | True | True | False | True | A;D",
        "P1 | P3 | A | C | False | False | False | False | B",
        "P1 | P4 | A | D | 1 | 0 | 1 | 0 | C",
        "COMPLEX:P5_P6 | P2 | FOS_JUN | B | 0 | 1 | 0 | 1 | A",
    )
    assert weights(read(write("a", text))) == {"A B": -1, "A C": None, "A D": 1, "AP1 B": -1}
    assert read(write("b", text.replace("dorothea_level", "other"))).kind == "network"


def test_omnipath_annotations_are_cut_by_p_value_and_complexes_are_split(write, monkeypatch):
    monkeypatch.setattr(omnipath, "_TOP_GENES", 1)
    assert weights(read(write("a", SAMPLES["omnipath"]))) == {"Hypoxia AAA": 2.5}
    hallmark = tabs("genesymbol | geneset", "COMPLEX:A_B | HALLMARK_X", "C_D | HALLMARK_X")
    assert list(weights(read(write("b", hallmark)))) == [
        f"HALLMARK_X {g}" for g in ("A", "B", "C_D")
    ]


def test_na_in_omnipath_annotations_is_a_missing_value(write):
    text = "genesymbol,pathway,entity_type,weight\n" + "".join(
        f"{gene},{pathway},protein,{weight}\n"
        for gene, pathway, weight in map(
            str.split, ("A S 2", "B S NA", "C S NaN", "NA S 1", "D NA 1")
        )
    )
    assert weights(read(write("a.csv", text))) == {"S A": 2, "S B": None, "S C": None}


def test_yeastract_has_signs_only_where_the_user_gives_them(write):
    up, down = "Msn2p;HSP12\nMsn2p;ADE5,7\n", "MSN2;RPL3\nMSN2;ADE5,7\n"
    assert set(weights(read(write("yeastract_inhibitor.tsv", down))).values()) == {None}
    both = halves(write, up, down, "_yeastract.tsv")
    assert weights(both) == {"MSN2 HSP12": 1, "MSN2 RPL3": -1, "MSN2 ADE5,7": 0}
    assert both.collection == "regulators"
    assert set(weights(halves(write, None, down, ".tsv", format="regulons")).values()) == {-1}


def test_a_further_column_leaves_yeastract_regulons(write):
    found = read(write("yeastract.tsv", "Msn2p;HSP12;checked\nMsn2p;CTT1;checked\n"))
    assert (found.collection, set(weights(found))) == ("regulators", {"MSN2 HSP12", "MSN2 CTT1"})


def test_enrichr_weights_are_kept_but_a_comma_may_be_part_of_a_symbol(write):
    assert weights(read(write("a.gmt", "S\t\tA,0.5\tB,-12.5\tC,1\n"))) == {
        "S A": 0.5,
        "S B": -12.5,
        "S C": 1,
    }
    assert weights(read(write("b.gmt", "S\t\tADE5,7\tB\n"))) == {"S ADE5,7": None, "S B": None}
    assert weights(halves(write, "S-up\t\tA,0.5\n", "S-dn\t\tB,-2.0\n")) == {"S A": 0.5, "S B": -2}


def test_a_blank_weight_in_one_half_has_that_half_s_sign(write):
    up, down = "tf,target,weight\nA,B,2\nA,C,\n", "tf,target,weight\nA,D,-3\nA,E,\n"
    assert weights(halves(write, up, down, ".csv")) == {"A B": 2, "A C": 1, "A D": -3, "A E": -1}


def test_the_notes_on_each_half_follow_its_name(write):
    up, down = "tf,target,score\nA,B,9\nA,C,1\n", "tf,target,score\nA,D,9\nA,,9\n"
    notes = " ".join(halves(write, up, down, ".csv", min_score=5).notes)
    assert re.search(r"up.csv.*at least 5.*down.csv.*at least 5.*Skipped 1.*signed regulons", notes)


def test_a_few_pairs_among_pathways_stay_apart_unless_asked(write):
    path = write("a.gmt", "".join(f"{name}\t\t{name}1\n" for name in ("K_UP", "K_DN", *"ABC")))
    assert len(read(path).nodes) == 5
    assert read(path, format="signatures").nodes["id"].tolist() == [*"ABCK"]
    assert len(read(write("b", SAMPLES["signatures"]), format="gmt").nodes) == 3
    with pytest.raises(InputError, match="no two sets"):
        read(write("c", SAMPLES["gmt"]), format="signatures")


@pytest.mark.parametrize(
    ("up", "down", "message"),
    [
        ("S\t\tA\n", None, "need both --up and --down"),
        ("S\t\tA\n", "S\t\tA\n", "the same genes"),
        ("S\t\tA\n", "T\t\tB\n", "no set name in common"),
        ("S_DN\t\tA\n", "S_UP\t\tB\n", "check which file is --up"),
        (SAMPLES["signatures"], "drug\t\tB\n", "both directions already"),
        (SAMPLES["sif"], "S\t\tB\n", "holds no gene sets"),
    ],
)
def test_files_that_are_not_two_halves_are_refused(write, up, down, message):
    with pytest.raises(InputError, match=message):
        halves(write, up, down)


@pytest.mark.parametrize(
    ("name", "collection", "sets", "links", "negative"),
    [
        ("collectri_human_2023.csv.gz", "regulators", 1_186, 43_178, 5_852),
        ("collectri_human_2025.csv.gz", "regulators", 1_186, 43_178, 5_818),
        ("dorothea_hs_ABCD.csv.gz", "regulators", 361, 29_086, 4_651),
        ("trrust_rawdata.human.tsv.gz", "regulators", 800, 9_398, 1_923),
        ("yeastract_RegulationTwoColumnTable_both_strict.tsv.gz", "regulators", 101, 3_584, 0),
        ("progeny_matrix_human_v1.csv.gz", "pathways", 14, 1_400, None),
    ],
)
def test_public_files(data, write, name, collection, sets, links, negative):
    found = read(write("renamed", (data / f"regulons/{name}").read_bytes()))
    assert (found.collection, len(found.nodes), len(found.links)) == (collection, sets, links)
    assert negative in (None, sum(weight < 0 for weight in found.links.get("weight", ())))
