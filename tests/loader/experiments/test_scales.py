"""The base of logarithms is recognised or asked for."""

import numpy as np
import pandas as pd
import pytest

from annograph.core.errors import InputError
from annograph.core.options import AddOptions
from annograph.loader.experiments.read import read_experiment

pytestmark = pytest.mark.usefixtures("shell_syntax")

anndata = pytest.importorskip("anndata")
RANDOM = np.random.default_rng(0)
COUNTS = RANDOM.poisson(np.geomspace(0.5, 3000, 1500), (6, 1500)).astype(float)
COUNTS[:, 0] = [500] * 3 + [4000] * 3
INTENSITIES = RANDOM.lognormal(np.linspace(5, 9, 1500), 0.1, (6, 1500))
INTENSITIES[:, 0] = COUNTS[:, 0]
SHEET = pd.DataFrame({"sample": list("abcdef"), "group": ["control"] * 3 + ["treated"] * 3})


def as_anndata(values):
    genes = pd.DataFrame(index=pd.Index([f"g{n}" for n in range(values.shape[1])], dtype=object))
    return anndata.AnnData(values, pd.DataFrame(index=SHEET["sample"].astype(object)), genes)


def as_table(values):
    return as_anndata(values).to_df().T.rename_axis("gene")


def effect(source, **options):
    experiment = read_experiment(source, AddOptions(**options), samples=SHEET, name="x")
    return experiment.contrasts[0].ranking.effects[0]


@pytest.mark.parametrize("given", [as_anndata, as_table])
@pytest.mark.parametrize("base", [2, np.e, 10])
@pytest.mark.parametrize(
    "linear",
    [
        COUNTS,
        COUNTS / np.linspace(0.99, 1.01, 6)[:, None],
        1e6 * INTENSITIES / INTENSITIES.sum(axis=1, keepdims=True),
    ],
    ids=["counts", "normalised counts", "TPM"],
)
def test_the_base_that_gives_counts_or_tpm_again_is_recognised(given, base, linear):
    logs = (np.log1p(linear) / np.log(base)).astype(np.float32)
    assert effect(given(logs)) == pytest.approx(3, abs=0.05)


@pytest.mark.parametrize(("scale", "log"), [("ln", np.log), ("log", np.log2), ("log10", np.log10)])
def test_an_anndata_with_an_unknown_log_base_needs_a_scale(scale, log):
    adata = as_anndata(log(INTENSITIES * np.linspace(0.99, 1.01, 6)[:, None]))
    with pytest.raises(InputError, match="--scale ln for natural logarithms"):
        effect(adata)
    assert effect(adata, scale=scale) == pytest.approx(3, abs=0.05)


def test_a_table_of_intensities_is_log2_unless_it_has_zeros():
    logs = np.log2(INTENSITIES * np.linspace(0.99, 1.01, 6)[:, None])
    assert effect(as_table(logs)) == pytest.approx(3, abs=0.05)
    logs[:, 1:50] = 0
    with pytest.raises(InputError, match="does not show their scale"):
        effect(as_table(logs))


def test_a_results_table_takes_no_base():
    with pytest.raises(InputError, match="--scale ln is for sample matrices"):
        read_experiment(as_table(COUNTS)["a"], AddOptions(scale="ln"), name="x")
