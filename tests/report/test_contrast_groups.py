import pandas as pd
import pytest

from annograph.report.contrast_groups import grouped, groupings


def first_names(**columns):
    contrasts = pd.DataFrame({"experiment": "e", "contrast": list("wxyz")} | columns)
    groups = next(iter(groupings(contrasts).values()))
    return [name for group in groups for name in group.full_names]


@pytest.mark.parametrize(
    ("columns", "names"),
    [
        ({"meta_tissue": ["lung", "gut", None, "gut"]}, ["gut: x", "gut: z", "lung: w", "y"]),
        ({"meta_drug": ["B", "A", "D", "C"]}, ["A: x", "B: w", "C: z", "D: y"]),
        ({"meta_sample": ["GSM4", "GSM3", "GSM2", "GSM1"]}, list("wxyz")),
        ({"meta_minutes": ["5", "10", "5", "10"], "meta_lab": "ours"}, list("wxyz")),
        ({"experiment": list("aabb")}, ["a: w", "a: x", "b: y", "b: z"]),
    ],
)
def test_contrasts_are_grouped_by_words_and_not_by_numbers_or_accessions(columns, names):
    assert first_names(**columns) == names


def test_a_groups_name_is_left_out_only_where_it_is_a_whole_word():
    (group,) = grouped(["YPS606_heat", "heat_0", "t 0 min"], ["0"] * 3)
    assert group.full_names == ["0: YPS606_heat", "heat_0", "t 0 min"]
