"""`server compact` shrinks the store, keeps all that is in it, and survives a kill."""

import subprocess
import sys
from contextlib import closing

import pytest

from annograph.store.server import earlier, java
from annograph.store.server.backup import backup
from annograph.store.server.compact import compact
from annograph.store.server.home import Home
from annograph.store.server.memory import server_memory
from tests.formats.frozen import frozen_path, write_store
from tests.servers import driver_of, open_store, wipe
from tests.store.steps import wait_for

LAB = [
    """CREATE (s:Sample:`odd label` {id: 1, name: 'é', none: [], bytes: $bytes, nan: [0.0 / 0.0],
      day: date('2020-01-02'), time: datetime('2020-10-25T02:30:00.123456789+01:00[Europe/Berlin]'),
      clock: time('12:00+05:30'), local: localdatetime('2020-01-02T03:04'), big: 2 ^ 70,
      span: duration('P1M2DT-3.5S'), places: [point({latitude: 1, longitude: 2, height: 3})]})
    CREATE (s)-[:`odd type` {n: 9007199254740993}]->(s), (s)-[:NEXT]->(), (s)<-[:NEXT]-({a: true})
    WITH s MATCH (gene:Gene) WITH s, gene LIMIT 2 CREATE (gene)-[:LINKED_TO]->(s)""",
    "CREATE CONSTRAINT sample_id FOR (s:Sample) REQUIRE s.id IS UNIQUE",
    "CREATE CONSTRAINT next_n FOR ()-[r:NEXT]-() REQUIRE r.n IS UNIQUE",
    "CREATE TEXT INDEX sample_text FOR (s:Sample) ON s.name",
    """CREATE FULLTEXT INDEX sample_words FOR (s:Sample) ON EACH [s.name]
    OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}""",
]
REMOVED = "UNWIND range(1, 300) AS i CREATE (:Removed {values: $values})"
NODE = "[labels({0}), properties({0})]"
CONTENTS = [
    f"MATCH (n) WHERE NOT n:AnnographStore RETURN {NODE.format('n')}",
    f"MATCH (a)-[r]->(b) RETURN [{NODE.format('a')}, type(r), properties(r), {NODE.format('b')}]",
    "MATCH (s:AnnographStore) RETURN s {.*, knowledgeStamp: 0, writeStamp: 0, revision: 0}",
    "SHOW INDEXES YIELD createStatement, state RETURN [createStatement, state]",
    "SHOW CONSTRAINTS YIELD createStatement",
]
STAMP = "MATCH (s:AnnographStore) RETURN s.knowledgeStamp"


def values(server, cypher, **parameters):
    with driver_of({"home": server.home.folder}) as driver:
        return [record[0] for record in driver.execute_query(cypher, parameters).records]


def canonical(value):
    if isinstance(value, dict):
        return repr(sorted((key, canonical(item)) for key, item in value.items()))
    return repr([canonical(item) for item in value]) if type(value) is list else repr(value)


def contents(server):
    values(server, "CALL db.awaitIndexes()")
    return [sorted(map(canonical, values(server, cypher))) for cypher in CONTENTS]


@pytest.fixture
def filled(server):
    """A server with the frozen store, a lab's own data, and 48 MB of deleted values."""
    connection = {"home": server.home.folder}
    write_store(connection, frozen_path(1))
    with closing(open_store(**connection)):
        for cypher in LAB:
            values(server, cypher, bytes=b"\x00\xff")
    values(server, REMOVED, values=[0.5] * 20_000)
    values(server, "MATCH (n:Removed) DELETE n")
    yield server
    wipe(connection)


def test_compaction_keeps_everything_in_less_space(filled):
    home = filled.home
    arrays = home.data / "databases" / "neo4j" / "neostore.propertystore.db.arrays"
    before, stamp, kept = contents(filled), values(filled, STAMP), earlier.list_stores(home)
    wait_for(lambda: arrays.stat().st_size > 48e6)
    for name in ("evidence", "jars"):
        (home.cache / name).mkdir(parents=True, exist_ok=True)

    assert "Compacted" in compact(filled)
    assert [(home.cache / name).exists() for name in ("evidence", "jars")] == [False, True]
    assert arrays.stat().st_size < 1e6
    assert contents(filled) == before
    assert values(filled, STAMP) != stamp
    assert earlier.list_stores(home) == kept


@pytest.mark.slow
def test_a_killed_compaction_loses_nothing_and_can_be_repeated(filled, tmp_path):
    home, staging, before = filled.home, Home(filled.home.staging), contents(filled)
    backup(filled, nightly := tmp_path / "lab.dump")

    line = [sys.executable, "-m", "annograph", "--home", home.folder, "server", "compact"]
    with subprocess.Popen(line) as client:
        wait_for(lambda: (record := staging.read_record()) and record.ready)
        client.kill()
    assert contents(filled) == before
    assert not java.find_process(staging.server_arguments)
    assert not home.staging.exists()
    assert f"-Xmx{server_memory().heap}m" in home.server_arguments.read_text()

    assert "Compacted" in compact(filled)
    # The copy still counts as the store that the backup was made of.
    backup(filled, nightly)
    assert contents(filled) == before
