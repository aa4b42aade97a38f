"""Writes a frozen store with the bare driver, so that no change to annograph can alter it."""

import base64
import json
import math
from datetime import datetime
from pathlib import Path

from tests.servers import driver_of, wipe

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


def write_store(connection, number):
    frozen = json.loads(Path(__file__).with_name(f"format_{number}.json").read_text())
    nodes = [[label, _decoded(properties)] for label, properties in frozen["nodes"]]
    wipe(connection)
    with driver_of(connection) as driver:
        for statement in frozen["schema"]:
            driver.execute_query(statement)
        driver.execute_query(
            """UNWIND $nodes AS row CREATE (node:$(row[0])) SET node = row[1]
            WITH collect(node) AS nodes UNWIND $links AS row
            WITH row, nodes[row[0]] AS start, nodes[row[2]] AS end
            CREATE (start)-[link:$(row[1])]->(end) SET link = row[3]""",
            nodes=nodes,
            links=frozen["links"],
        )
