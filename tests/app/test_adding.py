import numpy as np
import pandas as pd
import pytest

import annograph as ag
from tests import toy
from tests.toy import picture


def stored(graph, vector="values", contrast=None):
    cypher = f"""
        MATCH (c:Contrast), (g:Gene) WHERE $name IS NULL OR c.name = $name
        WITH g, c.{vector}[g.slot] AS value WHERE NOT isNaN(value) RETURN g.symbol, value"""
    return dict(graph.query(cypher, name=contrast).to_numpy())


def results(*rows):
    filler = [(f"TOY{n}", (n - 150) / 10, (n - 150) / 5, 0.5, 0.9) for n in range(100, 200)]
    columns = ["gene", "log2FoldChange", "stat", "pvalue", "padj"]
    return pd.DataFrame([*rows, *filler], columns=columns)


def test_values_effects_and_adjusted_p_values_are_read_by_slot(annotated):
    annotated.add(
        results(("TOY1", 2.0, 5.5, 1e-9, 1e-7), ("TOY2", 1.0, None, None, None)), name="e"
    )
    assert [stored(annotated, v)["TOY1"] for v in ("values", "effects", "padj")] == [5.5, 2.0, 1e-7]
    assert "TOY2" not in stored(annotated)


@pytest.mark.parametrize(("rule", "value"), [("strongest", -6), ("mean", -1), ("median", 1)])
def test_several_rows_of_a_gene_follow_one_rule_in_any_order(annotated, rule, value):
    rows = [("TOY1", 1, 1, 0.1, 0.1), ("P10001", -3, -6, 0.1, 0.1), ("toy1", 1, 2, 0.1, 0.1)]
    for order in (rows, rows[::-1]):
        outcome = annotated.add(results(*order), name="e", collapse=rule, replace=True)
        assert stored(annotated)["TOY1"] == value
        assert "2 rows repeat a gene" in str(outcome)
        assert annotated.ksd().set_index("name").loc["TOY1", "input_id"] == "P10001"


def test_mapping_and_summary_say_what_became_of_each_row(annotated, write):
    more = [
        *(toy.gaf_row(n, toy.process(0), aliases="TWIN") for n in (300, 301)),
        toy.gaf_row(302, toy.process(0), symbol="SEPT2"),
    ]
    annotated.load(write("toy.gaf", toy.gaf(*more)), replace=True)
    odd = [(name, 9, 99, 0.1, 0.1) for name in ("TWIN", "2-Sep", "1.01E+08", "EMPTY")]
    summary = str(annotated.add(results(*odd), name="e"))
    mapping = annotated.mapping("e").head(5).to_numpy().tolist()
    assert mapping == [
        ["TWIN", "", "", "", "ambiguous", "TOY300;TOY301"],
        ["2-Sep", "P10302", "SEPT2", "repair", "mapped", ""],
        ["1.01E+08", "", "", "", "damaged", ""],
        ["EMPTY", "", "", "", "unmapped", ""],
        ["TOY100", "P10100", "TOY100", "symbol", "mapped", ""],
    ]
    assert "101 of 104 rows map" in summary
    assert "changed them (1 of the rows): 2-Sep" in summary
    assert "Unmapped among the top 50 of e: TWIN, 1.01E+08, EMPTY" in summary


@pytest.mark.parametrize(
    ("scores", "cause"),
    [
        (
            toy.scores().rename(lambda s: toy.ensembl(int(s[3:]))),
            r"(?s)ENSG.*In the graph: TOY.*gene_info",
        ),
        (toy.scores().rename(str.title), "(?s)fit no loaded organism.*`taxon`"),
        (toy.scores() * 0 + 1.5, "same|constant"),
    ],
)
def test_an_unusable_table_is_refused_and_nothing_is_stored(annotated, scores, cause):
    before = picture(annotated)
    with pytest.raises(ag.InputError, match=cause):
        annotated.add(scores, name="e")
    assert picture(annotated) == before


def test_an_empty_graph_says_what_to_load(graph):
    with pytest.raises(ag.InputError, match=r"graph\.fetch"):
        graph.add(toy.scores(), name="e")


