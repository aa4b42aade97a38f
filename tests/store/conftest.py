"""Fixtures for the store's tests."""

import os
import signal
import threading
from contextlib import closing, contextmanager

import pytest

from annograph.store.server.private import Server
from tests.servers import open_store


@pytest.fixture
def private(home):
    """The open store of the shared private server, which a test may stop or kill."""
    with closing(open_store(home)) as opened:
        yield opened


@pytest.fixture
def server(home):
    return Server(home)


@pytest.fixture
def ctrl_c():
    """A function that sends SIGINT. Its handler is set, since background jobs ignore it."""
    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: os.kill(os.getpid(), signal.SIGINT)
    signal.signal(signal.SIGINT, former)


@pytest.fixture
def open_write():
    """Hold a write open on another thread while a block runs, and then commit it."""

    @contextmanager
    def hold(store):
        begun, finish = threading.Event(), threading.Event()

        def work(writing):
            writing.run("CREATE (:Gene {id: 'slow'})")
            begun.set()
            finish.wait()

        thread = threading.Thread(target=store.write, args=[work])
        thread.start()
        try:
            assert begun.wait(120)
            yield finish
        finally:
            finish.set()
            thread.join()

    return hold
