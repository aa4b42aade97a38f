"""The check that a user's query is read-only.

The driver's read mode stops changes to the graph, but not LOAD CSV, administration commands, or the
procedures and functions of plug-ins, which can read files and fetch URLs.
"""

import re

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.store.client.plan import Plan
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
