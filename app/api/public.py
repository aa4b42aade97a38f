"""The decorator of the public functions and methods."""

import functools
import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields

from annograph.core.errors import AnnographError
from annograph.core.option_base import Options
from annograph.core.results import Column


def public[**P, R](
    *options: type[Options], columns: Sequence[Column] = ()
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Complete a function's docstring, and keep annograph's frames out of its errors' tracebacks.

    In the docstring, ``{options}`` becomes the description of each parameter that one of the
    `options` classes declares, and ``{columns}`` the description of each of the `columns`.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> R:
            try:
                return function(*args, **kwargs)
            except AnnographError as error:
                raise error.with_traceback(None) from None

        text = inspect.cleandoc(function.__doc__ or "")
        described = "\n".join(_parameters(function, options, text))
        listed = "\n".join(f"- ``{column.name}``: {column.description}" for column in columns)
        listed = textwrap.indent(listed, "    ").lstrip()
        call.__doc__ = text.replace("{options}", described).replace("{columns}", listed)
        return call

    return decorate


def _parameters(
    function: Callable[..., object], options: Sequence[type[Options]], docstring: str
) -> Iterable[str]:
    declared = {field.name: field for group in options for field in fields(group)}
    for name, parameter in inspect.signature(function).parameters.items():
        if name in declared and not re.search(rf"^\**{name}$", docstring, re.MULTILINE):
            text = declared[name].metadata["description"]
            variadic = parameter.kind is parameter.VAR_POSITIONAL
            if declared[name].type == tuple[str, ...] and not variadic:
                text += " Give one value or a list."
            yield "*" * variadic + name
            yield textwrap.fill(text, 88, initial_indent="    ", subsequent_indent="    ")
