import csv
import gzip
import io
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from annograph.core.errors import InputError
from annograph.loader.tables import grid, input_file
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.table import parse_table, read_table, table_from_frame

pytestmark = pytest.mark.usefixtures("shell_syntax")

CLEAN = "gene,heat,cold\nNA,1.5,-2\n007,-0.25,\nABC1,3,0.125\n"
TABS = CLEAN.replace(",", "\t")
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [["gene", "heat", "cold"], ["NA", 1.5, -2], ["007", -0.25, None], ["ABC1", 3, 0.125]]
SAVED = {
    "commas": CLEAN,
    "tabs": TABS,
    "semicolons": GERMAN,
    "semicolons with points": CLEAN.replace(",", ";"),
    "tabs with decimal commas": TABS.replace(".", ","),
    "quoted decimal commas": 'gene,heat,cold\nNA,"1,5",-2\n007,"-0,25",\nABC1,3,"0,125"\n',
    "bars": CLEAN.replace(",", "|"),
    "aligned": "gene   heat   cold\nNA      1.5     -2\n007   -0.25     NA\nABC1      3  0.125\n",
    "stated separator": "sep=;\n" + GERMAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "no last line break": CLEAN.rstrip(),
    "title": "Table S1 Response to heat\n\n" + TABS,
    "padded title": "Table S1;;\n;;\n" + GERMAN,
    "title with commas": "Heat, cold, and more\n" + CLEAN,
    "facts above": "Exported,today\nSamples,12\n\n" + CLEAN,
    "comments": "# one, two\n" * 300 + CLEAN.replace("ABC1", "# checked, twice\nABC1"),
    "commented header": "#" + TABS,
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "footer": CLEAN + "\nValues are log ratios\n",
    "total": CLEAN + "Total,4.25,-1.875\n",
    "code fence": "```csv\n" + CLEAN + "```\n",
    "spaces": CLEAN.replace(",", " ,\xa0"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators below the header": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "empty first column": "," + CLEAN.rstrip().replace("\n", "\n,"),
    "typographic minus": CLEAN.replace("-", "−"),
    "text as a formula": CLEAN.replace("007", '="007"'),
    "row names": CLEAN.replace("gene", '""'),
    "header one short": TABS.replace("gene\t", ""),
    "header one short with spaces": '"heat" "cold"\n"NA" 1.5 -2\n"007" -0.25 NA\n"ABC1" 3 0.125\n',
}


def assert_clean(table):
    assert table.columns[1:] == ["heat", "cold"]
    assert table.text(table.columns[0]).tolist() == ["NA", "007", "ABC1"]
    assert_array_equal(table.numbers("heat"), [1.5, -0.25, 3])
    assert_array_equal(table.numbers("cold"), [-2, np.nan, 0.125])


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def numbers(*cells, separator="\t"):
    rows = "".join(f"G{row}{separator}{cell}\n" for row, cell in enumerate(cells))
    return parse_table(f"gene{separator}x\n{rows}", "a.txt").numbers("x")


@pytest.mark.parametrize("way", SAVED)
def test_a_table_is_the_same_however_it_was_saved(write, way):
    assert_clean(read_table(InputFile(write("a.txt", SAVED[way]))))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_workbooks_and_parquet_give_the_same_table(write, pack):
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    offset = [["Table S1"], [], *([None, *row] for row in ROWS)]
    for data in (workbook(a=ROWS), workbook(a=offset), frame.set_index("gene").to_parquet()):
        assert_clean(read_table(InputFile(write("a", pack(data)))))


def test_an_opendocument_sheet_gives_the_same_table(write):
    def cell(value):
        if isinstance(value, int | float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        text = f'office:value-type="string" office:string-value="{value}"' if value else ""
        return f"<table:table-cell {text}/>"

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<a><table:table table:name="a">{rows}</table:table></a>')
    assert_clean(read_table(InputFile(write("a.ods", stream.getvalue()))))


def test_a_frame_gives_the_same_table():
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    for form in (frame, frame.set_index("gene"), frame.convert_dtypes(), frame.astype(object)):
        assert_clean(table_from_frame(form, "frame"))
    series = table_from_frame(pd.Series([0.5, None], index=[7157, 1956]), "series")
    assert series.frame.to_numpy().tolist() == [["7157", "0.5"], ["1956", ""]]


def test_typed_cells_of_a_workbook_become_their_text(write):
    rows = [["gene", "x"], [datetime(2024, 3, 1), 1.234], [7157, "#N/A"], ["007", 1e-300]]
    table = read_table(InputFile(write("a.xlsx", workbook(a=rows))))
    assert table.text("gene").tolist() == ["2024-03-01", "7157", "007"]
    assert_array_equal(table.numbers("x"), [1.234, np.nan, 1e-300])


def test_minus_infinity_that_a_spreadsheet_has_broken_is_not_taken_for_missing(write):
    data = workbook(a=[["Title"], [], *ROWS, ["DEF2", "#NAME?", 1]])
    with pytest.raises(InputError, match=r"row 7, column heat: '#NAME\?'"):
        read_table(InputFile(write("a.xlsx", data))).numbers("heat")


@pytest.mark.parametrize("name", ["Legend", "Sheet1"])
def test_a_legend_sheet_is_skipped(write, name):
    legend = [["About this table"], ["heat", "log ratio at 37 C"], ["cold", "log ratio at 4 C"]]
    data = workbook(**{name: legend}, results=ROWS, empty=[])
    assert_clean(read_table(InputFile(write("a.xlsx", data))))


def test_several_sheets_are_listed_for_the_user_to_choose(write):
    file = InputFile(write("a.xlsx", workbook(early=ROWS[:3], late=ROWS)))
    with pytest.raises(InputError, match=r"--sheet early, --sheet late.*a file of its own"):
        read_table(file)
    with pytest.raises(InputError, match="Did you mean late"):
        read_table(file, "lat")
    assert_clean(read_table(file, "LATE"))


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("ABC1\t1.5\nDEF2\t-2\n", ["ABC1", "1.5"]),
        ("ABC1\tNA\nDEF2\t-2\nGHI3\t1\n", ["ABC1", "NA"]),
        ("ABC1\nDEF2\t-2\nGHI3\t1\n", ["ABC1", ""]),
        ("7157,1\n1956,-2\n", ["7157", "1"]),
        ("#NAME?,1\nDEF2,-2\nGHI3,1\n", ["#NAME?", "1"]),
        ("ABC1\tGO:1\nDEF2\tGO:2\n", ["ABC1", "GO:1"]),
        ("ABC1,GO:1;GO:2\nDEF2,GO:2;GO:3\n", ["ABC1", "GO:1;GO:2"]),
        ("s1,group\ns2,group\ns3,control\n", ["s1", "group"]),
        ("A short title\nABC1\t1.5\nDEF2\t-2\nGHI3\t1\n", ["ABC1", "1.5"]),
        ("# made today, by us\nABC1,1\nDEF2,-2\n", ["ABC1", "1"]),
        ("ABC1 1,5\nDEF2 -2,25\n", ["ABC1", "1,5"]),
        ("ABC1|7157\nDEF2|1956\n", ["ABC1|7157"]),
        ("ABC1\nDEF2\n", ["ABC1"]),
        ("ID1\nDEF2\n", ["ID1"]),
        ("T\t1.5\nDEF2\t-2\n", ["T", "1.5"]),
    ],
)
def test_a_table_without_a_header_keeps_its_first_row(text, first):
    table = parse_table(text, "a.txt")
    assert not table.has_header
    assert table.frame.iloc[0].tolist() == first


