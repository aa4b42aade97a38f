import gzip
import hashlib

import pytest

from tests import data as public


@pytest.fixture
def folder(tmp_path, monkeypatch):
    checksum = hashlib.sha256(b"whole").hexdigest()
    about = {"sha256": checksum, "origin": "the lab", "conversion": ""}
    monkeypatch.setattr(public, "MANIFEST", [about | {"path": f"go/{n}.gz"} for n in "abc"])
    (tmp_path / "go").mkdir()
    for name, content in (("a", b"whole"), ("b", b"cut")):
        (tmp_path / f"go/{name}.gz").write_bytes(gzip.compress(content))
    return tmp_path


def test_missing_and_different_files_are_named_with_their_origin(folder):
    assert list(public.problems(folder)) == [
        "go/b.gz differs. Its origin is the lab.",
        "go/c.gz is missing. Its origin is the lab.",
    ]


def test_a_partial_folder_skips_only_the_tests_of_what_it_lacks(folder):
    data = public.DataFolder(folder)
    assert data / "go/a.gz" == folder / "go/a.gz"
    for name in ("go/c.gz", "go"):
        with pytest.raises(pytest.skip.Exception):
            data / name
    with pytest.raises(AssertionError, match=r"data\.tsv"):
        data / "unlisted"
