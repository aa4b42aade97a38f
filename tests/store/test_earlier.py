"""Earlier stores. A text file in each folder stands in for its graph, so no server starts."""

import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from annograph.cli.main import app
from annograph.core.errors import InputError
from annograph.store.server import earlier
from annograph.store.server.private import Server

pytestmark = pytest.mark.usefixtures("shell_syntax")


class KilledError(BaseException):
    pass


def make(folder, graph):
    folder.mkdir(parents=True)
    (folder / "graph").write_text(graph)
    return folder


def graphs(home):
    """Return the present graph and the earlier ones."""
    kept = sorted((path / "graph").read_text() for path in earlier.list_stores(home).values())
    return (home.data / "graph").read_text(), kept


@pytest.fixture
def server(tmp_path):
    """A home as version 0.1.0 leaves it after a restore."""
    server = Server(tmp_path)
    make(server.home.data, "present")
    make(server.home.neo4j / "before-restore", "old")
    return server


def test_every_replaced_store_is_kept(server, tmp_path):
    for graph in "abc":
        earlier.replace_store(server.home, make(tmp_path / "new", graph))
    assert graphs(server.home) == ("c", ["a", "b", "old", "present"])


def test_the_commands_list_revert_and_delete(server):
    def run(*arguments):
        line = ["--home", str(server.home.folder), "server", *arguments]
        return CliRunner().invoke(app, line, catch_exceptions=False).stdout

    assert "  before-restore  " in run("earlier")
    message = run("revert", "before-restore")
    assert graphs(server.home) == ("old", ["present"])
    (name,) = earlier.list_stores(server.home)
    assert name in message
    run("delete-earlier", name)
    assert "No earlier store" in run("earlier")
    assert [path.name for path in server.home.neo4j.iterdir()] == ["data"]


@pytest.mark.parametrize("name", ["data", "", "..", "before-restore/../data", "before*"])
def test_only_a_listed_name_is_accepted(server, name):
    for command in (server.revert, server.delete_earlier):
        with pytest.raises(InputError, match="no earlier store named"):
            command(name)
    assert graphs(server.home) == ("present", ["old"])


@pytest.mark.parametrize(
    ("renames", "expected"),
    [(0, ("present", ["old"])), (1, ("present", ["old"])), (2, ("old", ["present"]))],
)
def test_a_killed_revert_loses_no_store(server, monkeypatch, renames, expected):
    allowed = [Path.rename] * renames

    def rename(path, target):
        if not allowed:
            raise KilledError
        return allowed.pop()(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", rename)
        with pytest.raises(KilledError):
            server.revert("before-restore")
    assert "before-restore" in server.earlier_stores()
    assert graphs(server.home) == expected


def test_a_killed_deletion_leaves_no_partial_store(server, monkeypatch):
    def rmtree(_folder, *, ignore_errors=False):
        if not ignore_errors:
            raise KilledError

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", rmtree)
        with pytest.raises(KilledError):
            server.delete_earlier("before-restore")
    assert "No earlier store" in server.earlier_stores()
    assert [path.name for path in server.home.neo4j.iterdir()] == ["data"]


def test_an_earlier_store_comes_back_when_the_present_one_is_lost(server):
    shutil.rmtree(server.home.data)
    server.revert("before-restore")
    assert graphs(server.home) == ("old", [])


@pytest.mark.parametrize("command", ["create", "use", "stop"])
def test_another_neo4j_in_the_folder_is_left_alone(tmp_path, command):
    make(tmp_path / "neo4j" / "data" / "databases" / "system", "the lab's users")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(InputError, match="did not set up"):
        getattr(Server(tmp_path), command)()
    assert sorted(tmp_path.rglob("*")) == before
