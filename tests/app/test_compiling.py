"""A new store's first load compiles the kernels that the analyses will use."""

import os
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from annograph.api.compiling import compiles_kernels
from tests import toy

SCRIPT = """
import gc
from numba.core.dispatcher import Dispatcher
import annograph as ag
from annograph.analysis.warm_up import compile_kernels

def signatures():
    kernels = [kernel for kernel in gc.get_objects() if issubclass(type(kernel), Dispatcher)]
    return {(kernel.__name__, types) for kernel in kernels for types in kernel.signatures}

compile_kernels()
compiled = signatures()
with ag.connect() as graph:
    for analyse in (graph.giga, graph.iga, graph.ksd, graph.activity):
        assert len(analyse())
assert compiled and signatures() == compiled, signatures() - compiled
"""


def test_the_default_analyses_need_no_further_kernel(annotated, environment):
    annotated.add(toy.scores(), name="e")
    command = [sys.executable, "-P", "-c", SCRIPT]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()


def test_a_process_runs_beside_each_load_until_one_has_succeeded(tmp_path):
    store = SimpleNamespace(exists=True, cache_folder=tmp_path / "cache")
    before, started = set(psutil.Process().children()), []

    @compiles_kernels
    def load(_store, number):
        started.extend(set(psutil.Process().children()) - before)
        return int(number)

    with pytest.raises(ValueError, match="bad"):
        load(store, "bad")
    assert [load(store, "1"), load(store, "2")] == [1, 2]
    assert [process.is_running() for process in started] == [False, False]
