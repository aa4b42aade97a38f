import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from annograph.core.errors import InputError
from annograph.core.options import AddOptions
from annograph.loader.experiments.samples.read import draft_sheet, from_anndata
from annograph.loader.tables.input_file import InputFile

anndata = pytest.importorskip("anndata")


@pytest.fixture
def adata():
    counts = np.random.default_rng(0).poisson(2000, (6, 40)).astype(np.float32)
    counts[3:, 5] *= 4
    names = pd.Index(list("abcdef"), dtype=object)
    obs = pd.DataFrame({"dose": pd.Categorical([0] * 3 + [10] * 3)}, index=names)
    genes = pd.Index([f"g{number}" for number in range(40)], dtype=object)
    return anndata.AnnData(sparse.csr_matrix(counts), obs, pd.DataFrame(index=genes))


def effect(source):
    experiment = from_anndata(source, None, AddOptions(group="dose", control="0"))
    assert experiment.identifiers.iloc[5, 0] == "g5"
    return experiment.contrasts[0].ranking.effects[5]


def test_obs_is_the_sheet_in_memory_and_in_a_file(adata, tmp_path):
    adata.write_h5ad(tmp_path / "a.h5ad")
    assert effect(adata) == effect(InputFile(tmp_path / "a.h5ad")) == pytest.approx(2, abs=0.1)
    assert draft_sheet(tmp_path / "a.h5ad").iloc[3].tolist() == ["d", "10"]


def test_natural_logarithms_become_log2(adata):
    adata.X, adata.uns["log1p"] = np.log1p(adata.X.toarray()), {"base": None}
    assert effect(adata) == pytest.approx(2, abs=0.1)


def test_stored_markers_are_read_where_no_group_is_named(adata):
    scores = np.linspace(9, -9, 40)
    fields = {
        "names": [adata.var_names, adata.var_names[::-1]],
        "scores": [scores] * 2,
        "logfoldchanges": [scores / 3] * 2,
    }
    stored = {name: np.rec.fromarrays(pair, names=["T", "B"]) for name, pair in fields.items()}
    adata.uns["rank_genes_groups"] = stored
    experiment = from_anndata(adata, None, AddOptions())
    genes = experiment.identifiers.iloc[:, 0]
    best = {c.name: genes[np.nanargmax(c.ranking.values)] for c in experiment.contrasts}
    assert best == {"T": "g0", "B": "g39"}
    assert effect(adata) > 1
    # An option on how to compare the samples is never ignored in favour of the markers.
    with pytest.raises(InputError, match="patient"):
        from_anndata(adata, None, AddOptions(block="patient"))


def test_a_damaged_file_and_too_many_cells_are_refused(adata, write, monkeypatch):
    with pytest.raises(InputError, match="not a whole"):
        effect(InputFile(write("a.h5ad", b"\x89HDF\r\n\x1a\n" + b"x" * 99)))
    monkeypatch.setattr("annograph.loader.experiments.samples.anndata.MAX_VALUES", 100)
    with pytest.raises(InputError, match="sum them by sample"):
        effect(adata)
