"""The Cypher files.

A query that looks nodes up by their database ids has no condition that an index could answer. Right
after a load the planner's statistics still say that the graph is empty, and it would read that
index once for each id. A test checks the plans.
"""

from functools import cache
from importlib.resources import files


@cache
def cypher(name: str) -> str:
    """The text of a query, such as `reads/ancestors`."""
    return files("annograph.queries").joinpath(f"{name}.cypher").read_text(encoding="utf-8")
