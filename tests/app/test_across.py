"""Comparing contrasts and testing groups of them, within an organism and across two."""

import io
import logging

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import annograph as ag
from annograph.report.terminal.gene import print_gene
from tests import toy

PLANTED_TERM = "term 1000000"


@pytest.fixture
def said(caplog):
    caplog.set_level(logging.INFO, "annograph")
    return caplog


def activity(values, genes):
    """The t of the slope of the values on membership."""
    values = values.dropna()
    fit = stats.linregress(values.index.isin(genes).astype(float), values)
    return fit.slope / fit.stderr


def assert_cells_are_activity(table, contrasts):
    expected = [[activity(own, genes) for _, own in contrasts.items()] for genes in table["genes"]]
    np.testing.assert_allclose(table.iloc[:, 2:], expected, rtol=1e-6, atol=1e-6)
    assert table["label"].is_unique


def planted(seeds, group=0):
    return pd.DataFrame({f"c{seed}": toy.scores(seed, group) for seed in seeds})


def test_every_cell_of_compare_is_an_activity_score(annotated, said):
    contrasts = planted([0, 1]).assign(down=-toy.scores(2), other=toy.scores(3, 5))
    contrasts.loc["TOY3":"TOY9", "other"] = np.nan
    annotated.add(contrasts, name="e")
    annotated.add(toy.scores().abs().rename("F"), name="anova")
    sets = annotated.compare()
    assert "Left out 1 contrast with no sign: anova/F" in said.text
    assert annotated.runs().empty
    assert sets["label"][0] == PLANTED_TERM
    # The parent of the planted term has half of its genes.
    assert "term 1000090" not in set(sets["label"])
    assert_cells_are_activity(sets, contrasts)
    pd.testing.assert_frame_equal(annotated.compare(top=2), sets.head(2))
    for of in ("modules", "themes", "terms"):
        found = annotated.compare("e", of=of)
        assert found["label"][0] == PLANTED_TERM
        assert ("term 1000090" in set(found["label"])) == (of == "terms")
        assert_cells_are_activity(found, contrasts)
    with pytest.raises(ag.InputError, match="have no sign"):
        annotated.compare("anova")


def test_compare_leaves_a_cell_empty_only_if_most_rows_have_a_gap(annotated, said):
    scores = toy.scores()
    annotated.add(pd.DataFrame({"all": scores, "most": scores[10:], "few": scores[:20]}), name="e")
    most = annotated.compare("e/all", "e/most", evidence="go:bp")
    assert (len(most), most.isna().any(axis=None)) == (19, False)
    few = annotated.compare("e/all", "e/few", evidence="go:bp")
    assert (len(few), few["few"].count()) == (20, 2)
    assert "Some cells are empty" in said.text
    assert annotated.compare("e/most", of="modules").columns.tolist() == ["label", "genes", "most"]


def test_consensus_averages_each_experiment_and_tests_one_group_or_two(annotated, command):
    tables = [planted(range(4)), *(planted([n], group=0 if n < 6 else 5) for n in range(4, 9))]
    for n, table in enumerate(tables):
        annotated.add(table, name=f"e{n}", meta={"kind": "x" if n < 3 else "y"})
    means = [table.apply(activity, genes=toy.PLANTED).mean() for table in tables]
    one = annotated.consensus(where={"kind": "x"})
    assert " ".join(one) == "id name n mean n_against mean_against t p_value q_value source"
    assert one.attrs["units"] == {"group": {"e0": 4, "e1": 1, "e2": 1}}
    row = one.set_index("name").loc[PLANTED_TERM]
    assert row["p_value"] == pytest.approx(stats.ttest_1samp(means[:3], 0).pvalue)
    two = annotated.consensus(against={"kind": "y"}).set_index("name").loc[PLANTED_TERM]
    assert two["t"] == pytest.approx(stats.ttest_ind(means[:3], means[3:], equal_var=False)[0])
    assert annotated.consensus("e0")["n"].unique().tolist() == [4]

    done = command("consensus", "--where", "kind=x", "--against", "kind=y", "--of", "genes")
    assert "3 units that average 6 contrasts: e0 (4), e1 (1), e2 (1); against 3" in done.stderr
    genes = pd.read_table(io.StringIO(done.stdout), index_col="name")
    ranks = [table.rank().loc["TOY0"] for table in tables[:3]]
    normal = np.mean([stats.norm.ppf((own - 0.5) / toy.GENES).mean() for own in ranks])
    assert genes.loc["TOY0", "mean"] == pytest.approx(normal, rel=1e-4)

    for options, message in [
        ({"where": {"knd": "x"}}, "no metadata key named 'knd'. Did you mean kind"),
        ({"against": {"knd": "x"}}, "no metadata key named 'knd'"),
        ({"unit": "donor"}, "no metadata key named 'donor'"),
        ({"unit": "kind"}, r"needs 3 units in a group, and the group has 2 \(x, y\)"),
        ({"where": {"kind": "*"}, "against": {"kind": "y"}}, "cannot be in both groups"),
        ({"against": {"kind": "*"}}, "the group has 0"),
        ({"of": "genes", "evidence": "go"}, "without evidence"),
    ]:
        with pytest.raises(ag.InputError, match=message):
            annotated.consensus(**options)
    with pytest.raises(ag.InputError, match=r"has 1 \(e1/c4\).* Select more contrasts"):
        annotated.consensus("e1")
    annotated.describe("e0", meta={"donor": "d"})
    with pytest.raises(ag.InputError, match="no donor is known for e1/c4"):
        annotated.consensus(unit="donor")


