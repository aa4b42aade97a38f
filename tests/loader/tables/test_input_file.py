import bz2
import gzip
import hashlib
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annograph.core.errors import InputError
from annograph.loader.tables import input_file
from annograph.loader.tables.input_file import InputFile

TEXT = "gene\tnote\nABC1\t5 µM\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(write, encoding, newline):
    file = InputFile(write("a.txt", TEXT.replace("\n", newline).encode(encoding)))
    assert file.text() == file.head == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("letter", "µé")
@pytest.mark.parametrize("rows", [0, 1, 1000])
def test_a_single_non_ascii_letter_is_read_in_a_file_of_any_size(write, encoding, letter, rows):
    text = "ABC1\t1.5\n" * rows + letter + "\nABC1\t1.5" * rows
    assert InputFile(write("a.txt", text.encode(encoding))).text() == text


def test_minus_signs_in_a_short_utf8_table_are_read(write):
    text = "gene,x\nA,−1.5\nB,−2\n"
    assert InputFile(write("a.csv", text)).text() == text


@given(st.text("ab1\t\n−µéα✅", min_size=1).filter(str.strip))
def test_utf8_is_never_taken_for_windows_text(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "utf8.txt"
    path.write_bytes(text.encode())
    assert InputFile(path).text() == text


def test_text_is_normalised_to_nfc(write):
    assert InputFile(write("a.txt", "te\u0301moin")).text() == "témoin"


@pytest.mark.parametrize("name", ["a.tsv", "a.tsv.gz"])
@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, bytes])
def test_compression_is_detected_from_content_not_name(write, name, compress):
    data = compress(TEXT.encode())
    file = InputFile(write(name, data))
    assert file.text() == TEXT
    assert file.plain_name.name == "a.tsv"
    assert file.sha256 == hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_long_file_has_whole_lines_in_its_head_and_blocks(write, monkeypatch, encoding):
    monkeypatch.setattr(input_file, "_BLOCK_BYTES", 100_000)
    text = "ABC1\t1.5\n" * 40_000 + "é\n"
    file = InputFile(write("a.txt", text.replace("\n", "\r\n").encode(encoding)))
    assert set(file.head.splitlines()) == {"ABC1\t1.5"}
    assert all(block.endswith("\n") for block in file.blocks())
    assert file.text() == text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b" \r\n", "is empty"),
        (gzip.compress(b""), "is empty"),
        (gzip.compress(bytes(range(32, 127)) * 9000)[:-30], "cut short or damaged"),
        (b"\x1f\x8bnot gzip at all", "cut short or damaged"),
        (b"\x28\xb5\x2f\xfdnot zstd at all", "a.txt"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gives_a_clear_error(write, content, message):
    with pytest.raises(InputError, match=message):
        InputFile(write("a.txt", content)).text()


def test_a_wrong_path_gives_a_clear_error(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        InputFile(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is not a file"):
        InputFile(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        InputFile(tmp_path / ("long" * 100))


def test_the_limit_is_on_the_decompressed_size(write):
    file = InputFile(write("a.gz", gzip.compress(b"x\n" * 1_000_000)))
    with pytest.raises(InputError, match="the limit"), file.open(limit=1_000_000) as stream:
        stream.read()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_line_limit_applies_to_each_line_and_not_to_the_file(
    write, monkeypatch, encoding, newline
):
    monkeypatch.setattr(input_file, "_BLOCK_BYTES", 100)
    monkeypatch.setattr(input_file, "MAX_LINE", 200)
    text = (TEXT * 100).replace("\n", newline)
    assert InputFile(write("a.txt", text.encode(encoding))).text() == TEXT * 100
    with pytest.raises(InputError, match="a line of more than"):
        InputFile(write("b.txt", (text + "x" * 500).encode(encoding))).text()
