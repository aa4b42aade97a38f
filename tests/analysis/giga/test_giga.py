import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annograph.analysis.evidence import pair_nodes
from annograph.analysis.giga import Giga, permutations
from annograph.analysis.giga.method import COLUMNS
from annograph.analysis.registry import GigaOptions
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence, incidence
from annograph.core.monitor import ignore
from annograph.core.ranking import Ranking
from tests.analysis.giga import plain_giga

pytestmark = pytest.mark.usefixtures("shell_syntax")

seeds = st.integers(0, 2**32)


def as_evidence(matrix):
    genes, nodes = (pd.DataFrame({"id": range(count)}) for count in matrix.shape)
    return Evidence(matrix, genes.assign(symbol=genes["id"].astype(str)), nodes)


def giga(sets, genes, **options):
    rows = [gene for members in sets for gene in members]
    columns = [node for node, members in enumerate(sets) for _ in members]
    matrix = incidence(rows, columns, (genes, len(sets)))
    return Giga(as_evidence(matrix), GigaOptions(**options))


def run(values, sets, **options):
    return giga(sets, len(values), **options)(Ranking(np.array(values, float)))


def exact_rows(table):
    """Convert the rows to text, so that they can be compared exactly."""
    return [[str(np.asarray(cell).tolist()) for cell in row] for row in table.to_numpy()]


def draw(rng, genes, size):
    return set(rng.choice(genes, min(size, len(genes)), replace=False).tolist())


def overlapping_sets(rng, genes, count, largest=25):
    """Draw sets that overlap as annotations do, and add a singleton set for each gene."""
    starts, sizes = rng.integers(0, genes - 1, count), rng.integers(2, largest, count)
    spans = [range(a, min(a + 2 * size, genes)) for a, size in zip(starts, sizes, strict=True)]
    sets = [draw(rng, span, size) for span, size in zip(spans, sizes, strict=True)]
    return sets + [{gene} for gene in range(genes)]


def planted(seed, genes=120):
    rng = np.random.default_rng(seed)
    sets, values = overlapping_sets(rng, genes, 40), rng.normal(size=genes)
    for members, shift in zip(sets, [3, 2, -3, 2], strict=False):
        values[list(members)] += shift
    return values, sets


def measured_part(values, sets, largest=math.inf):
    sets = [{gene for gene in members if not np.isnan(values[gene])} for members in sets]
    sets = [members if len(members) <= largest else set() for members in sets]
    return {gene: values[gene] for gene in sorted(set().union(*sets))}, sets


def permuted_values(values, **options):
    """Assign the values to genes as each of GiGA's own permutations does."""
    chunks = permutations.map_permutations(list, len(values), GigaOptions(**options), ignore)
    best_first = np.sort(values)[::-1]
    return [best_first[np.argsort(order)] for chunk in chunks for order in chunk]


def test_the_papers_example():
    rank = {2: 1, 6: 2, 5: 3, 4: 4, 3: 5, 8: 6, 7: 7, 1: 8}
    edges = [(2, 4), (4, 5), (5, 6), (3, 4), (3, 7), (7, 8), (1, 7)]
    values = [9 - rank[gene] for gene in range(1, 9)]
    sets = [{a - 1, b - 1} for a, b in edges]
    best = run(values, sets, classic=True, permutations=0).iloc[0]
    assert [gene + 1 for gene in best.genes] == [2, 6, 5, 4]
    assert (best.anchor + 1, best.threshold, best.universe) == (2, 4, 8)
    assert round(10**best.log10_p, 3) == 0.014
    assert np.isnan(best.p_adjusted)


