from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annograph.core.errors import InputError
from annograph.loader.experiments.samples.formula import parse_formula

LEVELS = ["A", "B", "C", "A-B", "msn2/4", "heat shock", "-Glc", "CD4+", "IL-2 (low)", "0", "2"]


@pytest.mark.parametrize(
    ("formula", "weights"),
    [
        ("(A - B)-(C-0)", {"A": 1, "B": -1, "C": -1, "0": 1}),
        ("A-B-C", {"A-B": 1, "C": -1}),
        ("'A'-B", {"A": 1, "B": -1}),
        ("(msn2/4+2)/2-0", {"msn2/4": 0.5, "2": 0.5, "0": -1}),
        ("0.5*A + B*.5 − c", {"A": 0.5, "B": 0.5, "C": -1}),
        ("-Glc-Heat Shock", {"-Glc": 1, "heat shock": -1}),
        ("-C+CD4+", {"C": -1, "CD4+": 1}),
        ("(IL-2 (low)--Glc)", {"IL-2 (low)": 1, "-Glc": -1}),
    ],
)
def test_levels_may_contain_spaces_signs_and_brackets(formula, weights):
    assert parse_formula(formula, LEVELS) == weights


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("", "needs a group at its end"),
        ("(A-C", "closing bracket"),
        ("A-C)", r"needs \+ or -"),
        ("A/0-C", "above zero"),
        ("A-Cx", "no group named 'Cx'"),
        ("(" * 3000, "fewer brackets"),
        ("A+" * 3000, "Shorten"),
    ],
    ids=range(7),
)
def test_each_error_names_its_cause(formula, cause):
    with pytest.raises(InputError, match=cause):
        parse_formula(formula, LEVELS)


@given(st.lists(st.sampled_from([*LEVELS, *"()+-*/ .'\"1"])).map("".join))
def test_any_text_gives_weights_of_levels_or_a_message(formula):
    with suppress(InputError):
        assert set(parse_formula(formula, LEVELS)) <= set(LEVELS)
