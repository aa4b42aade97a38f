"""Activity without a database, against a plain regression for each contrast and set."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

import annograph as ag
from annograph.analysis.activity_scores import p_values
from annograph.analysis.activity_seen import seen_in
from tests import toy

LINKS = pd.DataFrame({"gene": toy.scores().index, "evidence": np.arange(toy.GENES) // 10})


def random_inputs(seed, contrasts, missing, weighted):
    random = np.random.default_rng(seed)
    values = random.normal(random.normal() * 100, size=(60, contrasts))
    values[random.random(values.shape) < missing] = np.nan
    # Some genes are in no set, and some members are not measured.
    links = pd.DataFrame({"gene": random.integers(15, 70, 90), "evidence": np.arange(90) % 9})
    links = links.drop_duplicates().assign(source=lambda t: np.where(t["evidence"] < 4, "a", "b"))
    weights = random.normal(size=len(links)) if weighted else 1.0
    return pd.DataFrame(values), links.assign(weight=weights)


def plain_activity(scores, links):
    rows = []
    for contrast, column in scores.items():
        values = column.dropna()
        for (source, name), own in links.groupby(["source", "evidence"]):
            weights = own.set_index("gene")["weight"].reindex(values.index, fill_value=0)
            if (size := (weights != 0).sum()) >= 5:
                fit = stats.linregress(weights, values)
                effect, score = (values * np.sign(weights)).sum() / size, fit.slope / fit.stderr
                added = (np.sign(score) * weights * values).sort_values(ascending=False)
                genes = [str(gene) for gene in added.index[added > 0][:10]]
                rows.append((contrast, source, str(name), size, score, effect, fit.pvalue, genes))
    names = ["contrast", "source", "id", "size", "score", "effect", "p_value", "genes"]
    table = pd.DataFrame(rows, columns=names)
    by_source = table.groupby(["contrast", "source"])["p_value"]
    table["q_value"] = by_source.transform(stats.false_discovery_control)
    return table.iloc[np.lexsort((-table["score"].abs(), table["contrast"]))].reset_index(drop=True)


def assert_as_plain(scores, links):
    wanted = plain_activity(scores, links)
    found = ag.activity(scores, links, all_genes=True)[wanted.columns]
    pd.testing.assert_frame_equal(found, wanted, rtol=1e-9, atol=1e-9)


@given(st.integers(0, 2**32), st.integers(1, 2), st.sampled_from([0, 0.3]), st.booleans())
def test_it_equals_a_plain_regression(seed, contrasts, missing, weighted):
    assert_as_plain(*random_inputs(seed, contrasts, missing, weighted))


@pytest.mark.parametrize("direction", ["both", "up", "down", "abs"])
def test_the_wide_result_has_the_numbers_of_the_long_one(direction, caplog):
    scores, links = random_inputs(1, 40, 0.2, weighted=True)
    scores.iloc[20, 35], scores.iloc[:45, 3] = np.inf, 0
    options = {"direction": direction, "min_size": 7, "max_size": 9}
    wide = ag.activity(scores, links, wide=True, **options)
    assert "Infinite values" in caplog.text
    long = ag.activity(scores, links, **options).set_index(["contrast", "source", "id"])
    for name in ("score", "p_value", "q_value"):
        found = wide[name].melt(ignore_index=False).set_index(["source", "id"], append=True)
        pd.testing.assert_series_equal(
            found["value"].dropna().sort_index(), long[name].sort_index(), check_names=False
        )


def test_the_wide_result_has_a_column_for_each_scored_set(caplog):
    assert list(ag.activity(toy.scores(), LINKS.iloc[:22], wide=True)["score"]) == ["0", "1"]
    assert ag.activity(toy.scores(), LINKS, min_size=11, wide=True).empty
    assert "No rows" in caplog.text


def test_contrasts_of_several_blocks_stay_apart(caplog):
    scores, links = random_inputs(0, 70, 0.1, weighted=True)
    assert_as_plain(scores, links)
    assert not caplog.text
    named = ag.activity(scores, links).dropna(subset="genes")
    whole = ag.activity(scores, links, all_genes=True)
    pd.testing.assert_frame_equal(named, whole.groupby("contrast").head(3))
    assert "all_genes=True" in caplog.text


def test_p_values_are_those_of_the_t_distribution():
    measured = np.array([[3], [50], [1001], [1002], [3000], [20_000], [200_000]])
    scores = np.tile(np.linspace(-36, 36, 1441), (len(measured), 1))
    exact = 2 * special.stdtr(measured - 2, -np.abs(scores))
    np.testing.assert_allclose(p_values(scores, measured), exact, rtol=1e-10)
    assert p_values(np.array([[1e3]]), np.array([[20_000]])) > 0


def random_lists(genes, listed, values):
    random, scores = np.random.default_rng(0), np.zeros((genes, 100))
    scores[:listed] = random.choice(values, (listed, 100))
    return pd.DataFrame(random.permuted(scores, axis=0))


@pytest.mark.parametrize("values", [[1], [1, -1], [-4, 0.5, 1, 20]])
@pytest.mark.parametrize("listed", [10, 50])
def test_random_lists_seldom_have_a_significant_set(listed, values):
    links = pd.DataFrame({"gene": range(3000), "evidence": np.arange(3000) // 6})
    q = ag.activity(random_lists(3000, listed, values), links, wide=True)["q_value"]
    assert (q <= 0.05).any(axis=1).mean() <= 0.05


@pytest.mark.parametrize("direction", ["both", "abs"])
def test_a_list_is_also_tested_by_counting_genes(direction):
    dense, links = random_inputs(2, 3, 0.1, weighted=True)
    scores = (
        random_lists(60, 14, [-1, 1, 3]).iloc[:, :3].mask(dense.isna()).join(dense[0].rename(3))
    )
    found = ag.activity(scores, links, direction=direction)
    if direction == "abs":
        scores, links = scores.abs(), links.assign(weight=links["weight"].abs())
    wanted = plain_activity(scores, links)
    for row in wanted[wanted["contrast"] < 3].itertuples():
        signs = np.sign(scores[row.contrast].dropna())
        own = links[(links["evidence"] == int(row.id)) & links["gene"].isin(signs.index)]
        toward, trials = np.sign(own["weight"] * row.score), min(row.size, signs.abs().sum())
        counts = [(signs[own["gene"]].to_numpy() == side * toward).sum() for side in (1, -1)]
        chances = [sum((signs == side * s).mean() for s in toward) / trials for side in (1, -1)]
        more = stats.binom.sf(counts[0] - 1, trials, chances[0])
        fewer = stats.binom.cdf(counts[1], trials, chances[1])
        wanted.loc[row.Index, "p_value"] = max(row.p_value, min(2 * more, 2 * fewer, 1))
    by_source = wanted.groupby(["contrast", "source"])["p_value"]
    wanted["q_value"] = by_source.transform(stats.false_discovery_control)
    numbers = ["score", "p_value", "q_value"]
    np.testing.assert_allclose(found[numbers], wanted[numbers], rtol=1e-9)


def test_infinities_are_capped_and_huge_values_do_not_overflow(caplog):
    scores = toy.scores()
    infinite, capped = scores.copy(), scores.copy()
    infinite[["TOY20", "TOY30"]] = np.inf, -np.inf
    capped[["TOY20", "TOY30"]] = scores.max(), -scores.max()
    pd.testing.assert_frame_equal(ag.activity(infinite, LINKS), ag.activity(capped, LINKS))
    assert "Infinite values" in caplog.text
    huge, usual = ag.activity(scores * 1e300, LINKS), ag.activity(scores, LINKS)
    np.testing.assert_allclose(huge[["score", "effect"]], usual[["score", "effect"]] * [1, 1e300])


def test_what_cannot_be_scored_has_no_row_and_a_perfect_fit_is_finite():
    listed = (LINKS.set_index("gene")["evidence"] == 0) * 1.0
    scores = pd.DataFrame({"list": listed, "flat": 0.1, "empty": np.nan})
    everything = LINKS.assign(evidence="all")
    table = ag.activity(scores, pd.concat([LINKS, everything]))
    assert set(table["contrast"]) == {"list"}
    assert "all" not in set(table["id"])
    assert (table["id"][0], 1e6 < table["score"][0] < np.inf) == ("0", True)


def test_directions_and_sizes_choose_the_rows(caplog):
    scores, links = toy.scores(), LINKS.assign(weight=-1)
    both = ag.activity(scores, links)
    down = ag.activity(scores, links, direction="down")
    pd.testing.assert_frame_equal(down, both[both["score"] < 0].reset_index(drop=True))
    unsigned = ag.activity(scores, links, direction="abs")
    assert unsigned["score"].equals(ag.activity(scores.abs(), LINKS)["score"])
    assert ag.activity(scores, links, max_size=9).columns.equals(both.columns)
    assert "Skipped 20 sets with more than 9" in caplog.text


def test_only_terms_have_a_default_limit():
    scores = pd.Series(np.arange(1000.0))
    links = pd.DataFrame({"gene": range(501), "evidence": "large"})
    assert len(ag.activity(scores, links)) == 1
    assert ag.activity(scores, links.assign(kind="term")).empty


def test_repeats_and_the_columns_of_decoupler_are_read():
    wanted = ag.activity(toy.scores(), LINKS)
    net = pd.concat([LINKS, LINKS]).set_axis(["target", "source"], axis=1).assign(weight=np.nan)
    twice = pd.concat([toy.scores() * -0.5, toy.scores()])
    pd.testing.assert_frame_equal(ag.activity(twice, net), wanted)


@pytest.mark.parametrize(
    ("scores", "evidence", "cause"),
    [
        (toy.scores().to_dict(), LINKS, "must be a Series"),
        (toy.contrasts(3).T, LINKS, "transpose"),
        (toy.contrasts(2).set_axis(["a", "a"], axis=1), LINKS, "two columns a"),
        (toy.contrasts(2).assign(name="x"), LINKS, "must be numbers"),
        (toy.scores().rename(str.lower), LINKS, "toy0.*TOY0"),
        (toy.scores(), LINKS[["gene"]], "gene and evidence"),
        (toy.scores(), LINKS.assign(weight=np.inf), "finite"),
        (toy.scores(), LINKS.assign(mor=-1), "has mor but no weight"),
        (toy.scores(), pd.concat([LINKS, LINKS.assign(weight=-1)]), "TOY0 two weights in 0"),
    ],
)
def test_bad_arguments_are_named(scores, evidence, cause):
    with pytest.raises(ag.InputError, match=cause):
        ag.activity(scores, evidence)


@given(st.integers(0, 2**32))
def test_seen_in_is_the_mean_share_of_the_other_experiments(seed):
    random = np.random.default_rng(seed)
    experiments = random.integers(0, 13, 30)
    strengths = random.choice([np.nan, 0, 0.1, 0.2, 0.3, 0.4], 30).astype(np.float32)
    scored = pd.Series(strengths, experiments).dropna()
    wanted = []
    for strength, own in zip(strengths, experiments, strict=True):
        shares = (scored[scored.index != own] >= strength).groupby(level=0).mean()
        wanted.append(shares.mean() if len(shares) >= 10 and strength >= 0 else np.nan)
    np.testing.assert_allclose(seen_in(strengths, experiments, np.arange(30)), wanted, atol=1e-9)
