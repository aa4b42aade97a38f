"""What a name could mean, and the page on which the user chooses."""

from collections.abc import Container
from typing import Any

from fastapi import Request, Response

from annograph.api.graph import Graph
from annograph.core.tables import records
from annograph.web.rendering import render

MOST_HITS = 100

type Hit = dict[str, Any]
"""A row of `Graph.search`."""


def exact_hits(graph: Graph, name: str, kinds: Container[str]) -> list[Hit]:
    hits = records(graph.search(name, top=MOST_HITS))
    return [hit for hit in hits if hit["exact"] and hit["kind"] in kinds]


def choice_among(request: Request, text: str, hits: list[Hit]) -> Response:
    return render(request, "search.html", text=text, hits=hits, most=MOST_HITS)
