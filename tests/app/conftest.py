"""Graphs for the tests of the API, and a way to run the command."""

import os
import subprocess
import sys

import pytest

import annograph as ag
from tests import toy


@pytest.fixture
def graph(connection):
    """An empty graph."""
    with ag.connect(**connection) as opened:
        yield opened


@pytest.fixture
def annotated(graph, write):
    """A graph with the toy ontology and annotations."""
    graph.load(write("toy.obo", toy.obo()), write("toy.gaf", toy.gaf()))
    return graph


@pytest.fixture
def command(environment, tmp_path):
    """Run `annograph` on the test's graph, and check its exit code."""

    def run(*arguments, code=0, **variables):
        done = subprocess.run(
            [sys.executable, "-m", "annograph", *map(str, arguments)],
            env=os.environ | environment | variables,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
