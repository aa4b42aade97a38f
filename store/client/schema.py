"""The store node, and the constraints and indexes that are created at first use.

The store node is the one `AnnographStore` node. It holds the format, the revision and the label
prefix, and writers lock it.
"""

import re
import time
from typing import Any

import neo4j
from neo4j.exceptions import Neo4jError

from annograph.core.errors import StoreError
from annograph.store.client.transaction import LAB_PREFIX, with_prefix

FORMAT = 2
_OLDEST_NEO4J = (5, 26)

_UNIQUE = [
    ("AnnographStore", "format"),
    ("Gene", "id"),
    ("Gene", "slot"),
    ("Term", "id"),
    ("Substrate", "id"),
    ("Source", "name"),
    ("Experiment", "name"),
    ("Run", "id"),
]
_INDEXED = [("Gene", "symbol"), ("Gene", "taxon"), ("GeneSet", "id"), ("Contrast", "name")]

_READ = "MATCH (store:AnnographStore) RETURN properties(store) AS store"
_RELEASE = """
CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0]
"""
_CREATE = """
OPTIONAL MATCH (gene:Gene)
WITH coalesce(max(gene.slot) + 1, 0) AS nextSlot
MERGE (store:AnnographStore {format: $format})
ON CREATE SET store.revision = 0, store.nextSlot = nextSlot, store.labelPrefix = $prefix,
  store.knowledgeStamp = randomUUID()
RETURN properties(store) AS store
"""


def read_store_node(runner: neo4j.Session | neo4j.Transaction) -> dict[str, Any] | None:
    """Return the store node's properties, or None before first use."""
    nodes: list[dict[str, Any]] = runner.run(_READ).value()
    for node in nodes:
        check_format(node.get("format"))
    return nodes[0] if nodes else None


def check_format(found: object) -> None:
    """Raise StoreError if the format is not one that this version can read or migrate."""
    if found not in range(1, FORMAT + 1):
        raise StoreError(
            f"this store has format {found}, from a newer annograph; this one reads formats "
            f"up to {FORMAT}. Nothing was changed. Install the newer annograph to open it."
        )


def ensure_store_node(session: neo4j.Session, server_name: str) -> dict[str, Any]:
    """Return the store node's properties, creating the schema and the node at first use.

    The node is created last, so if it exists, the schema does too. Concurrent clients can conflict
    while they create the constraints, so schema and transaction errors are retried.
    """
    for pause in (0.1, 0.2, 0.5, 1, 2, 4):
        try:
            return _read_or_create(session, server_name)
        except Neo4jError as error:
            if not any(word in (error.code or "") for word in ("Schema", "Transaction")):
                raise
            time.sleep(pause)
    return _read_or_create(session, server_name)


def check_release(version: str, server_name: str) -> None:
    """Raise StoreError if Neo4j is too old for the Cypher that annograph uses."""
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_NEO4J:
        raise StoreError(
            f"{server_name} is release {version}, and annograph needs 5.26 or later. "
            "Upgrade it, or unset ANNOGRAPH_NEO4J_URI to use a private server."
        )


def _read_or_create(session: neo4j.Session, server_name: str) -> dict[str, Any]:
    node = read_store_node(session)
    if node and node["format"] < FORMAT:
        # Neo4j cannot change the schema in the transaction that migrates the data.
        _create_schema(session, node["labelPrefix"])
    return node or _create(session, server_name)


def _create_schema(session: neo4j.Session, prefix: str) -> None:
    with session.begin_transaction() as transaction:
        for statement in _statements():
            transaction.run(with_prefix(statement, prefix)).consume()


def _create(session: neo4j.Session, server_name: str) -> dict[str, Any]:
    check_release(session.run(_RELEASE).value()[0], server_name)
    prefix = _choose_prefix(session)
    _create_schema(session, prefix)
    created = session.run(with_prefix(_CREATE, prefix), format=FORMAT, prefix=prefix)
    return dict(created.single(strict=True)["store"])


def _statements() -> list[str]:
    constraint = "CREATE CONSTRAINT {0} IF NOT EXISTS FOR (n:{1}) REQUIRE n.{2} IS UNIQUE"
    index = "CREATE INDEX {0} IF NOT EXISTS FOR (n:{1}) ON (n.{2})"
    return [
        template.format(f"annograph_{label.lower()}_{key}", label, key)
        for template, keys in ((constraint, _UNIQUE), (index, _INDEXED))
        for label, key in keys
    ]


def _choose_prefix(session: neo4j.Session) -> str:
    """Return `LAB_PREFIX` if the database already holds others' nodes or schema, or else ""."""
    # Check for nodes first: if a concurrent annograph created them, its schema is visible below.
    has_nodes = bool(session.run("MATCH (n) RETURN 1 LIMIT 1").value())
    labels = {
        row["name"]: row["labelsOrTypes"]
        for kind in ("INDEXES", "CONSTRAINTS")
        for row in session.run(f"SHOW {kind} YIELD name, type, labelsOrTypes")
        if row["type"] != "LOOKUP"
    }
    if ours := labels.get("annograph_gene_id"):
        return str(ours[0]).removesuffix("Gene")
    has_schema = any(not name.startswith("annograph_") for name in labels)
    return LAB_PREFIX if has_nodes or has_schema else ""