def test_header_words_identify_the_header_of_a_table_of_text():
    text = "Enzyme\tCompound\nABC1\tATP\n"
    assert len(parse_table(text, "a")) == 2
    assert parse_table(text, "a", header_words=["compound"]).columns == ["Enzyme", "Compound"]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("gene,x,x,\nA,1,2,3\n", ["gene", "x", "x (2)", "column 4"]),
        ("Yeast,0,10,30\nA,0.1,0.2,0.3\nB,1.5,2.5,-1.5\n", ["Yeast", "0", "10", "30"]),
        (",a,,b,\nid,fc,p,fc,p\nA,1,0.1,2,0.2\n", ["id", "a fc", "a p", "b fc", "b p"]),
        ("baseMean,stat,\nA,1,2\nB,3,4\n", ["column 1", "baseMean", "stat"]),
        ("gene\tx\n1\tA\t0.5\n2\tB\t1.5\n", ["column 1", "gene", "x"]),
        ("gene,x,\nA,0.5,good\nB,1.5,poor\n", ["gene", "x", "column 3"]),
        ("x\nA\t1\nB\t2\n", ["column 1", "x"]),
    ],
)
def test_header_names_are_aligned_with_their_columns(text, columns):
    assert parse_table(text, "a").columns == columns


def test_a_column_is_found_whatever_its_case_and_punctuation():
    table = parse_table("gene,adj.P.Val,T,t\nA,1,2,3\n", "a")
    assert table.find("padj", "ADJ P VAL") == "adj.P.Val"
    assert (table.find("t"), table.find("T"), table.find("fdr")) == ("t", "T", None)