def test_the_same_table_changes_nothing_and_another_needs_replace(annotated):
    annotated.add(toy.contrasts(3), name="e", meta={"lab": "x"})
    annotated.giga()
    before = picture(annotated)
    assert annotated.add(toy.contrasts(3), name="e", meta={"lab": "x"}).status == "unchanged"
    other = toy.contrasts(2).assign(c1=toy.scores(9), new=toy.scores(8))
    with pytest.raises(ag.InputError, match="replace=True"):
        annotated.add(other, name="e")
    assert picture(annotated) == before

    annotated.add(other, name="e", replace=True)
    assert annotated.contrasts()["meta_lab"].tolist() == ["x"] * 3
    assert annotated.contrasts()["contrast"].tolist() == ["c0", "c1", "new"]
    runs = annotated.query("MATCH (r:Run {direction: 'up'})-[:ON]->(c) RETURN c.name, r.latest")
    assert dict(runs.to_numpy()) == {"c0": True, "c1": False, "c2": False}
    annotated.remove("experiment", "e")
    assert annotated.query("MATCH (n:Run|Contrast|Module|Experiment) RETURN n").empty


def test_rows_are_mapped_again_when_names_arrive(annotated, write):
    annotated.add(toy.scores().rename({"TOY0": toy.ensembl(0)}), name="e")
    assert "TOY0" not in annotated.giga()["genes"][0]
    annotated.load(write("n.gene_info", toy.gene_info()))
    assert stored(annotated) == toy.scores().to_dict()
    assert not annotated.runs()["latest"].any()
    assert toy.ensembl(0) in annotated.giga()["input_ids"][0]


def test_names_that_change_no_value_leave_runs_latest(annotated, write):
    annotated.add(toy.scores(), name="e")
    annotated.giga()
    annotated.load(write("n.gene_info", toy.gene_info()))
    assert annotated.runs()["latest"].all()


@pytest.mark.parametrize(
    ("background", "universe"), [("genome", 200), (list(toy.scores().index[:150]), 150)]
)
def test_an_unranked_list_is_the_top_of_its_background(annotated, background, universe):
    with pytest.raises(ag.InputError, match="background='genome'"):
        annotated.add(toy.PLANTED, name="e")
    annotated.add(toy.PLANTED, name="e", background=background)
    (module,) = annotated.giga().itertuples()
    assert (sorted(module.genes), module.direction, module.universe) == (
        toy.PLANTED,
        "up",
        universe,
    )


def test_selectors_and_metadata_choose_contrasts(annotated):
    about = pd.DataFrame({"contrast": ["c0", "c1", "c[2]/x"], "dose": ["low", "high", "high"]})
    table = toy.contrasts(3).rename(columns={"c2": "c[2]/x"})
    annotated.add(table, name="drug", contrast_meta=about, meta={"year": 2030})
    annotated.add(toy.contrasts(1), name="diet")

    def chosen(*selectors, **where):
        found = annotated.contrasts(*selectors, where=where)
        return (found["experiment"] + "/" + found["contrast"]).tolist()

    assert chosen("*/c0") == ["diet/c0", "drug/c0"]
    assert chosen("drug/c[2]/x", "diet") == ["drug/c[2]/x", "diet/c0"]
    assert chosen(dose="hi*", year=2030) == ["drug/c1", "drug/c[2]/x"]
    with pytest.raises(ag.InputError, match="Did you mean drug"):
        chosen("durg")
    with pytest.raises(ag.InputError, match="Did you mean dose"):
        chosen(does="low")


def test_a_sample_matrix_gives_p_labels(annotated):
    noise = np.random.default_rng(0).normal(8, 0.3, (toy.GENES, 12))
    noise[:10, 6:] += 3
    matrix = pd.DataFrame(noise, index=toy.scores().index, columns=[f"s{n}" for n in range(12)])
    sheet = pd.DataFrame({"sample": matrix.columns, "group": ["mock"] * 6 + ["drug"] * 6})
    annotated.add(matrix, name="e", samples=sheet, group="group", control="mock", scale="log")
    module = annotated.giga().iloc[0]
    assert sorted(module["genes"]) == toy.PLANTED
    assert module["p_labels"] < 0.01


