import networkx as nx
import numpy as np
import pandas as pd
import pytest

from annograph.core.errors import InputError
from annograph.report.export import write_export
from tests.report.made_up import AWKWARD, awkward_findings, findings, module_row


def exported(giga, folder):
    write_export(giga, folder / "modules.graphml")
    return nx.read_graphml(folder / "modules.graphml")


def test_graphml_has_every_gene_evidence_node_and_link(tmp_path):
    giga = findings(contrasts=2, modules=2).giga
    graph = exported(giga, tmp_path)
    nodes = pd.DataFrame(dict(graph.nodes(data=True))).T
    assert not nodes.duplicated(["x", "y"]).any()
    for key, row in giga.set_index(["contrast", "direction", "module"]).iterrows():
        own = nodes[(nodes[["contrast", "direction", "module"]] == list(key)).all(axis=1)]
        genes, evidence = own[own["kind"] == "gene"], own[own["kind"] == "evidence"]
        assert (genes["name"].tolist(), genes["value"].tolist()) == (row["genes"], row["effects"])
        assert evidence["name"].tolist() == row["evidence"]
        for node, links in zip(evidence.index, row["links"], strict=True):
            assert set(graph[node]) == {genes.index[int(i)] for i in links.split()}


def test_names_stay_text_and_the_file_starts_as_cytoscape_expects(tmp_path):
    names = {name for _, name in exported(awkward_findings().giga, tmp_path).nodes(data="name")}
    assert set(AWKWARD) <= names
    second_line = (tmp_path / "modules.graphml").read_text().splitlines()[1]
    assert second_line == '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'


def test_a_huge_module_with_non_finite_values_is_exported_whole(tmp_path):
    row = module_row(np.random.default_rng(0), genes=[f"G\x00{i}" for i in range(400)], nodes=3)
    row["effects"][:2] = np.inf, np.nan
    graph = exported(pd.DataFrame([row]), tmp_path)
    assert len({(node["x"], node["y"]) for node in graph.nodes.values()}) == 403
    assert [value for _, value in graph.nodes(data="value")][:2] == [np.inf, None]


def test_gmt_has_a_line_for_each_module(tmp_path):
    giga = findings(modules=1).giga.assign(label="two\twords")
    write_export(giga, path := tmp_path / "modules.gmt", "go")
    assert [line.split("\t") for line in path.read_text().splitlines()] == [
        [f"stress/time 0/{row.direction}-1", "two words", *row.genes] for row in giga.itertuples()
    ]


def test_no_module_is_an_empty_network_and_another_format_is_refused(tmp_path):
    giga = findings(modules=0).giga
    assert len(exported(giga, tmp_path)) == 0
    with pytest.raises(InputError, match=r"\.graphml, \.gmt"):
        write_export(giga, tmp_path / "modules.sif")
