"""Calls in a long-lived process: each has its own messages, progress and cancellation."""

import gc
import logging
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import matplotlib as mpl
import pytest

import annograph as ag
from annograph.core.threads import DOWNLOAD_THREADS, cores
from tests import toy


class Recorder(ag.Monitor):
    def __init__(self, cancel_in=None):
        self.messages, self.done, self.cancel_in = [], {}, cancel_in

    def message(self, text, level):
        self.messages.append((level, text))

    @contextmanager
    def progress(self, description, total):
        amounts = []

        def advance(amount):
            amounts.append(amount)
            if description == self.cancel_in:
                self.cancel()

        yield advance
        self.done[description] = sum(amounts), total


@pytest.fixture
def measured(annotated):
    annotated.add(toy.contrasts(3), name="e")
    return annotated


def test_concurrent_calls_get_only_their_own_messages(measured, caplog):
    together = threading.Barrier(2)

    def analyse(max_evidence):
        with Recorder() as monitor:
            together.wait()
            measured.giga("e/c0", max_evidence=max_evidence)
            together.wait()
        return " ".join(text for level, text in monitor.messages if level == logging.WARNING)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(analyse, [15, 16])
    assert ("more than 15" in first, "more than 16" in first) == (True, False)
    assert ("more than 15" in second, "more than 16" in second) == (False, True)
    assert not caplog.messages


@pytest.mark.parametrize("method", ["giga", "iga", "ksd", "pagerank"])
def test_progress_adds_up_to_its_total(measured, method):
    with Recorder() as monitor:
        getattr(measured, method)()
    assert monitor.done == {f"Running {method}": (pytest.approx(3), 3)}


def test_a_cancelled_analysis_stores_nothing_and_stops_no_other_call(measured):
    with Recorder(cancel_in="Running giga"), pytest.raises(ag.CancelledError):
        measured.giga()
    assert measured.runs().empty
    assert len(measured.giga())


def test_a_cancelled_load_leaves_the_graph_as_it_was(annotated, write, monkeypatch):
    before, monitor = toy.picture(annotated), Recorder()
    store_write = annotated._store.write

    def cancel_after_the_first_statement(work, **options):
        def cancelled(tx):
            tx.run("CREATE (:HalfWritten)")
            monitor.cancel()
            return work(tx)

        return store_write(cancelled, **options)

    monkeypatch.setattr(annotated._store, "write", cancel_after_the_first_statement)
    with monitor, pytest.raises(ag.CancelledError):
        annotated.load(write("names.gene_info", toy.gene_info()))
    assert toy.picture(annotated) == before


def test_reading_and_exporting_do_not_wait_for_a_writer(measured, tmp_path):
    measured.giga()
    readers = [
        lambda: measured.evidence("go"),
        lambda: measured.similar("e/c0", opposite=True),
        lambda: measured.signature(of="e/c0"),
        lambda: measured.validate("e", top=10, repeats=2),
        lambda: measured.compare(),
        lambda: measured.gene("TOY1"),
        lambda: measured.query("neighborhood", gene="TOY1"),
        lambda: measured.findings().giga,
        lambda: measured.report("e/c0", out=tmp_path / "r.html").read_text(),
        lambda: measured.export(out=tmp_path / "m.gmt").read_text(),
    ]
    with ThreadPoolExecutor(1) as pool:
        results = measured._store.write(
            lambda _tx: [pool.submit(read).result(timeout=120) for read in readers]
        )
    assert all(len(result) for result in results)


def test_calls_change_nothing_in_the_process(graph, write, tmp_path):
    def state():
        root = logging.getLogger()
        return gc.isenabled(), gc.get_threshold(), root.level, dict(mpl.rcParams), warnings.filters

    class Watcher(Recorder):
        @contextmanager
        def progress(self, description, total):
            seen.append(state())
            yield lambda _amount: seen.append(state())
            seen.append(state())

    seen, before = [], state()
    with Watcher():
        graph.load(write("toy.obo", toy.obo()), write("toy.gaf", toy.gaf()))
        graph.run(toy.scores(), name="e", out=tmp_path / "r.html")
        graph.report(out=tmp_path / "r.html", figures=tmp_path / "figures")
    assert len(seen) > 10
    assert all(during == before for during in [*seen, state()])


def test_many_calls_share_one_bounded_pool(measured):
    with ThreadPoolExecutor(8) as pool:
        tables = list(pool.map(lambda seed: measured.giga(seed=seed), range(8)))
    assert all(len(table) for table in tables)
    ours = [thread for thread in threading.enumerate() if thread.name.startswith("annograph")]
    assert len(ours) <= max(cores(), DOWNLOAD_THREADS)
