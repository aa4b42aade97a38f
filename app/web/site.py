"""What all routes of a running site share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from annograph.api.graph import Graph
from annograph.core.options import ServeOptions
from annograph.web.jobs import Jobs
from annograph.web.uploads import Uploads


@dataclass(frozen=True)
class Site:
    graph: Graph
    """It is read-only."""
    options: ServeOptions
    open_for_writing: Callable[[], Graph]
    jobs: Jobs = field(default_factory=Jobs)
    uploads: Uploads = field(default_factory=Uploads)

    def computed[T](self, key: object, title: str, work: Callable[[], T], state: str = "") -> T:
        """Give the result of `work`, which is kept while the graph and `state` stay the same.

        Raise `PendingError` while it is still running.
        """
        return self.jobs.start(key, title, self.graph.revision() + state, work).result()

    def require_cypher(self) -> None:
        if not self.options.cypher:
            raise HTTPException(403, "this site runs Cypher only if it is started with --cypher.")

    def require_write(self) -> None:
        if not self.options.write:
            raise HTTPException(403, "this site stores nothing, unless it is started with --write.")


async def _site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


CurrentSite = Annotated[Site, Depends(_site_of)]
