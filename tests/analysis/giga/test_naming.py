import numpy as np
import pandas as pd
import pytest

import annograph as ag

GENES = [f"G{gene + 100}" for gene in range(400)]


def module(members, sets, kinds=None):
    """Find the module of `members`, which top the ranking. Every other gene is in a set of ten."""
    links = [(gene, name) for name, genes in sets.items() for gene in genes]
    links += [(gene, f"set {number // 10}") for number, gene in enumerate(GENES)]
    evidence = pd.DataFrame(links, columns=["gene", "evidence"])
    evidence["kind"] = evidence["evidence"].map(kinds or {})
    scores = pd.Series(np.random.default_rng(0).normal(size=400), GENES)
    scores = pd.concat([pd.Series(9 + np.arange(len(members)) / 100, members), scores])
    found = ag.giga(scores, evidence, direction="up").iloc[0]
    assert set(members) <= set(found.genes)
    return found


def test_a_complex_is_preferred_to_its_processes_as_a_label():
    subunits = [f"PSM{number}" for number in range(20)]
    sets = {
        "regulation of amino acid metabolism": subunits,
        "protein degradation": subunits + GENES[:3],
        "proteasome": subunits[:15],
        "lid": subunits[:2],
    }
    kinds = {"proteasome": "complex", "lid": "complex", next(iter(sets)): "regulation"}
    found = module(subunits, sets, kinds)
    assert found.label == found.evidence[0] == "proteasome"
    assert found.other_names == ["protein degradation", "regulation of amino acid metabolism"]


@pytest.mark.parametrize(
    ("root", "kind", "own_annotations", "family"),
    [
        ("Olfr", "set", 0, True),
        ("Olfr", "set", 1, True),
        ("MET", "set", 3, False),
        ("RPL", "complex", 0, False),
        ("G", "set", 0, False),
        (None, "set", 0, False),
    ],
)
def test_a_family_shares_its_name_and_its_annotations(root, kind, own_annotations, family):
    members = [f"{root or letter * 3}{number}" for number, letter in enumerate("ABCDEFHIJK")]
    sets = dict.fromkeys(("one", "two", "three"), members)
    sets |= {f"{gene} {n}": [gene] for gene in members for n in range(own_annotations)}
    assert module(members, sets, {"one": kind}).family == family
