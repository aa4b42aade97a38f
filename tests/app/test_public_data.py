"""The whole path on full public files."""

import gzip
import re

import numpy as np
import pandas as pd
import pytest

import annograph as ag
from annograph.store.server.private import Server
from benchmarks.quality.consensus import add_studies, false_findings, study_scores


def graph_of(tmp_path_factory, name):
    home = tmp_path_factory.mktemp(name)
    try:
        with ag.connect(home) as graph:
            yield graph
    finally:
        Server(home).stop()


@pytest.mark.slow
class TestYeast:
    @pytest.fixture(scope="class")
    @staticmethod
    def yeast(data, tmp_path_factory):
        for graph in graph_of(tmp_path_factory, "yeast"):
            graph.load(
                data / "ontology/go-basic_2022-05-16.obo.gz",
                data / "yeast/sgd_2022-05-17.gaf.gz",
                data / "yeast/yeast-GEM_9.0.0.xml.gz",
            )
            samples = data / "yeast/gasch2000_samples.tsv"
            graph.add(
                data / "yeast/gasch2000_log2ratios.tsv.gz", name="gasch", contrast_meta=samples
            )
            yield graph

    def test_the_model_and_the_annotations_name_the_same_genes(self, yeast):
        counts = yeast.query(
            """RETURN COUNT { (:Term) },
            COUNT { MATCH (g:Gene)-[:ANNOTATED_WITH|NOT_ANNOTATED_WITH]->(t) RETURN DISTINCT g, t },
            COUNT { (g:Gene) WHERE (g)-[:ACTS_ON]->() AND (g)-[:ANNOTATED_WITH]->() }"""
        )
        terms, pairs, enzymes = counts.iloc[0]
        assert (terms, pairs) == (47_305, 69_601)
        assert enzymes > 1150

    def test_all_173_arrays_are_analysed_and_asked_together(self, yeast):
        modules = yeast.giga("gasch", permutations=100)
        assert len(yeast.runs("gasch")) == 2 * 173
        found = yeast.query(
            """MATCH (:Gene {symbol: 'HSP12'})<-[:CONTAINS]-()<-[:FOUND]-({latest: true})-[:ON]->(c)
            RETURN DISTINCT c.name AS contrast"""
        )
        expected = modules[["HSP12" in genes for genes in modules["genes"]]]["contrast"]
        assert set(found["contrast"]) == set(expected)
        assert expected.str.contains("Heat.Shock").any()
        alike = yeast.similar("gasch/Heat.Shock.15.minutes.hs.1", top=5)
        assert alike["contrast"].str.contains("heat.shock", case=False).all()

    def test_the_count_matrix_gives_treatments_within_strains_and_an_interaction(self, yeast, data):
        counts = data / "yeast/YPS606_TF_Rep1_4_ExpectedCounts.txt.gz"
        names = pd.read_csv(counts, sep="\t", nrows=0).columns[1:].to_series()
        sheet = names.str.extract(r"(?P<sample>(?P<strain>.+)_(?P<treatment>.+)_Rep\d)")
        design = {"samples": sheet.reset_index(drop=True), "group": "treatment", "within": "strain"}
        yeast.add(counts, name="stress", control="Mock", **design)
        formula = "x=(msn2/4_NaCl-msn2/4_Mock)-(YPS606_NaCl-YPS606_Mock)"
        yeast.add(counts, name="interaction", contrast=formula, **design)
        assert len(yeast.contrasts("stress")) == 8
        # Msn2 and Msn4 induce the catalase CTT1 under salt stress.
        catalase = yeast.query(
            "MATCH (g:Gene {symbol: 'CTT1'}), (c:Contrast) RETURN c.name, c.effects[g.slot]"
        )
        effects = dict(catalase.to_numpy())
        assert effects["YPS606_NaCl_vs_Mock"] > 3
        assert effects["x"] < -2
        assert yeast.giga("stress/YPS606_NaCl_vs_Mock")["p_labels"].notna().any()
        # They also induce the enzymes that make trehalose from glucose 6-phosphate.
        salt = yeast.compare("stress").set_index("label").filter(like="NaCl")
        sugars = salt.loc[["trehalose metabolic process", "D-glucose 6-phosphate"]]
        assert set(sugars.idxmin(axis=1)) == {"msn2/4_NaCl_vs_Mock"}
        assert (sugars.min(axis=1) < 0.7 * sugars["YPS606_NaCl_vs_Mock"]).all()

    def test_the_2004_files_give_the_original_programs_subgraphs(self, yeast, data):
        folder = data / "yeast/giga2004"
        yeast.load(folder / "YeastNetwork.txt.gz", folder / "YeastGeneAnnot.txt.gz", taxon="2004")
        yeast.add(folder / "DelRisi_expr.txt.gz", name="derisi", taxon="2004")
        modules = yeast.giga(
            "derisi/*20.5h*", evidence="YeastNetwork", classic=True, max_size=19, direction="up"
        )
        blocks = re.split(r"\n(?!-)", (folder / "outTxt.txt").read_text())
        expected = [set(re.findall(r"^-\d+-\t(\S+)", block, re.MULTILINE)) for block in blocks]
        assert len(modules) == 10
        # The original counts duplicate spots in N, which swaps two subgraphs of nearly equal p.
        assert set(map(frozenset, modules["input_ids"])) == set(
            map(frozenset, filter(None, expected))
        )


