"""What a user has stated about how a table is saved, which then is not detected."""

from dataclasses import dataclass

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions, DecimalMark
from annograph.core.text import series

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Dialect:
    """A field that is None is detected from the content."""

    sep: str | None = None
    header_row: int | None = None
    """The header's row in the file, from 1. 0 means that there is no header."""
    decimal: DecimalMark | None = None

    @classmethod
    def of(cls, options: AddOptions) -> Dialect:
        sep = options.sep and _SEPARATOR_NAMES.get(options.sep.lower(), options.sep)
        if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
            raise InputError(
                f"{parameter('sep')} cannot be {options.sep!r}. Give one character, tab or space."
            )
        return cls(sep, options.header_row, options.decimal)

    def refuse(self, kind: str, *, allow_header_row: bool = False) -> None:
        """Raise InputError if something was stated that this kind of input has no use for."""
        stated = [name for name, value in vars(self).items() if value is not None]
        if unused := [name for name in stated if not (allow_header_row and name == "header_row")]:
            options = series([parameter(name) for name in unused])
            raise InputError(f"this is {kind}, and not a plain text table. Leave out {options}.")


DETECTED = Dialect()
