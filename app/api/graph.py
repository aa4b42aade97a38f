"""The graph, with a method for each command."""

from typing import Self

from annograph.api.across import Compendium
from annograph.api.ask import Asking
from annograph.api.base import Location
from annograph.api.bigraphs import Bigraphs
from annograph.api.coexpression import Coexpression
from annograph.api.functions import peaks
from annograph.api.housekeeping import Housekeeping
from annograph.api.running import Running


class Graph(Running, Compendium, Coexpression, Bigraphs, Asking, Housekeeping):
    """Knowledge, experiments and results in one Neo4j database. `connect` makes one."""

    peaks = staticmethod(peaks)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


def connect(
    home: Location | None = None,
    *,
    uri: str | None = None,
    auth: tuple[str, str] | None = None,
    database: str | None = None,
) -> Graph:
    """Open the private store in `home`, or a server of your own at `uri`.

    Without either, `ANNOGRAPH_NEO4J_URI` or else `ANNOGRAPH_HOME` decides. A home without a store
    gets one from the first `load`, `fetch` or query with `write`; until then, reading is an error.

    Threads may share the graph, and worker processes may inherit it or be passed it.
    """
    graph = Graph(home, uri, auth, database)
    graph.open()
    return graph
