from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from annograph.report.figures.colours import PALETTE
from annograph.report.figures.layout import arrange
from annograph.report.figures.networks import gene_colours, select_links, shared_links
from annograph.report.figures.ontology import TermHierarchy
from annograph.report.figures.text import text_width, wrap
from annograph.report.modules import EvidenceNode, ModuleRow, modules_of
from tests.report.made_up import module_row


@given(st.integers(1, 70), st.integers(0, 150), st.integers(0, 99))
def test_a_layout_has_no_overlaps_and_is_reproducible(count, edges, seed):
    rng = np.random.default_rng(seed)
    sizes = rng.uniform([20, 20], [140, 50], (count, 2))
    pairs = rng.integers(count, size=(edges, 2)).tolist()
    centres = arrange(sizes, pairs, 400)
    for a, b in combinations(range(count), 2):
        assert (np.abs(centres[a] - centres[b]) >= (sizes[a] + sizes[b]) / 2).any()
    assert (centres - sizes / 2).min() > -1e-6
    np.testing.assert_array_equal(centres, arrange(sizes, pairs, 400))
    assert (centres + sizes / 2)[:, 0].max() < 400 + 1e-6


def test_genes_lie_nearest_to_their_own_evidence():
    edges = [(gene % 3, gene) for gene in range(3, 30)] + [(0, 4), (1, 5)]
    centres = arrange(np.full((30, 2), (45.0, 22.0)), edges, 400)
    nearest = np.linalg.norm(centres[6:, None] - centres[:3], axis=2).argmin(axis=1)
    assert (nearest == np.arange(6, 30) % 3).mean() > 0.9


def test_drawn_evidence_connects_every_gene_without_redundant_nodes():
    members = {"label": "0123", "same": "0123", "part": "01", "bridge": "34", "far": "456"}
    links = [
        EvidenceNode(name, name, frozenset(map(int, genes))) for name, genes in members.items()
    ]
    assert [link.id for link in select_links(links, 7)] == ["label", "far", "bridge", "part"]


def test_modules_connect_through_the_evidence_and_genes_that_they_share():
    rng = np.random.default_rng(0)
    rows = [module_row(rng, genes=list(genes), nodes=2) for genes in ("AB", "CD", "DE")]
    for row, ids in zip(rows, ("wx", "xy", "uv"), strict=True):
        row["evidence"] = row["evidence_ids"] = list(ids)
    links = shared_links([ModuleRow.from_row(row) for row in rows])
    assert {link.name: link.members for link in links} == {"x": {0, 1}, "D": {1, 2}}


@given(st.text("Wil -/遺", max_size=120), st.integers(1, 4))
def test_wrapped_lines_fit(text, max_lines):
    lines = wrap(text, 100, max_lines, 12)
    assert len(lines) <= max_lines
    assert max(text_width(line, 12) for line in lines) <= 100.5
    assert "…" in lines[-1] or "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_terms_lie_below_all_their_parents_and_a_cycle_ends():
    parents = {"c": {"a": "is_a", "b": "is_a"}, "b": {"a": "is_a"}}
    assert TermHierarchy({}, parents).levels("abc") == [["a"], ["b"], ["c"]]
    cycle = TermHierarchy({}, parents | {"a": {"c": "part_of"}})
    assert cycle.levels(cycle.with_ancestors("a")) == [["a", "b", "c"]]


def test_long_names_that_differ_at_their_end_stay_apart():
    names = [
        f"estradiol human estrogen receptor positive breast cancer cells GDS{n}" for n in (1, 2)
    ]
    assert [wrap(name, 100, 2, 12)[-1][-4:] for name in names] == ["GDS1", "GDS2"]


def test_genes_whose_values_have_no_sign_are_not_coloured_as_up():
    row = module_row(np.random.default_rng(0), "abs", 1)
    rising, falling = (row | {"effects": [sign * 2.0] * len(row["genes"])} for sign in (1, -1))
    assert set(gene_colours(modules_of([rising])[0])) == {PALETTE.shade("abs")}
    assert set(gene_colours(modules_of([rising, falling])[0])) == {PALETTE.shade("up")}
