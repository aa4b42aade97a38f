"""What the user states about a table overrules what would be detected."""

import io

import pandas as pd
import pytest

from annograph.core.errors import InputError
from annograph.core.options import AddOptions
from annograph.loader.experiments.read import read_experiment


def values(source, **options):
    experiment = read_experiment(source, AddOptions(**options))
    (contrast,) = experiment.contrasts
    return dict(zip(experiment.identifiers.iloc[:, 0], contrast.ranking.values, strict=True))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("gene:t\nAAA:1.234\nBBB:-2.5\n", {"sep": ":"}),
        ("gene\tt\nAAA\t1.234\nBBB\t-2.5\n", {"sep": r"\t"}),
        ("gene;t\nAAA;1,234\nBBB;-2,500\n", {"decimal": ","}),
        ("gene;t\nAAA;1.234\nBBB;-2.500\n", {"decimal": "."}),
        ("gene,score\nsample,7\n\nid,t\nAAA,1.234\nBBB,-2.5\n", {"header_row": 4}),
        ("# made by R\nt\nAAA\t1.234\nBBB\t-2.5\n", {"header_row": 2, "sep": "tab"}),
        ("#gene\tt\nAAA\t1.234\nBBB\t-2.5\n", {"header_row": 1}),
    ],
)
def test_a_stated_dialect_gives_the_clean_result(write, text, options):
    assert values(write("a.txt", text), **options) == {"AAA": 1.234, "BBB": -2.5}


def test_a_stated_mark_makes_the_other_one_a_thousands_separator(write):
    file = write("a.txt", "gene;t\nAAA;1.234\nBBB;-2.500\n")
    assert values(file, decimal=",") == {"AAA": 1234, "BBB": -2500}


def test_a_first_gene_that_looks_like_a_header_is_kept(write):
    file = write("a.txt", "score\t3\nAAA\t1.5\nBBB\t-2.5\n")
    assert values(file, header_row=0) == {"score": 3, "AAA": 1.5, "BBB": -2.5}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sep": "::"}, "Give one character"),
        ({"sep": ""}, "Give one character"),
        ({"header_row": 9}, "nothing in row 9"),
        ({"header_row": 3}, "no rows of data"),
        ({"decimal": ","}, "row 2, column t: '1.5' is not a number with the decimal mark ','"),
    ],
)
def test_a_statement_that_does_not_fit_is_refused(write, options, cause):
    with pytest.raises(InputError, match=cause):
        values(write("a.txt", "gene\tt\nAAA\t1.5\nBBB\t-2.5\n"), **options)


def test_a_workbook_takes_only_a_header_row(write):
    frame, buffer = pd.DataFrame({"gene": ["AAA", "BBB"], "t": [1.234, -2.5]}), io.BytesIO()
    frame.to_excel(buffer, index=False, startrow=2, engine="xlsxwriter")
    book = write("a.xlsx", buffer.getvalue())
    assert values(book, header_row=3) == {"AAA": 1.234, "BBB": -2.5}
    with pytest.raises(InputError, match=r"a workbook.*Leave out `decimal`"):
        values(book, decimal=",")
    with pytest.raises(InputError, match=r"a DataFrame.*Leave out `header_row`"):
        values(frame, header_row=1)
