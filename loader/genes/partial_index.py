"""An index of only those genes that a few identifiers could match, which is quicker to build."""

from collections.abc import Callable, Collection, Sequence

from annograph.core.genes import Gene
from annograph.loader.genes.index import NameIndex, names_looked_up

_NAMELESS = Gene("", "")
_LARGEST_SHARE = 0.05


def index_for(
    identifiers: Collection[str],
    genes: Sequence[Gene],
    whole_index: Callable[[], NameIndex] | None = None,
) -> NameIndex:
    """Return an index that matches these identifiers as the index of all `genes` would.

    For many identifiers it is that index, which `whole_index` may supply.
    """
    if len(identifiers) > _LARGEST_SHARE * len(genes):
        return whole_index() if whole_index else NameIndex(genes)
    unrelated, fold = names_looked_up(identifiers).isdisjoint, str.casefold
    return NameIndex(
        [
            _NAMELESS
            if unrelated(map(fold, (g.id, g.symbol, *g.xrefs, *g.aliases, *g.other_symbols)))
            else g
            for g in genes
        ]
    )
