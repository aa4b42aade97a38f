import io
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from lxml import etree
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

from annograph import plot
from annograph.core.errors import InputError
from annograph.report.contrast_groups import grouped
from annograph.report.figures.heatmaps import heatmap
from annograph.report.figures.write import write_figures
from annograph.report.html.svg import chart_svg
from annograph.report.tables import write_table
from tests.report.made_up import (
    AWKWARD,
    awkward_findings,
    comparison,
    findings,
    module_row,
    with_regulators,
)

ONE, THREE = findings(), findings(contrasts=3)
SCORES = with_regulators(ONE, {"MYC": 4.0, "REST": -6.5, "NR3C1": 9.25}).results["activity"]
RANKINGS = pd.concat(
    own.rows.genes.assign(experiment="e", contrast=f"c{i}", statistic="t").assign(
        value=own.ranking.values, effect=own.ranking.effects, padj=own.ranking.padj
    )
    for i, own in enumerate(THREE.measurements)
).reset_index(drop=True)
SHARED = SCORES.assign(mean=SCORES["score"], mean_against=1.0, q_value=0.01)
MM = 1 / 25.4
FIGURES = {
    "module": (ONE.giga,),
    "module_map": (ONE.giga,),
    "overview": (ONE.giga,),
    "themes": (ONE.iga,),
    "dag": (ONE.iga, ONE.dag),
    "depth": (ONE.ksd,),
    "heatmap": (comparison(THREE),),
    "activity": (SCORES,),
    "consensus": (SHARED,),
    "volcano": (RANKINGS[:1000],),
    "running_score": (RANKINGS[:1000], ["G1", "G5", "G70", "G600"]),
    "gene_heatmap": (RANKINGS,),
}


def drawn_texts(figure):
    """Draw the figure, and return the texts that are on it."""
    FigureCanvasAgg(figure).draw()
    ticks = [
        (
            tick.label1,
            min(axis.get_view_interval()) <= tick.get_loc() <= max(axis.get_view_interval()),
        )
        for axes in figure.axes
        for axis in (axes.xaxis, axes.yaxis)
        for tick in axis.majorTicks
        if tick.get_loc() is not None
    ]
    beyond = [label for label, within in ticks if not within]
    hidden = [
        text
        for axes in figure.axes
        if not axes.axison
        for axis in (axes.xaxis, axes.yaxis)
        for text in axis.findobj(Text)
    ]
    return [
        t
        for t in figure.findobj(Text)
        if t.get_text() and t.get_visible() and t not in beyond + hidden
    ]


def texts(figure):
    return [text.get_text() for text in drawn_texts(figure)]


def svg_texts(path):
    return {node.text for node in etree.parse(path).iter("{*}text")}


def assert_legible(figure, smallest):
    figure.set_dpi(300)
    labels = drawn_texts(figure)
    boxes = [text.get_window_extent().padded(-3) for text in labels]
    assert len(boxes) > 8
    assert min(text.get_fontsize() for text in labels) >= smallest
    inside = [all(figure.bbox.contains(*corner) for corner in box.corners()) for box in boxes]
    assert [text for text, fits in zip(labels, inside, strict=True) if not fits] == []
    pairs = combinations(zip(labels, boxes, strict=True), 2)
    assert [(a, b) for (a, first), (b, second) in pairs if first.overlaps(second)] == []


def test_every_figure_is_tested():
    assert sorted(FIGURES) == dir(plot)


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_is_legible_at_85_mm(name):
    figure = getattr(plot, name)(*FIGURES[name])
    assert figure.get_figwidth() == pytest.approx(85 * MM)
    assert_legible(figure, 5.9)


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_fits_given_axes_and_a_smaller_size(name):
    figure = Figure((220 * MM, 120 * MM), layout="constrained")
    left, right = figure.subplots(1, 2)
    right.set_axis_off()
    assert getattr(plot, name)(*FIGURES[name], ax=left, cmap="PRGn", title="Mine") is figure
    figure.set_size_inches(180 * MM, 115 * MM)
    assert_legible(figure, 3)
    assert (left.get_title(), right.has_data()) == ("Mine", False)


