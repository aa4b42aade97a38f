"""Reads and writes frozen stores with the bare driver, so no change to annograph can alter them."""

import base64
import json
import math
from datetime import datetime
from pathlib import Path

from neo4j.time import DateTime

from tests.servers import driver_of, wipe

FOLDER = Path(__file__).parent
_DECODERS = {
    "bytes": base64.b64decode,
    "time": datetime.fromisoformat,
    "floats": lambda values: [math.nan if value is None else value for value in values],
}


def _decoded(properties):
    return {
        key: _DECODERS[min(value)](value[min(value)]) if isinstance(value, dict) else value
        for key, value in properties.items()
    }


def _encoded(properties):
    def encode(value):
        if isinstance(value, bytes):
            return {"bytes": base64.b64encode(value).decode()}
        if isinstance(value, DateTime):
            return {"time": value.to_native().isoformat()}
        if isinstance(value, list) and any(isinstance(item, float) for item in value):
            return {"floats": [None if math.isnan(item) else item for item in value]}
        return value

    return {key: encode(value) for key, value in sorted(properties.items()) if "Stamp" not in key}


def frozen_path(number):
    return FOLDER / f"format_{number}.json"


def write_store(connection, path, prefix=""):
    """Replace the graph by a frozen store, whose labels get the prefix."""
    frozen = json.loads(path.read_text())
    nodes = [
        [label, _decoded(properties) | {"labelPrefix": prefix}]
        if label == "AnnographStore"
        else [prefix + label, _decoded(properties)]
        for label, properties in frozen["nodes"]
    ]
    wipe(connection)
    with driver_of(connection) as driver:
        for statement in frozen["schema"]:
            own = "" if "`AnnographStore`" in statement else prefix
            driver.execute_query(statement.replace("(n:`", f"(n:`{own}"))
        driver.execute_query(
            """UNWIND $nodes AS row CREATE (node:$(row[0])) SET node = row[1]
            WITH collect(node) AS nodes UNWIND $links AS row
            WITH row, nodes[row[0]] AS start, nodes[row[2]] AS end
            CREATE (start)-[link:$(row[1])]->(end) SET link = row[3]""",
            nodes=nodes,
            links=[[*ends, _decoded(properties)] for *ends, properties in frozen["links"]],
        )


def save_store(connection, path):
    """Write the whole graph as JSON, with a line for each node and relationship."""
    with driver_of(connection) as driver:
        constraints, indexes, nodes, links = (
            driver.execute_query(query).records
            for query in (
                "SHOW CONSTRAINTS YIELD createStatement",
                """SHOW INDEXES YIELD createStatement, type, owningConstraint
                WHERE type <> 'LOOKUP' AND owningConstraint IS NULL""",
                "MATCH (n) RETURN elementId(n), labels(n)[0], properties(n)",
                "MATCH (a)-[r]->(b) RETURN elementId(a), type(r), elementId(b), properties(r)",
            )
        )
    position = {node[0]: number for number, node in enumerate(nodes)}
    parts = {
        "schema": [row[0] for row in constraints + indexes],
        "nodes": [[label, _encoded(properties)] for _, label, properties in nodes],
        "links": [[position[a], kind, position[b], _encoded(own)] for a, kind, b, own in links],
    }
    lines = {name: ",\n".join(map(json.dumps, rows)) for name, rows in parts.items()}
    path.write_text("{\n" + ",\n".join(f'"{k}": [\n{v}\n]' for k, v in lines.items()) + "\n}\n")
