"""Sending a statement with large parameters.

The driver builds the `repr` of all parameters for its debug log, even if that is off, which takes
longer than sending them. It also keeps them until the transaction ends.
"""

from collections.abc import Mapping
from typing import Any

import neo4j


class _List(list[Any]):
    def __repr__(self) -> str:
        return f"<{len(self)} items>"


class _Map(dict[str, Any]):
    def __repr__(self) -> str:
        return f"<{len(self)} keys>"


def send(
    transaction: neo4j.Transaction, cypher: str, parameters: Mapping[str, Any]
) -> neo4j.Result:
    """Run a statement on copies of its lists and maps, which are emptied once they are sent."""
    kinds: dict[type, type] = {list: _List, dict: _Map}
    copies = {n: kinds[type(own)](own) for n, own in parameters.items() if type(own) in kinds}
    result = transaction.run(cypher, {**parameters, **copies})
    for copy in copies.values():
        copy.clear()
    return result