def test_a_matrix_with_fewer_rows_than_there_are_slots_can_be_replaced(annotated):
    annotated.add(toy.scores(), name="all genes")
    noise = np.random.default_rng(0).normal(8, 0.3, (100, 6))
    matrix = pd.DataFrame(noise, index=toy.scores().index[100:], columns=list("abcdef"))
    sheet = pd.DataFrame({"sample": matrix.columns, "group": ["mock"] * 3 + ["drug"] * 3})
    options = {"name": "e", "samples": sheet, "control": "mock", "scale": "log", "replace": True}
    annotated.add(matrix, **options)
    annotated.ksd("e")
    annotated.add(matrix[::-1], **options)
    assert annotated.runs("e")["current"].tolist() == [True, True]
    annotated.add(matrix, statistic="t", **options)
    assert annotated.runs("e")["outdated"].tolist() == ["values", "values"]


def test_a_colleagues_gene_sets_take_no_rows_and_outdate_no_run(annotated, write):
    table = toy.scores().rename({"TOY199": "NOVEL"}).rename_axis("SYMBOL").reset_index()
    annotated.add(table.assign(ENTREZID=range(5000, 5200)), name="e")
    before = annotated.giga()
    annotated.load(write("s.gmt", toy.entrez_gmt()), taxon="human")
    assert annotated.runs()["latest"].all()
    pd.testing.assert_frame_equal(annotated.giga(), before)


def test_a_contrast_that_comes_back_has_its_run_once(annotated):
    for count in (2, 1, 2):
        annotated.add(toy.contrasts(count), name="e", replace=True)
        annotated.giga()
    assert annotated.query("MATCH (:Run)-[on:ON]->() RETURN count(on)").iloc[0, 0] == 4


def test_lists_and_numbers_are_taken_as_options(graph, write):
    graph.load([write("toy.obo", toy.obo()), write("toy.gaf", toy.gaf())])
    graph.add(toy.contrasts(3).where(lambda table: table > -1, 0), name="e", missing=0)
    assert graph.contrasts(["e/c0", "e/c2"])["measured"].between(150, 190).tolist() == [True, True]


def test_another_column_settles_a_damaged_name(annotated):
    table = toy.scores().rename({"TOY0": "1-Mar"}).rename_axis("symbol").reset_index()
    accessions = ["P10000", *(f"P9{n:04}" for n in range(1, 200))]
    annotated.add(table.assign(uniprot=accessions), name="e")
    assert annotated.mapping("e")["symbol"][0] == "TOY0"


def test_knowledge_is_not_taken_for_an_experiment(annotated, write):
    links = "protein1 protein2 combined_score\n9606.TOY1 9606.TOY2 900\n9606.TOY3 9606.TOY2 800\n"
    for name, text in (("a.txt", links), ("b.txt", toy.alias_sif()), ("c.txt", toy.gene_info())):
        with pytest.raises(ag.InputError, match=r"graph\.load"):
            annotated.add(write(name, text), background="genome")


def test_replacing_keeps_the_metadata_that_is_not_given_and_the_runs(annotated):
    about = pd.DataFrame({"contrast": ["c0"], "dose": ["low"]})
    annotated.add(toy.contrasts(1), name="e", meta={"lab": "x", "year": 1}, contrast_meta=about)
    annotated.giga()
    annotated.add(toy.contrasts(1), name="e", meta={"year": "", "by": "me"}, replace=True)
    meta = annotated.contrasts().filter(like="meta_").to_dict("records")
    assert meta == [{"meta_by": "me", "meta_dose": "low", "meta_lab": "x"}]
    assert annotated.runs()["current"].all()


def test_a_list_in_where_means_any_of_its_values(annotated):
    meta = pd.DataFrame({"contrast": [f"c{n}" for n in range(5)], "minutes": [0, 5, 15, 30, 60]})
    annotated.add(toy.contrasts(5), name="course", contrast_meta=meta)
    for wanted in ([15, 30], (30, 15), {"15", "3*"}, meta["minutes"][2:4]):
        assert annotated.contrasts(where={"minutes": wanted})["contrast"].tolist() == ["c2", "c3"]
    for wanted, cause in (([15, 45], "45"), ([], "no value for minutes")):
        with pytest.raises(ag.InputError, match=cause):
            annotated.contrasts(where={"minutes": wanted})


