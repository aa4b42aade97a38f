"""The layouts of orthologs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annograph.core.errors import InputError
from annograph.loader.tables import input_file, stream
from tests.loader.knowledge.samples import SAMPLES, read, tabs

pytestmark = pytest.mark.usefixtures("shell_syntax")

NCBI_HEADER = SAMPLES["ncbi-orthologs"].splitlines(keepends=True)[0]
HCOP = "human_entrez_gene | hgnc_id | human_symbol | {0}_entrez_gene | {0}_symbol | support"


def groups(found):
    """Write each group as its members, each with its organism and its symbol or identifier."""
    genes = found.genes.set_index("id")
    names = genes["organism"] + ":" + genes["symbol"].mask(genes["symbol"] == "", genes["xrefs"])
    members = found.links["start"].map(names).groupby(found.links["end"])
    return sorted(" ".join(sorted(group)) for _, group in members)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ncbi-orthologs", ["10090:11 9606:1", "10090:12 9606:2"]),
        ("alliance", ["10090:Aaa 9606:AAA", "559292:B1 9606:BBB"]),
        ("mgi", ["10090:Aaa 9606:AAA 9606:BBB"]),
        ("homologene", ["10090:Aaa 9606:AAA", "559292:B1 9606:BBB"]),
        ("orthologs", ["10090:Aaa 9606:AAA", "10090:Bbb 9606:BBB"]),
        (
            "orthofinder",
            [
                "Homo_sapiens.pep:P00001 Homo_sapiens.pep:P00002 sponge:g1.t1",
                "Homo_sapiens.pep:P00003 sponge:g2.t1 sponge:g3.t1",
            ],
        ),
    ],
)
def test_each_format_gives_its_groups(write, name, expected):
    found = read(write("a", SAMPLES[name]), taxon="mouse")
    assert (found.kind, found.taxon, groups(found)) == ("orthologs", None, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "ensembl_gene_id,hsapiens_homolog_ensembl_gene\nENSMUSG01,ENSG01\n",
            "10090:ENSMUSG01 9606:ENSG01",
        ),
        (
            "Gene stable ID,Norway rat - BN/NHsdMcwi gene stable ID\nENSG01,ENSRNOG01\n",
            "10116:ENSRNOG01 9606:ENSG01",
        ),
        (
            "Gene stable ID,Mouse Lemur gene stable ID\nENSG01,ENSMICG01\n",
            "9606:ENSG01 mouselemur:ENSMICG01",
        ),
        ("Gene name,Human gene name\nAaa,AAA\n", "9606:AAA the first columns' organism:Aaa"),
        (tabs(HCOP.format("c.elegans"), "1 | - | AAA | 2 | a-1 | OMA"), "6239:a-1 9606:AAA"),
        ("human_symbol,species_symbol,species_name\nA,a,Danio rerio\n", "7955:a 9606:A"),
        ("HOG,OG,Gene Tree Parent Clade,a,b\nN0.HOG0000001,OG0000001,n0,x,y\n", "a:x b:y"),
        ("Orthogroup,Species,a,Orthologs\nOG0000001,b,x,y\n", "a:x b:y"),
    ],
)
def test_headers_and_identifiers_name_the_organisms(write, text, expected):
    assert groups(read(write("a", text))) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "Gene stable ID,Gene name,HGNC symbol,NCBI gene ID\nENSG01,AAA,AAA,1\n",
        "symbol,ensembl,mouse_symbol\nAaa,ENSMUSG01,Aaa\n",
    ],
)
def test_the_names_of_one_organism_are_still_aliases(write, text):
    assert read(write("a", text)).kind == "names"


def test_msigdbr_s_sets_of_mouse_genes_are_not_read_as_orthologs(write):
    text = "gs_name,gene_symbol,ensembl_gene,human_gene_symbol\nHALLMARK_X,Aaa,ENSMUSG01,AAA\n"
    found = read(write("a", text))
    assert found.links.to_numpy().tolist() == [["Aaa", "HALLMARK_X", "MEMBER_OF"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Gene stable ID,Human paralogue gene stable ID\nENSG01,ENSG02\n", "paralogs"),
        ("Gene stable ID,Mouse gene stable ID\nENSG01,\nENSG02,\n", "pairs no genes"),
        ("Orthogroup\ta\tb\tTotal\nOG0000000\t1\t2\t3\n", "Load Orthogroups.tsv"),
    ],
)
def test_related_files_without_orthologs_are_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        read(write("a", text))


@pytest.mark.parametrize("support", [["W,X,Y,Z", "X,Y,Z", "X,X,X", "X"], [4, 3, 1, 1]])
def test_hcop_drops_a_weak_pair_only_for_a_better_one(write, support):
    pairs = ["1 | - | A | 1 | a1", "1 | - | A | 2 | a2", "1 | - | A | 3 | a3", "2 | - | B | 4 | b"]
    rows = [f"{pair} | {own}" for pair, own in zip(pairs, support, strict=True)]
    path = write("a", tabs(HCOP.format("mouse"), *rows))

    def kept(**options):
        return [group.split()[0].removeprefix("10090:") for group in groups(read(path, **options))]

    assert kept() == ["a1", "a2", "b"]
    assert kept(min_score=1) == ["a1", "a2", "a3", "b"]
    assert kept(min_score=4) == ["a1"]


@given(
    st.lists(st.tuples(st.sampled_from([10090, 9823, 9913]), st.integers(1, 5)), min_size=1),
    st.integers(1, 200),
)
def test_a_file_read_in_blocks_keeps_the_wanted_organisms(tmp_path_factory, records, block):
    path = tmp_path_factory.getbasetemp() / "gene_orthologs"
    path.write_text(NCBI_HEADER + "".join(f"9606\t{n}\tOrtholog\t{t}\t{n}\n" for t, n in records))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(input_file, "_BLOCK_BYTES", block)
        found = read(path)
        found = (found.with_organisms and found.with_organisms(["9823"])) or found
    wanted = {" ".join(sorted([f"9606:{n}", f"{t}:{n}"])) for t, n in records if t != 9913}
    assert groups(found) == sorted(wanted)


def test_other_organisms_do_not_count_towards_the_limit(write, monkeypatch):
    monkeypatch.setattr(stream, "MAX_KEPT_ROWS", 4)
    others = "".join(f"9606\t1\tOrtholog\t{taxon}\t1\n" for taxon in range(100, 200))
    assert len(groups(read(write("a", SAMPLES["ncbi-orthologs"] + others)))) == 2


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("HOM_MouseHumanSequence.rpt.gz", 20_117),
        ("biomart_human_to_mouse.csv.gz", 17_122 + 2_941 + 6_297),
        ("human_mouse_hcop_fifteen_column.txt.gz", None),
    ],
)
def test_public_files(data, name, count):
    found = read(data / f"orthologs/{name}")
    assert count in (None, len(found.nodes))
    genes = found.genes.set_index("id")
    group = found.links["end"][found.links["start"].map(genes["symbol"]) == "TP53"]
    members = genes.loc[found.links["start"][found.links["end"].isin(group)]]
    assert sorted(members["organism"] + members["symbol"]) == ["10090Trp53", "9606TP53"]
