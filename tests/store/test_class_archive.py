"""Making Java's class archive, from a list of one class."""

import pytest

from annograph.store.server import class_archive


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """The path of the archive for an empty class path, in a cache of the test's own."""
    monkeypatch.setenv("ANNOGRAPH_CACHE", str(tmp_path))
    path = class_archive.archive_path([])
    path.parent.mkdir()
    return path


def test_an_archive_is_made_beside_those_of_other_environments(archive):
    other = archive.with_name("other.jsa")
    other.write_text("in use")
    class_archive.class_list_path([]).write_text("java/lang/Object\n")
    assert class_archive.archive_flags([]) == []
    class_archive.make_archive([])
    assert archive.stat().st_size > 0
    assert class_archive.archive_flags([]) == [f"-XX:SharedArchiveFile={archive}"]
    assert other.read_text() == "in use"


def test_a_failed_dump_leaves_an_empty_archive(archive):
    class_archive.class_list_path([]).write_text("@malformed\n")
    class_archive.make_archive([])
    assert archive.read_bytes() == b""


def test_overlong_and_unfinished_lines_are_not_copied(write, tmp_path):
    source = write("classes.txt", "a/B id: 1\n" + "x" * 5000 + "\na/C id")
    class_archive.copy_class_list(source, tmp_path / "copy.txt")
    assert (tmp_path / "copy.txt").read_text() == "a/B id: 1\n"
