"""Fills in the instructor's own grade sheet, and changes no other cell of it."""

from collections import defaultdict
from dataclasses import dataclass

from grader.classroom.standings import show_score
from grader.lms.people import Person
from grader.lms.rosters import Roster
from grader.lms.sheets import GradeColumn
from grader.reports.overview import Overview
from grader.text import counted, one_line, some

_LEFT = {
    "pending": "Pending review, so left as they were",
    "missing": "Nothing handed in, so left as they were",
    "excused": "Excused, so left as they were",
    "disputed": "Left as they were, since their grades would move with this sheet as the roster",
}


@dataclass(frozen=True)
class Filled:
    content: bytes
    remarks: list[str]


def fill_sheet(
    summary: Overview,
    sheet: Roster,
    column: GradeColumn,
    students: dict[Person, int],
    by_sheet: dict[Person, str],
) -> Filled:
    """`by_sheet` are the grades if the sheet is right where it and the class disagree."""
    known = {row.key: row for row in summary.rows}
    most = summary.assignment.max_score
    scale = column.out_of / most if most and abs(column.out_of - most) > 0.005 else 1
    values, left, above = {}, defaultdict(list), []
    for person, row in sheet.entries:
        own = known.get(students.get(person, 0))
        grade, score = (own.grade, own.score) if own else ("missing", 0.0)
        grade = grade if grade == by_sheet[person] else "disputed"
        if sheet.system == "Canvas" and row[column.index].upper() == "EX":
            grade = "excused"
        elif sheet.system == "Canvas" and grade == "excused":
            values[row.line] = "EX"
            continue
        if grade in _LEFT:
            left[grade].append(own.student if own else person.name or person.ids[0].value)
        else:
            values[row.line] = column.number(round(score * scale, 4 if scale == 1 else 2))
            if own and 0 < column.out_of < score * scale - 0.005:
                above.append(own.student)
    remarks = [f"Filled in {counted(len(values), 'cell')} of {one_line(column.title)}."]
    if scale != 1:
        remarks.append(f"Scaled from {show_score(most)} points to its {show_score(column.out_of)}.")
    if above:
        remarks.append(
            f"Above its maximum by their bonus, which your LMS must allow: {some(above)}."
        )
    remarks += [f"{_LEFT[grade]}: {some(names)}." for grade, names in left.items()]
    in_sheet = set(students.values())
    graded = (row for row in summary.rows if row.grade != "missing")
    if absent := [row.student for row in graded if row.key not in in_sheet]:
        remarks.append(f"Graded, but not in the sheet: {some(absent)}.")
    return Filled(sheet.table.with_cells(column.index, values, column.dropped), remarks)
