"""Public results files, read as they are."""

import numpy as np
import pytest

from annograph.core.errors import InputError
from annograph.core.options import AddOptions
from annograph.loader.experiments.meta import read_contrast_meta
from annograph.loader.experiments.peaks import read_peaks
from annograph.loader.experiments.read import read_experiment

pytestmark = pytest.mark.usefixtures("shell_syntax")

SUPPLEMENT = "formats/12864_2020_6673_MOESM3_ESM.xlsx"
WHOLE = {
    "human/de/deseq2_airway_ensembl.csv.gz": (29_391, 1, "stat", ["column 1"]),
    "human/de/deseq2_ko_ensembl_versioned.csv.gz": (28_570, 1, "stat", ["column 1"]),
    "human/de/edger_toptags_ensembl.csv.gz": (18_911, 1, "signed -log10 PValue", ["column 1"]),
    "human/de/limma_toptable_GSE55235_symbols.csv.gz": (13_237, 1, "t", ["column 1"]),
    "human/de/GSE15852.top.table.tsv.gz": (22_283, 1, "t", ["ID", "Gene.symbol"]),
    "human/de/scanpy_rank_genes_groups_hnscc.csv.gz": (2_000, 10, "scores", ["names"]),
    "human/de/cuffdiff_gene_exp.diff": (400, 3, "test_stat", ["gene", "test_id"]),
    "human/de/MesenvsImmuno_RNASeq_ranks.rnk.gz": (15_195, 1, "rank", ["GeneName"]),
    "human/de/data-lung-cancer.csv.gz": (
        36_841,
        1,
        "signed -log10 P.Value",
        ["GeneID", "GeneName"],
    ),
    "yeast/giga2004/DelRisi_expr.txt.gz": (6_400, 7, "LOG_RAT2N_MEAN (0h)", ["NAME"]),
    "yeast/diauxic_raw_ratios.txt.gz": (6_153, 7, "log2 ratio", ["ORF", "Name"]),
    "yeast/gasch2000_log2ratios.tsv.gz": (
        6_152,
        173,
        "Heat.Shock.05.minutes.hs.1",
        ["UID", "GENE"],
    ),
    "yeast/DE_yeast_TF_stress.txt.gz": (5_756, 14, "signed -log10 FDR", ["ID"]),
    "formats/cuffdiff_yeast_rapamycin_gene_exp.diff.gz": (
        7_126,
        1,
        "test_stat",
        ["gene", "test_id"],
    ),
    "example/yeast_stress_log2ratios.tsv.gz": (2_992, 103, "heat_shock_1_5min", ["ORF"]),
}


def read(path, **options):
    return read_experiment(path, AddOptions(**options))


def stacked(experiment, part="values"):
    return np.stack([getattr(contrast.ranking, part) for contrast in experiment.contrasts])


@pytest.mark.parametrize("name", WHOLE)
def test_a_whole_table_needs_no_options(data, name):
    rows, contrasts, statistic, identifiers = WHOLE[name]
    experiment = read(data / name)
    assert stacked(experiment).shape == (contrasts, rows)
    assert experiment.identifiers.shape == (rows, len(identifiers))
    assert list(experiment.identifiers) == identifiers
    assert experiment.contrasts[0].statistic == statistic


@pytest.mark.parametrize(
    ("name", "part", "missing"),
    [
        ("human/de/deseq2_airway_ensembl.csv.gz", "padj", 11_397),
        ("human/de/deseq2_ko_ensembl_versioned.csv.gz", "padj", 7_759),
        ("yeast/gasch2000_log2ratios.tsv.gz", "values", 32_022),
    ],
)
def test_missing_values_stay_missing(data, name, part, missing):
    assert np.isnan(stacked(read(data / name), part)).sum() == missing


@pytest.mark.parametrize(
    ("name", "column", "empty"),
    [
        ("human/de/GSE15852.top.table.tsv.gz", "Gene.symbol", 1_127),
        ("human/de/cuffdiff_gene_exp.diff", "gene", 258 // 3),
        ("formats/cuffdiff_yeast_rapamycin_gene_exp.diff.gz", "gene", 1_902),
    ],
)
def test_rows_without_a_symbol_are_kept(data, name, column, empty):
    assert (read(data / name).identifiers[column] == "").sum() == empty


@pytest.mark.parametrize(
    ("name", "rows", "shape", "p_zero"),
    [
        ("seurat_findallmarkers_pancreas.csv.gz", 6_487, (13, 3_641), 1_134),
        ("seurat_findallmarkers_entrez.csv", 650, (4, 435), 0),
    ],
)
def test_markers(data, name, rows, shape, p_zero):
    with pytest.raises(InputError, match="--background"):
        read(data / "human/de" / name)
    experiment = read_experiment(data / "human/de" / name, AddOptions(), background="genome")
    values = stacked(experiment)
    assert experiment.identifiers.columns[0] == "gene"
    assert (values.shape, (~np.isnan(values)).sum(), np.isinf(values).sum()) == (
        shape,
        rows,
        p_zero,
    )


def test_a_journal_supplement(data):
    with pytest.raises(InputError, match=r"--sheet 'edgeR QL', --sheet 'edgeR RIN'\. "):
        read(data / SUPPLEMENT)
    assert stacked(read(data / SUPPLEMENT, sheet="edgeR QL")).shape == (9, 5_870)
    assert stacked(read(data / SUPPLEMENT, sheet="edgeR RIN")).shape == (6, 5_870)


@pytest.mark.parametrize("stem", ["yeast/gasch2000", "example/yeast_stress"])
def test_every_array_is_described(data, stem):
    names = [contrast.name for contrast in read(data / f"{stem}_log2ratios.tsv.gz").contrasts]
    meta = read_contrast_meta(data / f"{stem}_samples.tsv", names)
    assert set(meta) == set(names)
    assert meta[names[0]].get("time", meta[names[0]].get("minutes")) == "5"


def test_a_peak_list(data):
    masses, experiment = read_peaks(data / "formats/mummichog_testdata0710.txt.gz", AddOptions())
    assert (len(masses), len(set(masses))) == (7_995, 7_713)
    assert experiment.identifiers["peak"].is_unique
    assert [contrast.statistic for contrast in experiment.contrasts] == ["t-score"]
