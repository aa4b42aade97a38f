"""Detecting by checksums what a write has changed, and marking the affected runs as outdated."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from annograph.core.errors import InputError
from annograph.core.monitor import warn
from annograph.queries.cypher import cypher
from annograph.queries.experiments import outdate_values
from annograph.queries.selection import RESERVED
from annograph.queries.sources import Source, read_sources
from annograph.store.client import checksums
from annograph.store.client.checksums import LinkGroup
from annograph.store.client.plan import Plan
from annograph.store.client.transaction import Transaction


def review_query(tx: Transaction, plan: Plan) -> None:
    """Outdate the runs that a user's write query has affected.

    The contrasts' vectors are checked only if the plan shows that it could have changed them.
    """
    if plan.may_set(checksums.CHECKED_PROPERTIES):
        review_values(tx)
    review_evidence(tx)


def review_values(tx: Transaction) -> list[str]:
    """Outdate the runs of contrasts that were edited in Cypher, and return those contrasts' names.

    Raise InputError if an edit has left a contrast with invalid vectors.
    """
    changed = checksums.changed_contrasts(tx)
    if unusable := [contrast["name"] for contrast in changed if contrast["measured"] is None]:
        raise InputError(
            f"the edit leaves {unusable[0]} without usable values. `values` must be a list of "
            "numbers, and `effects` and `padj` absent or as long. Use NaN for a gene that was not "
            "measured."
        )
    nodes = [contrast["node"] for contrast in changed]
    checksums.write_contrast_checksums(tx, changed)
    outdate_values(tx, nodes)
    tx.run(cypher("writes/mark_edited"), nodes=nodes)
    return [contrast["name"] for contrast in changed]


def review_evidence(tx: Transaction) -> list[str]:
    """Outdate the runs whose evidence has changed, and return the names of the changed sources."""
    return record_evidence(tx, checksums.compute_link_checksums(tx))


def record_evidence(
    tx: Transaction, new: Mapping[LinkGroup, int], former: Iterable[Source] = ()
) -> list[str]:
    """Store the evidence's checksums, and do as `review_evidence` where they have changed.

    `former` are the sources as they were before this write.
    """
    old = checksums.read_link_checksums(tx)
    groups = old.keys() | new.keys()
    changed = {group for group in groups if old.get(group) != new.get(group)}
    if not changed:
        return []
    checksums.write_link_checksums(tx, new)
    known = [*former, *read_sources(tx).values()]
    affected = []
    for row in tx.rows(cypher("reads/evidence_in_use")):
        # A name such as `regulators` stands for every source of that collection.
        names = [*row["names"], *(s.name for s in known if s.collection in row["names"])]
        if changed & _groups_used(groups, row["taxa"], names):
            affected.append([row["taxa"], row["names"]])
    query = cypher("writes/outdate_evidence")
    if affected and (outdated := tx.row(query, evidence=affected)["outdated"]):
        warn(
            f"The evidence of {outdated:,} of the current runs has changed. Analyse their "
            "contrasts again."
        )
    return sorted({group.source or "" for group in changed})


def _groups_used(
    groups: Collection[LinkGroup], taxa: Sequence[str], names: Sequence[str]
) -> set[LinkGroup]:
    """Return the groups that these evidence names select, and those of their ontologies.

    `taxa` are the organisms of the contrast and of the evidence. If they differ, the orthologs
    between them are used too.
    """
    filters = [link_filter for name in names for link_filter in RESERVED.get(name, ())]
    links = {
        group
        for group in groups
        if group.taxon in taxa
        and (
            group.source in names
            or any(s.kind == group.kind and group.prefix.startswith(s.prefix) for s in filters)
        )
    }
    prefixes = {group.prefix for group in links}
    links |= {g for g in groups if g.kind == "orthologs" and {g.taxon, g.prefix} == {*taxa}}
    return links | {g for g in groups if g.kind == "ontology" and g.prefix in prefixes}