@settings(max_examples=300)
@given(seeds, st.integers(4, 40), st.integers(2, 14), st.sampled_from([0, 1, 9]))
def test_classic_agrees_with_the_papers_steps(seed, genes, max_size, decimals):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([1, 2, 2, 2, 3, 5], rng.integers(2, genes))
    sets = [draw(rng, range(genes), size) for size in sizes]
    values = np.where(rng.random(genes) < 0.1, np.nan, rng.normal(size=genes).round(decimals))
    options = {"classic": True, "permutations": 0, "max_size": max_size, "max_evidence": 2}
    found = run(values, sets, direction="down", **options)
    known, sets = measured_part(-values, sets)
    anchors = {}
    for start, best in plain_giga.neighbourhoods(known, sets, max_size).items():
        if best[0] * len(known) < 1:
            anchors.setdefault(best, []).append(start)
    assert {frozenset(row.genes): (row.threshold, row.anchor) for row in found.itertuples()} == {
        members: (m, max(starts, key=known.get)) for (_, m, members), starts in anchors.items()
    }
    assert list(10**found.log10_p) == pytest.approx(sorted(float(p) for p, _, _ in anchors))


@settings(max_examples=8)
@given(seeds, st.sampled_from([0, 9]))
def test_classic_p_adjusted_uses_the_best_group_of_each_permutation(seed, decimals):
    rng = np.random.default_rng(seed)
    sets = [{gene, gene + 1} for gene in range(29)]
    values = (rng.normal(size=30) + 3 * (np.arange(30) < 4)).round(decimals)
    found = run(values, sets, classic=True, max_size=5, permutations=30)

    def best(ends):
        groups = [plain_giga.neighbourhoods(dict(enumerate(end)), sets, 5).values() for end in ends]
        return min(p for end in groups for p, _, _ in end)

    null = [best([permuted, -permuted]) for permuted in permuted_values(values, permutations=30)]
    own = [plain_giga.p_value(row.connected, row.threshold, 30) for row in found.itertuples()]
    assert list(found.p_adjusted) == [(1 + sum(q <= p for q in null)) / 31 for p in own]


def run_in_score_order(values, sets, **options):
    """Run GiGA so that permutation p-values do not affect the order of the seeds."""
    with patch("annograph.analysis.giga.search.P_VALUE_FLOOR", 1):
        return run(values, sets, **options)


def module_tuples(found):
    return [(set(m.genes), m.connected, m.threshold) for m in found.itertuples()]


@settings(max_examples=120)
@given(seeds, st.integers(2, 30), st.sampled_from([0, 1, 9]), st.sampled_from([-1, 0, 1]))
def test_default_modules_agree_with_the_plain_search(seed, max_size, decimals, offset):
    values, sets = planted(seed)
    values = (values + offset).round(decimals)
    values[::13] = np.nan
    options = {"max_size": max_size, "max_evidence": 20, "alpha": 1, "permutations": 1}
    found = run_in_score_order(values, sets, direction="up", **options)
    search = plain_giga.DefaultSearch(*measured_part(values, sets, 20))
    assert module_tuples(found) == [module[1:] for module in search.modules(max_size)]
    for row in found.itertuples():
        assert 10**row.log10_p == pytest.approx(
            plain_giga.p_value(row.connected, row.threshold, search.total), rel=1e-6, abs=0
        )
        assert list(values[row.genes]) == sorted(values[row.genes], reverse=True)
        linking = {n for n in search.sets if len(search.sets[n] & set(row.genes)) > 1}
        assert (row.evidence[0], set(row.evidence)) == (row.label, linking)


def plain_p(values, sets, permutations, signs=(1, -1)):
    """Return a function from a score to its p-value, by a full search of each permutation."""
    null = [
        min(
            plain_giga.DefaultSearch(dict(enumerate(s * permuted)), sets).best_score()
            for s in signs
        )
        for permuted in permuted_values(values, permutations=permutations)
    ]
    return lambda score: (1 + sum(best <= score for best in null)) / (1 + permutations)