def test_units_that_share_controls_get_no_test_unless_they_are_pairs(annotated, said):
    rows = [(f"{s}{g}{n}", s, g) for s in "ABC" for g in ("mock", "salt", "heat") for n in range(2)]
    sheet = pd.DataFrame(rows, columns=["sample", "strain", "stress"])
    matrix = pd.DataFrame(np.random.default_rng(0).normal(8, 0.3, (200, 18)), toy.scores().index)
    matrix.loc[toy.PLANTED, (sheet["stress"] == "salt").to_numpy()] += 2
    design = {"group": "stress", "control": "mock", "within": "strain", "scale": "log"}
    annotated.add(matrix.set_axis(sheet["sample"], axis=1), name="e", samples=sheet, **design)
    shared = annotated.consensus()
    assert "share samples" in said.text
    assert (shared["name"][0], shared["p_value"].count()) == (PLANTED_TERM, 0)
    for independent in ({"unit": "strain"}, {"where": {"group": "salt"}}):
        assert annotated.consensus(**independent)["p_value"].notna().all()
    paired = annotated.consensus(against={"group": "heat"}, unit="strain").set_index("name")
    cells = annotated.compare().set_index("label").loc[PLANTED_TERM]
    expected = stats.ttest_rel(*(cells.filter(like=g).astype(float) for g in ("salt", "heat")))
    assert paired.loc[PLANTED_TERM, "p_value"] == pytest.approx(expected.pvalue)
    assert "Tested as pairs: the 3 units in both groups" in said.text
    annotated.describe("e/" + cells.filter(like="heat").index[0], meta={"strain": "another"})
    annotated.consensus(against={"group": "heat"}, unit="strain")
    assert "Both groups have 2 of them, so the test is that for partially overlapping" in said.text


@pytest.mark.parametrize("mouse_has_go", [True, False])
def test_two_organisms_meet_through_orthologs(annotated, write, said, mouse_has_go):
    if mouse_has_go:
        rows = [
            toy.gaf_row(500 + n, toy.process(n // 10), taxon=10090, symbol=f"Mus{n}")
            for n in range(200)
        ]
        annotated.load(write("mouse.gaf", "\n".join(["!gaf-version: 2.2", *rows])))
    else:
        names = toy.gene_info().replace("9606\t", "10090\t9").replace("ENSG", "ENSMUSG")
        annotated.load(write("mouse.gene_info", names.replace("TOY", "Mus").replace("OLD", "Was")))
    human = planted([0, 1]).assign(other=toy.scores(2, 5))
    mouse = toy.scores(0) + toy.scores(9) / 2
    annotated.add(human, name="human", taxon="human", meta={"tissue": "lung"})
    annotated.add(mouse.rename(lambda gene: f"Mus{gene[3:]}"), name="mouse", taxon="mouse")
    assert set(annotated.similar("human/c0")["taxon"]) == {"9606"}
    assert "1 contrast of Mus musculus cannot be searched" in said.text
    for ask in (annotated.compare, lambda: annotated.consensus(of="genes", unit="contrast")):
        with pytest.raises(ag.InputError, match="orthologs"):
            ask()

    # TOY0 has two orthologs, and the last fifty genes have none.
    pairs = "".join(f"TOY{n}\tMus{n}\n" for n in range(150)) + "TOY0\tMus199\n"
    annotated.load(write("pairs.tsv", f"human_symbol\tmouse_symbol\n{pairs}"))
    projected = mouse[:150].copy()
    projected["TOY0"] = mouse[["TOY0", "TOY199"]].mean()
    best = annotated.similar("human/c0").iloc[0]
    assert best[["experiment", "taxon", "shared"]].tolist() == ["mouse", "10090", 150]
    assert best["correlation"] == pytest.approx(projected.corr(human["c0"], "spearman"))
    back = annotated.similar("mouse").iloc[0]
    assert back[["contrast", "taxon", "meta_tissue"]].tolist() == ["c0", "9606", "lung"]
    for of in ("sets", "modules"):
        table = annotated.compare(of=of)
        assert_cells_are_activity(table, human.assign(mouse=projected))
    assert "through 150 shared genes" in said.text
    assert annotated.compare("mouse")["label"][0] == PLANTED_TERM
    for of, name in (("sets", PLANTED_TERM), ("genes", "TOY1")):
        found = annotated.consensus("human/c*", "mouse", of=of, unit="contrast").set_index("name")
        assert (found.loc[name, "n"], "TOY160" in found.index) == (3, False)
        assert found.loc[name, "mean"] > 1.5

    profile = annotated.gene("TOY0")
    assert profile.query("kind == 'ortholog'")["name"].tolist() == ["Mus0", "Mus199"]
    values = profile.query("kind == 'contrast' and taxon == '10090'")["value"]
    assert values.tolist() == pytest.approx(mouse[["TOY0", "TOY199"]].tolist())
    print_gene(profile, page := io.StringIO())
    assert "Its ortholog Mus199 (Mus musculus) is measured in 1 contrast" in page.getvalue()
