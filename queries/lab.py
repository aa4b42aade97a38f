"""The lab's own nodes, and the relationships from genes to them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from annograph.core.errors import InputError, unknown_name
from annograph.queries.cypher import cypher, delete_retired
from annograph.store.client.transaction import Transaction

Pair = tuple[str, str]
"""A gene's id, and the element id of one of the lab's nodes."""


class Field(NamedTuple):
    """The label and property in which the lab keeps gene names.

    Both are the user's input, so they are passed to Cypher only as parameters.
    """

    label: str
    property: str


def read_values(tx: Transaction, field: Field) -> dict[str, set[str]]:
    """Return the element ids of the nodes by value, as text. Each item of a list is a value."""
    nodes = defaultdict(set)
    for node, values in tx.row(cypher("reads/lab_values"), **field._asdict())["values"]:
        for value in filter(None, values):
            nodes[value].add(node)
    if not nodes:
        raise _no_values(tx, field)
    return dict(sorted(nodes.items()))


def read_lab_links(tx: Transaction, field: Field, taxon: str) -> dict[Pair, str]:
    """Return the element ids of the LINKED_TO relationships made from this field, by their ends."""
    links = tx.row(cypher("reads/lab_links"), taxon=taxon, **field._asdict())["links"]
    return {(gene, node): link for gene, node, link in links}


def change_links(tx: Transaction, field: Field, new: Iterable[Pair], stale: list[str]) -> None:
    """Create the `new` LINKED_TO relationships, and delete the `stale` ones."""
    tx.run(cypher("writes/link_genes"), pairs=sorted(new), **field._asdict())
    if stale:
        tx.run(cypher("writes/unlink_genes"), links=stale)
        delete_retired(tx)


def _no_values(tx: Transaction, field: Field) -> InputError:
    known = {row["label"]: row["properties"] for row in tx.rows(cypher("reads/lab_properties"))}
    if field.label not in known:
        return unknown_name("label of the lab's", field.label, known)
    if field.property not in known[field.label]:
        return unknown_name(f"property of {field.label}", field.property, known[field.label])
    return InputError(f"{field.property} is empty on every {field.label}. Choose another.")
