"""A home whose server was started under another host name."""

import os
import threading
from dataclasses import replace

import pytest

from annograph.core.errors import StoreError
from annograph.store.server import other_host
from annograph.store.server.home import Home, ServerRecord
from annograph.store.server.other_host import check_host, write_heartbeat
from tests.store.steps import add_gene, genes, kill, wait_for


def test_a_store_opens_under_a_new_name_once_its_server_is_gone(server, private, monkeypatch):
    monkeypatch.setattr(other_host, "_is_local", lambda _: True)
    add_gene(private, "kept")
    server.home.write_record(replace(server.use(), host="old-container"))
    with pytest.raises(StoreError, match="in use on old-container"):
        check_host(server.home)
    wait_for(server.home.heartbeat.exists)
    kill(server)
    assert "is stopped" in server.status()
    assert genes(private) == ["kept"]


@pytest.fixture
def shared(tmp_path, monkeypatch):
    """A home in use on node7, on a file system that does not show that machine's locks."""
    monkeypatch.setattr(other_host, "_LOCAL_FILE_SYSTEMS", ())
    monkeypatch.setattr(other_host, "HEARTBEAT_SECONDS", 0.05)
    home = Home(tmp_path)
    home.store_lock.parent.mkdir(parents=True)
    home.store_lock.touch()
    home.write_record(ServerRecord(host="node7", pid=1, ready=True))
    return home


def test_on_a_shared_disk_a_free_lock_proves_nothing(shared):
    with pytest.raises(StoreError, match="in use on node7"):
        check_host(shared)


def test_on_a_shared_disk_the_heartbeat_must_have_stopped(shared):
    def beat():
        while not stopped.wait(0.01):
            write_heartbeat(shared)

    write_heartbeat(shared)
    stopped, thread = threading.Event(), threading.Thread(target=beat)
    thread.start()
    try:
        with pytest.raises(StoreError, match="in use on node7"):
            check_host(shared)
    finally:
        stopped.set()
        thread.join()
    check_host(shared)


def test_an_old_heartbeat_is_not_waited_for(shared, monkeypatch):
    write_heartbeat(shared)
    os.utime(shared.heartbeat, (0, 0))
    monkeypatch.setattr(other_host, "HEARTBEAT_SECONDS", None)
    check_host(shared)