def test_missing_values_are_never_zero_and_infinities_are_kept():
    assert np.isnan(numbers("NA", "", "#N/A", "NaN", "null", "-", "n/a", "#NUM!", "1")[:-1]).all()
    assert_array_equal(numbers("Inf", "-inf", "+Infinity", "−∞"), np.inf * np.array([1, -1, 1, -1]))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1,234", "1,234.5"], [1234, 1234.5]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1 234,5", "1,5E-10"], [1234.5, 1.5e-10]),
        (["1.234", "5.678"], [1.234, 5.678]),
        (["+.5", "'2", "3."], [0.5, 2, 3]),
    ],
)
def test_a_number_is_read_if_its_column_makes_it_unambiguous(cells, values):
    assert numbers(*cells).tolist() == values


@pytest.mark.parametrize(
    ("cells", "separator", "message"),
    [
        (["12", "1,234"], "\t", "row 3, column x: '1,234' is ambiguous"),
        (["2.5", "1,234"], "\t", "row 3, column x: '1,234' is ambiguous"),
        (["12", "1.234"], ";", "row 3, column x: '1.234' is ambiguous"),
        (["2,5", "1.234"], ";", "row 3, column x: '1.234' is ambiguous"),
        (["2.5", "1,5", "3.5"], "\t", "row 3, column x: '1,5' has another decimal mark"),
        (["1", "high", "2"], "\t", "row 3, column x: 'high' is not a number"),
        (["1", "<0.001", "2"], "\t", "row 3, column x: '<0.001' is not a number"),
        (["1,5", "2,5"], ",", "row 2 has 3 cells where 2 are expected"),
    ],
)
def test_an_invalid_or_ambiguous_number_is_refused_with_its_row_and_cell(cells, separator, message):
    with pytest.raises(InputError, match=message):
        numbers(*cells, separator=separator)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene,x,y\nA,1,2\nB,3,4\nC,5", "cut short: its last row, 4"),
        ('gene,x\nA,1\n"B,2\nC,3\n', "row 3: a quotation mark is not closed"),
        ("gene,note,x,y\nA,kinase,1,2\nB,0.5,3\nC,ligase,1,2\n", "row 3 has 3 cells"),
        ("gene,x,y\nA,1,2\nB,3\nC,5,6\n", "row 3 has 2 cells"),
        ("gene\tx\ty\nA\t1\t2\nB\t3\nC\t5\t6\n", "row 3 has 2 cells"),
        ("gene,x,y,note\nA,1,2,\nB,3,\nC,5,6,ok\n", "row 3 has 3 cells"),
        ("gene x y\nA 1 2\nB 3\nC 5 6\nD 7 8\n", "row 3 has 2 cells"),
        ("gene,x\nA,1\ngene,x\nB,2\nC,3\n", "row 3, column x: 'x'"),
        ("gene,x\n", "no rows"),
        ("# nothing\n", "no rows"),
    ],
)
def test_damaged_rows_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_table(text, "a").numbers("x")


