"""How much one transaction can write, judged from the server's memory limits."""

import re

import neo4j
from neo4j.exceptions import ClientError

# Neo4j counts half of this against its limit; the commit needs the rest.
_BYTES_PER_RELATIONSHIP = 2000
_LIMITS = """
SHOW SETTINGS 'dbms.memory.transaction.total.max', 'db.memory.transaction.total.max',
  'db.memory.transaction.max'
YIELD value
"""
_SIZE = re.compile(r"([\d.]+)([KMGT]?)i?B")
_UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}


def relationship_capacity(session: neo4j.Session) -> int | None:
    """None where the server sets no limit or, like Aura, does not show its settings."""
    try:
        sizes = [_SIZE.fullmatch(str(value)) for value in session.run(_LIMITS).value()]
    except ClientError:
        return None
    limits = [float(size[1]) * _UNITS[size[2]] for size in sizes if size]
    least = min(filter(None, limits), default=None)
    return int(least / _BYTES_PER_RELATIONSHIP) if least else None
