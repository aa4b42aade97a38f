import gzip
import math
import pickle
import re
from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from annograph.analysis.iga.method import COLUMNS, Iga
from annograph.analysis.registry import IgaOptions
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence, incidence
from annograph.core.ranking import Ranking

pytestmark = pytest.mark.usefixtures("shell_syntax")

EXAMPLE = Path(__file__).parents[2] / "app/example"


def evidence_of(sets, genes):
    rows = [gene for members in sets for gene in members]
    columns = [node for node, members in enumerate(sets) for _ in members]
    matrix = incidence(rows, columns, (genes, len(sets)))
    return Evidence(matrix, pd.DataFrame(), pd.DataFrame(index=range(len(sets))))


def up(values, sets):
    """Test `sets` in the direction up, with every gene in the universe, and keep their order."""
    evidence = evidence_of([*sets, range(len(values))], len(values))
    options = IgaOptions(direction="up", min_size=1, max_size=len(values))
    return Iga(evidence, options)(Ranking(np.array(values, float))).sort_values("node")[:-1]


def plain_pc(values, members):
    """Return the smallest hypergeometric p-value with its cutoff and hits, in exact arithmetic."""
    n, size = len(values), len(members)
    tails = [(Fraction(1), 0, 0)]
    for value in {value for value in values if value > 0}:
        rank = sum(other >= value for other in values)
        hits = sum(values[gene] >= value for gene in members)
        ways = (math.comb(rank, k) * math.comb(n - rank, size - k) for k in range(hits, size + 1))
        tails.append((Fraction(sum(ways), math.comb(n, size)), rank, hits))
    return min(tails)


@given(st.lists(st.integers(-2, 6), min_size=2, max_size=10), st.integers(1, 10))
def test_p_values_agree_with_enumeration_with_ties(values, size):
    values = [1, *values]
    sets = list(combinations(range(len(values)), min(size, len(values))))
    plain = [plain_pc(values, members) for members in sets]
    table = up(values, sets)
    assert list(zip(table.threshold, table.hits, strict=True)) == [row[1:] for row in plain]
    np.testing.assert_allclose(10**table.log10_pc, [float(row[0]) for row in plain])
    exact = [np.mean([other[0] <= row[0] for other in plain]) for row in plain]
    np.testing.assert_allclose(10**table.log10_p, exact)


def test_p_values_agree_with_xlmhglite():
    from xlmhglite import get_xlmhg_test_result

    generator = np.random.default_rng(0)
    genes, changed = 3000, 1400
    sets = []
    for size, tilt in [(5, 0), (12, 4), (40, 0), (40, 3), (150, 1), (400, 0.5), (400, 0), (90, 8)]:
        chances = np.exp(-tilt * np.arange(genes) / genes)
        sets.append(np.sort(generator.choice(genes, size, False, chances / chances.sum())))
    table = up(changed - np.arange(genes), sets)
    for members, row in zip(sets, table.itertuples(), strict=True):
        peer = get_xlmhg_test_result(genes, members.astype(np.uint16), X=1, L=changed)
        assert (row.threshold, row.hits) == (peer.cutoff, peer.k)
        assert row.log10_pc == pytest.approx(np.log10(peer.stat), abs=1e-8)
        assert row.log10_p == pytest.approx(np.log10(peer.pval), abs=1e-7)


def test_p_values_stay_finite_below_the_smallest_float():
    table = up(10_000 - np.arange(20_000), [range(500), range(0, 1000, 2)])
    only_way = -math.log10(math.comb(20_000, 500))
    assert only_way < -1000
    assert table.log10_p.iloc[0] == pytest.approx(only_way)
    second = table.iloc[1]
    assert second.log10_pc <= second.log10_p <= second.log10_pc + math.log10(500) < -308
    assert (table.q_value > 0).all()


def test_an_unranked_list_gets_fishers_test():
    row = up([1] * 30 + [0] * 270, [[*range(12), *range(100, 120)]]).iloc[0]
    assert (row.hits, row.threshold) == (12, 30)
    assert 10**row.log10_p == pytest.approx(stats.hypergeom.sf(11, 300, 32, 30))


def test_themes_sizes_and_the_universe():
    values = 200.5 - np.arange(400.0)
    values[399] = np.nan
    sets = [
        range(0, 40, 2),
        range(1, 21, 2),
        [0, 2, 4, 6, 8, 10, 41],
        range(380, 400),
        range(395, 400),  # four measured genes
        *(range(start, 300, 3) for start in range(3)),
        range(400),  # too large, so genes 300 to 379 have no evidence
    ]
    iga = pickle.loads(pickle.dumps(Iga(evidence_of(sets, 400), IgaOptions(max_size=150))))
    table = iga(Ranking(values))
    assert list(table) == COLUMNS
    assert set(table.universe) == {319}
    up_rows, down_rows = (table[table.direction == way].set_index("node") for way in ("up", "down"))
    assert up_rows.theme.to_dict() == {0: 0, 1: 1, 2: 0, 3: -1, 5: -1, 6: -1, 7: -1}
    assert up_rows.log10_p.is_monotonic_increasing
    assert up_rows.loc[3, ["hits", "log10_p"]].tolist() == [0, 0]
    assert down_rows.genes[3].tolist() == list(range(398, 379, -1))
    np.testing.assert_allclose(up_rows.q_value, stats.false_discovery_control(10**up_rows.log10_p))