def test_stray_quotation_marks_swallow_no_rows():
    table = parse_table('gene\tnote\tx\nA\t"5 end\t1\nB\tplain\t2\nC\t3 end"\t3\n', "a")
    assert table.numbers("x").tolist() == [1, 2, 3]


def test_a_quoted_line_break_may_fall_between_two_blocks(write, monkeypatch):
    monkeypatch.setattr(input_file, "_BLOCK_BYTES", 50)
    text = "gene,note,x\n" + "".join(f'G{row},"one\ntwo",{row}\n' for row in range(100))
    table = read_table(InputFile(write("a.csv", text)))
    assert table.numbers("x").tolist() == list(range(100))
    assert set(table.text("note")) == {"one\ntwo"}


@pytest.mark.parametrize("limit", ["ROWS", "COLUMNS", "CELLS"])
def test_a_table_past_a_limit_is_refused(write, monkeypatch, limit):
    monkeypatch.setattr(grid, f"MAX_{limit}", 2)
    for data in (CLEAN, workbook(a=ROWS), pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_parquet()):
        with pytest.raises(InputError, match=f"more than 2 {limit.lower()}"):
            read_table(InputFile(write("a", data)))


def test_an_endless_line_is_refused(write):
    with pytest.raises(InputError, match="a line of more than"):
        read_table(InputFile(write("a", "gene,x\n" + "," * 6_000_000 + "\nA,1\n")))


def test_a_sheet_with_one_cell_far_away_is_refused(write):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "gene", 1
    book.save(path := write("a.xlsx", b""))
    with pytest.raises(InputError, match="limit"):
        read_table(InputFile(path))


@given(
    rows=st.lists(
        st.tuples(
            st.from_regex(r"[A-Z0][A-Z0-9]{1,6}", fullmatch=True),
            st.text("ab ,;\"'é", max_size=12).map(str.strip),
            st.floats(allow_nan=False),
        ),
        min_size=1,
        max_size=30,
    ),
    separator=st.sampled_from("\t,;"),
    mark=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from(["", "Table S1\n", "# a, b; c\n\n"]),
)
def test_what_is_written_is_read_back(rows, separator, mark, quoting, title):
    rows = [*rows, ("LAST1", "", 0.5)]
    writer = csv.writer(stream := io.StringIO(), delimiter=separator, quoting=quoting)
    writer.writerow(["gene", "note", "x"])
    writer.writerows([gene, note, repr(x).replace(".", mark)] for gene, note, x in rows)
    table = parse_table(title + stream.getvalue(), "a")
    assert (
        list(zip(table.text("gene"), table.text("note"), table.numbers("x"), strict=True)) == rows
    )


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ("gene\tx\ty\nA\t1\t2\nB\t3\nC\t5\nD\t7\nE\t8\t9\n", [2, np.nan, np.nan, np.nan, 9]),
        ("gene,x,y\nA,1,2\nB\nC,5,6\n", [2, np.nan, 6]),
        ("gene,x,y,note\nA,1,2,kinase\nB,3,4\nC,5,6,ligase\n", [2, 4, 6]),
    ],
)
def test_a_short_row_is_read_where_no_number_can_have_moved(text, y):
    assert_array_equal(parse_table(text, "a.txt").numbers("y"), y)
