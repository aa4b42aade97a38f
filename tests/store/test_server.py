import json
import resource
import shutil
import socket
import stat
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from annograph.core.errors import StoreError
from annograph.store.server import java, process
from annograph.store.server.class_archive import archive_path
from annograph.store.server.home import ServerRecord
from annograph.store.server.idle import stop_when_idle
from annograph.store.server.jars import install_jars
from annograph.store.server.private import Server
from tests.servers import driver_of, open_store
from tests.store.steps import add_gene, genes, kill, wait_for

pytestmark = pytest.mark.usefixtures("shell_syntax")

USE = """
import sys
from annograph.store.server.private import Server
print(Server(sys.argv[1]).create().pid)
"""


def listening(server):
    sockets = psutil.Process(server.use().pid).net_connections("inet")
    listeners = [each.laddr for each in sockets if not each.raddr]
    return {(ip.removeprefix("::ffff:"), port) for ip, port in listeners}


@pytest.mark.slow
def test_twenty_cold_starts_after_a_killed_one_give_one_server(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    server = Server(tmp_path / "Zoë's 100% données #1")
    command = [sys.executable, "-c", USE, server.home.folder]
    try:
        with subprocess.Popen(command) as first:
            wait_for((server.home.data / "databases" / "system").exists)
            first.kill()
        clients = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(20)]
        pids = {int(client.communicate()[0]) for client in clients}
        arguments = server.home.server_arguments
        assert pids == {pid for pid in psutil.pids() if java.process_with_pid(arguments, pid)}
        assert len(pids) == 1
        with closing(open_store(server.home.folder)) as store:
            assert genes(store) == []
        shutil.rmtree(server.home.folder, ignore_errors=True)
        wait_for(lambda: not java.find_process(arguments))
    finally:
        server.stop()


def test_the_server_listens_on_loopback_and_requires_the_password(server):
    record = server.use()
    assert listening(server) == {("127.0.0.1", record.port)}
    for auth in (None, ("neo4j", "neo4j")):
        with pytest.raises(StoreError, match="refused the user name or password"):
            open_store(uri=record.address.uri, auth=auth)


def test_the_password_is_in_one_owner_only_file(server):
    password, home = server.use().password, server.home
    files = [path for path in home.folder.rglob("*") if path.is_file()]
    assert [path for path in files if password.encode() in path.read_bytes()] == [home.record_file]
    assert stat.S_IMODE(home.record_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(home.neo4j.stat().st_mode) == 0o700
    neo4j = psutil.Process(server.use().pid)
    assert password not in f"{neo4j.cmdline()} {neo4j.environ()} {server.status()} {server.use()}"


def test_a_server_killed_in_a_write_recovers(server, private):
    add_gene(private, "before")

    def work(writing):
        writing.run("CREATE (:Gene {id: 'half'})")
        kill(server)

    with pytest.raises(StoreError, match="lost the connection"):
        private.write(work)
    assert genes(private) == ["before"]


@pytest.mark.slow
def test_a_reused_pid_and_a_port_taken_meanwhile(server, monkeypatch):
    record = server.use()
    server.stop()
    with (
        socket.create_server(("127.0.0.1", 0)) as other_listener,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other_process,
    ):
        server.home.write_record(replace(record, pid=other_process.pid))
        assert "is stopped" in server.status()
        taken, free_port = [other_listener.getsockname()[1]], process.free_port
        monkeypatch.setattr(process, "free_port", lambda _: taken.pop() if taken else free_port())
        assert server.use().port != other_listener.getsockname()[1]
        assert other_process.poll() is None
        other_process.communicate(b"\n")


def test_a_damaged_record_resets_the_password_and_keeps_the_graph(server, private):
    add_gene(private, "kept")
    password = server.use().password
    server.home.record_file.write_text("{")
    assert genes(private) == ["kept"]
    assert server.use().password != password


def test_a_full_disk(server, private):
    add_gene(private, "before")
    psutil.Process(server.use().pid).rlimit(resource.RLIMIT_FSIZE, (1, 1))
    with pytest.raises(StoreError, match="disk is full"):
        add_gene(private, "half")
    add_gene(private, "later")
    assert genes(private) == ["before", "later"]


def test_a_store_in_use_on_another_host_is_refused(tmp_path):
    server = Server(tmp_path)
    with server.home.locked():
        server.home.write_record(ServerRecord(host="node7", pid=1, ready=True))
    for command in (server.start, server.stop, server.status):
        with pytest.raises(StoreError, match="in use on node7"):
            command()


def test_a_home_that_cannot_be_made(write):
    with pytest.raises(StoreError, match=r"cannot write the store.*--home"):
        Server(write("a file", "") / "home").create()


def test_status_and_stop_create_nothing(tmp_path):
    server = Server(tmp_path / "unused")
    assert f"no store in {server.home.folder}" in server.status()
    assert f"no store in {server.home.folder}" in server.stop()
    assert not server.home.folder.exists()


def test_an_idle_server_stops_and_an_open_store_works_again(server, private, open_write):
    record = server.use()
    watch = threading.Thread(target=stop_when_idle, args=[server.home, record.pid, 1], daemon=True)
    with driver_of({"home": server.home.folder}) as browser:
        with open_write(private):
            watch.start()
            time.sleep(2)
        for _ in range(20):
            browser.execute_query("RETURN 1")
            time.sleep(0.1)
    assert "only with `annograph server stop`" in server.start()
    time.sleep(2)
    assert process.running(server.home).pid == record.pid
    server.home.write_record(record)
    watch.join(60)
    assert json.loads(server.home.record_file.read_text())["pid"] is None
    assert genes(private) == ["slow"]


def test_a_server_has_one_idle_monitor(server):
    ending = ["annograph.store.server.idle", str(server.home.folder), str(server.use().pid)]
    commands = [each.info["cmdline"] or [] for each in psutil.process_iter(["cmdline"])]
    assert [command[-3:] for command in commands].count(ending) == 1


def test_a_later_start_uses_the_class_archive(server):
    def mapped_files():
        return {each.path for each in psutil.Process(server.use().pid).memory_maps()}

    archive = archive_path(install_jars())
    # The shared server needs a restart only if it started before the archive was made.
    if str(archive) not in mapped_files():
        server.stop()
        wait_for(archive.exists, 300)
    assert str(archive) in mapped_files()


def test_browser_is_served_on_loopback_until_the_server_stops(server):
    advice, record = server.browser(), server.use()
    assert record.browser_url in advice
    assert record.password not in advice
    assert listening(server) == {("127.0.0.1", record.port), ("127.0.0.1", record.browser_port)}
    server.stop()
