"""A database that is unavailable, or has no leader, is tried again and then named as the cause.

One Community server cannot hold an election, so the driver is made to raise a cluster's errors.
"""

from contextlib import closing

import neo4j
import pytest
from neo4j.exceptions import ClientError, TransientError

from annograph.core.errors import StoreError
from annograph.store.client import failures
from tests.servers import open_store
from tests.store.steps import add_gene, genes


class UnavailableError(TransientError):
    code = "Neo.TransientError.General.DatabaseUnavailable"
    message = "Database 'lab' is unavailable."


class NotALeaderError(ClientError):
    code = "Neo.ClientError.Cluster.NotALeader"
    message = "No write operations are allowed directly on this database."


@pytest.fixture
def fail(monkeypatch):
    """A function that makes the next statements raise an error."""
    errors = []
    for runner in (neo4j.Session, neo4j.Transaction):

        def run(*arguments, original=runner.run, **keywords):
            if errors:
                raise errors.pop()
            return original(*arguments, **keywords)

        monkeypatch.setattr(runner, "run", run)
    monkeypatch.setattr(failures, "_PAUSES", (0, 0))
    return lambda error, times: errors.extend(error() for _ in range(times))


@pytest.mark.parametrize(
    ("error", "cause"),
    [(UnavailableError, "'lab' is unavailable"), (NotALeaderError, "not its cluster's leader")],
)
def test_a_failure_is_tried_again_and_then_explained(second_server, fail, error, cause):
    with closing(open_store(**second_server)) as store:
        for use in [
            lambda: open_store(**second_server).close(),
            lambda: add_gene(store, "a"),
            lambda: genes(store),
            lambda: store.query("RETURN 1", {}),
            lambda: store.query("CREATE (:Gene {id: 'b'})", {}, write=True),
        ]:
            fail(error, 3)
            with pytest.raises(StoreError, match=cause) as failure:
                use()
            assert "disk" not in str(failure.value)
            fail(error, 2)
            use()
        assert genes(store) == ["a", "b"]
