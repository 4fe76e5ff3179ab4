"""Finds where a grade goes in an LMS's sheet, and what it is out of there."""

import re
from dataclasses import dataclass

from grader.errors import InputError, Needs
from grader.lms.rosters import Roster, is_points_row
from grader.lms.tables import heading

_TITLES = {
    "Canvas": re.compile(r"(.*?)\s*\(\d+\)()", re.DOTALL),
    "Blackboard": re.compile(r"(.*?)\s*\[[^\[\]:]*:([^\[\]]*)\]\s*(?:\|\s*\d+)?", re.DOTALL),
    "Brightspace": re.compile(
        r"(.*?) ((?:Points Grade|Scheme Symbol|Text Grade)(?: <.*>)?)", re.DOTALL | re.IGNORECASE
    ),
    "Moodle's gradebook": re.compile(
        r"[^:]+: (.*?) \((Real|Percentage|Letter)\)", re.DOTALL | re.IGNORECASE
    ),
}
"""Each gives an assignment's name, and what the title says of its grades."""
_NUMBER = re.compile(r"-?\d+(?:([.,])(\d+))?(?:[Ee][+-]?\d\d?)?")
_NO_GRADE = re.compile(r"-*|EX|N/A|(Needs (Grading|Marking)|In Progress).*", re.IGNORECASE)


@dataclass(frozen=True)
class GradeColumn:
    index: int
    title: str
    out_of: float
    decimal_mark: str
    dropped: list[int]
    """Other columns, whose old grades an upload would put back."""

    def number(self, value: float) -> str:
        text = f"{value:.4f}"
        return (text[:-2] + text[-2:].rstrip("0")).replace(".", self.decimal_mark)


