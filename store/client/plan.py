"""What a user's query would do, as its plan shows."""

import re
from collections.abc import Collection
from dataclasses import dataclass

_SETS_ANY_KEY = frozenset(
    {"SetNodePropertiesFromMap", "SetPropertiesFromMap", "SetDynamicProperty", "ProcedureCall"}
)
_KNOWLEDGE_KEYS = (
    *("id", "name", "symbol", "xrefs", "aliases", "otherSymbols", "taxon", "slot", "retired"),
    *("root", "obsolete", "source", "kind", "collection", "ontology", "codes", "weight", "label"),
    *("namespace", "altIds", "formula"),
)
_RESTRUCTURES = re.compile("Delete|Merge|Foreach|Labels|Remove")
# Any relationship counts, as does a label that is computed.
_KNOWLEDGE_PATTERN = re.compile(r"Gene|Term|Substrate|Source|\]-|\$\w*\(")


@dataclass(frozen=True)
class Plan:
    """A query's plan from EXPLAIN. `kind` is r (read), w (write), rw, or s (schema or system)."""

    kind: str | None
    steps: frozenset[tuple[str, str]]
    """The name and the details of each operator."""

    @property
    def operators(self) -> frozenset[str]:
        """The names of its operators."""
        return frozenset(name for name, _ in self.steps)

    def may_set(self, keys: Collection[str]) -> bool:
        """Return whether the query might set or remove a node property with one of these keys."""
        return any(
            name in _SETS_ANY_KEY
            # Within these two, a computed key cannot be told from a literal one.
            or (name.endswith(("Merge", "Foreach")) and "SET " in details)
            or (name.startswith("Set") and any(key in details for key in keys))
            for name, details in self.steps
        )

    @property
    def may_change_knowledge(self) -> bool:
        """Whether the query might change genes, terms, sets or their links. In doubt it might."""
        return self.may_set(_KNOWLEDGE_KEYS) or any(
            _RESTRUCTURES.search(name) or (name == "Create" and _KNOWLEDGE_PATTERN.search(details))
            for name, details in self.steps
        )

    @property
    def needs_auto_commit(self) -> bool:
        """Whether Neo4j refuses to run the query in the transaction that holds the write lock.

        This is true of schema and system commands, and of `CALL ... IN TRANSACTIONS`.
        """
        return self.kind == "s" or any(name.startswith("Transaction") for name in self.operators)
