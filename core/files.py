"""Files that are written whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from annograph.core.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file, which replaces `path` atomically if the block succeeds."""
    target = Path(os.path.realpath(path.expanduser()))
    draft = target.with_name(f".annograph-{secrets.token_hex(6)}{path.suffix}")
    try:
        if target.exists() and not (target.is_file() or target.is_dir()):
            # The rename would put a plain file in the place of a device such as /dev/null.
            raise OSError("it is a device or a pipe")
        draft.touch()
        with suppress(FileNotFoundError):
            # A file that its owner keeps private stays private.
            draft.chmod(target.stat().st_mode & 0o777)
        yield draft
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror or error}. Choose another path."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
