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


@pytest.mark.parametrize("exists", [False, True])
def test_only_a_new_store_starts_a_process_and_it_ends_with_a_failed_load(exists):
    before, started = set(psutil.Process().children()), []

    @compiles_kernels
    def load(_store):
        started.extend(set(psutil.Process().children()) - before)
        raise ValueError("bad file")

    with pytest.raises(ValueError, match="bad file"):
        load(SimpleNamespace(exists=exists))
    assert [process.is_running() for process in started] == ([] if exists else [False])
