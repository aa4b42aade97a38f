"""The wall time and peak memory of a command, or of a function in a process of its own."""

import itertools
import logging
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    """The most that the process and its Python children held, without the Neo4j server."""

    def __add__(self, other):
        """One after the other."""
        return Measurement(self.seconds + other.seconds, max(self.megabytes, other.megabytes))


def command(*arguments, repeats=1, **variables):
    """Run `annograph` with its output going to a file; the median of some runs."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile() as out:
            start = time.perf_counter()
            line = [sys.executable, "-m", "annograph", *map(str, arguments)]
            process = subprocess.Popen(
                line, stdout=out, stderr=subprocess.PIPE, text=True, env=os.environ | variables
            )
            with _peak_memory(process.pid) as peak:
                _, messages = process.communicate()
                seconds = time.perf_counter() - start
        if process.returncode:
            raise RuntimeError(f"{line} failed: {messages}")
        runs.append(Measurement(seconds, peak[0]))
    return Measurement(statistics.median(r.seconds for r in runs), max(r.megabytes for r in runs))


def call(prepare, *arguments, repeats=3, warm=True):
    """Time the function that `prepare(*arguments)` gives; the median of some calls.

    Preparing is not timed, nor is a first call if `warm`. `prepare` must be importable.
    """
    return _in_own_process(_time, prepare, arguments, repeats, warm)


def timed_parts(generate, *arguments):
    """Time all the functions that `generate(*arguments)` yields, without what is between them."""
    return _in_own_process(_total, generate, arguments)


def _total(generate, arguments):
    return sum(_time(lambda work: work, [work], 1, False) for work in generate(*arguments))


def _in_own_process(timer, *arguments):
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        pid = pool.submit(_own_pid).result()
        with _peak_memory(pid) as peak:
            seconds = pool.submit(timer, *arguments).result()
    return Measurement(seconds, peak[0])


def _own_pid():
    return psutil.Process().pid


def _time(prepare, arguments, repeats, warm):
    logging.getLogger("annograph").setLevel(logging.ERROR)
    work, times = prepare(*arguments), []
    for _ in range(warm + repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[warm:])


@contextmanager
def watch_memory(find_processes, interval):
    """Yield a list that holds the most megabytes that the found processes have had together."""
    peak, done = [0.0], threading.Event()

    def watch():
        while not done.wait(interval):
            with suppress(psutil.NoSuchProcess):
                peak[0] = max(peak[0], sum(p.memory_info().rss for p in find_processes()) / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()


def _peak_memory(pid):
    parent, turns = psutil.Process(pid), itertools.count(1)
    family = [parent]

    def find_family():
        # Looking for children is slow enough to disturb the timing.
        if next(turns) % 25 == 0:
            family[1:] = [c for c in parent.children(recursive=True) if c.name() != "java"]
        return family

    return watch_memory(find_family, 0.02)
