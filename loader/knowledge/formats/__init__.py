"""What each format's module provides."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions

Content = TypeVar("Content")


class Format(NamedTuple, Generic[Content]):
    """A reader of an `InputFile` that a program wrote, or of a `Table` that a user made."""

    name: str
    """As `--format` takes it."""
    description: str
    """Completes "Read the file as ..."."""
    read: Callable[[Content, LoadOptions], Knowledge]
    recognise: Callable[[Content], bool]
    """Whether the content shows this format beyond doubt."""
