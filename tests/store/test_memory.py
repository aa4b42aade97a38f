"""The private server keeps to every limit on memory, and its logs take little disk."""

import math
import os
import subprocess
import sys
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest

from annograph.core.errors import InputError
from annograph.store.server import memory
from annograph.store.server.private import Server
from tests.servers import QUICK_START
from tests.store.steps import add_gene, wait_for

GIGABYTE = 2**30


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Set up a machine of 64 GB, with this process's cgroups and the gigabytes in their files."""

    def set_up(cgroups="0::/\n", limits=None):
        (tmp_path / "cgroup").write_text(cgroups)
        for name, size in (limits or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{size * GIGABYTE}\n" if size else "max\n")

    monkeypatch.setattr(memory, "_OWN_CGROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=64 * GIGABYTE))
    monkeypatch.delenv(memory.VARIABLE, raising=False)
    return set_up


@pytest.mark.parametrize(
    ("cgroups", "limits", "gigabytes"),
    [
        ("0::/\n", {"memory.max": None}, 64),
        ("0::/\n", {"memory.max": 4}, 4),
        ("0::/job/step/task\n", {"job/memory.max": 6, "job/step/task/memory.max": None}, 6),
        ("0::/user\n", {"user/memory.max": 9, "user/memory.high": 7, "other/memory.max": 3}, 7),
        ("4:memory:/job/step\n0::/\n", {"memory/job/memory.limit_in_bytes": 5}, 5),
        ("4:cpu,memory:/docker/a:b\n", {"memory/memory.limit_in_bytes": 3}, 3),
        ("4:memory:/\n", {"memory/memory.limit_in_bytes": 2**33}, 64),
    ],
)
def test_the_tightest_cgroup_is_the_limit(machine, cgroups, limits, gigabytes):
    machine(cgroups, limits)
    assert memory.server_memory().limit.megabytes == gigabytes * 1024


@pytest.mark.parametrize("text", ["4G", "4096m", " 4.0 GB", "4GiB"])
def test_four_gigabytes_leave_two_for_python_and_the_system(machine, monkeypatch, text):
    monkeypatch.setenv(memory.VARIABLE, text)
    sizes = memory.server_memory()
    assert str(sizes.limit) == "4.0 GB (ANNOGRAPH_MEMORY)"
    assert 1500 < sizes.heap + sizes.page_cache < 1700


@pytest.mark.parametrize("text", ["4", "-1G", "much"])
def test_a_size_without_a_unit_is_refused(monkeypatch, tmp_path, text):
    monkeypatch.setenv(memory.VARIABLE, text)
    with pytest.raises(InputError, match="such as 4G"):
        Server(tmp_path).create()
    assert not Server(tmp_path).home.has_store


@pytest.mark.slow
def test_a_server_starts_under_ulimit_or_says_that_memory_is_short(server):
    def start(megabytes):
        script = f'ulimit -v {megabytes * 1024}; exec "$@"'
        line = [sys.executable, "-m", "annograph", "--home", server.home.folder, "server", "start"]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        return subprocess.run(
            ["sh", "-c", script, "sh", *line],
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )

    server.stop()
    refusal = start(700).stderr
    assert "did not get enough memory. It was sized for 0.7 GB (ulimit -v)" in refusal
    assert "disk" not in refusal
    try:
        assert "is running" in start(3000).stdout
    finally:
        server.stop()


def test_bytecode_is_verified(server):
    server.use()
    arguments = server.home.server_arguments.read_text()
    assert "Verif" not in arguments.replace(QUICK_START[-1], "", 1)


def test_transaction_logs_are_deleted_soon_after_the_writes(server, private):
    def log_megabytes():
        with suppress(FileNotFoundError):
            return sum(file.stat().st_size for file in logs.iterdir()) / 1e6
        return math.inf

    logs = server.home.data / "transactions" / "neo4j"
    create = "UNWIND range(1, 20) AS i CREATE (:Contrast {values: $values})"
    for _ in range(15):
        private.write(lambda writing: writing.run(create, values=[0.5] * 20_000))
    add_gene(private, "last")
    wait_for(lambda: log_megabytes() < 25, 60)
