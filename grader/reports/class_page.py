"""The instructor's page on one assignment: what to teach again, and who needs help."""

import contextlib
import functools
import statistics
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from grader.classroom.gradebook import Gradebook
from grader.classroom.standings import show_score
from grader.course import load_source_course
from grader.errors import InputError
from grader.reports import concerns
from grader.reports.concerns import Concerns
from grader.reports.examples import Example, example_of
from grader.reports.links import Links, labels
from grader.reports.overview import Group, Overview, Tally
from grader.reports.student_rows import class_rows, tags
from grader.reports.term import ABSENT, TermColumn, column_of
from grader.submissions import Submission

_EXAMPLES = 30
"""How many mistakes, and how many unexplained groups, get an example. Each reads an upload."""
_NEEDIEST = 7
_KEPT_EXAMPLES = 500
_examples: dict[object, Example] = {}
"""A cache, since a server shows the same examples again and again."""


class ShownGroup(NamedTuple):
    group: Group
    example: Example


class ShownExercise(NamedTuple):
    tally: Tally
    chapter: str
    groups: list[ShownGroup]
    others: list[int]
    """The rows of those in unexplained groups that are too small to be shown."""


def class_page_values(
    book: Gradebook, summary: Overview, earlier: Sequence[TermColumn], links: Links
) -> dict[str, Any]:
    """What templates/class.html is rendered with. `earlier` is the term up to this assignment."""
    assignment, rows, column = summary.assignment, summary.rows, column_of(summary)
    exercises = _exercises(book, summary)
    places = {group: f"e-{group.exercise}" for group in summary.groups.values()}
    places |= {x: f"g-{x.exercise}-{x.key}" for item in exercises for x, _ in item.groups}

    def address(index: int) -> str:
        return links.student(assignment.name, rows[index].key, rows[index].student)

    names = labels((row.student, row.name) for row in rows)
    linked = [f'<a href="{address(index)}">{escape(name)}</a>' for index, name in enumerate(names)]
    found, columns = {}, [*earlier, column]
    for index, row in enumerate(rows):
        record = [(item, item.entries.get(row.key, ABSENT)) for item in columns]
        if row.status != "dropped" and (own := concerns.on_assignment(record)):
            found[index] = own
    order = concerns.neediest_first(found, len(rows))
    pending = {row.student: index for index, row in enumerate(rows) if row.grade == "pending"}
    reviews = summary.reviews_by_cause().items()
    return help_values(found, order, names, address) | {
        "summary": summary,
        "assignment": assignment,
        "links": links,
        "figures": _figures(summary),
        "histogram": _histogram(summary),
        "exercises": exercises,
        "places": places,
        "reviews": [(*why, [pending[student] for student in own]) for why, own in reviews],
        "rows": class_rows(summary, column, order, linked, found, places),
        "named": lambda indices: Markup(", ".join([linked[index] for index in indices])),
    }


def help_values(
    found: Mapping[int, Concerns],
    order: Sequence[int],
    names: Sequence[str],
    address: Callable[[int], str],
) -> dict[str, Any]:
    """For the panel on who needs help."""
    first = (index for index in order[:_NEEDIEST] if index in found)
    return {
        "in_need": len(found),
        "neediest": [(names[index], address(index), tags(found[index])) for index in first],
        "reasons": Counter(kind for own in found.values() for kind in {x.kind for x in own}),
    }


@functools.lru_cache(maxsize=8)
def chapters_of(course: Path | None) -> dict[str, str]:
    """The title of each exercise's chapter, with its number."""
    found: dict[str, str] = {}
    with contextlib.suppress(InputError):  # a course that has moved must not keep back a page
        for chapter in load_source_course(course).chapters:
            number = chapter.folder.name.partition("_")[0]
            start = f"Chapter {int(number)}: " if number.isdecimal() else ""
            found |= dict.fromkeys(chapter.ids, start + chapter.title)
    return found


def _exercises(book: Gradebook, summary: Overview) -> list[ShownExercise]:
    assignment, load_once = summary.assignment, functools.cache(load_source_course)
    ranked = sorted(summary.groups.values(), key=lambda group: -group.count)
    with_example = {
        group
        for kind in ("mistake", "unexplained")
        for group in [item for item in ranked if item.kind == kind][:_EXAMPLES]
    }
    if len(_examples) > _KEPT_EXAMPLES:
        _examples.clear()

    def example(group: Group) -> Example:
        key = (assignment.course, *assignment.points, group.exercise, group.upload, group.example)
        if group in with_example and key not in _examples:
            with contextlib.suppress(InputError):
                course = load_once(assignment.course)
                submission = Submission(book.upload(group.upload), course.ids)
                shown = example_of(submission, course.exercise(group.exercise), assignment.points)
                _examples[key] = shown._replace(writing=None)
        return _examples.get(key, Example())

    chapters = chapters_of(assignment.course)
    found = {
        tally.exercise: ShownExercise(tally, chapters.get(tally.exercise, ""), [], [])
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