@pytest.mark.parametrize("seed", range(3))
def test_default_p_adjusted_agrees_with_full_searches_of_the_permutations(seed):
    values, sets = planted(seed)
    values -= np.median(values)
    found = run(values, sets, permutations=60, alpha=0.3).query("direction == 'up'")
    adjust = plain_p(values, sets, 60)
    modules = plain_giga.DefaultSearch(dict(enumerate(values)), sets).modules(
        40, plain_p(values, sets, 60, [1])
    )
    modules = [module for module in modules if adjust(module[0]) <= 0.3]
    assert modules
    assert module_tuples(found) == [module[1:] for module in modules]
    assert list(found.p_adjusted) == [adjust(module[0]) for module in modules]


@pytest.mark.parametrize("seed", range(3))
def test_ties_and_an_early_zero_never_lower_p_adjusted(seed):
    values, sets = planted(seed)
    values = (values - 0.7).round()
    found = run_in_score_order(values, sets, permutations=60, alpha=1).query("direction == 'up'")
    adjust = plain_p(values, sets, 60)
    modules = plain_giga.DefaultSearch(dict(enumerate(values)), sets).modules(40)
    assert modules
    assert all(found.p_adjusted >= [adjust(module[0]) for module in modules])


@settings(max_examples=40)
@given(seeds, st.sampled_from([0, 200]), st.sampled_from([0.005, 0.05]))
def test_a_stricter_alpha_only_removes_modules(seed, permutations, alpha):
    values, sets = planted(seed)
    loose, strict = (run(values, sets, permutations=permutations, alpha=a) for a in (0.5, alpha))
    assert module_tuples(strict) == module_tuples(loose[loose.p_adjusted <= alpha])


@settings(max_examples=40)
@given(seeds, st.sampled_from([0, 200]), st.sampled_from(["up", "down"]))
def test_one_direction_finds_the_modules_that_both_finds_in_it(seed, permutations, direction):
    values, sets = planted(seed)
    both = run(values, sets, permutations=permutations, alpha=0.2)
    alone = run(values, sets, permutations=permutations, alpha=0.2, direction=direction)
    half = module_tuples(both[both.direction == direction])
    assert module_tuples(alone)[: len(half)] == half


