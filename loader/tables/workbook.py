"""Reading the worksheets of xlsx, xls and ods files as grids of text."""

import io
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time
from itertools import islice
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from annograph.core.errors import InputError
from annograph.loader.tables.grid import Cells, Grid, as_rows, build_grid, check_table_size
from annograph.loader.tables.input_file import InputFile, check_byte_limit

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BATCH_CELLS = 500_000


def is_workbook(file: InputFile) -> bool:
    """Return whether a file starts with the signature of an xlsx, ods or xls file."""
    return file.head_bytes.startswith((_ZIP, _XLS))


def cell_as_text(cell: object) -> str:
    """Convert a typed cell to text: 7157.0 becomes "7157", and a date "2024-03-01"."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e15 else str(cell)
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell)
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return cell.isoformat() if isinstance(cell, date) else str(cell)


class Workbook:
    """A workbook whose sheets are read on demand."""

    def __init__(self, file: InputFile) -> None:
        self._name = file.name
        data = file.read()
        with self._reading():
            if data.startswith(_ZIP):
                with ZipFile(io.BytesIO(data)) as archive:
                    check_byte_limit(file.name, sum(part.file_size for part in archive.infolist()))
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def grid(self, sheet: str) -> Grid:
        """Return the cells of one sheet, from its first row."""
        return build_grid(self._batches(sheet), self._name)

    def _batches(self, name: str) -> Iterator[Cells]:
        with self._reading():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.end is None:
                return
            check_table_size(self._name, sheet.end[0] + 1, sheet.width)
            rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
            while batch := list(islice(rows, _BATCH_CELLS // sheet.width)):
                yield as_rows([[cell_as_text(cell) for cell in row] for row in batch])

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (CalamineError, BadZipFile) as error:
            raise InputError(
                f"{self._name} cannot be read as a workbook ({error}). Unpack it if it is a zip "
                "archive; otherwise save the table's own cells again, without a password."
            ) from None