def test_a_chart_fits_a_low_row_of_a_nested_grid():
    figure = Figure((4, 6), layout="constrained")
    lower = figure.add_gridspec(2, height_ratios=[2, 1])[1]
    plot.themes(ONE.iga, ax=figure.add_subplot(lower.subgridspec(2, 1, height_ratios=[9, 1])[0]))
    assert_legible(figure, 5.9)


def test_a_wide_heatmap_on_a_page_has_room_for_every_name_note_and_its_key():
    names = [f"c{i}" for i in range(24)]
    table = pd.DataFrame(1.0, ["regulation of protein localization to the nucleus"] * 3, names)
    table.iloc[:, 0], panels = np.nan, []

    def chart(panel):
        heatmap(panel, table, grouped(names), "score", top=2)
        panels.append(panel)

    chart_svg(chart, "heatmap", "")
    axes = panels[0].axes
    assert_legible(axes.figure, 5.9)
    assert set(names) <= set(texts(axes.figure))
    assert not axes.bbox.overlaps(axes.collections[0].colorbar.ax.bbox)


def test_a_chart_without_room_for_its_genes_is_still_drawn():
    assert len(plot.activity(SCORES, figsize=(1.4, 4), fontsize=12).axes[0].patches) == 3


@pytest.mark.parametrize("name", sorted(set(FIGURES) - {"running_score"}))
def test_no_result_gives_a_figure_that_says_so(name):
    table, *more = FIGURES[name]
    assert texts(getattr(plot, name)(table[:0], *more))[0].startswith("No")


def test_axes_are_in_the_units_of_the_data_and_take_other_labels_and_colours():
    labels = {"MYC": "c-Myc", "Up": "Induced", "activity score": "t"}
    figure = plot.activity(SCORES, labels=labels, colors={"up": "green"}, figsize=(4, 3))
    (axes,) = figure.axes
    assert figure.get_size_inches().tolist() == [4, 3]
    assert [bar.get_width() for bar in axes.patches] == [9.25, 4, -6.5]
    assert [to_hex(bar.get_facecolor()) for bar in axes.patches] == ["#008000"] * 2 + ["#0c5096"]
    names = [label.get_text() for label in axes.get_yticklabels()]
    assert (names, axes.get_xlabel()) == (["Induced", "NR3C1", "c-Myc", "Down", "REST"], "t")


def test_a_volcano_has_the_named_genes_at_their_fold_change_and_significance():
    (axes,) = plot.volcano(RANKINGS, contrast="c1", genes=["G0", "G999"]).axes
    points = np.concatenate([line.get_xydata() for line in axes.lines if line.get_marker() == "o"])
    np.testing.assert_allclose(points, [[-2.495, 149.7], [2.5, 150]])
    assert [text.get_text() for text in axes.texts] == ["G999", "G0"]


def test_a_volcano_says_which_genes_it_has_no_room_to_name(caplog):
    (axes,) = plot.volcano(RANKINGS[:1000], genes=[f"G{i}" for i in range(20)]).axes
    assert len(axes.texts) == 18
    assert "Not named in the figure: G18, G19." in caplog.text


def test_an_infinite_change_is_drawn_as_the_largest():
    row = module_row(np.random.default_rng(0), genes=["A", "B", "C"], nodes=1)
    (axes,) = plot.overview(pd.DataFrame([row | {"effects": [np.inf, 2.0, 0.5]}])).axes
    assert axes.lines[1].get_xdata().tolist() == [0.5, 2, 2]


def test_a_list_marked_up_and_down_keeps_its_directions():
    signs = ONE.giga["effects"].map(lambda effects: np.sign(effects).tolist())
    names = plot.overview(ONE.giga.assign(effects=signs), top=1).axes[0].get_yticklabels()
    assert [name.get_text() for name in names[::2]] == ["Up (1 of 6)", "Down (1 of 6)"]


