"""The readers of knowledge files. Each module defines a `Format`, and `registry` lists them."""

from collections.abc import Callable
from typing import NamedTuple

from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions


class Format[Content](NamedTuple):
    """A reader of an `InputFile` that a program wrote, or of a `Table` that a user made."""

    name: str
    """The value of the `format` parameter that selects it."""
    description: str
    """Completes "Read the file as ..."."""
    read: Callable[[Content, LoadOptions], Knowledge]
    recognise: Callable[[Content], bool]
    """Returns whether the content is certainly in this format."""
    refused_by_add: bool = False
    """For a file format: whether `add` tests every file for it before reading. Set it if such a
    file could be misread as an experiment, and `recognise` never accepts a real one."""
    header_words: tuple[str, ...] = ()
    """For a table format: the column names that mark a table's first row as its header."""
    filter_by_score: bool = False
    """For a table format: whether rows below `min_score` are removed before `read` is called."""
    may_have_p_values: bool = False
    """For a table format: whether it is tested before a table of results is refused."""
