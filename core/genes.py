"""A gene with all its names."""

from typing import NamedTuple


class Gene(NamedTuple):
    id: str
    symbol: str
    name: str = ""
    xrefs: tuple[str, ...] = ()
    """Every true identifier that a source gives it, sorted."""
    aliases: tuple[str, ...] = ()
    other_symbols: tuple[str, ...] = ()
    """Those of its aliases that some source gives as its current symbol."""

    @property
    def is_placeholder(self) -> bool:
        """Whether it is only a name in a gene set or a network, which no source defines."""
        return self.xrefs == (self.symbol,) and not self.aliases
