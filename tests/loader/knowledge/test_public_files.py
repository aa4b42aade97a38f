"""Real files as their providers publish them."""

import pytest

from annograph.core.errors import InputError
from tests.loader.knowledge.samples import gene, pairs, read

pytestmark = pytest.mark.usefixtures("shell_syntax")

# The file, its kind, taxon and release, and its numbers of genes and of nodes.
FILES = [
    ("ontology/go-basic_2022-05-16.obo.gz", "ontology", None, "2022-05-16", 0, 47_305),
    ("ontology/go_2019-01.obo.gz", "ontology", None, "2019-01-27", 0, 47_347),
    ("ontology/goslim_yeast.obo", "ontology", None, "2023-07-27", 0, 120),
    ("example/go-basic_2022-05-16.yeast.obo.gz", "ontology", None, "2022-05-16", 0, 8_824),
    ("example/sgd_2022-05-17.slim.gaf.gz", "annotations", "559292", "2022-05-17", 6_488, 6_090),
    ("yeast/sgd_2022-05-17.gaf.gz", "annotations", "559292", "2022-05-17", 6_488, 6_090),
    (
        "yeast/gene_association.sgd.20250106.gaf.gz",
        "annotations",
        "559292",
        "2025-01-06",
        6_499,
        5_900,
    ),
    ("yeast/gene_association.sgd.20100110.gz", "annotations", "559292", "2010-01-09", 6_355, 4_228),
    ("human/goa_human_2019-01.gaf.gz", "annotations", "9606", "2019-01-14", 19_739, 18_062),
    ("human/gene2go_human.gz", "annotations", "9606", None, 20_728, None),
    # One of the 77,614 rows is the placeholder NEWENTRY.
    ("human/Homo_sapiens.gene_info.gz", "names", "9606", None, 77_613, 0),
    ("yeast/SGD_features.tab.gz", "names", "559292", None, None, 0),
    ("yeast/giga2004/YeastGeneAnnot.txt.gz", "names", None, None, 6_551, 0),
    ("formats/GPL96.txt.gz", "names", "9606", "2009-06-03", None, 0),
    ("formats/GPL97.annot.gz", "names", "9606", "2008-06-20", None, 0),
    ("yeast/yeast-GEM_9.0.0.xml.gz", "substrates", "559292", "2023-12-04", 1_162, None),
    ("example/yeast-GEM_9.0.0.xml.gz", "substrates", "559292", "2023-12-04", 1_162, None),
    ("yeast/iMM904.xml.gz", "substrates", "559292", None, 905, None),
    # One of the 4,244 entries is the protein of two genes.
    ("formats/uniprot_bsubtilis_freetext.tsv.gz", "substrates", "224308", None, 4_245, None),
    ("human/ReactomePathways.gmt.gz", "sets", None, None, 11_387, 2_504),
    ("human/wikipathways-20201010-gmt-Homo_sapiens.gmt.gz", "sets", "9606", "20201010", 7_530, 634),
    ("human/IntAct.sif.gz", "network", None, None, 13_596, 0),
    ("yeast/yeastHighQuality.sif", "network", None, None, 3_025, 0),
    ("yeast/giga2004/YeastNetwork.txt.gz", "network", None, None, 741, 0),
    ("formats/BIOGRID-GENE-34444-3.1.84.tab2.txt", "network", "559292", "3.1.84", None, 0),
    ("yeast/4932.protein.physical.links.v12.0.txt.gz", "network", "559292", "12.0", None, 0),
]


@pytest.fixture(scope="module")
def public(data):
    known = {}
    return lambda name: known.get(name) or known.setdefault(name, read(data / name))


@pytest.mark.parametrize(("name", "kind", "taxon", "release", "genes", "nodes"), FILES)
def test_each_file_is_read_as_it_is(public, name, kind, taxon, release, genes, nodes):
    found = public(name)
    assert (found.kind, found.taxon, found.release) == (kind, taxon, release)
    assert genes in (None, len(found.genes))
    assert nodes in (None, len(found.nodes))
    assert not any("malformed" in note for note in found.notes)


