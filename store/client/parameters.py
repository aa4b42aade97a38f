"""Parameters that the driver can send without first turning them into text.

The driver builds the `repr` of all parameters for its debug log, even if that is off. For lists of
numbers, that takes longer than sending and storing them.
"""

from collections.abc import Mapping
from typing import Any


class _List(list[Any]):
    def __repr__(self) -> str:
        return f"<{len(self)} items>"


class _Map(dict[str, Any]):
    def __repr__(self) -> str:
        return f"<{len(self)} keys>"


def unlogged(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Copy the parameters, with a short `repr` for each list and map."""
    short: dict[type, type] = {list: _List, dict: _Map}
    return {
        name: short[type(value)](value) if type(value) in short else value
        for name, value in parameters.items()
    }