def test_cells_of_identical_groups_do_not_differ(annotated):
    random, sample = np.random.default_rng(0), np.repeat(np.arange(10), 30)
    # Each sample has its own level of each process, whatever its group.
    levels = random.lognormal(0, 0.5, (10, 20)).repeat(10, axis=1)
    names = [f"c{n}" for n in range(len(sample))]
    counts = pd.DataFrame(random.poisson(3 * levels[sample]).T, toy.scores().index, names)
    sheet = pd.DataFrame({"cell": names, "sample": sample, "group": sample % 2})
    annotated.add(counts, name="cells", samples=sheet, group="group", control="0", pool="sample")
    assert annotated.giga("cells", all_findings=True)["p_labels"].min() > 0.05
    assert annotated.giga("cells").empty


def test_a_dry_run_shows_the_ends_of_the_ranking_and_stores_nothing(annotated):
    scores, before = toy.scores(), picture(annotated)
    shown = annotated.add(scores, name="e", dry_run=True)
    assert picture(annotated) == before
    assert f"top:    {scores.idxmax()} ({scores.max():.3g})" in str(shown)
    assert f"bottom: {scores.idxmin()} ({scores.min():.3g})" in str(shown)
    assert shown.notes[:-3] == annotated.add(scores, name="e").notes


def test_several_files_are_added_all_or_none(annotated, command, write):
    first = write("first.csv", toy.scores(1).head(120).to_csv())
    second = write("second.csv", toy.scores(2).to_csv())
    unknown = write("unknown.csv", toy.scores().rename("x{}".format).to_csv())
    assert "unknown.csv" in command("add", first, unknown, code=1).stderr
    assert "for one table" in command("add", first, second, "--name", "e", code=1).stderr
    assert "would be named first" in command("add", first, first, code=1).stderr
    assert annotated.experiments().empty
    command("add", first, second, "--meta", "lab=ours")
    assert annotated.experiments()["meta_lab"].tolist() == ["ours", "ours"]
    values = annotated.query("gene_values", gene="TOY100").set_index("experiment")["value"]
    expected = {"first": toy.scores(1)["TOY100"], "second": toy.scores(2)["TOY100"]}
    assert values.to_dict() == pytest.approx(expected, rel=1e-7)


def test_a_name_that_only_a_gene_set_has_is_not_in_the_genome(annotated):
    annotated.load(pd.DataFrame({"gene": [*toy.PLANTED, "Gm123"], "evidence": "set"}), name="sets")
    notes = annotated.add(toy.PLANTED, name="list", background="genome").notes
    assert "190 further genes of the background tie at zero." in notes


def test_sets_that_widen_the_genome_leave_a_lists_runs_current(annotated, write):
    annotated.load(write("names.tsv", "symbol\talias\nTOY1\tFIRST\nLINC1\tLONG\n"))
    annotated.add(toy.PLANTED, name="list", background="genome")
    annotated.giga()
    annotated.load(pd.DataFrame({"gene": ["TOY1", "LINC1"], "evidence": "set"}), name="sets")
    assert annotated.contrasts()["measured"].tolist() == [toy.GENES + 1]
    assert annotated.runs()["current"].all()
    annotated.remove("source", "sets")
    assert annotated.runs()["current"].all()


def test_listed_genes_that_the_background_lacks_are_named(annotated):
    background = toy.scores().index.drop(toy.PLANTED[0])
    notes = annotated.add(toy.PLANTED, name="list", background=background).notes
    assert f"Not in the background, and added to it (1 of the genes): {toy.PLANTED[0]}." in notes


def test_a_table_of_aliases_names_the_genes_that_it_adds(annotated, write):
    (loaded,) = annotated.load(write("names.tsv", "symbol\talias\nTOY1\tFIRST\nTYO2\tSECOND\n"))
    assert "No other source has 1 of its genes (TYO2)." in loaded.notes
