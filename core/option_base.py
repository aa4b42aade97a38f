"""Dataclasses of options, which carry their own descriptions and check their values."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, dataclass_transform

from annograph.core.errors import InputError
from annograph.core.monitor import parameter

if TYPE_CHECKING:
    from pydantic import TypeAdapter


Several: TypeAlias = str | Iterable[str] | None
"""The value of an option that the command line takes more than once."""


def several(given: Several) -> tuple[str, ...]:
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


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(option,))
@dataclass(frozen=True, eq=False, repr=False)
class Options:
    """The base of frozen dataclasses whose values are checked and converted when one is made.

    A field whose annotation is in quotes holds a file or an object, which its reader checks.
    """

    def __init_subclass__(cls) -> None:
        dataclass(cls, frozen=True, kw_only=True, eq=False, repr=False)

    def __post_init__(self) -> None:
        from pydantic import ValidationError

        for declared in fields(self):
            value = getattr(self, declared.name)
            annotation: Any = declared.type
            if isinstance(annotation, str) or value is declared.default is None:
                continue
            if annotation == tuple[str, ...]:
                value = several(value)
            try:
                checker = _checker(annotation, *declared.metadata["limits"].items())
                object.__setattr__(self, declared.name, checker.validate_python(value))
            except ValidationError as error:
                raise InputError(
                    f"{parameter(declared.name)} cannot be {value!r}. {error.errors()[0]['msg']}."
                ) from None


@cache
def _checker(annotation: Any, *limits: tuple[str, Any]) -> "TypeAdapter[Any]":
    from pydantic import ConfigDict, Field, TypeAdapter

    config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)
    return TypeAdapter(Annotated[annotation, Field(**dict(limits))], config=config)
