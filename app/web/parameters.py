"""Reading and declaring the parameters of routes and tools."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Annotated, Any

from pydantic import Field

from annograph.core.errors import InputError
from annograph.queries.catalog import NamedQuery

# Programs send a taxon or an Entrez id as a number.
Text = Annotated[str, Field(coerce_numbers_to_str=True)]


def metadata(pairs: Sequence[str]) -> dict[str, list[str]]:
    """Read KEY=VALUE texts. Several values of one key mean any of them."""
    found = defaultdict(list)
    for pair in filter(None, pairs):
        key, _, value = pair.partition("=")
        if not (key and value):
            raise InputError(
                f"metadata needs both a key and a value, as in tissue=lung, and not {pair!r}."
            )
        found[key].append(value)
    return dict(found)


def query_parameter(query: NamedQuery, name: str) -> inspect.Parameter:
    """Declare a library query's parameter, with the type of its default."""
    default = query.defaults.get(name, inspect.Parameter.empty)
    kinds: dict[type, Any] = {list: Sequence[str], type(None): Text | None, type: Text}
    kind = kinds.get(type(default), type(default))
    annotation = Annotated[kind, Field(description=query.descriptions[name])]  # type: ignore[valid-type]
    keyword = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, keyword, default=default, annotation=annotation)


def with_parameters[T](
    function: Callable[..., T], parameters: Sequence[inspect.Parameter]
) -> Callable[..., T]:
    """Give a function that takes any keywords the signature from which a framework describes it."""
    declared = [own.replace(kind=own.KEYWORD_ONLY) for own in parameters]
    function.__signature__ = inspect.Signature(declared)  # type: ignore[attr-defined]
    function.__annotations__ = {own.name: own.annotation for own in declared}
    return function