@pytest.mark.parametrize(("subunits", "name"), [(16, 1), (8, 0)])
def test_a_complex_with_most_of_a_themes_genes_names_it(subunits, name):
    evidence = evidence_of([range(20), range(subunits), range(400)], 400)
    evidence.nodes["kind"] = ["term", "complex", "term"]
    table = Iga(evidence, IgaOptions(direction="up"))(Ranking(400.0 - np.arange(400)))
    assert table[["node", "theme"]].to_numpy()[:2].tolist() == [[0, name], [1, name]]


@pytest.mark.parametrize(
    ("values", "sets"), [([], []), ([1, 2], []), ([np.nan] * 6, [range(6)]), ([0] * 6, [range(6)])]
)
def test_nothing_to_test_gives_an_empty_table(values, sets):
    table = Iga(evidence_of(sets, len(values)), IgaOptions())(Ranking(np.array(values, float)))
    assert table.empty
    assert list(table) == COLUMNS


def test_crossed_size_limits_are_refused():
    with pytest.raises(InputError, match="--min-size"):
        Iga(evidence_of([], 0), IgaOptions(min_size=9, max_size=3))


def yeast_processes(obo, gaf, genes):
    """Read GO's processes with their inherited genes. Return them as evidence, and their names."""
    names, parents = {}, {}
    with gzip.open(obo, "rt") as ontology:
        for stanza in ontology.read().split("[Term]\nid: ")[1:]:
            names[stanza[:10]] = re.search(r"name: (.*)", stanza)[1]
            parents[stanza[:10]] = re.findall(r"\n(?:is_a:|relationship: part_of) (GO:\d+)", stanza)

    @cache
    def ancestors(term):
        return {term}.union(*map(ancestors, parents[term]))

    rows = pd.read_csv(gaf, sep="\t", comment="!", header=None, usecols=[3, 4, 8, 10]).dropna()
    rows = rows[(rows[8] == "P") & ~rows[3].str.startswith("NOT")]
    sets = defaultdict(set)
    for gene, term in zip(genes.get_indexer(rows[10].str.split("|").str[0]), rows[4], strict=True):
        for ancestor in ancestors(term) if gene >= 0 else ():
            sets[ancestor].add(gene)
    return evidence_of(list(sets.values()), len(genes)), np.array([names[term] for term in sets])


@pytest.fixture(params=["bundled example", "whole genome"])
def diauxic_shift(request):
    """Give the log ratios of the last time point, and the paths of the ontology and annotations."""
    if request.param == "bundled example":
        ratios = pd.read_csv(EXAMPLE / "yeast_stress_log2ratios.tsv.gz", sep="\t", index_col=0)
        # In this file a zero is a missing value.
        last = ratios["diauxic_shift_1230min"].replace(0, np.nan)
        obo, gaf = "go-basic_2022-05-16.yeast.obo.gz", "sgd_2022-05-17.slim.gaf.gz"
        return last, EXAMPLE / obo, EXAMPLE / gaf
    data = request.getfixturevalue("data")
    ratios = pd.read_csv(data / "yeast/giga2004/DelRisi_expr.txt.gz", sep="\t", index_col=0)
    last = ratios.iloc[:, -1].groupby(str.upper).mean()
    return last, data / "ontology/go-basic_2022-05-16.obo.gz", data / "yeast/sgd_2022-05-17.gaf.gz"


def test_the_diauxic_shift_has_the_processes_that_the_paper_names(diauxic_shift):
    last, obo, gaf = diauxic_shift
    evidence, names = yeast_processes(obo, gaf, last.index)
    iga = Iga(evidence, IgaOptions())
    table = iga(Ranking(last.to_numpy())).query("theme >= 0")
    assert set(zip(table.direction, names[table.node], strict=True)) >= {
        ("up", "tricarboxylic acid cycle"),
        ("up", "glyoxylate cycle"),
        ("up", "respiratory electron transport chain"),
        ("up", "glycogen metabolic process"),
        ("up", "trehalose metabolic process"),
        ("down", "cytoplasmic translation"),
        ("down", "rRNA processing"),
    }
    generator = np.random.default_rng(0)
    shuffled = pd.concat(iga(Ranking(generator.permutation(last))) for _ in range(10))
    assert 0.04 < (shuffled.log10_p <= np.log10(0.05)).mean() < 0.06
