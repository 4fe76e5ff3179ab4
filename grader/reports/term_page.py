"""The instructor's page on the whole term."""

import functools
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from grader.classroom.records import Student
from grader.reports import concerns
from grader.reports.class_page import chapter_of, course_of
from grader.reports.concerns import Concern
from grader.reports.links import Links, labels
from grader.reports.term import ABSENT, Entry, Term, percent

_WORST = 7


class ShownStudent(NamedTuple):
    student: Student
    label: str
    cells: Markup
    score: float
    out_of: float
    percent: int | None
    is_pending: bool
    trend: int | None
    slip_days: int
    concerns: Sequence[Concern]


def term_page_values(term: Term, links: Links) -> dict[str, Any]:
    """What templates/term.html is rendered with."""
    names = labels((student.id, student.name) for student in term.students)

    def record_of(student: Student) -> concerns.Record:
        return [(column, column.entries.get(student.key, ABSENT)) for column in term.columns]

    found, totals = {}, []
    for index, student in enumerate(term.students):
        if student.status == "dropped":
            continue
        if own := concerns.over_the_term(record := record_of(student)):
            found[index] = own
        if (share := percent(*concerns.total(record))) is not None:
            totals.append(share)

    @functools.cache
    def cell(position: int, entry: Entry) -> tuple[str, str]:
        """What stands before and after its link's address."""
        share = term.columns[position].percent(entry)
        is_low = entry.is_overdue or (share is not None and share < concerns.LOW)
        style = "low" if is_low else "review" if entry.grade == "pending" else ""
        word = "\N{EN DASH}" if entry.grade == "missing" and not is_low else entry.grade
        value = -1 if entry.is_overdue else "" if entry.score is None else entry.score
        title = f' title="{escape(entry.notes)}"' if entry.notes else ""
        return f'<td class="number {style}" data-sort="{value}"{title}><a href="', f'">{word}</a>'

    def students(indices: Sequence[int]) -> Iterator[ShownStudent]:
        for index in indices:
            record = record_of(student := term.students[index])
            cells = [
                links.grade(column.name, student.key, student.id).join(cell(position, entry))
                for position, (column, entry) in enumerate(record)
            ]
            score, out_of = concerns.total(record)
            yield ShownStudent(
                student,
                names[index],
                Markup("".join(cells)),
                score,
                out_of,
                percent(score, out_of),
                any(entry.grade == "pending" for _, entry in record),
                concerns.trend(concerns.percents(record)),
                sum(entry.slip_days for _, entry in record),
                found.get(index, ()),
            )

    costly = [item for item in term.tallies if item[1].cost]
    worst = sorted(costly, key=lambda item: -item[1].cost)[:_WORST]
    courses = {item.course: item for item, _ in worst}
    loaded = {place: course_of(item) for place, item in courses.items()}
    return {
        "term": term,
        "links": links,
        "median": round(statistics.median(totals)) if totals else None,
        "worst": [(x, tally, chapter_of(loaded[x.course], tally.exercise)) for x, tally in worst],
        "in_need": sorted(found, key=lambda index: -sum(item.weight for item in found[index])),
        "at_ease": [index for index in range(len(term.students)) if index not in found],
        "reasons": Counter(kind for own in found.values() for kind in {x.kind for x in own}),
        "has_slip_days": any(x.slip_days for own in term.columns for x in own.entries.values()),
        "students": students,
    }
