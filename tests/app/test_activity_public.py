"""Activity names the known causes of real experiments, and nothing where labels are shuffled."""

import gzip

import numpy as np
import pandas as pd
import pytest

import annograph as ag
from benchmarks.quality.activity_labels import COLLECTRI, GENE_INFO, shuffled_findings
from tests.app.test_public_data import graph_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def human(data, tmp_path_factory):
    # Annotations settle which gene keeps a shared Ensembl id. One row a gene does that as well.
    with gzip.open(data / "human/goa_human_2019-01.gaf.gz", "rt") as file:
        rows = {line.split("\t")[1]: line for line in file if "\t" in line}
    annotations = tmp_path_factory.mktemp("gaf") / "human.gaf"
    annotations.write_text("".join(["!gaf-version: 2.1\n", *rows.values()]))
    for graph in graph_of(tmp_path_factory, "activity"):
        graph.load(data / GENE_INFO, annotations, data / COLLECTRI)
        yield graph


def test_dexamethasone_acts_through_the_glucocorticoid_receptor(human, data):
    human.add(data / "human/de/deseq2_airway_ensembl.csv.gz", name="airway")
    top = human.activity("airway", evidence="regulators").iloc[0]
    assert (top["name"], top["direction"]) == ("NR3C1", "up")


def test_markers_name_the_clusters_of_the_pancreas(human, data):
    human.load(data / "human/PanglaoDB_Augmented_2021.gmt.gz", name="markers", taxon="human")
    table = data / "human/de/seurat_findallmarkers_pancreas.csv.gz"
    human.add(table, name="pancreas", taxon="human", background="genome")
    named = human.activity("pancreas", evidence="markers").groupby("contrast")["name"].first()
    # These clusters have GCG, INS, PRSS1, KRT19 and COL1A1 among their top markers.
    assert named[["4", "1", "3", "5", "9"]].tolist() == [
        f"{kind} Cells" for kind in ("Alpha", "Beta", "Acinar", "Ductal", "Pancreatic Stellate")
    ]


def test_toxoplasma_in_mice_acts_through_human_interferon_regulons(human, data):
    human.load(data / "mouse/Mus_musculus.gene_info.gz")
    human.load(data / "orthologs/HOM_MouseHumanSequence.rpt.gz")
    human.add(data / "mouse/de/deseq2_toxoplasma_d11_ensembl.csv.gz", name="toxoplasma")
    top = human.activity("toxoplasma", evidence="regulators").head(6)
    # The others regulate MHC class II, which interferon gamma induces.
    assert top["name"][0] == "IRF1"
    assert set(top["name"]) == {"IRF1", "STAT1", "CIITA", "RFX5", "RFXAP", "RFXANK"}
    assert (top["score"] > 0).all()


def test_the_salt_response_of_a_deletion_strain_lacks_msn2_and_msn4(graph, data):
    regulons = data / "regulons/yeastract_RegulationTwoColumnTable_activator.tsv.gz"
    graph.load(data / "yeast/SGD_features.tab.gz", regulons)
    counts = data / "yeast/YPS606_TF_Rep1_4_ExpectedCounts.txt.gz"
    names = pd.read_table(counts, nrows=0).columns[1:]
    sheet = names.str.extract(r"(?P<sample>(?P<strain>.+)_(?P<treatment>.+)_Rep\d)")
    formula = "x=(msn2/4_NaCl-msn2/4_Mock)-(YPS606_NaCl-YPS606_Mock)"
    graph.add(counts, samples=sheet, group="treatment", within="strain", contrast=formula)
    top = graph.activity(evidence="regulators").iloc[0]
    assert top["name"] in ("MSN2", "MSN4")
    assert (top["direction"], top["p_labels"] <= 0.05) == ("down", True)


def test_rheumatoid_arthritis_is_found_among_disease_signatures(data):
    links = []
    for end, weight in (("up", 1), ("down", -1)):
        path = data / f"perturbations/creeds/Disease_Perturbations_from_GEO_{end}.gmt.gz"
        for line in gzip.decompress(path.read_bytes()).decode().splitlines():
            name, _, *genes = line.split("\t")
            links += [(gene, name, weight) for gene in genes]
    signatures = pd.DataFrame(links, columns=["gene", "evidence", "weight"])
    signatures = signatures.drop_duplicates(["gene", "evidence"], keep=False)
    table = pd.read_csv(data / "human/de/limma_toptable_GSE55235_symbols.csv.gz", index_col=0)
    found = ag.activity(table["t"], signatures)
    assert "rheumatoid arthritis" in found["name"][0]
    assert "GSE55235" not in found["name"][0]
    assert found["score"][0] > 1.5 * abs(found["score"][1])


@pytest.mark.parametrize("size", [3, None], ids=["3 against 3", "all samples"])
def test_shuffled_labels_rarely_give_a_finding(data, size):
    runs = dict.fromkeys(["GSE1297", "GSE3585", "GSE781"], 50)
    genes_alone, both = np.mean(list(shuffled_findings(data, size, runs, permutations=99)), axis=0)
    assert genes_alone > 0.5
    assert both <= 0.07
