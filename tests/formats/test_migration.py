"""A store of an earlier format is migrated atomically when it is opened."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from subprocess import DEVNULL, PIPE

import pytest

import annograph as ag
from annograph.store.client import migrations
from annograph.store.client.schema import FORMAT
from annograph.store.server.backup import backup, restore
from annograph.store.server.private import Server
from tests.formats.frozen import frozen_path, write_store
from tests.servers import driver_of
from tests.store.steps import kill

STATE = "MATCH (s:AnnographStore) RETURN s.format, s.revision, COUNT { (r:Run) WHERE r.current }"
HALTED = """
import sys
import annograph as ag
from annograph.store.client import migrations
migrations.write_link_checksums = lambda *_: input("halted\\n")
ag.connect(sys.argv[1]).runs()
"""


def rows(connection, cypher):
    with driver_of(connection) as driver:
        return [tuple(record) for record in driver.execute_query(cypher).records]


@pytest.fixture
def unopened(connection):
    write_store(connection, frozen_path(1))
    return connection


def test_every_format_has_a_step():
    assert sorted(migrations.STEPS) == list(range(2, FORMAT + 1))


def test_old_runs_are_shown_until_they_are_repeated(unopened, tmp_path):
    with ag.connect(**unopened) as graph:
        assert graph.refresh().empty
        assert graph.runs()["current"].all()
        assert "annograph 0.1.0" in graph.report("results", out=tmp_path / "r.html").read_text()
        graph.giga(direction="up")
        giga = graph.runs().query("method == 'giga'")
        assert giga["current"].tolist() == (giga["version"] != "0.1.0").tolist()
        assert (len(giga), giga["current"].sum()) == (4, 2)
        assert set(graph.runs().query("method != 'giga' and current")["version"]) == {"0.1.0"}


def test_runs_whose_sources_were_replaced_before_the_upgrade_are_outdated(unopened):
    rows(unopened, "MATCH (s:Source {name: 'enzymes'}) SET s.sha256 = 'f', s.loadedAt = datetime()")
    with ag.connect(**unopened) as graph:
        runs = graph.runs("results").set_index("method")
    assert runs["current"].to_dict() == {"giga": False, "iga": False, "ksd": True}
    assert runs.loc["giga", "outdated"] == "sources"


def test_a_run_superseded_by_one_on_other_evidence_becomes_current(unopened):
    rows(
        unopened,
        """MATCH (old:Run {method: 'iga'})-[:ON]->(c) CREATE (new:Run)-[:ON]->(c)
        SET new = old {.*, id: 'new', createdAt: datetime(), found: 0,
          parameters: replace(old.parameters, '["go", "substrates"]', '["sets, GO"]')},
          old.latest = false""",
    )
    with ag.connect(**unopened) as graph:
        runs = graph.runs().query("method == 'iga' and current")
    assert dict(runs[["evidence", "latest"]].to_numpy()) == {
        "go,substrates": False,
        "go,sets": True,
    }


def test_a_failed_migration_changes_nothing(unopened, monkeypatch):
    def failing(tx):
        step(tx)
        raise KeyboardInterrupt

    step = migrations.STEPS[2]
    monkeypatch.setitem(migrations.STEPS, 2, failing)
    with pytest.raises(KeyboardInterrupt):
        ag.connect(**unopened).runs()
    assert rows(unopened, STATE) == [(1, 4, 0)]


@pytest.mark.parametrize("victim", ["client", pytest.param("server", marks=pytest.mark.slow)])
def test_a_migration_killed_midway_is_repeated_whole(home, victim):
    write_store(connection := {"home": home}, frozen_path(1))
    line = [sys.executable, "-c", HALTED, home]
    with subprocess.Popen(line, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as client:
        assert client.stdout.readline() == b"halted\n"
        if victim == "server":
            kill(Server(home))
        client.kill()
    assert rows(connection, STATE) == [(1, 4, 0)]
    with ag.connect(home) as graph:
        assert graph.refresh().empty
        assert graph.runs()["current"].tolist() == [True] * 4


def test_concurrent_clients_migrate_once_and_create_missing_indexes(unopened):
    def count_runs(_):
        with ag.connect(**unopened) as graph:
            return len(graph.runs())

    rows(unopened, "DROP INDEX annograph_gene_symbol")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count_runs, range(4))) == [4] * 4
    assert rows(unopened, STATE) == [(FORMAT, 5, 4)]
    assert ("annograph_gene_symbol",) in rows(unopened, "SHOW INDEXES YIELD name")


def test_an_old_backup_is_migrated_for_a_client_that_is_already_open(home, tmp_path):
    write_store({"home": home}, frozen_path(1))
    backup(Server(home), tmp_path / "old.dump")
    with ag.connect(home) as graph:
        graph.remove("experiment", "results")
        restore(Server(home), tmp_path / "old.dump")
        assert graph.runs()["current"].tolist() == [True] * 4
