from annograph.report.contrasts import by_contrast
from annograph.report.html.identifiers import mapping_sentences
from annograph.report.html.methods_text import methods_section
from tests.report.made_up import findings, with_regulators


def test_the_paragraph_has_releases_parameters_seed_and_citations():
    methods = methods_section(by_contrast(findings(contrasts=3)))
    for fact in ("annograph 0.1.0", "2022-05-16", "1,000 permutations", "seed 7", "c = 0.2"):
        assert methods.paragraph.count(fact) == 1
    assert len(methods.references) == 6


def test_only_what_was_run_is_described_and_cited():
    methods = methods_section(by_contrast(findings(methods=("ksd",))))
    assert "GiGA" not in methods.paragraph
    assert [reference.split()[0] for reference in methods.references] == ["Ashburner", "Gao"]


def test_runs_with_different_parameters_are_described_separately():
    made = findings(contrasts=2, methods=("giga",))
    made.runs.at[3, "parameters"] = made.runs.at[3, "parameters"] | {"classic": True}
    paragraph = methods_section(by_contrast(made)).paragraph
    assert "genes in stress/time 1 were found" in paragraph
    assert "p < 1/N" in paragraph


def test_the_test_on_samples_is_described_only_where_it_was_applied():
    made = findings(contrasts=2)
    assert "replicates" not in methods_section(by_contrast(made)).paragraph
    made.runs.loc[made.runs["contrast"] == "time 1", "held_back"] = 0
    methods = methods_section(by_contrast(made))
    assert "sets in stress/time 1 also had to pass a test on the replicates" in methods.paragraph
    assert methods.references[-1].startswith("Langsrud")


def test_the_test_on_counts_is_described_only_where_most_values_are_zero():
    made = with_regulators(findings(), {"MSN2": 5.0})
    assert "binomial" not in methods_section(by_contrast(made)).paragraph
    made.measurements[0].ranking.values[100:] = 0
    assert "binomial" in methods_section(by_contrast(made)).paragraph


def test_the_mapping_is_counted():
    mapped, problems, note = mapping_sentences(findings())["stress"]
    assert mapped.startswith("1,000 of 1,001 identifiers (99.9%) mapped to 1,000 genes")
    assert "1 damaged by a spreadsheet" in problems
    assert note == "Ranked by the column t."