@pytest.mark.slow
class TestHuman:
    @pytest.fixture(scope="class")
    @staticmethod
    def human(data, tmp_path_factory):
        for graph in graph_of(tmp_path_factory, "human"):
            graph.load(data / "ontology/go_2019-01.obo.gz", data / "human/goa_human_2019-01.gaf.gz")
            graph.add(data / "human/de/limma_toptable_GSE55235_symbols.csv.gz", name="arthritis")
            graph.load(data / "human/Homo_sapiens.gene_info.gz")
            yield graph

    def test_rheumatoid_arthritis_is_an_immune_response_in_any_order_of_rows(self, human, data):
        with gzip.open(data / "human/de/limma_toptable_GSE55235_symbols.csv.gz") as file:
            table = pd.read_csv(file, index_col=0)
        human.add(table.sample(frac=1, random_state=0), name="shuffled")
        for method in (human.ksd, human.giga):
            first, second = (method(name).iloc[:, 2:] for name in ("arthritis", "shuffled"))
            pd.testing.assert_frame_equal(first, second, check_exact=True)
        assert first.query("direction == 'up'")["label"].str.contains("immune").any()

    @pytest.mark.parametrize(
        ("file", "options", "least"),
        [
            ("deseq2_airway_ensembl.csv.gz", {}, 13_000),
            ("GSE15852.top.table.tsv.gz", {}, 11_000),
            ("seurat_findallmarkers_entrez.csv", {"background": "genome"}, 17_000),
        ],
    )
    def test_other_identifiers_reach_the_uniprot_annotations(
        self, human, data, file, options, least
    ):
        name = human.add(data / "human/de" / file, **options).name
        universe = human.giga(name, permutations=100)["universe"]
        assert np.min(universe) > least

    def test_an_ensembl_id_shared_with_a_predicted_gene_finds_the_named_one(self, human, data):
        name = human.add(data / "human/de/deseq2_airway_ensembl.csv.gz").name
        assert {"MCL1", "CBS", "PMM2"} <= set(human.mapping(name)["symbol"])

    def test_a_yeast_table_is_refused(self, human, data):
        table = pd.read_csv(data / "yeast/gasch2000_log2ratios.tsv.gz", sep="\t", usecols=[1, 2])
        with pytest.raises(ag.InputError, match="In the graph"):
            human.add(table.dropna(), name="yeast")

    @pytest.fixture(scope="class")
    @staticmethod
    def studies(human, data):
        add_studies(human, data / "benchmarks/geo2kegg")
        return human

    def test_cell_division_is_one_row_that_is_up_in_most_cancers(self, studies):
        table = studies.compare("studies").set_index("label")
        assert table.index.is_unique
        assert table.notna().all(axis=None)
        cancers = studies.contrasts("studies", where={"kind": "cancer"})["contrast"]
        assert (table.loc["cell division", cancers] > 2).mean() > 0.6

    def test_random_groups_of_studies_seldom_differ_but_cancers_and_brain_diseases_do(
        self, studies
    ):
        assert false_findings(study_scores(studies), (13, 14)) <= 0.08
        table = studies.consensus("studies", where={"kind": "cancer"}, against={"kind": "brain"})
        higher = table.query("q_value <= 0.05 and t > 0")
        assert len(higher) > 200
        assert higher.query("mean > 0")["name"].str.contains("mitotic").any()
        for lost_in_brains in ("synaptic vesicle", "ATP (?:bio)?synth", "proteasom"):
            assert higher.query("mean_against < -2")["name"].str.contains(lost_in_brains).any()

    def test_an_infected_mouse_brain_is_like_inflamed_human_tissues(self, studies, data):
        studies.load(
            data / "mouse/Mus_musculus.gene_info.gz",
            data / "orthologs/HOM_MouseHumanSequence.rpt.gz",
        )
        studies.add(data / "mouse/de/deseq2_toxoplasma_d11_ensembl.csv.gz", name="toxoplasma")
        matches = studies.similar("toxoplasma", "studies", "arthritis")
        assert set(matches["taxon"]) == {"9606"}
        assert "arthritis" in set(matches["experiment"])
        assert matches["shared"].min() > 10_000
        assert matches["evidence"].head(5).map(str).str.contains("immune|antigen|MHC").all()
