"""The keys under which copies of the genes and their evidence are cached.

They rest on random stamps in the store node and not on its revision, because a restored backup
counts through the same revisions again with other content.
"""

from typing import NamedTuple

from annograph.queries.cypher import cypher
from annograph.store.client.transaction import Transaction


class Stamps(NamedTuple):
    knowledge: str
    """Changes with every write that may alter genes, their names, terms or evidence."""
    slots: str
    """Changes with `knowledge`, and also when a gene gets its slot."""
    contents: str
    """Changes with every write that moves the revision."""


def read_stamps(tx: Transaction) -> Stamps:
    """Read the stamps. A write that changes knowledge must cache nothing under them."""
    row = tx.row(cypher("reads/knowledge_state"))
    knowledge = repr(row["knowledge"])
    return Stamps(knowledge, f"{row['slots']} {knowledge}", repr(row["contents"]))
