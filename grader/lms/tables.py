"""CSV files and workbooks, read so that single cells can be written back."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from grader.errors import InputError
from grader.text import words

MAX_BYTES = 64 * 2**20
_HEADER_WITHIN = 40


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int
    cells: list[str]
    span: tuple[int, int]
    """Where it stands in the text."""

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    path: Path
    text: str
    encoding: str
    separator: str
    header: TableRow
    rows: list[TableRow]
    """Those below the header that hold anything."""
    workbook: tuple[bytes, int] | None = None
    """Of an .xlsx file: its content, and the position of this worksheet."""

    def with_cells(
        self, column: int, values: Mapping[int, str], dropped: Collection[int] = ()
    ) -> bytes:
        """The file with new values in one column, by line, and without the `dropped` columns.

        Every other byte of a text file stays.
        """
        if self.workbook:
            from grader.lms.workbooks import filled

            return filled(*self.workbook, column, values, dropped)
        pieces, done = [], 0
        for row in [self.header, *self.rows]:
            fields, end = self._fields(row)
            if (value := values.get(row.line)) is not None:
                fields += [""] * (column + 1 - len(fields))
                is_quoted = fields[column].startswith('"') or self.separator in value
                fields[column] = f'"{value}"' if is_quoted else value
            kept = (field for index, field in enumerate(fields) if index not in dropped)
            pieces += [self.text[done : row.span[0]], self.separator.join(kept)]
            done = end
        return "".join([*pieces, self.text[done:]]).encode(self.encoding)

    def _fields(self, row: TableRow) -> tuple[list[str], int]:
        """The row's cells as they are written, and where the last one ends."""
        field = re.compile(rf' *"(?:[^"]|"")*"[^{self.separator}\r\n]*|[^{self.separator}\r\n]*')
        fields, end = [], row.span[0] - 1
        for _ in row.cells:
            match = field.match(self.text, end + 1, row.span[1])
            assert match is not None
            fields.append(match[0])
            end = match.end()
        return fields, end


def heading(title: str) -> str:
    return "".join(words(title)).casefold()


def read_table(path: Path, headings: Callable[[list[str]], int]) -> Table | None:
    """`headings` counts the cells of a row that it knows as headings. None if no row has any."""
    import ftfy

    csv.field_size_limit(MAX_BYTES)  # a worksheet may hold what students typed in
    if not path.is_file():
        raise InputError(f"{path} is no file. Check the path.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_BYTES >> 20} MB.")
    content = path.read_bytes()
    if content.startswith(b"PK\3\4"):
        return _read_workbook(path, content, headings)
    if content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise InputError(f"{path} is not a text file. Save it as CSV (UTF-8), or as .xlsx.")
    try:
        text, encoding = ftfy.guess_bytes(content)
    except UnicodeError:
        raise InputError(f"{path} is damaged, or cut off. Save it as CSV (UTF-8).") from None
    candidates = [
        (headings(row.cells), len(row.cells), -row.line, separator)
        for separator in (",", ";", "\t", "|")
        for row in _top(text, separator)
    ]
    known, _, line, separator = max(candidates, key=lambda item: item[:3], default=(0, 0, 0, ""))
    if not known:
        return None
    rows: list[TableRow] = []
    try:
        rows.extend(row for row in _rows(text, separator) if row.line >= -line)
    except csv.Error as error:
        after = f", after line {rows[-1].line}" if rows else ""
        raise InputError(f"{path}{after}: {error}. See that each quote is closed.") from None
    return Table(path, text, encoding, separator, rows[0], rows[1:])


def _read_workbook(
    path: Path, content: bytes, headings: Callable[[list[str]], int]
) -> Table | None:
    from grader.lms.workbooks import worksheets

    tables = []
    for position, lines in enumerate(worksheets(path, content)):
        rows = [
            TableRow(n, cells, (0, 0)) for n, cells in enumerate(lines, 1) if "".join(cells).strip()
        ]
        known = [headings(row.cells) for row in rows[:_HEADER_WITHIN]]
        if any(known):
            header, *below = rows[known.index(max(known)) :]
            tables.append(Table(path, "", "", "", header, below, (content, position)))
    if len(tables) > 1:
        raise InputError(f"{path} lists students on several worksheets. Keep one of them.")
    return tables[0] if tables else None


def _top(text: str, separator: str) -> list[TableRow]:
    try:
        return list(itertools.islice(_rows(text, separator, strict=False), _HEADER_WITHIN))
    except csv.Error:
        return []


def _rows(text: str, separator: str, strict: bool = True) -> Iterator[TableRow]:
    stream = io.StringIO(text, newline="")
    start = stream.seek(int(text.startswith("\ufeff")))
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    for cells in reader:
        if any(map(str.strip, cells)):
            yield TableRow(line, cells, (start, stream.tell()))
        line, start = reader.line_num + 1, stream.tell()
