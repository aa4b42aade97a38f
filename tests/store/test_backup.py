import random
import shutil
import subprocess
import sys

import psutil
import pytest

from annograph.core.errors import InputError, StoreError
from annograph.store.client.database import Database
from annograph.store.server import earlier, java
from annograph.store.server.backup import backup, dumped_store_id, restore, store_id
from annograph.store.server.home import Home
from annograph.store.server.private import Server
from tests.servers import driver_of, empty, open_store
from tests.store.steps import add_gene, genes, kill, wait_for

pytestmark = pytest.mark.usefixtures("shell_syntax")

COMMAND = """
import sys
from annograph.store.server import backup
getattr(backup, sys.argv[1])(backup.Server(sys.argv[2]), sys.argv[3])
"""


@pytest.fixture(scope="module")
def dump(server_home, tmp_path_factory):
    """A backup of the one gene `saved`, taken just after its server was killed."""
    empty({"home": server_home})
    store = open_store(server_home)
    add_gene(store, "saved")
    store.close()
    kill(Server(server_home))
    path = tmp_path_factory.mktemp("backups") / "lab é.dump"
    backup(Server(server_home), path)
    return path


def kill_at(argument_file, victim, command, server, path):
    """Run a command, and kill it or its Java as soon as Java starts from `argument_file`."""
    line = [sys.executable, "-c", COMMAND, command, server.home.folder, path]
    with subprocess.Popen(line, stderr=subprocess.PIPE) as client:
        program = wait_for(lambda: java.find_process(argument_file))
        (client if victim == "client" else program).kill()
        assert victim == "client" or b"annograph.core.errors" in client.communicate()[1]


@pytest.mark.slow
def test_a_restore_works_after_killed_restores_and_loses_no_store(dump, server, private):
    add_gene(private, "current")
    staging, before = Home(server.home.staging), set(earlier.list_stores(server.home))
    for step, victim in ((staging.admin_arguments, "java"), (staging.server_arguments, "client")):
        kill_at(step, victim, "restore", server, dump)
        assert genes(private) == ["current"]
    message = restore(server, dump)
    (first,) = set(earlier.list_stores(server.home)) - before
    assert first in message
    # The second store gets another password than the first.
    server.home.record_file.unlink()
    restore(server, dump)
    assert genes(private) == ["saved"]
    assert not java.find_process(staging.server_arguments)
    assert store_id(server.home) == dumped_store_id(dump)
    server.revert(first)
    assert genes(private) == ["current"]
    assert len(earlier.list_stores(server.home)) == len(before) + 2


def test_a_restore_killed_between_its_renames_is_finished(server, private):
    add_gene(private, "restored")
    server.stop()
    server.home.data.rename(server.home.restored_data)
    assert genes(private) == ["restored"]


@pytest.mark.slow
def test_a_killed_backup_leaves_the_store_and_the_earlier_backup_intact(dump, server, private):
    add_gene(private, "current")
    before = dump.read_bytes()
    for victim in ("java", "client"):
        kill_at(server.home.admin_arguments, victim, "backup", server, dump)
        assert genes(private) == ["current"]
        assert dump.read_bytes() == before


def test_a_backup_overwrites_a_backup_of_the_same_store(dump, server, private, tmp_path):
    nightly = shutil.copyfile(dump, tmp_path / "lab.dump")
    add_gene(private, "new")
    backup(server, nightly)
    assert nightly.read_bytes() != dump.read_bytes()


def test_overwriting_a_backup_of_another_store_needs_replace(dump, tmp_path, write):
    other, whole = Server(tmp_path / "other"), dump.read_bytes()
    try:
        other.create()
        for content in (whole[:4], whole[:100], whole[:4] + b"x" * 999, whole):
            target = write("lab.dump", content)
            with pytest.raises(InputError, match=r"another store.*--replace"):
                backup(other, target)
            assert target.read_bytes() == content
        backup(other, target, replace=True)
        assert dumped_store_id(target) == store_id(other.home) != dumped_store_id(dump)
    finally:
        other.stop()


def test_restoring_an_invalid_file_leaves_the_store_unchanged(dump, server, private, write):
    add_gene(private, "current")
    whole = dump.read_bytes()
    for path, cause in [
        (dump.with_name("missing"), "No such file"),
        (dump.parent, "Is a directory"),
        (write("table.csv", "gene,t\n"), "not a backup"),
        (write("short.dump", whole[: len(whole) // 2]), "damaged or cut short"),
    ]:
        with pytest.raises(InputError, match=cause):
            restore(server, path)
    assert genes(private) == ["current"]


def test_a_backup_of_a_newer_format_is_refused(server, tmp_path):
    with driver_of({"home": server.home.folder}) as driver:
        driver.execute_query("MATCH (s:AnnographStore) SET s.format = 99")
    backup(server, tmp_path / "newer.dump")
    fresh = Server(tmp_path / "fresh")
    with pytest.raises(StoreError, match="format 99"):
        restore(fresh, tmp_path / "newer.dump")
    assert not fresh.home.has_store


def test_a_backup_overwrites_no_other_file(server_home, write, tmp_path):
    server, table = Server(server_home), write("table.csv", "gene,t\n")
    with pytest.raises(InputError, match="not a backup"):
        backup(server, table, replace=True)
    with pytest.raises(InputError, match="no folder"):
        backup(server, tmp_path / "missing" / "lab.dump")
    with pytest.raises(InputError, match="no store"):
        backup(Server(tmp_path), tmp_path / "lab.dump")
    assert table.read_text() == "gene,t\n"


@pytest.mark.slow
def test_a_backup_is_whole_with_an_unfinished_journal_where_a_stop_is_a_kill(
    server, private, tmp_path, monkeypatch
):
    def work(writing):
        node = writing.row("CREATE (gene:Gene {id: 'a'}) RETURN id(gene) AS id")["id"]
        for letter in "bc":
            rename = "MATCH (gene) WHERE id(gene) = $node SET gene.id = gene.id + $letter"
            writing.run_bulk(rename, 2**40, node=node, letter=letter)

    server.home.cache.mkdir(exist_ok=True)
    (derived := server.home.cache / "derived").write_bytes(random.randbytes(20_000_000))
    with monkeypatch.context() as patch:
        patch.setattr(Database, "_empty_journal", lambda *_: None)
        private.write(work)
    with driver_of({"home": server.home.folder}) as driver:
        assert driver.execute_query("MATCH (g:Gene) RETURN g.id").records[0][0] == "a"
    monkeypatch.setattr(psutil.Process, "terminate", psutil.Process.kill)
    backup(server, dump := tmp_path / "lab.dump")
    assert dump.stat().st_size < derived.stat().st_size
    derived.unlink()
    restore(server, dump)
    assert genes(private) == ["abc"]
