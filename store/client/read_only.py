"""What a user's query would do, and the check that it is read-only.

The driver's read mode stops changes to the graph, but not LOAD CSV, administration commands, or the
procedures and functions of plug-ins, which can read files and fetch URLs.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.store.client.transaction import LITERAL

_ESCAPE = re.compile(r"\\\\|\\u+([0-9a-fA-F]{4})")
_LITERAL = re.compile(LITERAL, re.DOTALL)
_SPACE = re.compile(r"[\s\u180e]+")
_CALL = re.compile(r"\b(?:CALL (\w+(?:\.\w+)+)|(\w+(?:\.\w+)+) ?\()", re.IGNORECASE)
_READ_ONLY_CALLS = re.compile(
    r"""(date|(local)?(date)?time|duration|point|vector|coll|string)\.[\w.]+
    | db\.(labels|relationshipTypes|propertyKeys|info|ping|schema\.\w+|index\.\w+\.query\w+)
    | dbms\.(components|info)""",
    re.IGNORECASE | re.VERBOSE,
)
_READ_ONLY_ADMIN = re.compile(r" ?(SHOW |CALL dbms\.)", re.IGNORECASE)
_SETS_ANY_KEY = frozenset(
    {"SetNodePropertiesFromMap", "SetPropertiesFromMap", "SetDynamicProperty", "ProcedureCall"}
)
_KNOWLEDGE_KEYS = (
    *("id", "name", "symbol", "xrefs", "aliases", "otherSymbols", "taxon", "slot", "retired"),
    *("root", "obsolete", "source", "kind", "collection", "ontology", "codes", "weight", "label"),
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


def check_read_only(cypher: str, plan: Plan) -> None:
    """Raise InputError if the query could do anything but read the graph."""
    # The text is read too, because a plan does not list the steps of a subquery in an expression.
    code = _normalise(cypher)
    if "LoadCSV" in plan.operators or "LOAD CSV" in code.upper():
        raise _read_only_error("reads a file or URL with LOAD CSV")
    if "TerminateTransactions" in plan.operators:
        raise _read_only_error("terminates other clients' transactions")
    if plan.kind != "r" and not (plan.kind == "s" and _READ_ONLY_ADMIN.match(code)):
        raise _read_only_error("changes the database")
    for procedure, function in _CALL.findall(code):
        if not _READ_ONLY_CALLS.fullmatch(name := procedure or function):
            raise _read_only_error(f"calls {name}, which may do more than read the graph")


def _read_only_error(action: str) -> InputError:
    return InputError(
        f"this query {action}. Queries are read-only, unless run with {parameter(write=True)}."
    )


def _normalise(cypher: str) -> str:
    """Decode Unicode escapes, blank out comments and strings, and collapse white space."""
    decoded = _ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else match[0], cypher)
    spaced = _SPACE.sub(" ", _LITERAL.sub(_mask_literal, decoded))
    return re.sub(r" ?\. ?", ".", spaced)


def _mask_literal(literal: re.Match[str]) -> str:
    if literal[0].startswith("`"):
        return " " + re.sub(r"[^\w.]", "_", literal[0][1:-1]) + " "
    return " " if literal[0].startswith("/") else " '' "
