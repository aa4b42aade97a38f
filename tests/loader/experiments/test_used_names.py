"""New gene names may skip an experiment only if its mapping stays the same."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from annograph.core.genes import Gene
from annograph.loader.experiments.mapping import RowMapping
from annograph.loader.experiments.used_names import changed_names, used_names
from annograph.loader.genes.index import NameIndex
from annograph.store.client.transaction import Transaction

NAMES = ["TP53", "Tp53", "HLA-A", "MARCH1", "SEPT2", "7SK", "P04637", "ENSG00000141510", "7157"]
CELLS = [
    *NAMES,
    *(" tp53", "HLA.A", "1-Mar", "44256", "X7SK", "P04637-2", "ENSG00000141510.4", "7157.0"),
    *("TP53;SEPT2", "sp|P04637|P53_HUMAN", "TP53|7157", "gene-SEPT2", "2021-09-02", "other"),
]
names = st.sampled_from(NAMES)
some = st.lists(names, max_size=2, unique=True).map(tuple)


def genes(ids):
    return st.tuples(*(st.builds(Gene, st.just(i), names, st.just(""), some, some) for i in ids))


def used(identifiers):
    return used_names(Transaction(None, "", 0), "", lambda: (identifiers, []))


@settings(max_examples=300)
@given(genes("ab"), genes("b") | genes("c") | st.just(()), st.sampled_from(CELLS))
def test_a_changed_mapping_is_noticed(before, new, cell):
    identifiers = pd.DataFrame({"gene": [cell, "a name"]}, dtype="str")
    after = [before[0], *new]
    old, now = (RowMapping(identifiers, NameIndex(own)).table() for own in (before, after))
    renamed = [*{*before} ^ {*after}]
    assert old.equals(now) or np.isin(changed_names(renamed), used(identifiers)).any()


def test_a_new_alias_concerns_only_those_who_use_it():
    old = Gene("7157", "TP53", xrefs=("7157",), aliases=("LFS1",))
    changed = changed_names([old, old._replace(name="p53", aliases=("BCC7", "LFS1"))])
    for cells, expected in ((["TP53", "7157", "LFS1"], False), (["bcc7"], True)):
        assert np.isin(changed, used(pd.DataFrame({"gene": cells}))).any() == expected
