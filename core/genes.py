"""A gene with all its names."""

from typing import NamedTuple


class Gene(NamedTuple):
    id: str
    symbol: str
    name: str = ""
    xrefs: tuple[str, ...] = ()
    """Every true identifier that a source gives it, sorted."""
    aliases: tuple[str, ...] = ()
