"""Functions that several of the store's tests use."""

import time

import psutil

from annograph.store.server import java


def add_gene(store, name):
    store.write(lambda writing: writing.run("CREATE (:Gene {id: $id})", id=name))


def genes(store):
    rows = store.read(lambda reading: reading.rows("MATCH (g:Gene) RETURN g.id AS id ORDER BY id"))
    return [row["id"] for row in rows]


def revision(store):
    return store.read(lambda reading: reading.revision)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def kill(server):
    process = psutil.Process(server.home.read_record().pid)
    process.kill()
    java.stop_process(process, timeout=0)
