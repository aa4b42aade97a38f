"""Looking up the names of genes, organisms, terms, gene sets and contrasts."""

from typing import NamedTuple

from annograph.queries.cypher import cypher
from annograph.store.client.transaction import Transaction


class NamedGene(NamedTuple):
    id: str
    symbol: str
    taxon: str
    retired: bool = False


def genes_named(tx: Transaction, name: str) -> list[NamedGene]:
    return [NamedGene(**row) for row in tx.rows(cypher("reads/genes_named"), name=name)]


def read_taxa(tx: Transaction) -> list[str]:
    return [row["taxon"] for row in tx.rows(cypher("reads/taxa"))]


def term_exists(tx: Transaction, term: str) -> bool:
    return bool(tx.row(cypher("reads/term_exists"), id=term)["found"])


def read_term_names(tx: Transaction) -> dict[str, str]:
    """Return a map from each term's name, id and secondary ids to its id."""
    terms = tx.row(cypher("reads/term_names"))["terms"]
    return {name: term for term, title, others in terms for name in (title, term, *others)}


def read_set_names(tx: Transaction) -> list[str]:
    """Return the ids and names of substrates and gene sets."""
    return list(tx.row(cypher("reads/set_names"))["names"])


def read_contrast_names(tx: Transaction, experiment: str) -> list[str] | None:
    """Return the names of an experiment's contrasts, or None if there is no such experiment."""
    rows = tx.rows(cypher("reads/contrast_names"), experiment=experiment)
    return rows[0]["names"] if rows else None
