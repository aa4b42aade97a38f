"""Assigning node ids to genes, so that a gene keeps its `id` while its sources change."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from annograph.core.genes import Gene


def keep_ids(
    genes: Sequence[Gene],
    former: Iterable[tuple[int, str]],
    *,
    own: Mapping[str, str],
    measured: Collection[str],
    taken: Collection[str],
    taxon: str,
) -> list[str]:
    """Return an id for each gene: that of the node which held its records, or else a new one.

    `former` pairs a gene's position with the node of one of its records. `own` gives the symbol of
    each of this organism's nodes, including retired ones. Nodes in `measured` are preferred, since
    experiments refer to them. `taken` holds the ids of all organisms.
    """
    prefix = f"{taxon}:"
    prefixed = {node.removeprefix(prefix): node for node in own if node.startswith(prefix)}
    claims = Counter(claim for claim in former if claim[1] in own)
    claims.update((n, xref) for n, gene in enumerate(genes) for xref in gene.xrefs if xref in own)
    if prefixed:
        claims.update(
            (n, prefixed[x]) for n, g in enumerate(genes) for x in g.xrefs if x in prefixed
        )

    def strength(claim: tuple[int, str]) -> tuple[bool, int, bool, bool, str]:
        gene, node = claim
        is_symbol = node == genes[gene].symbol
        return node in measured, claims[claim], node in genes[gene].xrefs, is_symbol, node

    of_gene, of_node = (Counter(claim[side] for claim in claims) for side in (0, 1))
    ids = {number: node for number, node in claims if of_gene[number] == of_node[node] == 1}
    used = set(ids.values())
    contested = [claim for claim in claims if claim[0] not in ids]
    for number, node in sorted(contested, key=strength, reverse=True):
        if number not in ids and node not in used:
            ids[number] = node
            used.add(node)
    # A new release may give a gene another accession.
    free = {own[node]: node for node in sorted(own.keys() - used)}
    for number, gene in enumerate(genes):
        if number not in ids:
            node = free.pop(gene.symbol, gene.id)
            while node in used or (node in taken and own.get(node) != gene.symbol):
                node = f"{taxon}:{node}"
            ids[number] = node
            used.add(node)
    return [ids[number] for number in range(len(genes))]