@pytest.mark.parametrize(
    ("name", "obsolete", "secondary"),
    [("go-basic_2022-05-16", 3_657, 3_554), ("go_2019-01", 2_334, 2_432)],
)
def test_go_has_three_roots(public, name, obsolete, secondary):
    terms = public(f"ontology/{name}.obo.gz").nodes
    assert set(terms["id"][terms["root"]]) == {"GO:0008150", "GO:0003674", "GO:0005575"}
    assert terms["obsolete"].sum() == obsolete
    assert terms["altIds"].str.count("GO:").sum() == secondary


def test_the_example_keeps_every_pair_of_the_full_annotations(public):
    full = public("yeast/sgd_2022-05-17.gaf.gz")
    assert pairs(public("example/sgd_2022-05-17.slim.gaf.gz")) == pairs(full)
    assert len(pairs(full)) == 69_601
    assert set(full.nodes["id"]) <= set(public("ontology/go-basic_2022-05-16.obo.gz").nodes["id"])


def test_the_genes_of_the_yeast_models_are_orfs_of_sgd(public):
    loci = set(public("yeast/SGD_features.tab.gz").genes["xrefs"])
    assert sum(locus[0] in "YQR" for locus in loci) >= 6_604
    assert set(public("yeast/yeast-GEM_9.0.0.xml.gz").genes["id"]) <= loci
    # The older model has a placeholder, and an ORF that SGD has since merged into YIL167W.
    assert set(public("yeast/iMM904.xml.gz").genes["id"]) - loci == {"UNKNOWN", "YIL168W"}
    assert gene(public("yeast/yeast-GEM_9.0.0.xml.gz"), "Q0045")["symbol"] == "COX1"


def test_gene2go_keeps_every_row(public):
    assert len(public("human/gene2go_human.gz").links) == 348_116


@pytest.mark.parametrize(
    ("name", "named", "shared"),
    [("GPL96.txt.gz", 22_283 - 1_288, 862), ("GPL97.annot.gz", 22_645 - 9_466, 754)],
)
def test_probes(public, name, named, shared):
    counts = public(f"formats/{name}").genes["xrefs"].str.split("|").explode().value_counts()
    assert (len(counts), (counts > 1).sum()) == (named, shared)


def test_networks(public, data):
    giga = public("yeast/giga2004/YeastNetwork.txt.gz")
    assert (len(giga.links), len(pairs(giga)), giga.links["label"].nunique()) == (
        39_032,
        28_597,
        379,
    )
    assert len(pairs(public("human/IntAct.sif.gz"))) == 121_007
    biogrid = public("formats/BIOGRID-GENE-34444-3.1.84.tab2.txt")
    assert set(biogrid.links["label"]) == {"physical", "genetic"}
    string = read(data / "yeast/4932.protein.physical.links.v12.0.txt.gz", min_score=0)
    assert (len(string.links), len(string.genes)) == (176_303, 5_925)


@pytest.mark.parametrize(("name", "yeast"), [("swissprot_freetext", 1), ("uniprot_rhea", 3)])
def test_flat_files_of_many_species(data, name, yeast):
    path = data / f"formats/{name}.dat.gz"
    with pytest.raises(InputError, match=r"several organisms.*--taxon"):
        read(path)
    assert len(read(path, taxon="yeast").genes) == yeast


@pytest.mark.parametrize(
    "name",
    [
        "human/de/deseq2_airway_ensembl.csv.gz",
        "human/de/seurat_findallmarkers_entrez.csv",
        "human/de/MesenvsImmuno_RNASeq_ranks.rnk.gz",
        "human/de/GSE15852.top.table.tsv.gz",
        "formats/GDS507.soft.gz",
        "formats/GSE55235_series_matrix.txt.gz",
        "yeast/YPS606_TF_Rep1_4_ExpectedCounts.txt.gz",
    ],
)
def test_experiments_are_sent_to_add(data, name):
    with pytest.raises(InputError, match="Store it with `add`"):
        read(data / name)
