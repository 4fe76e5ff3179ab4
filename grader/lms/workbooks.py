"""Reads the cells of an .xlsx file as text, and writes grades into it."""

import io
import warnings
import zipfile
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from pathlib import Path

import openpyxl

from grader.errors import InputError

_MAX_UNPACKED = 256 * 2**20
_MAX_CELLS = 5_000_000


def worksheets(path: Path, content: bytes) -> list[list[list[str]]]:
    """The rows of each worksheet."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(item.file_size for item in archive.infolist()) > _MAX_UNPACKED:
                raise InputError(f"{path} is past the limit of {_MAX_UNPACKED >> 20} MB unpacked.")
        return list(_read(path, content))
    except InputError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file
        raise InputError(f"{path} is no whole workbook. Save it as .xlsx, or as CSV.") from None


def _read(path: Path, content: bytes) -> Iterator[list[list[str]]]:
    with warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    room = _MAX_CELLS
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs state them wrongly
        rows = []
        for cells in sheet.iter_rows(values_only=True):
            if (room := room - max(len(cells), 1)) < 0:
                raise InputError(f"{path} is past the limit of {_MAX_CELLS:,} cells.")
            rows.append(list(map(_as_text, cells)))
        yield rows


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15G}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "minutes")
    return "" if value is None else str(value)


def filled(
    content: bytes, position: int, column: int, values: Mapping[int, str], dropped: Collection[int]
) -> bytes:
    """With new values in one column of one worksheet, by row, and without the `dropped` columns."""
    with warnings.catch_warnings(action="ignore"):
        workbook = openpyxl.load_workbook(io.BytesIO(content))
    sheet = workbook.worksheets[position]
    for line, value in values.items():
        sheet.cell(line, column + 1).value = (
            value if value.isalpha() else float(value.replace(",", "."))
        )
    for index in sorted(dropped, reverse=True):
        sheet.delete_cols(index + 1)
    workbook.save(stream := io.BytesIO())
    return stream.getvalue()
