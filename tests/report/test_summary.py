from dataclasses import replace

import numpy as np
import pytest

from annograph.report.contrasts import by_contrast
from annograph.report.figures.ontology import TermHierarchy
from annograph.report.html.summary import contrast_summary
from tests.report.made_up import findings, with_regulators


def summary(made):
    (results,) = by_contrast(made)
    return contrast_summary(results, TermHierarchy.from_table(made.dag))


def module_cells(made):
    return [cell.text for cell in summary(made).rows["Modules", "modules"]]


@pytest.mark.parametrize(
    ("held_back", "p_labels", "caution"),
    [
        (None, np.nan, "These findings describe the ranking. They were not tested on replicates"),
        (None, 0.9, "An earlier version made some of these findings"),
        (0, 0.01, "These findings passed both"),
    ],
    ids=["without replicates", "by 0.1.0", "with replicates"],
)
def test_the_summary_says_whether_the_replicates_decided(held_back, p_labels, caution):
    made = findings(modules=1, sets=0, top=0, methods=("giga",))
    made.runs["held_back"], made.giga["p_labels"] = held_back, p_labels
    (sentence,) = summary(made).cautions
    assert sentence.startswith(caution)


def test_only_the_direction_that_had_findings_held_back_blames_the_replicates():
    made = findings(modules=0, sets=0, top=0, methods=("giga",))
    made.runs["held_back"] = made.runs["direction"].map({"up": 0, "down": 2})
    assert module_cells(made) == ["none found", "none that the replicates support"]
    assert "do not support them: 2 modules." in summary(made).cautions[0]


def test_a_direction_without_a_run_counts_as_searched_only_if_no_gene_went_that_way():
    made = findings(modules=0, sets=0, top=0, methods=("giga",))
    made = replace(made, runs=made.runs[made.runs["direction"] == "up"])
    assert module_cells(made) == ["none found", "not searched"]
    made.measurements[0].ranking.values[:] += 5
    assert module_cells(made) == ["none found", "none found"]


def test_a_regulator_that_represses_a_lists_genes_is_marked():
    made = with_regulators(findings(modules=0, sets=0, top=0), {"E2F1": 9.0, "TFDP3": -8.0})
    made.contrasts["statistic"] = "listed"
    made.measurements[0].ranking.values[:] = np.arange(1000) < 10
    (cell,) = summary(made).rows["Likely regulators", "regulators"]
    assert {m.name: m.remark for m in cell.mentions} == {"E2F1": "", "TFDP3": "represses them"}
