"""The library of named queries. Each file's first comment declares its parameters.

// One line on what it answers.
// Any further help.
//   $gene      A parameter that must be given.
//   $hops = 1  One with a default, in JSON, which also fixes its type.
//   $run = null  Optional text.
//   $c = 0.2   A number, whose help may end with its range. From 0 to 1.
// :param {gene: "CIT1", hops: 1, c: 0.2}

The last line is an example to paste into Neo4j Browser, and may be left out. Without a range, a
whole number is a count, and a number with a decimal point may have any value.
"""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import takewhile
from numbers import Integral, Real
from typing import Any

from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import parameter
from annograph.queries.cypher import cypher
from annograph.store.client.transaction import LITERAL

_PARAMETER = re.compile(r"^//   \$(\w+)(?: = (\S+))?(?: +(.*))?$", re.MULTILINE)
_HELP = re.compile(r"// (?! |:param)")
_RANGE = re.compile(r"^//   \$(\w+) .* From (-?[\d.]+) to (-?[\d.]+)\.$", re.MULTILINE)
_EXAMPLE = re.compile(r"^// :param (.*)\n", re.MULTILINE)
_PARAMETER_USE = re.compile(rf"{LITERAL}|\$(?P<name>\w+)", re.DOTALL)
_COUNT_RANGE = (0, 10**9)


@dataclass(frozen=True)
class NamedQuery:
    """A query of the library, with the parameters that its first comment declares."""

    name: str
    text: str
    summary: str
    help: str
    """The summary, and any further lines before the parameters."""
    parameters: tuple[str, ...]
    descriptions: dict[str, str]
    defaults: dict[str, Any]
    ranges: dict[str, tuple[float, float]]
    example: dict[str, Any]
    """Example values for the parameters that have no default."""

    def takes_text(self, parameter: str) -> bool:
        return self.defaults.get(parameter) is None

    @property
    def signature(self) -> list[str]:
        """Each parameter, with its default if it has one."""
        return [
            f"{name}={json.dumps(self.defaults[name])}" if name in self.defaults else name
            for name in self.parameters
        ]

    def arguments(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Validate and convert the user's values, and fill in the defaults."""
        # The organism decides which gene a name means, also where the Cypher does not use it.
        accepted = {*self.parameters, *(["taxon"] if "gene" in self.parameters else [])}
        for name in values:
            if name not in accepted:
                raise unknown_name(f"parameter of {self.name}", name, self.parameters)
        arguments = self.defaults | {
            name: _convert(name, value, self.defaults.get(name), self.ranges.get(name))
            for name, value in values.items()
            if value is not None
        }
        if missing := [name for name in self.parameters if name not in arguments]:
            options = parameter(param={name: self.example.get(name, "VALUE") for name in missing})
            raise InputError(f"{self.name} needs {' and '.join(missing)}. For example: {options}")
        return arguments

    def with_values(self, arguments: Mapping[str, Any]) -> str:
        """Return the text with each parameter replaced by its value as a literal."""

        def literal(use: re.Match[str]) -> str:
            return json.dumps(arguments[use["name"]]) if use["name"] else use[0]

        return _PARAMETER_USE.sub(literal, _EXAMPLE.sub("", self.text))


@cache
def library() -> dict[str, NamedQuery]:
    """Return the queries in `library/` by name."""
    folder = files("annograph.queries") / "library"
    names = sorted(
        f.name.removesuffix(".cypher") for f in folder.iterdir() if f.name.endswith(".cypher")
    )
    return {name: read_query(name, cypher(f"library/{name}")) for name in names}


def named_query(text: str) -> NamedQuery | None:
    """Return the library's query of this name, or None if the text is Cypher.

    Cypher is never a single word, so an unknown single word raises InputError.
    """
    name = text.strip()
    if not re.fullmatch(r"[\w.-]+", name):
        return None
    if name not in library():
        raise unknown_name("query", name, library())
    return library()[name]


def read_query(name: str, text: str) -> NamedQuery:
    """Parse the summary, parameters and example in a query's first comment."""
    declared = _PARAMETER.findall(text)
    parameters = {key: default for key, default, _ in declared}
    defaults = {key: json.loads(default) for key, default in parameters.items() if default}
    line = _EXAMPLE.search(text)
    example = json.loads(re.sub(r"(\w+): ", r'"\1": ', line[1])) if line else {}
    return NamedQuery(
        name=name,
        text=text,
        summary=text.partition("\n")[0].removeprefix("// "),
        help=" ".join(own[3:] for own in takewhile(_HELP.match, text.splitlines())),
        parameters=tuple(parameters),
        descriptions={key: description for key, _, description in declared},
        defaults=defaults,
        ranges={key: (float(low), float(high)) for key, low, high in _RANGE.findall(text)},
        example={key: value for key, value in example.items() if key not in defaults},
    )


def _convert(name: str, value: Any, default: Any, limits: tuple[float, float] | None) -> Any:
    """Convert a value to the type of the parameter's default, and check its range."""
    if isinstance(default, bool):
        if str(value).lower() in ("true", "false"):
            return str(value).lower() == "true"
        wanted = "true or false"
    elif isinstance(default, list):
        return [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
    elif isinstance(default, int):
        low, high = limits or _COUNT_RANGE
        if isinstance(value, Integral) and low <= int(value) <= high:
            return int(value)
        wanted = f"a whole number from {low:,.0f} to {high:,.0f}"
    elif isinstance(default, float):
        low, high = limits or (-math.inf, math.inf)
        if isinstance(value, Real) and math.isfinite(value) and low <= float(value) <= high:
            return float(value)
        wanted = f"a number from {low:g} to {high:g}" if limits else "a number"
    elif isinstance(value, str | Real):
        return str(value)
    else:
        wanted = "one name"
    raise InputError(f"{name} cannot be {value!r}. Give {wanted}.")
