"""Fixtures that every test may use."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from annograph.core.monitor import Monitor
from annograph.core.syntax import ShellSyntax
from tests.data import DataFolder

pytest_plugins = ["tests.browsers", "tests.mirror", "tests.servers"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Tests use only servers that they start.
for variable in [name for name in os.environ if name.startswith("ANNOGRAPH_NEO4J_")]:
    del os.environ[variable]


@pytest.fixture
def shell_syntax(monkeypatch):
    """Let messages write parameters as the command line's options."""
    monkeypatch.setattr(Monitor, "syntax", ShellSyntax())


@pytest.fixture(scope="session")
def need():
    """Skip a test that lacks a program or a resource."""

    def check(present, what):
        if not present:
            pytest.skip(f"needs {what}")

    return check


@pytest.fixture(scope="session")
def data():
    """The folder of full public data files."""
    folder = os.environ.get("ANNOGRAPH_DATA")
    return DataFolder(folder and Path(folder).resolve())


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a new file, and give its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
