"""What Moodle's grading worksheet says of each participant, in any language.

Translated headings are not looked up: the columns always come in one order.
"""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from grader.lms.dates import YEAR, written_time
from grader.lms.tables import Table, TableRow, heading

Span = tuple[datetime, datetime]

_UNITS = [timedelta(**{unit: 1}) for unit in ("days", "hours", "minutes", "seconds")]
_MINUTE = timedelta(minutes=1)
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_LAST_MODIFIED = re.compile(r"([^\d(（]+)[(（][^\d)）]+[)）]")


@dataclass(frozen=True)
class Layout:
    """Where the columns are. None for one that the worksheet lacks."""

    name: int | None
    email: int | None
    status: int | None
    group: int | None
    due: int | None
    grade: int | None
    maximum: int | None
    modified: int | None
    is_english: bool


@dataclass(frozen=True)
class WorksheetRow:
    """One participant's row. Its times are on the clock of whoever downloaded it."""

    state: str
    """The first part of its status, such as `Draft (not submitted)`."""
    has_work: bool
    modified: datetime | None
    own_due: datetime | None
    """From an extension or an override."""
    is_unclear: bool
    """Whether it holds a time that cannot be read."""


def modified_column(cells: list[str]) -> int | None:
    """Find `Last modified (submission)` in any language, by its twin `Last modified (grade)`."""
    stems = [match and match[1] for match in map(_LAST_MODIFIED.fullmatch, map(str.strip, cells))]
    return next((i for i, stem in enumerate(stems) if stem and stems.count(stem) == 2), None)


def layout_of(table: Table) -> Layout:
    titles = list(map(heading, table.header.cells))

    def titled(title: str) -> int | None:
        return titles.index(title) if title in titles else None

    def cells(column: int) -> list[str]:
        return [row[column] for row in table.rows]

    modified = modified_column(table.header.cells)
    if modified is None or titled("grade") is not None:
        wanted = ["fullname", "emailaddress", "status", "group", "duedate", "grade", "maximumgrade"]
        found = map(titled, [*wanted, "lastmodifiedsubmission"])
        return Layout(*found, is_english=True)  # type: ignore[arg-type, misc]
    before = range(1, modified)
    email = next((i for i in before if any("@" in cell for cell in cells(i))), None)
    status = next((i for i in before if all(" -" in cell for cell in cells(i))), (email or 1) + 1)
    constant = (i for i in before[::-1] if len(set(cells(i))) == 1 and i > status + 1)
    maximum = next((i for i in constant if _NUMBER.fullmatch(cells(i)[0])), None)
    grade = maximum and maximum - 1
    # Between the status and the grade: the group, and then three dates if anybody has an override.
    between = grade - status - 1 if grade else 0
    group = status + 1 if between in (1, 4) else None
    due = grade - 2 if grade and between >= 3 else None
    return Layout(
        1 if status > 1 else None, email, status, group, due, grade, maximum, modified, False
    )


def read_rows(rows: list[TableRow], layout: Layout) -> tuple[list[WorksheetRow], list[Span]]:
    """The rows, and the spans of time in which Moodle's deadline can lie, on the
    worksheet's clock.
    """
    dues = {_cell(row, layout.due) for row in rows}
    common = min(filter(None, map(written_time, dues)), default=None)
    reports, spans = [], None
    for row in rows:
        state, *remarks = (part.strip(" -") for part in _cell(row, layout.status).split(" - "))
        # As in `Extension granted until: Thursday, 8 October 2026, 11:59 PM`.
        dated = [re.split("[:：]", part, maxsplit=1)[-1] for part in remarks if YEAR.search(part)]
        texts = [_cell(row, layout.modified), _cell(row, layout.due), *dated[:1]]
        texts = [text.strip(" -") for text in texts]
        modified, *own = times = [written_time(text) for text in texts]
        own_due = max((time for time in own if time and time != common), default=None)
        is_unclear = any(text and not time for text, time in zip(texts, times, strict=True))
        reports.append(WorksheetRow(state, bool(texts[0]), modified, own_due, is_unclear))
        numbers = [int(number) for part in remarks for number in re.findall(r"\d{1,3}", part)]
        if modified and not (dated or own_due) and len(numbers) in (1, 2):
            spans = _common(spans, _deadlines(modified, numbers))
    return reports, [(common, common)] if common else spans or []


def submitted_state(reports: list[WorksheetRow], layout: Layout) -> str | None:
    """A translated worksheet's word for submitted work: the commonest among rows with work."""
    states = Counter(item.state for item in reports if item.has_work)
    return None if layout.is_english or not states else states.most_common(1)[0][0]


def _cell(row: TableRow, column: int | None) -> str:
    return "" if column is None else row[column]


def _deadlines(modified: datetime, numbers: list[int]) -> list[Span]:
    """The possible deadlines, given the numbers of a text like `1 day 2 hours late` in any
    language.
    """
    spans = []
    for units in zip(_UNITS, [*_UNITS[1:], _UNITS[-1]], strict=True):
        late = sum((n * unit for n, unit in zip(numbers, units, strict=False)), timedelta())
        spans.append((modified - late - units[1] - _MINUTE, modified - late + _MINUTE))
    return spans


def _common(spans: list[Span] | None, others: list[Span]) -> list[Span]:
    if spans is None:
        return others
    overlaps = {(max(a, c), min(b, d)) for a, b in spans for c, d in others}
    return sorted((first, last) for first, last in overlaps if first <= last)[:20]
