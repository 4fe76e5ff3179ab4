"""Finds where a grade goes in the sheet that Canvas, Moodle or Blackboard exported."""

import re
from dataclasses import dataclass

from grader.errors import InputError
from grader.lms.rosters import Roster, heading, is_points_row

_CANVAS = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)
_BLACKBOARD = re.compile(r"(.*?)\s*\[[^\[\]:]*:([^\[\]]*)\]\s*(?:\|\s*\d+)?", re.DOTALL)
_NUMBER = re.compile(r"\d+(?:([.,])(\d+))?")


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    system: str | None
    out_of: float | None
    decimal_mark: str

    def number(self, value: float) -> str:
        text = f"{value:.4f}"
        return (text[:-2] + text[-2:].rstrip("0")).replace(".", self.decimal_mark)


def grade_column(sheet: Roster, assignment: str, chosen: str | None) -> Column:
    table = sheet.table
    index = _own_column(sheet, assignment) if chosen is None else _chosen_column(sheet, chosen)
    title = table.header[index]
    points = next(filter(is_points_row, table.rows), None)
    system, most = None, ""
    if sheet.is_moodle:
        if sheet.column("scale") is not None:
            raise InputError(f"{table.path} grades on a scale. Set the assignment to points.")
        place = sheet.column("maximumgrade")
        cells = (row[index + 1 if place is None else place] for _, row in sheet.entries)
        system, most = "Moodle", next(filter(None, cells), "")
    elif blackboard := _BLACKBOARD.fullmatch(title):
        found = re.search(r"\d[\d.,]*", blackboard[2])
        system, most = "Blackboard", found[0] if found else ""
    elif points or _CANVAS.fullmatch(title):
        system, most = "Canvas", points[index] if points else ""
    number = _NUMBER.fullmatch(most)
    if most and (number is None or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", most)):
        raise InputError(
            f"{table.path}: {title} is out of {most!r}, which is no plain number. "
            "Pick a column of points with --column, or write that number like 1000."
        )
    samples = [most, *(row[index] for _, row in sheet.entries)]
    marks = (match[1] for text in samples if (match := _NUMBER.fullmatch(text)) and match[1])
    mark = next(marks, "," if table.separator == ";" else ".")
    return Column(index, title, system, float(most.replace(",", ".")) if most else None, mark)


def _own_column(sheet: Roster, assignment: str) -> int:
    """The only one that takes grades, or the one that has the assignment's name."""
    header = sheet.table.header
    titles = {index: _plain_title(header[index]) for index in range(len(header.cells))}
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
    raise _choose(sheet, f"Say which column is for {assignment}", named or graded)


def _chosen_column(sheet: Roster, chosen: str) -> int:
    titles = [cell.strip() for cell in sheet.table.header.cells]
    found = [index for index, title in enumerate(titles) if title == chosen.strip()] or [
        index
        for index, title in enumerate(titles)
        if _key(chosen) in (_key(title), _key(_plain_title(title)))
    ]
    if len(found) != 1:
        raise _choose(
            sheet, f"{'Several columns are' if found else 'No column is'} called {chosen!r}", found
        )
    if found[0] in sheet.identifying:
        raise _choose(sheet, f"{chosen!r} says who the students are", [])
    return found[0]


def _plain_title(title: str) -> str:
    match = _CANVAS.fullmatch(title) or _BLACKBOARD.fullmatch(title)
    return match[1] if match else title


def _key(title: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", heading(title)).replace("homework", "hw")


def _choose(sheet: Roster, problem: str, columns: list[int]) -> InputError:
    header = sheet.table.header
    others = [index for index in range(len(header.cells)) if index not in sheet.identifying]
    titles = ", ".join(repr(header[index]) for index in (columns or others)[:30])
    advice = f"Give --column one of {titles}." if titles else "Add a column for the grades."
    return InputError(f"{sheet.table.path}: {problem}. {advice}")