SHAPES = {
    "distinct": lambda z: z,
    "rounded": np.round,
    "mostly down": lambda z: z - 1.3,
    "markers": lambda z: np.where(z > 1.3, z, 0),
    "unranked": lambda z: (z > 1).astype(float),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_false_positive_rate_on_permuted_rankings_is_near_alpha(shape):
    rng = np.random.default_rng(1)
    search = giga(overlapping_sets(rng, 1000, 500, 60), 1000, permutations=2000)
    values = SHAPES[shape](rng.normal(size=1000))
    share = np.mean([len(search(Ranking(rng.permutation(values)))) > 0 for _ in range(500)])
    assert 0.015 <= share <= 0.075


@pytest.mark.parametrize("classic", [False, True])
def test_the_number_of_threads_changes_nothing_and_the_seed_does(monkeypatch, classic):
    values, sets = planted(4)
    values += 1.5 * np.random.default_rng(0).normal(size=120)

    def with_threads(count, seed=0):
        monkeypatch.setattr("annograph.core.threads.cores", lambda: count)
        options = {"classic": classic, "permutations": 210, "alpha": 1, "max_size": 8}
        return exact_rows(run(values, sets, seed=seed, **options))

    assert with_threads(1) == with_threads(5) != with_threads(5, seed=1)


@pytest.mark.parametrize("classic", [False, True])
def test_a_result_does_not_depend_on_the_rest_of_the_batch(classic):
    values, sets = planted(5)
    gaps = [np.where(np.arange(120) == gene, np.nan, values) for gene in range(20)]
    rankings = [Ranking(v) for v in [*(shape(values) for shape in SHAPES.values()), *gaps]]
    options = {"classic": classic, "permutations": 50, "alpha": 0.5}
    shared = giga(sets, 120, **options)
    with ThreadPoolExecutor(4) as pool:
        together = list(map(exact_rows, pool.map(shared, rankings)))
    assert together == [exact_rows(giga(sets, 120, **options)(ranking)) for ranking in rankings]
    assert exact_rows(pickle.loads(pickle.dumps(shared))(rankings[0])) == together[0] != []


@given(seeds, st.booleans())
def test_the_order_of_tied_rows_changes_no_module(seed, classic):
    values, sets = planted(seed)
    values, moved = values.round(), np.random.default_rng(seed).permutation(120)

    def modules(values, sets, names):
        found = run(values, sets, classic=classic, permutations=0, max_size=12)
        return {(m.direction, frozenset(names[m.genes]), m.threshold) for m in found.itertuples()}

    new_row = np.argsort(moved)
    others = [set(new_row[list(members)]) for members in sets]
    assert modules(values, sets, np.arange(120)) == modules(values[moved], others, moved)


def test_an_unranked_list_gives_whole_blocks_even_past_the_middle():
    for listed in (60, 250):
        sets = [set(range(50)), set(range(50, 400))]
        found = run(np.arange(400) < listed, sets).iloc[0]
        assert (found.direction, list(found.genes)) == ("up", list(range(50)))
        assert found.threshold == listed


def test_a_direction_stops_at_zero():
    sets = [set(range(start, start + 10)) for start in range(0, 200, 10)]
    found = run(np.arange(200, 0, -1.0) - 185, sets, direction="up")
    assert [list(genes) for genes in found.genes] == [list(range(10)), list(range(10, 15))]


def test_without_permutations_p_adjusted_is_bonferronis_bound():
    sets = [set(range(start, start + 8)) for start in range(0, 64, 8)]
    best = run(np.arange(64, 0, -1), sets, permutations=0).iloc[0]
    assert best.p_adjusted == pytest.approx(8 * 4 / math.comb(64, 8), rel=1e-6, abs=0)


def test_too_few_permutations_for_alpha_are_refused():
    values, sets = planted(0)
    with pytest.raises(InputError, match="--permutations 19 or more"):
        run(values, sets, permutations=18)
    assert set(run(values, sets, permutations=19).p_adjusted) == {0.05}


@pytest.mark.parametrize("classic", [False, True])
@pytest.mark.parametrize(
    ("values", "sets"),
    [([], []), ([1, 2], []), ([1, 2], [{0}, {1}]), ([1, -2], [{0, 1}]), ([np.nan] * 2, [{0, 1}])],
)
def test_nothing_to_find_gives_an_empty_table(values, sets, classic):
    found = run(values, sets, classic=classic)
    assert (len(found), list(found)) == (0, list(COLUMNS))


def test_progress_adds_up_with_a_new_and_with_a_cached_null_distribution():
    values, sets = planted(0)
    search = giga(sets, 120, permutations=110)
    for _ in range(2):
        amounts = []
        search(Ranking(values), amounts.append)
        assert sum(amounts) == pytest.approx(1)


@pytest.mark.parametrize("spot", ["highest", "strongest"])
def test_classic_reproduces_the_ten_subgraphs_of_the_original_program(data, spot):
    folder = data / "yeast/giga2004"
    spots = pd.read_csv(folder / "DelRisi_expr.txt.gz", sep="\t", index_col=0).iloc[:, -1].dropna()
    spots = spots.sort_values(ascending=False, key=abs if spot == "strongest" else None)
    scores = spots[~spots.index.duplicated()]
    pairs = pd.read_csv(folder / "YeastNetwork.txt.gz", sep="\t", header=None)
    ends, genes = pd.factorize(pd.concat([pairs[0], pairs[1]]), sort=True)
    evidence = as_evidence(pair_nodes(*ends.reshape(2, -1), len(genes)))
    options = GigaOptions(classic=True, max_size=19, direction="up", permutations=0)
    found = Giga(evidence, options)(Ranking(scores.reindex(genes).to_numpy()))
    published = []
    for line in (folder / "outTxt.txt").read_text().splitlines()[:-1]:
        if line.startswith("-"):
            published[-1].add(line.split("\t")[1])
        else:
            published.append(set())
    assert sorted(sorted(genes[rows]) for rows in found.genes) == sorted(map(sorted, published))
