"""The library of named queries. Each file's first comment says what it takes.

// One line on what it answers.
// Any further help.
//   $gene      A parameter that must be given.
//   $hops = 1  One with a default, in JSON, which also fixes its type. null is text.
// :param {gene: "CIT1", hops: 1}
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from numbers import Integral, Real
from typing import Any

from annograph.core.errors import InputError, unknown_name
from annograph.queries.files import cypher
from annograph.store.labels import LITERAL

_PARAMETER = re.compile(r"^//   \$(\w+)(?: = (\S+))? ", re.MULTILINE)
_EXAMPLE = re.compile(r"^// :param (.*)\n", re.MULTILINE)
_USE = re.compile(rf"{LITERAL}|\$(?P<name>\w+)", re.DOTALL)
_MOST_HOPS = 20


@dataclass(frozen=True)
class NamedQuery:
    name: str
    text: str
    summary: str
    parameters: tuple[str, ...]
    defaults: dict[str, Any]
    example: dict[str, Any]
    """A value for each parameter that has no default."""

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
        """A value for every parameter: the user's, as the parameter's type, or the default."""
        for name in values:
            if name not in self.parameters:
                raise unknown_name(f"parameter of {self.name}", name, self.parameters)
        arguments = self.defaults | {
            name: _typed(name, value, self.defaults.get(name))
            for name, value in values.items()
            if value is not None
        }
        if missing := [name for name in self.parameters if name not in arguments]:
            options = " ".join(f"--param {name}={self.example[name]}" for name in missing)
            raise InputError(f"{self.name} needs {' and '.join(missing)}. For example: {options}")
        return arguments

    def written_out(self, arguments: Mapping[str, Any]) -> str:
        """The text with values in the place of its parameters."""

        def literal(use: re.Match[str]) -> str:
            return json.dumps(arguments[use["name"]]) if use["name"] else use[0]

        return _USE.sub(literal, _EXAMPLE.sub("", self.text))


@cache
def library() -> dict[str, NamedQuery]:
    folder = files("annograph.queries") / "library"
    names = sorted(f.name.removesuffix(".cypher") for f in folder.iterdir() if ".cypher" in f.name)
    return {name: _read(name) for name in names}


def named_query(text: str) -> NamedQuery | None:
    """The library's query of this name, or None for Cypher, which is never a single word."""
    name = text.strip()
    if not re.fullmatch(r"[\w.-]+", name):
        return None
    if name not in library():
        raise unknown_name("query", name, library())
    return library()[name]


def _read(name: str) -> NamedQuery:
    text = cypher(f"library/{name}")
    parameters = dict(_PARAMETER.findall(text))
    defaults = {key: json.loads(default) for key, default in parameters.items() if default}
    example = json.loads(re.sub(r"(\w+): ", r'"\1": ', _EXAMPLE.findall(text)[0]))
    return NamedQuery(
        name=name,
        text=text,
        summary=text.partition("\n")[0].removeprefix("// "),
        parameters=tuple(parameters),
        defaults=defaults,
        example={key: value for key, value in example.items() if key not in defaults},
    )


def _typed(name: str, value: Any, default: Any) -> Any:
    if isinstance(default, bool):
        if str(value).lower() in ("true", "false"):
            return str(value).lower() == "true"
        wanted = "true or false"
    elif isinstance(default, list):
        return [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
    elif isinstance(default, int):
        most = _MOST_HOPS if name == "hops" else 10**9
        if isinstance(value, Integral) and 0 <= int(value) <= most:
            return int(value)
        wanted = f"a whole number from 0 to {most:,}"
    elif isinstance(default, float):
        if isinstance(value, Real) and 0 <= float(value) <= 1:
            return float(value)
        wanted = "a number from 0 to 1"
    elif isinstance(value, str | Real):
        return str(value)
    else:
        wanted = "one name"
    raise InputError(f"{name} cannot be {value!r}. Give {wanted}.")
