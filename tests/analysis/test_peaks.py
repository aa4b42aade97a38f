from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annograph.analysis.giga.method import Giga
from annograph.analysis.peaks import (
    MAX_CONDENSING,
    PROTON,
    TRANSFORMATIONS,
    formula_mass,
    peak_evidence,
    peak_links,
)
from annograph.analysis.registry import GigaOptions
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence, incidence
from annograph.core.options import PeakOptions
from annograph.core.ranking import Ranking

pytestmark = pytest.mark.usefixtures("shell_syntax")

MASSES = pd.Series(
    {
        "pyruvate": 88.016044,
        "lactate": 90.031694,
        "alanine": 89.047678,
        "glucose": 180.063388,
        "glucose phosphate": 260.029719,
        "leucine": 131.094629,
        "alanyl leucine": 202.131742,
    }
)


def test_masses_of_known_compounds():
    assert formula_mass("C10H16N5O13P3") == pytest.approx(506.995747, abs=3e-6)
    assert formula_mass("C10H17N3O6S") == pytest.approx(307.083806, abs=3e-6)
    assert all(formula_mass(formula) > 0 for formula in TRANSFORMATIONS.values())


def test_links_are_named_after_their_transformation():
    table = peak_evidence(MASSES, PeakOptions(), pairwise=True)
    assert table.groupby("evidence")["gene"].agg(set).to_dict() == {
        "pyruvate → lactate (hydrogenation)": {"pyruvate", "lactate"},
        "pyruvate → alanine (transamination)": {"pyruvate", "alanine"},
        "alanine → lactate (deamidation)": {"alanine", "lactate"},
        "glucose → glucose phosphate (phosphorylation)": {"glucose", "glucose phosphate"},
    }


@pytest.mark.parametrize(("mode", "shift"), [("neutral", 0), ("positive", 1), ("negative", -1)])
def test_condensation_needs_the_right_ion_mode(mode, shift):
    def dipeptide(ion_mode):
        options = PeakOptions(condensation=True, ion_mode=ion_mode)
        table = peak_evidence(MASSES + shift * PROTON, options, pairwise=False)
        return set(table["gene"][table["evidence"] == "alanyl leucine and partners (condensation)"])

    assert dipeptide(mode) == {"alanine", "leucine", "alanyl leucine"}
    assert not dipeptide("neutral" if shift else "positive")


@given(st.integers(0, 10**6), st.booleans(), st.sampled_from([5, 300]))
def test_links_agree_with_trying_every_pair(seed, condensation, ppm):
    rng = np.random.default_rng(seed)
    atoms = rng.integers(1, [5, 9, 4], (14, 3))
    masses = [formula_mass(f"C{c}H{h}O{o}") * rng.normal(1, 3e-6) for c, h, o in atoms]
    gains = [formula_mass(formula) for formula in TRANSFORMATIONS.values()]
    if condensation:
        gains += [mass - formula_mass("H2O") for mass in masses]
    expected = {
        (i, j)
        for (i, light), (j, heavy), gain in product(enumerate(masses), enumerate(masses), gains)
        if light < heavy and abs(heavy - light - gain) <= ppm * 1e-6 * heavy
    }
    options = PeakOptions(ppm=ppm, condensation=condensation)
    first, second, _ = peak_links(pd.Series(masses), options)
    assert sorted(zip(first, second, strict=True)) == sorted(expected)


@pytest.mark.parametrize("pairwise", [False, True])
@pytest.mark.parametrize("masses", [[], [100.0, 100.0, 107.3]])
def test_no_links_give_an_empty_table(masses, pairwise):
    table = peak_evidence(pd.Series(masses, dtype=float), PeakOptions(condensation=True), pairwise)
    assert table.empty
    assert list(table) == ["gene", "evidence"]


@pytest.mark.parametrize(
    ("masses", "message"),
    [
        (pd.Series({"a": 100, "b": -3}), "peak b is not"),
        (pd.Series({"a": 100, "b": np.nan}), "peak b is not"),
        (pd.Series({"a": "100", "b": "M+H"}), "peak b is not"),
        (pd.Series([100, 101], ["a", "a"]), "named a"),
        (pd.Series(np.repeat([100, 102.01565], 3000)), "smaller --ppm"),
        (pd.Series(np.full(MAX_CONDENSING + 1, 100)), "at most 50,000 peaks"),
    ],
)
def test_invalid_or_too_many_peaks_are_refused(masses, message):
    with pytest.raises(InputError, match=message):
        peak_links(masses, PeakOptions(condensation=True))


def test_giga_finds_a_pathway_planted_among_real_peaks(data):
    peaks = pd.read_csv(data / "formats/mummichog_testdata0710.txt.gz", sep="\t")
    acids = [f"C{c}H{2 * c - 2 * d}O{o}" for c, d, o in product([18, 19, 20], [0, 1], [2, 3])]
    masses = pd.concat([peaks["m/z"], pd.Series({f: formula_mass(f) + PROTON for f in acids})])
    rng = np.random.default_rng(0)
    values = np.concatenate([rng.normal(size=len(peaks)), rng.normal(3, 0.5, len(acids))])
    table = peak_evidence(masses, PeakOptions(ion_mode="positive"), pairwise=False)
    columns, nodes = pd.factorize(table["evidence"])
    matrix = incidence(masses.index.get_indexer(table["gene"]), columns, (len(masses), len(nodes)))
    evidence = Evidence(
        matrix, pd.DataFrame({"symbol": masses.index.astype(str)}), pd.DataFrame({"id": nodes})
    )
    modules = Giga(evidence, GigaOptions(direction="up", permutations=200))(Ranking(values))
    found = set(masses.index[modules["genes"][0]])
    assert len(found & set(acids)) >= 0.75 * max(len(found), len(acids))
