"""How each interface writes the parameters and commands that a message mentions."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Protocol


class Syntax(Protocol):
    def parameter(self, name: str) -> str:
        """Write a parameter's name."""

    def arguments(self, values: Mapping[str, object]) -> str:
        """Write parameters with their values."""

    def command(self, name: str, operands: Sequence[str], values: Mapping[str, object]) -> str:
        """Write a whole command."""


class PythonSyntax:
    """Keywords and methods, such as ``graph.giga(max_size=20)``."""

    def parameter(self, name: str) -> str:
        return f"`{name}`"

    def arguments(self, values: Mapping[str, object]) -> str:
        return ", ".join(f"{name}={value!r}" for name, value in values.items())

    def command(self, name: str, operands: Sequence[str], values: Mapping[str, object]) -> str:
        arguments = filter(None, [*map(repr, operands), self.arguments(values)])
        return f"graph.{name.removeprefix('list ')}({', '.join(arguments)})"


class ShellSyntax:
    """Options and commands, such as ``annograph giga --max-size 20``."""

    def parameter(self, name: str) -> str:
        # A password is never an option, since other users could see it in the list of processes.
        if name == "auth":
            return "--username and ANNOGRAPH_SOURCE_PASSWORD"
        return "--" + name.replace("_", "-")

    def arguments(self, values: Mapping[str, object]) -> str:
        words = []
        for name, value in values.items():
            option = self.parameter(name)
            if isinstance(value, Mapping):
                value = [f"{key}={item}" for key, item in value.items()]
            for item in value if isinstance(value, list | tuple) else [value]:
                words += [option] if item is True else [option, str(item)]
        return shlex.join(words)

    def command(self, name: str, operands: Sequence[str], values: Mapping[str, object]) -> str:
        words = ["annograph", name, shlex.join(operands), self.arguments(values)]
        return " ".join(filter(None, words))
