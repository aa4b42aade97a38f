"""The Cypher files of checksums and migrations."""

from functools import cache
from importlib.resources import files


@cache
def statement(name: str) -> str:
    """The text of a file in `cypher/`."""
    return (
        files("annograph.store.client")
        .joinpath(f"cypher/{name}.cypher")
        .read_text(encoding="utf-8")
    )
