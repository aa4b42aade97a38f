"""The Cypher files."""

from functools import cache
from importlib.resources import files


@cache
def cypher(name: str) -> str:
    """The text of a query, such as `reads/ancestors`."""
    return files("annograph.queries").joinpath(f"{name}.cypher").read_text(encoding="utf-8")