def test_consensus_of_genes_says_that_its_means_are_normal_scores():
    assert plot.consensus(SHARED).axes[0].get_xlabel().startswith("mean normal score")


def test_contrasts_and_groups_may_be_numbers():
    numbered = RANKINGS.assign(contrast=np.repeat([1, 2, 3], 1000))
    numbered["experiment"] = np.where(numbered["contrast"] < 3, "a", "b")
    (axes,) = plot.gene_heatmap(numbered, ["G0"], groups={"a/1": 30, "a/2": 60}).axes
    assert [name.get_text() for name in axes.get_xticklabels()] == ["30: a/1", "60: a/2", "b/3"]


def test_without_fold_changes_genes_are_drawn_by_rank():
    values = pd.Series([-np.inf, 2, -1, np.nan, 0, 0], list("ABCDEF"), name="z")
    (axes,) = plot.volcano(values).axes
    assert axes.lines[2].get_ydata().tolist() == [-1, -2]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("rank", "z")
    assert {text.get_text() for text in axes.texts} == {"A", "B", "C"}


def test_the_running_score_takes_tied_genes_together():
    ranking = pd.Series({"A": 3, "B": 2, "C": 2, "D": 1, "E": 0})
    for rows in (ranking, ranking[::-1]):
        curve = plot.running_score(rows, ["A", "C"]).axes[0].lines[1].get_xydata()
        np.testing.assert_allclose(curve, [[0, 0], [1, 1 / 2], [3, 2 / 3], [4, 1 / 3], [5, 0]])


def test_a_gene_heatmap_has_the_given_genes_and_groups():
    groups = {"c0": "wild type", "c1": "mutant", "c2": "wild type"}
    figure = plot.gene_heatmap(RANKINGS.drop(columns="effect"), ["G999", "G0"], groups=groups)
    values = figure.axes[0].collections[0].get_array()
    np.testing.assert_allclose(values, np.outer([-4.99, 5], [1, 3, 2]))
    assert {"wild type: c2", "mutant: c1", "t"} <= set(texts(figure))


def test_a_module_is_the_same_from_a_row_a_bare_table_and_a_file(tmp_path):
    table = THREE.giga[THREE.giga["contrast"] == "time 1"]
    write_table(table, path := tmp_path / "giga.tsv")
    figures = [
        plot.module(THREE.giga, 2, direction="down", contrast="time 1"),
        plot.module(THREE.giga, 2, direction="down", contrast="stress/time 1"),
        plot.module(table.iloc[7]),
        plot.module(table.drop(columns=["experiment", "contrast"]), 2, direction="down"),
        plot.module(pd.read_csv(path, sep="\t"), 2, direction="down"),
    ]
    drawn = [[(t.get_text(), t.get_position()) for t in drawn_texts(f)] for f in figures]
    assert all(other == drawn[0] for other in drawn)
    assert set(table.iloc[7]["genes"]) <= set(texts(figures[0]))


@pytest.mark.parametrize("name", ["module", "overview", "activity"])
def test_a_table_that_pandas_saved_gives_the_same_figure(name):
    (table,) = FIGURES[name]
    saved = pd.read_csv(io.StringIO(table.to_csv(index=False)))
    texts = [
        [t.get_text() for t in drawn_texts(getattr(plot, name)(own))] for own in (table, saved)
    ]
    assert texts[0] == texts[1]


def test_a_short_bar_keeps_its_genes():
    figure = plot.activity(SCORES.assign(score=[40.0, -0.5, 30.0]))
    assert "G991, G1" in [text.get_text() for text in drawn_texts(figure)]


def test_a_stronger_change_is_darker_and_evidence_is_white():
    row = module_row(np.random.default_rng(0), genes=["A", "B", "C"], nodes=1)
    figure = plot.module(pd.Series(row | {"effects": [np.inf, 2.0, 0.5]}))
    evidence, *genes = [sum(patch.get_facecolor()[:3]) for patch in figure.axes[0].patches[:4]]
    assert genes[0] <= genes[1] < genes[2] < evidence == 3


