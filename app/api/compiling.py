"""Compiling the kernels in a second process, while a store's first load waits for Neo4j."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import wraps
from typing import TYPE_CHECKING, Concatenate

if TYPE_CHECKING:
    from annograph.store.client.store import Store


def compiles_kernels[**P, T](
    load: Callable[Concatenate[Store, P], T],
) -> Callable[Concatenate[Store, P], T]:
    """Let a function that loads knowledge compile the kernels while it first runs on a store.

    It never waits for them: what is left at its end is compiled when it is first used.
    """

    @wraps(load)
    def call(store: Store, /, *arguments: P.args, **options: P.kwargs) -> T:
        marker = store.cache_folder / "loaded"
        with ExitStack() as stack:
            with suppress(OSError):
                if not marker.exists():
                    stack.callback(stack.enter_context(_start()).kill)
            result = load(store, *arguments, **options)
        if store.exists:
            with suppress(OSError):
                marker.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                marker.touch()
        return result

    return call


def _start() -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", __name__]
    return subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)


if __name__ == "__main__":
    from annograph.analysis.warm_up import compile_kernels

    # After GiGA's kernels, it takes only the time that the load leaves.
    compile_kernels(lambda: sys.platform == "win32" or os.nice(19))
