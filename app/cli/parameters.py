"""The command line's parameters, made from the classes that declare the options."""

import functools
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import MISSING, Field, fields
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from typer import Argument, BadParameter, Context, Option

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.option_base import Options
from annograph.core.settings import home_folder, named_folder

Out = Annotated[
    Path | None, Option(help="Write the result to a tsv, csv, json, parquet or xlsx file.")
]


class Without:
    """Marks the fields that a command does not offer: `Annotated[SomeOptions, Without("a")]`."""

    def __init__(self, *names: str) -> None:
        self.names = names


def parse_folder(text: str) -> Path:
    """Refuse an empty name, as from an unset variable, which Typer takes as the current folder."""
    try:
        return named_folder(text, "it")
    except InputError as error:
        raise BadParameter(str(error)) from None


Home = Annotated[
    Path | None,
    Option(
        help="The folder of the private store. [default: $ANNOGRAPH_HOME]",
        metavar="DIR",
        parser=parse_folder,
    ),
]


def use_home(context: Context, home: Path | None) -> None:
    """Make `home` the command's store, unless another one was named before the command."""
    if home and context.obj and home_folder(home) != home_folder(context.obj):
        raise InputError(f"{context.obj} and {home} name two different stores. Give one.")
    context.obj = home or context.obj


def parse_pairs(name: str, items: Iterable[str] | None) -> dict[str, str]:
    """Read the values of a K=V option."""
    found = {}
    for item in items or ():
        key, equals, value = item.partition("=")
        if not key or not equals or key in found:
            problem = f"gives {key} twice" if key in found else f"cannot be {item!r}"
            option = parameter(name)
            raise InputError(f"{option} {problem}. Write each key once, as {option} KEY=VALUE.")
        found[key] = value
    return found


def expand_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give Typer a parameter for each field of the command's `Options` parameters.

    The command itself is called with the checked `Options` objects. One that has a `context` works
    on a store, and also gets --home.
    """
    groups: dict[str, tuple[type[Options], list[Field[Any]]]] = {}
    expanded: list[inspect.Parameter] = []
    for own in inspect.signature(command).parameters.values():
        annotated = get_origin(own.annotation) is Annotated
        kind, *marks = get_args(own.annotation) if annotated else [own.annotation]
        if isinstance(kind, type) and issubclass(kind, Options):
            hidden = {name for mark in marks for name in mark.names}
            groups[own.name] = kind, [field for field in fields(kind) if field.name not in hidden]
            expanded += map(_typer_parameter, groups[own.name][1])
        else:
            expanded.append(own.replace(kind=own.KEYWORD_ONLY))
    if any(own.name == "context" for own in expanded):
        keyword = inspect.Parameter.KEYWORD_ONLY
        expanded.append(inspect.Parameter("home", keyword, default=None, annotation=Home))

    @functools.wraps(command)
    def call(**given: Any) -> None:
        if "context" in given:
            use_home(given["context"], given.pop("home"))
        objects = {
            name: kind(**{field.name: _value(field, given.pop(field.name)) for field in offered})
            for name, (kind, offered) in groups.items()
        }
        command(**given, **objects)

    call.__signature__ = inspect.Signature(expanded)  # type: ignore[attr-defined]
    call.__annotations__ = {own.name: own.annotation for own in expanded}
    return call


def _typer_parameter(field: Field[Any]) -> inspect.Parameter:
    kind: Any = field.type
    about, metavar = field.metadata["description"], field.metadata["metavar"]
    default = inspect.Parameter.empty if field.default is MISSING else field.default
    repeated = kind == tuple[str, ...] or metavar == "K=V"
    if repeated:
        kind, default = list[str] | None, None if default == () else default
    elif isinstance(kind, str):
        # Where Python takes a file or an object, the command line takes the file's path.
        kind = str | None
    if field.name == "selectors":
        declared = Argument(metavar="SELECTOR", help=about)
    else:
        flag = "--" + field.name.replace("_", "-")
        declared = Option(flag, help=about + " May be repeated." * repeated, metavar=metavar)
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=default,
        annotation=Annotated[kind, declared],
    )


def _value(field: Field[Any], given: Any) -> Any:
    if field.metadata["metavar"] != "K=V":
        return given
    if field.name == "meta":
        return parse_pairs(field.name, given)
    # In a selection, several values of one key mean any of them.
    values = defaultdict(list)
    for item in given or ():
        ((key, value),) = parse_pairs(field.name, [item]).items()
        values[key].append(value)
    return dict(values)
