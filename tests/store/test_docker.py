import json
import os
import shutil
import subprocess
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from tests.servers import open_store, run_users_server
from tests.store.steps import add_gene, genes

ROOT = Path(__file__).parents[2]


@pytest.fixture
def compose(need):
    """Run `docker-compose config` with no variables but the given ones."""
    need(shutil.which("docker-compose"), "docker-compose, version 2 or later")

    def config(**variables):
        file = ["--file", ROOT / "docker" / "compose.yaml", "--env-file", os.devnull]
        command = ["docker-compose", *file, "--profile", "command", "config", "--format", "json"]
        environment = {"PATH": os.environ["PATH"], **variables}
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return config


@pytest.fixture
def neo4j(compose):
    return json.loads(compose(ANNOGRAPH_NEO4J_PASSWORD="for a test").stdout)["services"]["neo4j"]


def test_there_is_no_default_password(compose):
    refusal = compose()
    assert refusal.returncode
    assert "choose a password" in refusal.stderr


def test_the_service_is_on_loopback_with_a_volume_and_a_health_check(neo4j):
    assert {port["host_ip"] for port in neo4j["ports"]} == {"127.0.0.1"}
    assert [(each["type"], each["target"]) for each in neo4j["volumes"]] == [("volume", "/data")]
    assert "cypher-shell" in neo4j["healthcheck"]["test"][1]


def test_the_site_is_a_service_on_loopback_that_sees_no_file_of_the_host(compose):
    given = {"ANNOGRAPH_NEO4J_PASSWORD": "for a test", "ANNOGRAPH_SITE_OPTIONS": "--write"}
    site = json.loads(compose(**given).stdout)["services"]["site"]
    assert site["command"] == ["serve", "--host", "0.0.0.0", "--write"]
    assert [(port["host_ip"], port["target"]) for port in site["ports"]] == [("127.0.0.1", 8642)]
    assert [volume["type"] for volume in site["volumes"]] == ["volume"]
    assert not site.get("profiles")
    assert site["environment"]["ANNOGRAPH_NEO4J_URI"] == "bolt://neo4j:7687"


def test_neo4j_runs_with_the_same_settings(neo4j, tmp_path):
    settings = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in neo4j["environment"].items()
        if name != "NEO4J_AUTH"
    }
    with (
        run_users_server(tmp_path, settings) as connection,
        closing(open_store(**connection)) as store,
    ):
        add_gene(store, "a")
        assert genes(store) == ["a"]
        known = store.query("SHOW SETTINGS", {}).set_index("name")["value"]
    assert {name for name in settings if not name.startswith("internal.")} <= set(known.index)
    assert known["dbms.security.allow_csv_import_from_file_urls"] == "false"


def test_the_image_is_given_every_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    folders = project["tool"]["setuptools"]["package-dir"].values()
    assert {f"!{folder}" for folder in folders} <= set((ROOT / ".dockerignore").read_text().split())