def grade_column(
    sheet: Roster,
    assignment: str,
    chosen: str | None,
    out_of: float | None = None,
    *,
    is_bonus: bool = False,
) -> GradeColumn:
    """`out_of` is for a column that does not state its maximum. Bonus points need none."""
    table = sheet.table
    index = _own_column(sheet, assignment) if chosen is None else _chosen_column(sheet, chosen)
    title, cells = table.header[index], [row[index] for _, row in sheet.entries]
    most = _stated_maximum(sheet, index, out_of is not None)
    if odd := [x for x in cells if not (_NUMBER.fullmatch(x) or _NO_GRADE.fullmatch(x))]:
        raise _not_points(sheet, index, f"it holds {odd[0]!r}")
    if most and (not _NUMBER.fullmatch(most) or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", most)):
        raise InputError(
            f"{table.path}: {title} is out of {most!r}, which is no plain number. "
            "Pick a column of points, or write that number like 1000."
        )
    stated = float(most.replace(",", ".")) if most else None
    if stated and out_of is not None and out_of != stated:
        raise InputError(f"{table.path}: {title} is out of {stated:g}, not {out_of:g}.")
    if not (0 < (maximum := stated or out_of or 0.0) < 10**9 or is_bonus):
        raise Needs("maximum", f"{table.path} does not say what {title} is out of.")
    marks = (match[1] for text in [most, *cells] if (match := _NUMBER.fullmatch(text)) and match[1])
    mark = next(marks, "," if table.separator == ";" else ".")
    return GradeColumn(index, title, maximum, mark, _other_grades(sheet, index))


def _stated_maximum(sheet: Roster, index: int, is_vouched_for: bool) -> str:
    """The column's maximum, or "" if the sheet has none. Refuses a column that is not points."""
    if sheet.layout:
        if sheet.column("scale") is not None or not (sheet.layout.is_english or sheet.layout.grade):
            raise _not_points(sheet, index, "it grades on a scale")
        place = sheet.layout.maximum
        return next(
            (row[place] for _, row in sheet.entries if place is not None and row[place]), ""
        )
    system, _, kind = _parts(sheet.table.header[index])
    number = found[0] if (found := re.search(r"\d[\d.,]*", kind)) else ""
    if system == "Blackboard":
        display = kind.partition(number)[2].strip() if number else ""
        if display.casefold() not in ("", "score") and not is_vouched_for:
            raise Needs("maximum", str(_not_points(sheet, index, f"it shows {display!r}")))
    elif system == "Brightspace":
        if not re.match(r"(?i)Points Grade($| <Numeric)", kind):
            raise _not_points(sheet, index, f"it is a {kind}")
        number = found[1] if (found := re.search(r"(?i)Max ?Points: ?([\d.,]+)", kind)) else ""
    elif kind.casefold() in ("percentage", "letter"):
        raise _not_points(sheet, index, f"it holds a {kind.lower()}")
    points = next(filter(is_points_row, sheet.table.rows), None)
    return points[index] if points else number


def _not_points(sheet: Roster, index: int, cause: str) -> InputError:
    return InputError(
        f"{sheet.table.path}: {sheet.table.header[index]} is no column of points, as {cause}. "
        "Set it to points in your LMS, and download the sheet again."
    )


def _other_grades(sheet: Roster, own: int) -> list[int]:
    titles = sheet.table.header.cells
    graded = [index for index, title in enumerate(titles) if _parts(title)[0] == sheet.system]
    if sheet.system == "Canvas":  # who the student is comes first, and all the rest is scores
        first = min([own, *graded])
        graded = [index for index in range(first, len(titles)) if index not in sheet.identifying]
    is_read_whole = sheet.system in ("Canvas", "Brightspace")
    return [index for index in graded if index != own and is_read_whole]


def _own_column(sheet: Roster, assignment: str) -> int:
    """The only one that takes grades, or the one that has the assignment's name."""
    if sheet.layout and sheet.layout.grade is not None:
        return sheet.layout.grade
    header = sheet.table.header
    titles = {index: _parts(header[index])[1] for index in range(len(header.cells))}
    graded = [
        index
        for index, title in titles.items()
        if title != header[index] and heading(title) not in ("total", "weightedtotal")
    ]
    if not graded and (grade := sheet.column("grade")) is not None:
        graded = [grade]
    named = [index for index, title in titles.items() if _key(title) == _key(assignment)]
    if len(named) == 1:
        return named[0]
    if len(graded) == 1:
        # Homework 1 is no place for the grades of hw2.
        numbers = [re.findall(r"\d+", _key(name)) for name in (titles[graded[0]], assignment)]
        if not all(numbers) or set(numbers[0]) & set(numbers[1]):
            return graded[0]
    raise _choose(sheet, f"It is unclear which column is for {assignment}", named or graded)


def _chosen_column(sheet: Roster, chosen: str) -> int:
    titles = [cell.strip() for cell in sheet.table.header.cells]
    found = [index for index, title in enumerate(titles) if title == chosen.strip()] or [
        index
        for index, title in enumerate(titles)
        if _key(chosen) in (_key(title), _key(_parts(title)[1]))
    ]
    if len(found) != 1:
        raise _choose(
            sheet, f"{'Several columns are' if found else 'No column is'} called {chosen!r}", found
        )
    if found[0] in sheet.identifying:
        raise _choose(sheet, f"{chosen!r} says who the students are", [])
    return found[0]


def _parts(title: str) -> tuple[str, str, str]:
    """The system that titles a column so, the assignment's name, and the kind of grade."""
    for system, pattern in _TITLES.items():
        if match := pattern.fullmatch(title.strip()):
            return system, match[1], match[2]
    return "", title, ""


def _key(title: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", heading(title)).replace("homework", "hw")


def _choose(sheet: Roster, problem: str, columns: list[int]) -> InputError:
    header = sheet.table.header
    others = [index for index in range(len(header.cells)) if index not in sheet.identifying]
    if not (titles := ", ".join(repr(header[index]) for index in (columns or others)[:30])):
        return InputError(f"{sheet.table.path}: {problem}. Add a column for the grades.")
    return Needs("column", f"{sheet.table.path}: {problem}. It has {titles}.")
