"""Matching the names of regulators to genes. A regulator never becomes a gene of its own."""

from collections.abc import Mapping, Sequence

from annograph.core.genes import Gene
from annograph.loader.genes.index import NameIndex
from annograph.loader.genes.partial_index import index_for

_COMPLEXES = {"AP1", "NFKB"}
"""CollecTRI's complexes. Each name is also an alias of some of its subunits."""


def match_regulators(
    regulons: Mapping[str, Sequence[str]], genes: Sequence[Gene]
) -> dict[str, dict[str, int]]:
    """For each source, return the position in `genes` of each regulator that names one gene."""
    if not regulons:
        return {}
    index = index_for({name for names in regulons.values() for name in names}, genes)
    return {
        source: {name: index.match(name).gene for name in names if _is_gene(name, index)}
        for source, names in regulons.items()
    }


def _is_gene(name: str, index: NameIndex) -> bool:
    match = index.match(name)
    # AP1 is the symbol of a gene in Arabidopsis.
    is_complex = name.upper().replace("-", "") in _COMPLEXES and match.matched_by != "symbol"
    return match.gene >= 0 and not is_complex
