"""The report's sentences are true of what was added and run."""

import html
import re

import numpy as np
import pandas as pd
import pytest

from tests import toy


@pytest.fixture
def read(tmp_path):
    """Write a report, and return the text of each of its sections."""

    def sections(graph, *selectors, **options):
        page = graph.report(*selectors, out=tmp_path / "r.html", **options).read_text()
        found = re.findall(r'<section id="(\w+)".*?>(.*?)</section>', page, re.DOTALL)
        texts = {name: text.partition("<h3>What the numbers mean")[0] for name, text in found}
        return {
            name: " ".join(html.unescape(re.sub("<[^>]*>", "", text)).split())
            for name, text in texts.items()
        }

    return sections


def deseq2():
    stat = toy.scores()
    p = np.where(stat.index.isin(toy.PLANTED), 1e-9, 0.6)
    columns = {"baseMean": 9.0, "log2FoldChange": stat / 2, "lfcSE": 0.5, "stat": stat}
    return pd.DataFrame({**columns, "pvalue": p, "padj": p})


def test_methods_name_the_statistic_the_flip_the_duplicates_and_the_direction(annotated, read):
    table = pd.concat([deseq2(), deseq2().head(1)])
    annotated.add(table, name="e", flip=True, collapse="mean")
    annotated.giga(direction="down")
    page = read(annotated)
    for words in (
        "ranked by DESeq2's Wald statistic. The signs of the input were reversed.",
        "their mean was used",
        "Only the genes that went down were analysed",
    ):
        assert words in page["methods"]
    assert "substrates" not in page["methods"] + page["modules"].partition("annograph")[0]
    planted = len(toy.PLANTED)
    assert f"0 went up and {planted} went down. Not counted: 1 significant row" in page["summary"]
    assert "Modules Up not searched" in page["summary"]
    assert "Genes that went up were not searched" in page["summary"]
    assert f"top {planted} genes that went down, the modules hold {planted}." in page["summary"]


def test_a_list_is_neither_up_nor_down_and_has_its_size_and_background(annotated, read, write):
    genes = write("genes.txt", "\n".join(toy.PLANTED))
    annotated.add(genes, name="e", background=list(toy.scores().index[:200]))
    for analyse in (annotated.giga, annotated.iga, annotated.ksd, annotated.activity):
        analyse()
    page, size = read(annotated), len(toy.PLANTED)
    assert f"The list has {size} genes, in a background of 200 genes." in page["summary"]
    assert f"list of {size} genes was analysed. The background was 200 measured" in page["methods"]
    assert re.findall(r"\b(?:Up|Down|up(?! to)|down)\b", " ".join(page.values())) == []


def test_a_statistic_without_a_sign_has_no_directions(annotated, read):
    p = deseq2()["pvalue"] * np.linspace(0.5, 1, len(deseq2()))
    annotated.add(pd.DataFrame({"pvalue": p, "padj": p}), name="e")
    for analyse in (annotated.giga, annotated.iga, annotated.activity):
        analyse()
    page = read(annotated)
    assert (
        f"{len(toy.PLANTED)} changed (adjusted p ≤ 0.05). The statistic has no" in page["summary"]
    )
    assert re.findall(r"\b(?:Up|Down|went)\b", " ".join(page.values())) == []
    assert "which has no sign" in page["methods"]


def test_other_experiments_are_named_only_on_request(annotated, read, tmp_path):
    annotated.add(toy.contrasts(2), name="mine")
    assert "none is clearly alike." in read(annotated, "mine/c0", similar=True)["summary"]
    annotated.add(toy.contrasts(1), name="unpublished")
    assert (
        "experiments: unpublished/c0 (Spearman"
        in read(annotated, "mine/c0", similar=True)["summary"]
    )
    read(annotated, "mine/c0")
    assert "unpublished" not in (tmp_path / "r.html").read_text()


def test_only_clear_matches_are_named_and_a_list_finds_where_its_genes_went_down(annotated, read):
    annotated.add(-toy.scores(), name="source")
    annotated.add(toy.scores(seed=1, group=5), name="unrelated")
    annotated.add(list(toy.PLANTED), name="list", background="genome")
    summary = read(annotated, "list", similar=True)["summary"]
    assert "source/t (its genes went down there; Spearman −" in summary
    assert "unrelated" not in summary
    assert "none is clearly alike" in read(annotated, "unrelated", similar=True)["summary"]


def test_a_list_does_not_count_as_up_across_contrasts(annotated, read):
    annotated.add(-toy.scores(), name="ranked")
    annotated.add(list(toy.PLANTED), name="list", background="genome")
    page = read(annotated)
    assert "Down" in page["across"]
    assert "Up" not in page["across"]
    assert "In list, an unranked list of 10 genes was analysed; the back" in page["methods"]


def test_a_filtered_table_says_nothing_of_the_genes_that_it_lacks(annotated, read):
    annotated.add(deseq2().loc[list(toy.PLANTED)], name="e", background="genome")
    words = f"The table lists 10 of {toy.GENES} measured genes. Of those, 10 changed"
    assert words in read(annotated)["summary"]


def test_methods_name_generank_and_tell_gene_names_from_evidence(annotated, read, write):
    annotated.load(write("names.gene_info", toy.gene_info()))
    annotated.add(toy.scores(), name="e")
    annotated.pagerank(generank=True, damping=0.7)
    methods = read(annotated)["methods"]
    for words in ("GeneRank (Morrison", "damping factor of 0.7", "Gene names came from names"):
        assert words in methods


def test_rankings_has_each_gene_once_from_the_highest_value_down(annotated):
    annotated.add(table := deseq2(), name="e")
    found = annotated.rankings("e").set_index("symbol")
    expected = table.sort_values("stat", ascending=False)[["stat", "log2FoldChange", "padj"]]
    assert found.index.tolist() == expected.index.tolist()
    np.testing.assert_allclose(found[["value", "effect", "padj"]], expected)
