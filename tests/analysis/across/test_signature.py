import pandas as pd
import pytest

from annograph.analysis.across.signature import SIGNATURE_COLUMNS, signature
from annograph.core.errors import InputError

pytestmark = pytest.mark.usefixtures("shell_syntax")

LISTS = {
    ("mms", "up"): "RSAX",
    ("mms", "down"): "ED",
    ("cis", "up"): "SARY",
    ("cis", "down"): "EX",
    ("nacl", "up"): "BS",
    ("nacl", "down"): "RA",
    ("etoh", "up"): "SB",
    ("etoh", "down"): "DR",
    ("mms", "abs"): "RE",
    ("anova", "abs"): "ES",
    ("wald", "up"): "E",
}
TABLE = pd.DataFrame(
    [
        ("toxins", contrast, direction, kind, f"{kind}:{name}", name, rank)
        for (contrast, direction), names in LISTS.items()
        for kind in ("gene", "term")
        for rank, name in enumerate(names, 1)
    ],
    columns=["experiment", "contrast", "direction", "kind", "id", "name", "rank"],
)


def group(*names):
    return pd.DataFrame({"experiment": "toxins", "contrast": names})


def test_genes_that_tell_the_groups_apart_come_first():
    found = signature(TABLE, group("mms", "cis"), group("nacl", "etoh"))
    assert list(found) == SIGNATURE_COLUMNS
    assert found.drop(columns="id").fillna(0).to_numpy().tolist() == [
        ["R", "opposite", "up", 3, "down", 2],
        ["E", "of", "down", 1, "", 0],
        ["A", "of", "up", 3, "", 0],
        ["B", "against", "", 0, "up", 2],
        ["S", "same", "up", 2, "up", 2],
    ]


def test_one_group_and_a_shorter_list():
    assert signature(TABLE, group("mms", "cis"), top=2)["name"].tolist() == ["E", "S"]


def test_nothing_in_common_keeps_the_columns():
    found = signature(TABLE, group("mms", "nacl"), top=1)
    assert found.empty
    assert list(found) == SIGNATURE_COLUMNS


def test_a_contrast_without_a_sign_is_compared_by_magnitude():
    found = signature(TABLE, group("mms", "anova"))
    assert found[["name", "of"]].to_numpy().tolist() == [["E", "abs"]]


@pytest.mark.parametrize(
    ("against", "top", "message"),
    [
        ("cis", 100, "toxins/cis cannot be in both"),
        ("heat", 100, "no gene of toxins/heat"),
        ("anova", 100, "--direction abs"),
    ],
)
def test_groups_that_cannot_be_compared_are_refused(against, top, message):
    with pytest.raises(InputError, match=message):
        signature(TABLE, group("cis"), group(against), top)
