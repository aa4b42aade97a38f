"""Dataclasses of options, which carry their own descriptions and check their values."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, Field, dataclass, field, fields
from functools import cache
from types import UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import parameter

if TYPE_CHECKING:
    from pydantic import TypeAdapter


Several = str | Iterable[str] | None
"""The value of an option that the command line takes more than once."""


def several(given: object) -> tuple[str, ...]:
    """Turn one value, a list or None into a tuple. A dict gives its items as KEY=VALUE."""
    if isinstance(given, Mapping):
        return tuple(f"{key}={value}" for key, value in given.items())
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(str(item) for item in items if item is not None)


def option(
    description: str, *, default: Any = MISSING, metavar: str | None = None, **limits: float
) -> Any:
    """Declare a field of an `Options` class. The `limits` are pydantic's: ge, gt, le and lt."""
    metadata = {"description": description, "metavar": metavar, "limits": limits}
    return field(default=default, metadata=metadata)


@dataclass_transform(kw_only_default=True, field_specifiers=(option,))
@dataclass(init=False, eq=False, repr=False)
class Options:
    """The base of dataclasses whose values are checked and converted when one is made.

    A field whose annotation is in quotes holds a file or an object. Only its class is checked.
    """

    def __init_subclass__(cls) -> None:
        # Generating methods for each subclass would take an eighth of `annograph --help`.
        dataclass(cls, kw_only=True, init=False, eq=False, repr=False)

    def __init__(self, **values: Any) -> None:
        declared = {field.name: field for field in fields(self)}
        for name in values.keys() - declared.keys():
            raise unknown_name("parameter", name, declared)
        for name, own in declared.items():
            setattr(self, name, self._checked(own, values.get(name, own.default)))

    def _checked(self, declared: Field[Any], value: Any) -> Any:
        from pydantic import ValidationError

        annotation: Any = declared.type
        if value is MISSING:
            raise InputError(f"give {parameter(declared.name)}.")
        if value is declared.default is None:
            return value
        if isinstance(annotation, str):
            _check_class(type(self), declared.name, value)
            return value
        try:
            checker = _checker(annotation, *declared.metadata["limits"].items())
            return checker.validate_python(
                several(value) if annotation == tuple[str, ...] else value
            )
        except ValidationError as error:
            raise InputError(
                f"{parameter(declared.name)} cannot be {value!r}. {error.errors()[0]['msg']}."
            ) from None


def _check_class(options: type[Options], name: str, value: object) -> None:
    import pandas as pd

    hint = get_type_hints(options, localns={"pd": pd})[name]
    members = get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint]
    classes = tuple(get_origin(member) or member for member in members)
    if not isinstance(value, classes):
        words = {os.PathLike: "a path", pd.DataFrame: "a DataFrame", Mapping: "a dict"}
        words[Iterable] = "a list"
        wanted = " or ".join(words[kind] for kind in classes if kind in words)
        raise InputError(f"{parameter(name)} cannot be a {type(value).__name__}. Give {wanted}.")


@cache
def _checker(annotation: Any, *limits: tuple[str, Any]) -> TypeAdapter[Any]:
    import pydantic

    config = pydantic.ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)
    return pydantic.TypeAdapter(
        Annotated[annotation, pydantic.Field(**dict(limits))], config=config
    )
