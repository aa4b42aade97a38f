import numpy as np
import pytest

from annograph.core.errors import InputError
from annograph.core.options import AddOptions
from annograph.loader.experiments.samples.geo import is_geo
from annograph.loader.experiments.samples.read import draft_sheet, from_geo
from annograph.loader.tables.input_file import InputFile

pytestmark = pytest.mark.usefixtures("shell_syntax")

SERIES = """!Series_title\t"A drug"
!Series_platform_taxid\t"10090"

!Sample_title\t"a"\t"b"\t"c"\t"d"
!Sample_geo_accession\t"GSM1"\t"GSM2"\t"GSM3"\t"GSM4"
!Sample_characteristics_ch1\t"age: 3"\t"Agent: vehicle"\t"age: 5"\t"age: 6"
!Sample_characteristics_ch1\t"agent: vehicle"\t""\t"agent: drug: 1 uM"\t"agent: drug: 1 uM"
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"\t"GSM4"
"p1"\t100.5\t100.5\t402\t402
"p2"\t50.5\t60.5\t55.5\tnull
"p3"\t20.5\t30.5\t10.5\t12.5
!series_matrix_table_end
"""
DATASET = """^DATABASE = Geo
^DATASET = GDS1
!dataset_platform_organism = Saccharomyces cerevisiae
!dataset_value_type = log10 ratio
^SUBSET = GDS1_1
!subset_description = heat
!subset_sample_id = GSM1,GSM3
!subset_type = stress
^SUBSET = GDS1_2
!subset_description = control
!subset_sample_id = GSM2,GSM4
!subset_type = stress
^DATASET = GDS1
!dataset_table_begin
ID_REF\tIDENTIFIER\tGSM1\tGSM2\tGSM3\tGSM4\tGene title
1\tHSP12\t1.1\t0.1\t0.9\t-0.1\theat shock protein
2\tRPL3\t-0.5\t0.1\t-0.4\tnull\tribosomal protein
!dataset_table_end
"""


def add(path, samples=None, **options):
    file = InputFile(path)
    assert is_geo(file)
    return from_geo(file, samples, AddOptions(**options))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_series_with_one_factor_and_a_control_needs_no_options(write, ending):
    experiment = add(write("s.txt", SERIES.replace("\n", ending)))
    (contrast,) = experiment.contrasts
    assert (contrast.name, experiment.taxon) == ("drug:_1_uM_vs_vehicle", "10090")
    assert contrast.ranking.effects[0] == pytest.approx(2)
    assert np.isnan(experiment.samples.GSM4[1])


def test_a_dataset_states_its_subsets_scale_and_organism(write):
    experiment = add(write("d.soft", DATASET))
    assert experiment.taxon == "559292"
    assert experiment.contrasts[0].ranking.effects[0] == pytest.approx(np.log2(10))
    assert experiment.identifiers.IDENTIFIER.tolist() == ["HSP12", "RPL3"]


def test_an_edited_draft_replaces_the_descriptions(write):
    path = write("d.soft", DATASET)
    sheet = draft_sheet(path).assign(stress=["control", "cold"] * 2)
    assert add(path, sheet).contrasts[0].name == "cold_vs_control"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SERIES[:-40], "cut short"),
        (SERIES[: SERIES.index('"p1"')] + "!series_matrix_table_end\n", "supplementary"),
        (SERIES.replace("60.5", "high"), "row 11, column GSM2"),
        ("^DATABASE = GeoMiame\n^SERIES = GSE1\n^SAMPLE = GSM1\n", "family file"),
    ],
    ids=["truncated", "sequencing", "text", "family"],
)
def test_each_error_names_its_cause(write, text, cause):
    with pytest.raises(InputError, match=cause):
        add(write("s.txt", text))


def test_platforms_and_tables_are_not_experiments_of_geo(write):
    for text in ("^PLATFORM = GPL1\n!Platform_title = A\n", "gene\tt\nA\t1\n", "!gaf-version: 2\n"):
        assert not is_geo(InputFile(write("other.txt", text)))


def test_gds507_lists_its_factors_and_finds_the_markers_of_renal_carcinoma(data):
    path = data / "formats/GDS507.soft.gz"
    with pytest.raises(InputError, match=r"(?s)disease state: RCC \(9\), normal \(8\).*individual"):
        add(path)
    experiment = add(path, group="disease state", block="individual")
    assert (experiment.samples.shape, experiment.taxon) == ((22645, 17), "9606")
    best = np.argsort(-experiment.contrasts[0].ranking.effects)[:20]
    assert {"ANGPTL4", "NDUFA4L2", "HIG2", "EGLN3"} & set(experiment.identifiers.IDENTIFIER[best])


def test_gse55235_is_refused_until_two_names_of_a_group_are_merged(data):
    path = data / "formats/GSE55235_series_matrix.txt.gz"
    longer = "synovial tissue isolated from osteoarthritic joint"
    with pytest.raises(InputError, match=f"--merge '{longer}=osteoarthritis'"):
        add(path)
    experiment = add(path, merge=[f"{longer}=osteoarthritis"])
    assert experiment.samples.shape == (22283, 30)
    assert "linear" in experiment.notes[0]
    assert "osteoarthritis (10) against healthy control (10)" in experiment.notes[1]


def test_a_characteristic_may_be_called_sample(write):
    draft = draft_sheet(write("s.txt", SERIES.replace("age:", "sample:")))
    assert draft[["accession", "sample"]].iloc[0].tolist() == ["GSM1", "3"]
