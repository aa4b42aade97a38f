"""Errors for files that are given to `add` but are not experiments."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from annograph.core.errors import InputError
from annograph.core.monitor import command
from annograph.loader.knowledge.registry import FILE_FORMATS
from annograph.loader.tables.input_file import InputFile

_DOCUMENT = re.compile(r'\s*(<[!?]?[a-zA-Z]+[\s>]|\[?\s*\{\s*"|%PDF)')


@contextmanager
def checking_file_kind(file: InputFile) -> Iterator[None]:
    """Raise InputError for a text file that is not an experiment, around a block that reads it.

    Only the knowledge formats marked `refused_by_add` are tested before the block. The others are
    tested if it fails, and only add a hint to its error, so they cannot reject a valid table.
    """
    for form in FILE_FORMATS.values():
        if form.refused_by_add and form.recognise(file):
            raise not_an_experiment(file.name, form.description)
    try:
        if _DOCUMENT.match(file.head):
            raise InputError(
                f"{file.name} is a web page or another document, not a table. "
                "Download the table itself, or save it as CSV."
            )
        yield
    except InputError as error:
        for form in FILE_FORMATS.values():
            if not form.refused_by_add and form.recognise(file):
                raise InputError(
                    f"{error} To read {file.name} as {form.description} instead, use "
                    f"{command('load', 'FILE')}."
                ) from None
        raise


def not_an_experiment(name: str, content: str) -> InputError:
    """Make the error for a file of knowledge, which belongs to `load`."""
    return InputError(
        f"{name} holds {content}, not an experiment. Use {command('load', 'FILE')} for it."
    )
