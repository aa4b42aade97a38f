"""Throwaway Neo4j servers. Tests use no server but these."""

import pytest

from annograph.store.connection import open_store
from annograph.store.server import Server


def empty(**connection):
    """Leave the graph as it is after first use."""
    store = open_store(**connection)
    try:
        store.query("MATCH (n) WHERE NOT n:AnnographStore DETACH DELETE n", {}, write=True)
        store.query("MATCH (s:AnnographStore) SET s.nextSlot = 0", {}, write=True)
    finally:
        store.close()


@pytest.fixture(scope="session")
def server_home(tmp_path_factory):
    """The home of a private server that the whole session shares."""
    folder = tmp_path_factory.mktemp("home")
    yield folder
    Server(folder).stop()


@pytest.fixture
def home(server_home):
    """The shared private home, with an empty graph."""
    empty(home=server_home)
    return server_home


@pytest.fixture
def connection(home):
    """Keywords for `open_store` or `annograph.connect` that lead to an empty graph."""
    return {"home": home}


@pytest.fixture
def environment(connection):
    """The environment variables that lead the command line to the graph of `connection`."""
    return {"ANNOGRAPH_HOME": str(connection["home"])}


@pytest.fixture
def store(connection):
    """The open store of `connection`."""
    opened = open_store(**connection)
    yield opened
    opened.close()
