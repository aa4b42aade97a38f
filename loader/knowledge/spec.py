"""What each format's module provides."""

from collections.abc import Callable
from typing import NamedTuple

from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.files import InputFile


class Format(NamedTuple):
    name: str
    """As `--format` takes it."""
    description: str
    """Completes "Read the file as ..."."""
    read: Callable[[InputFile, LoadOptions], Knowledge]
    recognise: Callable[[InputFile], bool] = lambda _file: False
    """Whether the file's first lines show this format beyond doubt."""
