"""The instructor's page on one assignment: what to teach again, and who needs help."""

import contextlib
import functools
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from grader.classroom.assignments import Assignment
from grader.classroom.gradebook import Gradebook
from grader.classroom.standings import show_score
from grader.course import Course, load_source_course
from grader.errors import InputError
from grader.reports import concerns
from grader.reports.concerns import Concern
from grader.reports.examples import Example, example_of
from grader.reports.links import Links, labels
from grader.reports.overview import Group, Overview, Row, Tally
from grader.reports.term import ABSENT, Column, column_of
from grader.submissions import Submission

_EXAMPLES = 30
"""So many mistakes get one, and as many unexplained groups. Each means reading a hand-in."""


class ShownGroup(NamedTuple):
    group: Group
    example: Example


class ShownExercise(NamedTuple):
    tally: Tally
    chapter: str
    groups: list[ShownGroup]
    others: list[int]
    """The rows of those in unexplained groups that are too small to be shown."""


class ShownStudent(NamedTuple):
    row: Row
    link: Markup
    percent: int | None
    concerns: Sequence[Concern]
    losses: Markup


def class_page_values(
    book: Gradebook, summary: Overview, earlier: Sequence[Column], links: Links
) -> dict[str, Any]:
    """What templates/class.html is rendered with. `earlier` is the term up to this assignment."""
    assignment, rows, column = summary.assignment, summary.rows, column_of(summary)
    exercises = _exercises(book, summary)
    shown = {group for item in exercises for group, _ in item.groups}
    names = [
        f'<a href="{links.student(assignment.name, row.key, row.student)}">{escape(label)}</a>'
        for row, label in zip(rows, labels((x.student, x.name) for x in rows), strict=True)
    ]
    found = {}
    for index, row in enumerate(rows):
        record = [(item, item.entries.get(row.key, ABSENT)) for item in (*earlier, column)]
        if row.status != "dropped" and (own := concerns.on_assignment(record)):
            found[index] = own
    in_need = sorted(found, key=lambda index: -sum(item.weight for item in found[index]))

    @functools.cache
    def loss(group: Group) -> str:
        place = anchor(group) if group in shown else f"e-{group.exercise}"
        what = f" {escape(group.title)}" if group.kind != "unexplained" else ""
        return f'<a href="#{place}"><code>{escape(group.exercise)}</code>{what}</a>'

    def students(indices: Sequence[int]) -> Iterator[ShownStudent]:
        for index in indices:
            row, losses = rows[index], " ".join(map(loss, summary.groups_by_row[index]))
            percent = column.percent(column.entries[row.key])
            own = found.get(index, ())
            yield ShownStudent(row, Markup(names[index]), percent, own, Markup(losses))

    def named(indices: Sequence[int]) -> Markup:
        return Markup(", ".join([names[index] for index in indices]))

    pending = {row.student: index for index, row in enumerate(rows) if row.grade == "pending"}
    return {
        "summary": summary,
        "assignment": assignment,
        "links": links,
        "figures": _figures(summary),
        "histogram": _histogram(summary),
        "exercises": exercises,
        "in_need": in_need,
        "at_ease": [index for index in range(len(rows)) if index not in found],
        "reasons": Counter(kind for own in found.values() for kind in {x.kind for x in own}),
        "reviews": [
            (*why, [pending[x] for x in own]) for why, own in summary.reviews_by_cause().items()
        ],
        "students": students,
        "named": named,
        "anchor": anchor,
    }


def anchor(group: Group) -> str:
    return f"g-{group.exercise}-{group.key}"


def course_of(assignment: Assignment) -> Course | None:
    """A course that has been moved must not keep `adjust` from its pages."""
    with contextlib.suppress(InputError):
        return load_source_course(assignment.course)
    return None


def chapter_of(course: Course | None, exercise: str) -> str:
    """As the lesson's folder numbers it, and its heading names it."""
    with contextlib.suppress(InputError):
        if chapter := course and course.ids.get(exercise):
            number = chapter.folder.name.partition("_")[0]
            title = chapter.title
            return f"Chapter {int(number)}: {title}" if number.isdecimal() else title
    return ""


def _exercises(book: Gradebook, summary: Overview) -> list[ShownExercise]:
    course = course_of(summary.assignment)
    ranked = sorted(summary.groups.values(), key=lambda group: -group.count)
    with_example = {
        group
        for kind in ("mistake", "unexplained")
        for group in [item for item in ranked if item.kind == kind][:_EXAMPLES]
    }

    def example(group: Group) -> Example:
        with contextlib.suppress(InputError):
            if course and group in with_example:
                submission = Submission(book.upload(group.upload), course.ids)
                exercise = course.exercise(group.exercise)
                return example_of(submission, exercise, summary.assignment.points)
        return Example()

    found = {
        tally.exercise: ShownExercise(tally, chapter_of(course, tally.exercise), [], [])
        for tally in summary.tallies()
    }
    for group in ranked:
        if group.kind == "unexplained" and group not in with_example:
            found[group.exercise].others.extend(group.rows)
        else:
            found[group.exercise].groups.append(ShownGroup(group, example(group)))
    return sorted(found.values(), key=lambda item: -item.tally.cost)


def _figures(summary: Overview) -> list[tuple[str, object]]:
    figures: list[tuple[str, object]] = [("graded", len(summary.scores))]
    if summary.scores:
        figures.append(("median", show_score(round(statistics.median(summary.scores), 2))))
        figures.append(("mean", show_score(round(statistics.fmean(summary.scores), 2))))
    counts = Counter(row.grade for row in summary.rows)
    return figures + [(x, counts[x]) for x in ("pending", "missing", "excused") if counts[x]]


def _histogram(summary: Overview) -> list[tuple[int, int, int]]:
    """For each tenth of the points, and for full marks: its percentage, count and height."""
    most = summary.assignment.full_marks or 1
    counts = Counter(min(int(10 * score / most + 1e-6), 10) for score in summary.scores)
    tallest = max(counts.values(), default=1)
    return [(10 * k, counts[k], 100 * counts[k] // tallest) for k in range(11)]