def test_a_heatmap_fills_every_cell_on_a_scale_that_diverges_from_zero():
    scores = {"e/a": [9.0], "e/b": [2.0], "e/c": [0.0], "e/d": [-9.0], "e/e": [np.nan]}
    figure = plot.heatmap(pd.DataFrame({"label": ["ribosome"], "genes": [["A"]], **scores}))
    mesh = figure.axes[0].collections[0]
    up, weak, zero, down, gap = mesh.to_rgba(mesh.get_array())[0, :, :3]
    assert up.sum() < weak.sum() < zero.sum() > down.sum()
    assert (up.argmax(), down.argmax()) == (0, 2)
    assert gap.sum() < zero.sum()
    assert "grey: not measured" in texts(figure)


def test_a_heatmap_of_one_gene_in_one_contrast_is_filled():
    (axes,) = plot.gene_heatmap(RANKINGS[:1000], "G0").axes
    corners = axes.collections[0].get_coordinates()
    assert corners[[0, -1], [0, -1]].tolist() == [[-0.5, -0.5], [0.5, 0.5]]


def test_a_huge_module_says_how_much_of_it_is_drawn():
    row = module_row(np.random.default_rng(0), genes=[f"G{i}" for i in range(400)], nodes=50)
    table = pd.DataFrame([row | {"effects": [1.0] * 400}])
    assert plot.module(table).axes[0].get_xlabel().startswith("Drawn: 60 of 400 genes and ")
    assert "In the list" in texts(plot.overview(table))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot.overview(THREE.giga), "several contrasts"),
        (lambda: plot.themes(THREE.iga, contrast="tme 1"), "Did you mean time 1"),
        (lambda: plot.module(ONE.giga, 99), "no module 99"),
        (lambda: plot.depth(ONE.giga), "the table that ksd gives"),
        (lambda: plot.themes(ONE.iga, cmap="virdis"), "Did you mean viridis"),
        (lambda: plot.themes(ONE.iga, colors={"up": "reddish"}), "no colour 'reddish'"),
        (lambda: plot.running_score(RANKINGS[:9], ["P53"]), "lacks P53. It has names such as G0"),
    ],
)
def test_a_wrong_choice_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_users_savefig_keeps_text_editable_and_their_settings_alone():
    before = dict(mpl.rcParams)
    figure = plot.module(ONE.giga)
    figure.savefig(svg := io.BytesIO(), format="svg")
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    assert set(ONE.giga["genes"][0]) <= svg_texts(io.BytesIO(svg.getvalue()))
    assert b"/FontFile2" in pdf.getvalue()
    assert b"/Type3" not in pdf.getvalue()
    assert figure._repr_png_()[0].startswith(b"\x89PNG")
    assert dict(mpl.rcParams) == before


def test_every_figure_is_written_under_a_safe_name_with_names_as_text(tmp_path):
    paths = write_figures(awkward_findings(), folder := tmp_path / "new" / "figures", "svg")
    assert sorted(paths) == sorted(folder.iterdir())
    for kind in (
        "heatmap_sets",
        "volcano",
        "overview",
        "map",
        "module_up-1",
        "themes",
        "dag_up",
        "depth",
        "activity_regulators",
    ):
        assert any(kind in path.name for path in paths)
    assert all(
        path.stem.replace("-", "").replace("_", "").replace(".", "").isalnum() for path in paths
    )
    assert set(AWKWARD) <= svg_texts(next(path for path in paths if "module_up-1" in path.name))


@pytest.mark.parametrize("extension", ["svg", "pdf", "png"])
def test_the_same_findings_give_the_same_files(tmp_path, extension):
    made = findings(modules=0, sets=0, top=1)
    first, second = (write_figures(made, tmp_path / name, extension) for name in "ab")
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second] != []


def test_of_several_runs_of_a_contrast_the_first_is_drawn():
    giga = ONE.giga
    other = giga.assign(run_evidence="Reactome", label="Glycolysis")
    both, first, second = (texts(plot.overview(t)) for t in (pd.concat([giga, other]), giga, other))
    assert both == first != second
