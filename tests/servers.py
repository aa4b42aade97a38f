"""Throwaway Neo4j servers. Tests use no server but these.

With ANNOGRAPH_TEST_NEO4J=2025.12.1, `connection` leads to that release as a user's own server.
"""

import os
import secrets
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import neo4j
import pytest

from annograph.store.client.store import find_store
from annograph.store.server import java
from annograph.store.server.class_archive import archive_flags
from annograph.store.server.configuration import free_port, set_password
from annograph.store.server.home import Home
from annograph.store.server.jars import JAR_LIST, install_jars
from annograph.store.server.private import Server

RELEASE = os.environ.get("ANNOGRAPH_TEST_NEO4J")

# Java starts sooner without its optimising compiler and its verifier.
QUICK_START = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
]


@pytest.fixture(scope="session", autouse=True)
def _start_quickly():
    """Give `QUICK_START` to every Java that this process launches. Commands keep their flags."""
    with patch.object(java, "_FLAGS", [*java._FLAGS, *QUICK_START]):
        yield


def open_store(*arguments, **keywords):
    """Return the store that `find_store` gives, already connected."""
    store = find_store(*arguments, **keywords)
    store.connect()
    return store


@contextmanager
def driver_of(connection):
    """Yield a plain driver on the server that `open_store(**connection)` reaches."""
    if "home" in connection:
        address = Server(connection["home"]).use().address
        connection = {"uri": address.uri, "auth": address.auth}
    options = {"auth": connection["auth"], "notifications_min_severity": "OFF"}
    with neo4j.GraphDatabase.driver(connection["uri"], **options) as driver:
        yield driver


def wipe(connection):
    """Delete every node, constraint and index, as before annograph's first use."""
    with driver_of(connection) as driver, driver.session() as session:
        session.run("MATCH (n) DETACH DELETE n").consume()
        for kind in ("CONSTRAINT", "INDEX"):
            for name in session.run(f"SHOW {kind} YIELD name, type WHERE type <> 'LOOKUP'").value():
                session.run(f"DROP {kind} `{name}`").consume()


def empty(connection):
    """Reset a database to its state just after annograph's first use."""
    with driver_of(connection) as driver, driver.session() as session:
        session.run("MATCH (n) DETACH DELETE n").consume()
        indexes = session.run("SHOW INDEXES YIELD name, labelsOrTypes").values()
    if any(
        on and (on[0].startswith("Ag") or not name.startswith("annograph_")) for name, on in indexes
    ):
        wipe(connection)
    open_store(**connection).close()


def variables(connection):
    """Return the environment variables that point the command line at a connection's graph."""
    if "home" in connection:
        return {"ANNOGRAPH_HOME": str(connection["home"])}
    username, password = connection["auth"]
    return {
        "ANNOGRAPH_NEO4J_URI": connection["uri"],
        "ANNOGRAPH_NEO4J_USERNAME": username,
        "ANNOGRAPH_NEO4J_PASSWORD": password,
    }


@contextmanager
def run_users_server(folder, settings=None):
    """Run a Neo4j as a lab would, with Neo4j's defaults but for loopback and no usage reports."""
    home, port, password = Home(folder), free_port(), secrets.token_hex(16)
    settings = {
        "server.memory.pagecache.size": "1g",
        # The newer language, which is the default of new installations.
        **({"db.query.default_language": "CYPHER_25"} if RELEASE else {}),
        **(settings or {}),
        "server.default_listen_address": "127.0.0.1",
        "server.bolt.listen_address": f"127.0.0.1:{port}",
        "server.bolt.advertised_address": f"127.0.0.1:{port}",
        "server.http.enabled": "false",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "db.tx_log.preallocate": "false",
        "internal.dbms.dump_diagnostics": "false",
    }
    home.neo4j.mkdir(parents=True)
    (home.neo4j / "neo4j.conf").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
    set_password(home, password)
    jar_list = Path(__file__).parent / "store" / f"neo4j-{RELEASE}.tsv" if RELEASE else JAR_LIST
    entry_point = "Neo4jCommunity" if RELEASE else "CommunityEntryPoint"
    options = [f"--home-dir={home.neo4j}", f"--config-dir={home.neo4j}", "--console-mode"]
    jars = install_jars(jar_list)
    flags = ["-Xms256m", "-Xmx6g", *QUICK_START, *archive_flags(jars)]
    with home.console.open("wb") as console:
        arguments = [*flags, f"org.neo4j.server.{entry_point}", *options]
        process = java.launch(home.server_arguments, jars, arguments, console)
    try:
        while " Started." not in home.read_console():
            assert process.poll() is None, home.read_console()
            time.sleep(0.05)
        yield {"uri": f"bolt://127.0.0.1:{port}", "auth": ("neo4j", password)}
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def server_home(tmp_path_factory):
    """The home of a private server that the whole session shares."""
    folder = tmp_path_factory.mktemp("home")
    Server(folder).create()
    yield folder
    Server(folder).stop()


@pytest.fixture
def home(server_home):
    """The shared private home, with an empty graph."""
    empty({"home": server_home})
    return server_home


@pytest.fixture(scope="session")
def connect_to_users_server(tmp_path_factory):
    """A function that returns the `uri` and `auth` of a named server, starting it at first use."""
    started = {}
    with ExitStack() as servers:

        def connect(name):
            if name not in started:
                started[name] = servers.enter_context(
                    run_users_server(tmp_path_factory.mktemp(name))
                )
            return started[name]

        yield connect


@pytest.fixture
def second_server(connect_to_users_server):
    """`uri` and `auth` of a wiped server other than `connection`'s, which allows LOAD CSV."""
    connection = connect_to_users_server("second")
    wipe(connection)
    return connection


@pytest.fixture
def connection(request, connect_to_users_server):
    """Keywords for `open_store` or `annograph.connect` that lead to an empty graph."""
    if not RELEASE:
        return {"home": request.getfixturevalue("home")}
    keywords = connect_to_users_server("first")
    empty(keywords)
    return keywords


@pytest.fixture
def environment(connection):
    """The environment variables that lead the command line to the graph of `connection`."""
    return variables(connection)


@pytest.fixture
def store(connection):
    """The open store of `connection`."""
    with closing(open_store(**connection)) as opened:
        yield opened
