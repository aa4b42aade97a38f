import gc
import itertools
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from neo4j.exceptions import TransientError

from annograph.core.errors import InputError, StoreError
from annograph.core.settings import Address, users_server
from annograph.store.server.configuration import free_port
from tests.servers import open_store, run_users_server, variables
from tests.store.steps import add_gene, genes, revision


def test_row_and_table_return_their_shapes(store):
    add_gene(store, "a")
    cypher = "MATCH (g:Gene) RETURN g.id AS id, $cypher AS given"
    assert store.read(lambda reading: reading.row(cypher, cypher=b"x")) == {
        "id": "a",
        "given": b"x",
    }
    nothing = store.read(lambda reading: reading.table("MATCH (t:Term) RETURN t.id AS id"))
    assert (list(nothing), len(nothing)) == (["id"], 0)


def test_only_a_write_with_revise_increments_the_revision(store):
    assert store.write(lambda writing: writing.revision) == 1
    assert store.write(lambda writing: writing.revision, revise=False) == 1
    assert revision(store) == 1


@pytest.mark.parametrize("failure", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_rolls_back(store, failure):
    def work(writing):
        writing.run("CREATE (:Gene {id: 'half'})")
        raise failure

    with pytest.raises(failure):
        store.write(work)
    add_gene(store, "next")
    assert (genes(store), revision(store)) == (["next"], 1)


def test_ctrl_c_in_a_statement_rolls_back_and_frees_the_lock(store, ctrl_c):
    def work(writing):
        writing.run("CREATE (:Gene {id: 'half'})")
        threading.Timer(0.3, ctrl_c).start()
        writing.run("UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN max(a + b)")

    with pytest.raises(KeyboardInterrupt):
        store.write(work)
    add_gene(store, "next")
    assert genes(store) == ["next"]


def test_ctrl_c_anywhere_in_the_driver_rolls_back_and_frees_the_lock(store):
    def work(writing, moment):
        moments = itertools.count()

        # Python handles a signal when a function starts, and when a built-in one returns.
        def interrupt(_frame, event, _argument):
            if event in ("call", "c_return") and next(moments) == moment:
                raise KeyboardInterrupt

        # An interrupt in a finaliser would be discarded.
        gc.disable()
        sys.setprofile(interrupt)
        try:
            writing.run("CREATE (:Gene {id: $id})", id=str(moment))
        finally:
            sys.setprofile(None)
            gc.enable()

    # The exceptions are kept, as in a notebook, so that no finaliser closes the connection.
    interrupts = []
    for moment in itertools.count():
        try:
            store.write(partial(work, moment=moment))
            break
        except KeyboardInterrupt as error:
            interrupts.append(error)
        store.query("MATCH (s:AnnographStore) SET s.free = true", {}, write=True, timeout=30)
    assert len(interrupts) > 100
    assert genes(store) == [str(moment)]


@pytest.mark.parametrize("revise", [True, False])
def test_concurrent_writes_are_serialised(store, revise):
    def take_slot(writing):
        slot = writing.row("MATCH (s:AnnographStore) RETURN s.nextSlot AS slot")["slot"]
        writing.run("MATCH (s:AnnographStore) SET s.nextSlot = $slot + 1", slot=slot)
        return slot

    with ThreadPoolExecutor(6) as pool:
        slots = pool.map(lambda _: store.write(take_slot, revise=revise), range(30))
    assert sorted(slots) == list(range(30))


def test_a_reader_does_not_wait_for_a_writer(store, open_write):
    with open_write(store):
        assert genes(store) == []
    assert genes(store) == ["slow"]


class OutdatedError(TransientError):
    """What Neo4j raises if a node that a query returns is deleted meanwhile."""

    code, message = "Neo.TransientError.Transaction.Outdated", "deleted"


@pytest.mark.parametrize("raises", [None, KeyError, OutdatedError])
def test_a_read_is_retried_after_a_concurrent_commit(store, raises):
    def work(reading):
        count = reading.row("MATCH (g:Gene) RETURN count(g) AS n")["n"]
        if count == 0:
            add_gene(store, "a")
            if raises:
                raise raises
        return count

    assert store.read(work) == 1


def test_a_reader_never_sees_half_of_a_commit(store):
    create = "UNWIND range(1, 40000) AS i CREATE (m:Module {size: 0}) RETURN elementId(m) AS id"
    ids = store.write(lambda writing: writing.table(create))["id"]
    sizes = "MATCH (m) WHERE elementId(m) IN $ids RETURN collect(DISTINCT m.size + 1) AS sizes"

    def grow():
        for _ in range(3):
            store.write(lambda writing: writing.run("MATCH (m:Module) SET m.size = m.size + 1"))

    def read_sizes(reading):
        return reading.revision, reading.row(sizes, ids=list(ids[::4000]))["sizes"]

    with ThreadPoolExecutor(1) as pool:
        growing = pool.submit(grow)
        while not growing.done():
            number, seen = store.read(read_sizes)
            assert seen == [number]
        growing.result()


def test_a_graph_emptied_by_cypher_works_again(store):
    store.query("MATCH (n) DETACH DELETE n", {}, write=True)
    assert genes(store) == []
    add_gene(store, "a")
    assert (genes(store), store.prefix) == (["a"], "")


def test_a_write_too_large_for_the_server_is_tried_once(tmp_path):
    tries = []

    def work(writing):
        tries.append(writing)
        writing.run("UNWIND range(1, 1000000) AS i CREATE (:Gene {name: 'g' + i})")

    with (
        run_users_server(tmp_path, {"db.memory.transaction.max": "16m"}) as connection,
        closing(open_store(**connection)) as store,
    ):
        assert store.connect().memory == 8 * 2**20
        with pytest.raises(StoreError, match="out of memory"):
            store.write(work)
        assert (len(tries), genes(store)) == (1, [])


def test_an_unreachable_server():
    with pytest.raises(StoreError, match=r"cannot reach Neo4j at bolt://127\.0\.0\.1"):
        open_store(uri=f"bolt://127.0.0.1:{free_port()}")


@pytest.mark.parametrize("uri", ["127.0.0.1:1", "bolt://me:secret@127.0.0.1:1", "me:secret@x"])
def test_a_malformed_address(uri):
    with pytest.raises(StoreError, match="like bolt://host:7687") as refusal:
        open_store(uri=uri)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_users_server(second_server, scheme, monkeypatch):
    connection = second_server | {"uri": second_server["uri"].replace("bolt", scheme)}
    with pytest.raises(StoreError, match="refused the user name or password"):
        open_store(uri=connection["uri"], auth=("neo4j", "wrong"))
    with pytest.raises(StoreError, match="no such database"):
        open_store(**connection, database="elsewhere")
    for name, value in variables(connection).items():
        monkeypatch.setenv(name, value)
    with closing(open_store()) as store:
        add_gene(store, "a")
    with closing(open_store(**second_server)) as store:
        assert genes(store) == ["a"]


def test_arguments_override_the_environment(monkeypatch):
    monkeypatch.setenv("ANNOGRAPH_NEO4J_URI", "bolt://lab")
    monkeypatch.setenv("ANNOGRAPH_NEO4J_PASSWORD", "secret")
    assert users_server() == Address("bolt://lab", ("neo4j", "secret"), from_environment=True)
    assert users_server(home="here") is None
    assert users_server(uri="bolt://other") == Address("bolt://other", auth=None)
    assert "secret" not in repr(users_server())
    with pytest.raises(InputError, match="Give one"):
        users_server(home="here", uri="bolt://other")
