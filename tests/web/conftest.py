"""A small lab, and sites that serve it."""

import os
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import pandas as pd
import pytest
from fastapi.testclient import TestClient

import annograph as ag
from annograph.core.options import ServeOptions
from annograph.web.access import Token
from annograph.web.application import application
from annograph.web.site import Site
from tests import toy
from tests.servers import empty

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def lab(server_home, tmp_path_factory):
    """The home of a new graph. In `screen`, the first three contrasts raise one process."""
    empty({"home": server_home})
    folder = tmp_path_factory.mktemp("lab")
    (folder / "toy.obo").write_text(toy.obo())
    (folder / "toy.gaf").write_text(toy.gaf())
    targets = {"source": "TOY50", "target": toy.PLANTED, "weight": 1}
    pd.DataFrame(targets).to_csv(folder / "regulons.csv", index=False)
    screen = pd.DataFrame({f"c{n}": toy.scores(n, n // 3) for n in range(6)})
    meta = pd.DataFrame({"contrast": screen.columns, "tissue": ["liver"] * 3 + ["brain"] * 3})
    with ag.connect(server_home) as graph:
        graph.load(folder / "toy.obo", folder / "toy.gaf")
        graph.load(folder / "regulons.csv")
        graph.add(screen, name="screen", contrast_meta=meta)
        graph.add(toy.scores(9, 7).rename(MARKUP).to_frame(), name="a&b #1", meta={"note": MARKUP})
        graph.giga("screen/c0")
    return server_home


@pytest.fixture(scope="module")
def serve(lab):
    """Give a client of a site in this process, with the token in its headers."""
    sites = []

    def start(**options):
        site = Site(
            ag.connect(lab, read_only=True), ServeOptions(**options), partial(ag.connect, lab)
        )
        if not (token := Token(lab)).read():
            token.renew()
        headers = {"Authorization": f"Bearer {token.read()}"}
        client = TestClient(application(site, token), "http://localhost:8642", headers=headers)
        client.site = site
        sites.append(site)
        return client

    yield start
    for site in sites:
        site.jobs.cancel_all()
        site.uploads.delete_all()
        site.graph.close()


class Running(NamedTuple):
    address: str
    """The one that the command printed."""
    process: subprocess.Popen

    @property
    def root(self):
        return self.address.partition("/?")[0]


@contextmanager
def running_site(home, *options, **variables):
    """Run `annograph serve` on a free port."""
    command = [sys.executable, "-m", "annograph", "--home", home, "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | variables, **pipes) as process:
        try:
            yield Running(process.stdout.readline().strip(), process)
        finally:
            process.terminate()
            assert "Traceback" not in (said := process.stderr.read()), said


@pytest.fixture(scope="session")
def run_site():
    return running_site
